#include "core/explain/sentence.h"

#include "core/explain/sentence_parts.h"
#include "core/explain/sentence_pattern.h"

#include <fmt/format.h>

namespace phiscope::report {
namespace {

using trace::StepKind;

void tellOverview(Phrase& say, const Translation& translation, const trace::Step& step) {
    const spirv::Module& module = *translation.spirv;
    switch (step.kind) {
    case StepKind::Phase: {
        const trace::Phase& phase = translation.history.phases[step.phaseIndex()];
        say.add(phase.name, text::Style::Keyword);
        say << ": " << phase.help << ".";
        break;
    }
    case StepKind::Function:
        say << "Starting on " << step.node << ", which has " << Count{module[step.function()].blockCount, "block"}
            << " in SPIR-V.";
        break;
    case StepKind::ReadModule:
        say << fmt::format("This is SPIR-V {}.{}, with ", module.version().major, module.version().minor)
            << Count{module.instructions().size(), "instruction"} << " in "
            << Count{module.functions().size(), "function"} << " and " << Count{module.blocks().size(), "block"} << ".";
        break;
    case StepKind::Finish:
        say << (hasError(translation.diagnostics) ? "Done, but for what could not be translated: " : "Done: ")
            << Count{module.instructions().size(), "SPIR-V instruction"} << " became SSA with "
            << Count{step.count(), "phi"} << ".";
        break;
    default: tellFromTable(say, translation, step, trace::Family::Overview);
    }
}

} // namespace

text::StyledText sentence(const Translation& translation, const spirv::Listing& listing, const trace::Step& step) {
    Phrase say(translation, listing);
    switch (trace::info(step.kind).family) {
    case trace::Family::Overview: tellOverview(say, translation, step); break;
    case trace::Family::Structure: tellStructure(say, translation, step); break;
    case trace::Family::Translation: tellTranslation(say, translation, step); break;
    case trace::Family::Walk: tellWalk(say, translation, step); break;
    case trace::Family::Pass: tellPass(say, translation, step); break;
    case trace::Family::Backend: tellBackend(say, translation, step); break;
    }
    return say;
}

} // namespace phiscope::report
