#include "core/graph/requests.h"

#include "core/explain/links.h"
#include "core/marks/notes.h"

#include <algorithm>

namespace phiscope::graph {
namespace {

ir::NodeId nodeOfFunction(const ir::Module& module, spirv::FunctionId function) {
    return function.index < module.functions().size() ? module.functions()[function.index].node : ir::NodeId();
}

/// The textbook's picture shows the translation's own walk until an algorithm begins on the function. An algorithm
/// writes its own notes into the blocks, and so has no overlays.
void placeInTime(Request& request, const trace::History& history, trace::StepId step) {
    const std::optional<course::Sitting> sitting = course::sittingOf(history, request.function);
    if (sitting && step >= sitting->start) {
        const auto [first, last] = course::sceneAround(history, *sitting, step);
        request.sitting = sitting;
        request.stage = {first, last};
        request.overlays = {};
    } else if (step == history.lastStep()) {
        request.stage = {step, step};
    } else {
        request.stage = {trace::StepId(0), trace::StepId((sitting ? sitting->start : history.lastStep()).index - 1)};
    }
}

} // namespace

Mode modeThatCanBeShown(Mode wanted, const Translation* translation, spirv::FunctionId function) {
    const ir::NodeId node = translation != nullptr ? nodeOfFunction(translation->ir, function) : ir::NodeId();
    const bool hasIr = translation != nullptr && node && translation->ir.isPresent(node);
    if (wanted == Mode::Textbook) {
        const bool isTranslated = node && translation->ir[node].kind == ir::NodeKind::Function;
        return isTranslated ? wanted : Mode::Input;
    }
    return hasIr ? wanted : Mode::Input;
}

Request requestFor(const Material& material, spirv::FunctionId function, const Choice& choice, const Request& earlier) {
    const Mode suiting = material.finished ? modeThatSuits(material.finished->ir, function) : Mode::Input;
    Request request{.module = material.module,
                    .mode = modeThatCanBeShown(choice.mode.value_or(suiting), material.translation, function),
                    .function = function};
    if (request.mode != Mode::Values) {
        request.overlays = choice.overlays;
    }
    if (material.translation == nullptr) {
        return request;
    }
    const Finished& finished = *material.finished;
    request.remarks = remarksOf(material.notes, *material.translation, finished.links);
    if (request.mode == Mode::Textbook) {
        request.finished = material.finished;
        std::ranges::copy_if(choice.variables, std::back_inserter(request.variables),
                             [&](spirv::InstructionId id) { return material.module->functionOf(id) == function; });
        placeInTime(request, finished.history, material.translation->current);
    } else if (showsIr(request.mode)) {
        const trace::StepId step = material.translation->current;
        request.finished = material.finished;
        request.stage = earlier.function == function && earlier.stage.contains(step)
                            ? earlier.stage
                            : stageAround(finished.history, finished.ir, nodeOfFunction(finished.ir, function), step);
    }
    return request;
}

} // namespace phiscope::graph
