#include "core/passes/trial.h"

#include "core/ir/validate.h"
#include "core/spirv/module.h"

#include <fmt/format.h>
#include <new>
#include <utility>

namespace phiscope::passes {
namespace {

ir::Edit inverseOf(ir::Edit edit) {
    using enum ir::EditKind;
    switch (edit.kind) {
    case InsertValue: edit.kind = RemoveValue; break;
    case RemoveValue: edit.kind = InsertValue; break;
    case InsertNode: edit.kind = RemoveNode; break;
    case RemoveNode: edit.kind = InsertNode; break;
    default: std::swap(edit.before, edit.after);
    }
    return edit;
}

std::optional<Diagnostic> whatItThrows(const Definition& pass, ir::Builder& builder, trace::Recorder& recorder) {
    try {
        Context context(builder, recorder);
        pass.run(context);
        return std::nullopt;
    } catch (const trace::Stopped&) {
        throw;
    } catch (const trace::TooMuchWork&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const Error& error) {
        return error.diagnostic();
    } catch (const ir::TypeError& error) {
        return builder.module().source().errorAt(builder.context.origin, error.what()).diagnostic();
    } catch (const std::exception& error) {
        return Diagnostic{.message = error.what()};
    } catch (...) {
        return Diagnostic{.message = "it threw something that is no std::exception"};
    }
}

} // namespace

std::optional<Diagnostic> tryPass(const Definition& pass, ir::Builder& builder, trace::Recorder& recorder,
                                  Check check) {
    // An invalid module can give invalid IR, which is not the pass's fault.
    const bool validates = check == Check::Validate && ir::validate(builder.module()).empty();
    const std::size_t depth = recorder.depth();
    std::optional<Diagnostic> failure = whatItThrows(pass, builder, recorder);
    recorder.closeTo(depth);
    if (failure) {
        failure->message = fmt::format("'{}' failed: {}", pass.name, failure->message);
        return failure;
    }
    if (!validates) {
        return std::nullopt;
    }
    const std::vector<std::string> faults = ir::validate(builder.module());
    if (faults.empty()) {
        return std::nullopt;
    }
    const std::string others = faults.size() > 1 ? fmt::format(" (and {} more)", faults.size() - 1) : "";
    return Diagnostic{.message = fmt::format("the IR is invalid after {}: {}{}", pass.name, faults.front(), others)};
}

void undoEdits(ir::Module& module, std::vector<ir::Edit>& journal, std::size_t first) {
    for (std::size_t at = journal.size(); at > first; --at) {
        const ir::Edit inverse = inverseOf(journal[at - 1]);
        module.apply(inverse);
        journal.push_back(inverse);
    }
}

} // namespace phiscope::passes
