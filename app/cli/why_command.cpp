#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/explain/links.h"
#include "core/explain/why.h"
#include "core/spirv/listing.h"

#include <fmt/format.h>

namespace phiscope::cli {
namespace {

std::string labelOf(const spirv::Module& module, const report::Reason& reason) {
    switch (reason.kind) {
    case report::Reason::Kind::Source: return "source";
    case report::Reason::Kind::Instruction:
        return fmt::format("line {}", module.lineOf(std::get<spirv::InstructionId>(reason.ref)));
    case report::Reason::Kind::Now: return "now";
    default: return fmt::format("step {}", reason.step.index + 1);
    }
}

class WhyCommand : public Command {
public:
    std::vector<Option> options() override {
        return {fileArgument(path_),
                {"ID", "", "An IR value or block (sum.3, b7), a SPIR-V id (%42) or a name (sum)", &name_, true},
                {"--function", "NAME", "Look only in this function", &function_}};
    }

    Status run(const Settings& settings) override {
        Input input = readInput(path_, settings, History::Keep);
        input.attempt([&](const Translation& translation) { writeOutput("-", explain(translation)); });
        printMessages(input.messages());
        return input.status();
    }

private:
    std::string explain(const Translation& translation) const {
        const spirv::Listing listing(*translation.spirv);
        const auto subjects = report::findByName(translation, listing, name_, translation.findFunction(function_));
        if (subjects.empty()) {
            throw Error(fmt::format("nothing is called '{}'; `dump` shows the names of values and blocks", name_));
        }
        std::string text;
        for (const text::Ref& subject : subjects) {
            const spirv::FunctionId home = report::functionOf(translation, subject);
            text += fmt::format("{}{}{}\n", text.empty() ? "" : "\n", name_,
                                home ? " in " + translation.ir.functions()[home.index].name : "");
            for (const report::Reason& reason : report::why(translation, listing, subject)) {
                text += fmt::format("  {:<10} {}\n", labelOf(*translation.spirv, reason), reason.text.text());
            }
        }
        return text;
    }

    std::string path_;
    std::string name_;
    std::string function_;
};

} // namespace

std::unique_ptr<Command> whyCommand() {
    return std::make_unique<WhyCommand>();
}

} // namespace phiscope::cli
