#include "core/graph/picture.h"

#include "core/graph/blocks.h"
#include "core/graph/input.h"
#include "core/spirv/listing.h"

namespace phiscope::graph {

Diagram Composer::diagramFor(const Request& request) {
    if (request.module != last_.module) {
        listing_.reset();
    }
    if (request.finished != last_.finished || request.stage != last_.stage) {
        stageIr_.reset();
    }
    last_ = request;
    if (request.mode == Mode::Input) {
        listing_ = listing_ ? listing_ : std::make_shared<spirv::Listing>(*request.module);
        return inputDiagram({*request.module, *listing_, request.function, request.folds, request.withStructure,
                             request.faults ? std::span(*request.faults) : std::span<const cf::Fault>()});
    }
    const Finished& finished = *request.finished;
    if (!stageIr_) {
        stageIr_.emplace(finished.history, finished.ir, request.stage);
    }
    const ir::NodeId function = finished.ir.functions()[request.function.index].node;
    const IrSource source{*stageIr_, finished.links, function, request.folds};
    return request.mode == Mode::Blocks ? blocksDiagram(source) : valuesDiagram(source, request.neighbourhood);
}

Picture Composer::compose(const Request& request, const Engine& engine) {
    Picture picture{request, diagramFor(request)};
    picture.layout =
        layOut(picture.diagram, request.metrics, [&](const std::string& dot) { return cache_.place(dot, engine); });
    return picture;
}

} // namespace phiscope::graph
