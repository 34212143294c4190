#include "app/cli/input.h"
#include "app/cli/output.h"
#include "core/explain/links.h"
#include "core/explain/why.h"
#include "core/llvm/report/listing.h"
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

std::string machineRows(const llvm::Build& build, const ir::Module& module, const text::Ref& subject) {
    constexpr std::size_t mostRows = 16;
    const llvm::Fate fate = llvm::fateOf(build, module, subject);
    const auto row = [&](std::string_view text) {
        return fmt::format("  {:<10} {}\n", build.hardware.chip->name, text);
    };
    std::string rows = fate.instructions.empty() ? row(fate.otherwise) : "";
    for (const std::uint32_t at : std::span(fate.instructions).first(std::min(fate.instructions.size(), mostRows))) {
        rows += row(build.code.instructions[at].text);
    }
    return fate.instructions.size() > mostRows
               ? rows + row(fmt::format("and {} more", fate.instructions.size() - mostRows))
               : rows;
}

class WhyCommand : public Command {
public:
    std::vector<Option> options() override {
        return {fileArgument(path_),
                {"ID", "", "An IR value or block (sum.3, b7), a SPIR-V id (%42) or a name (sum)", &name_, true},
                {"--function", "NAME", "Look only in this function", &function_},
                {"--target", "CHIP", "Follow it to this chip's instructions (default: gfx1030, if LLVM is quick)",
                 &target_}};
    }

    Status run(const Settings& settings) override {
        Input input = readInput(path_, settings, History::Keep);
        input.attempt([&](const Translation& translation) { writeOutput("-", explain(translation, settings)); });
        printMessages(input.messages());
        return input.status();
    }

private:
    std::string explain(const Translation& translation, const Settings& settings) const {
        const spirv::Listing listing(*translation.spirv);
        const auto subjects = report::findByName(translation, listing, name_, translation.findFunction(function_));
        if (subjects.empty()) {
            throw Error(fmt::format("nothing is called '{}'; `dump` shows the names of values and blocks", name_));
        }
        const std::optional<llvm::Build> build = machineCode(translation, settings);
        std::string text;
        for (const text::Ref& subject : subjects) {
            const spirv::FunctionId home = report::functionOf(translation, subject);
            text += fmt::format("{}{}{}\n", text.empty() ? "" : "\n", name_,
                                home ? " in " + translation.ir.functions()[home.index].name : "");
            for (const report::Reason& reason : report::why(translation, listing, subject)) {
                text += fmt::format("  {:<10} {}\n", labelOf(*translation.spirv, reason), reason.text.text());
            }
            text += build ? machineRows(*build, translation.ir, subject) : "";
        }
        return text;
    }

    /// Unless a chip is asked for, the chain just ends sooner where there is no code to be had at once.
    std::optional<llvm::Build> machineCode(const Translation& translation, const Settings& settings) const {
        constexpr std::size_t mostUnasked = 10'000;
        if (target_.empty() &&
            (hasError(translation.diagnostics) || translation.spirv->instructions().size() > mostUnasked)) {
            return std::nullopt;
        }
        try {
            const llvm::Hardware hardware =
                target_.empty() ? llvm::Hardware() : llvm::Hardware{&llvm::findChip(target_)};
            return llvm::compile(llvm::Tools::find(), hardware, translation.ir,
                                 llvm::findEntryPoint(translation.ir, settings.entryPoint),
                                 {std::chrono::seconds(target_.empty() ? 3 : 60)});
        } catch (const Error&) {
            if (!target_.empty()) {
                throw;
            }
            return std::nullopt;
        }
    }

    std::string path_;
    std::string name_;
    std::string function_;
    std::string target_;
};

} // namespace

std::unique_ptr<Command> whyCommand() {
    return std::make_unique<WhyCommand>();
}

} // namespace phiscope::cli
