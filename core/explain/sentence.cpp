#include "core/explain/sentence.h"

#include "core/explain/sentence_parts.h"
#include "core/passes/passes.h"

#include <fmt/format.h>

namespace phiscope::report {
namespace {

using trace::StepKind;

std::string_view purposeOf(std::string_view phase) {
    if (phase == "read") {
        return "Turn the words into functions, blocks and instructions, and declare the types and globals";
    }
    if (phase == "structure") {
        return "Arrange each function's blocks in a tree, and find out what each branch means";
    }
    if (phase == "translate") {
        return "Walk the tree and build the IR. Each OpPhi gets an empty phi for now";
    }
    if (phase == "resolve") {
        return "Fill the empty phis by walking back from each, and lead values past what lowering put in their way";
    }
    return phase == "backend" ? "See what the IR asks of a GPU: divergence, registers and the moves that phis become"
                              : passes::findPass(phase).help;
}

void tellOverview(Phrase& say, const Translation& translation, const trace::Step& step) {
    const spirv::Module& module = *translation.spirv;
    switch (step.kind) {
    case StepKind::Phase: {
        const trace::Phase& phase = translation.history.phases[step.detail];
        say.add(phase.name, text::Style::Keyword);
        say << ": " << purposeOf(phase.name) << ".";
        break;
    }
    case StepKind::Function:
        say << "Starting on " << step.node << ", which has "
            << Count{module[spirv::FunctionId(step.detail)].blockCount, "block"} << " in SPIR-V.";
        break;
    case StepKind::ReadModule:
        say << fmt::format("This is SPIR-V {}.{}, with ", module.version().major, module.version().minor)
            << Count{module.instructions().size(), "instruction"} << " in "
            << Count{module.functions().size(), "function"} << " and " << Count{module.blocks().size(), "block"} << ".";
        break;
    case StepKind::Fail:
        say << "This function cannot be translated: ";
        say.add(translation.diagnostics[step.detail].message, text::Style::Error, step.instruction);
        break;
    case StepKind::Finish:
        say << (hasError(translation.diagnostics) ? "Done, but for what could not be translated: " : "Done: ")
            << Count{module.instructions().size(), "SPIR-V instruction"} << " became SSA with "
            << Count{step.detail, "phi"} << ".";
        break;
    default: break;
    }
}

} // namespace

text::StyledText sentence(const Translation& translation, const spirv::Listing& listing, const trace::Step& step) {
    Phrase say(translation, listing);
    for (const auto tell : {tellOverview, tellStructure, tellTranslation, tellWalk, tellPass, tellBackend}) {
        tell(say, translation, step);
    }
    return say;
}

} // namespace phiscope::report
