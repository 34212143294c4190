#include "core/graph/requests.h"

#include "core/explain/links.h"
#include "core/marks/notes.h"

namespace phiscope::graph {
namespace {

ir::NodeId nodeOfFunction(const ir::Module& module, spirv::FunctionId function) {
    return function.index < module.functions().size() ? module.functions()[function.index].node : ir::NodeId();
}

} // namespace

Mode modeThatCanBeShown(Mode wanted, const Translation* translation, spirv::FunctionId function) {
    const ir::NodeId node = translation != nullptr ? nodeOfFunction(translation->ir, function) : ir::NodeId();
    const bool hasIr = translation != nullptr && node && translation->ir.isPresent(node);
    return hasIr || !showsIr(wanted) ? wanted : Mode::Input;
}

Request requestFor(const Material& material, spirv::FunctionId function, const Choice& choice, const Request& earlier) {
    const Mode suiting = material.finished ? modeThatSuits(material.finished->ir, function) : Mode::Input;
    Request request{.module = material.module,
                    .mode = modeThatCanBeShown(choice.mode.value_or(suiting), material.translation, function),
                    .function = function,
                    .variable = choice.variable};
    if (request.mode != Mode::Values) {
        request.overlays = choice.overlays;
    }
    if (material.translation == nullptr) {
        return request;
    }
    const Finished& finished = *material.finished;
    request.remarks = remarksOf(material.notes, *material.translation, finished.links);
    if (showsIr(request.mode)) {
        const trace::StepId step = material.translation->current;
        request.finished = material.finished;
        request.stage = earlier.function == function && earlier.stage.contains(step)
                            ? earlier.stage
                            : stageAround(finished.history, finished.ir, nodeOfFunction(finished.ir, function), step);
    }
    return request;
}

} // namespace phiscope::graph
