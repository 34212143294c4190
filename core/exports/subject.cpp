#include "core/exports/subject.h"
#include "core/spirv/main_function.h"

namespace phiscope::exports {

Subject::Subject(std::string fileName, Translation atStep, std::vector<Diagnostic> shown,
                 std::span<const report::Note> all)
    : name(std::move(fileName)), translation(std::move(atStep)),
      finishedIr(translation.irAt(translation.history.lastStep())), lifetimes(translation.history, finishedIr),
      links(translation), listing(*translation.spirv), messages(std::move(shown)),
      notes(report::placeNotes(translation, all)),
      finished_(std::make_shared<graph::Finished>(graph::Finished{translation.history, finishedIr, links})) {}

spirv::FunctionId Subject::mainFunction() const {
    return spirv::mainFunctionOf(*translation.spirv);
}

graph::Request Subject::requestFor(spirv::FunctionId function, const graph::Choice& choice) const {
    if (!function || (*translation.spirv)[function].blockCount == 0) {
        throw Error("there is no function with a body, so there is no graph");
    }
    const auto functions = finishedIr.functions();
    const ir::NodeId node = function.index < functions.size() ? functions[function.index].node : ir::NodeId();
    graph::Request request{.module = translation.spirv,
                           .mode = choice.mode.value_or(graph::modeThatSuits(finishedIr, function)),
                           .function = function,
                           .variable = choice.variable,
                           .overlays = choice.overlays,
                           .remarks = graph::remarksOf(notes, translation, links)};
    if (graph::showsIr(request.mode) && !(node && translation.ir.isPresent(node))) {
        request.mode = graph::Mode::Input;
    }
    if (graph::showsIr(request.mode)) {
        request.finished = finished_;
        request.stage = graph::stageAround(translation.history, finishedIr, node, translation.current);
    }
    return request;
}

} // namespace phiscope::exports
