#include "core/compare/comparable.h"

#include "core/translation.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

class StopWhenCancelled : public Observer {
public:
    explicit StopWhenCancelled(const std::function<bool()>& isCancelled) : isCancelled_(isCancelled) {}

    Action onStep(const trace::Step& /*step*/, const Translation& /*state*/) override {
        return isCancelled_() ? Action::Stop : Action::Continue;
    }

private:
    const std::function<bool()>& isCancelled_;
};

} // namespace

ir::Module comparableIr(std::shared_ptr<const spirv::Module> module, const std::string& name,
                        std::vector<std::string> passes, const std::function<bool()>& isCancelled) {
    StopWhenCancelled observer(isCancelled);
    Translation translation = translate(std::move(module), {.passes = std::move(passes)}, &observer);
    if (translation.stopped || hasError(translation.diagnostics) || hasError(translation.spirv->problems())) {
        const auto fault = std::ranges::find(translation.diagnostics, Severity::Error, &Diagnostic::severity);
        throw Error(name + " cannot be translated" +
                    (fault != translation.diagnostics.end() ? ": " + fault->message : ""));
    }
    return std::move(translation.ir);
}

} // namespace phiscope::compare
