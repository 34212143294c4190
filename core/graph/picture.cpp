#include "core/graph/picture.h"

#include "core/graph/blocks.h"
#include "core/graph/input.h"
#include "core/graph/variable.h"
#include "core/spirv/listing.h"
#include "core/spirv/variables.h"

namespace phiscope::graph {

namespace {

bool changesIr(const trace::History& history, Stage stage) {
    return history[stage.first].editsEnd != history[stage.last].editsEnd;
}

} // namespace

Mode modeNamed(std::string_view name) {
    if (name != "input" && name != "blocks" && name != "values") {
        throw Error("there is no graph '" + std::string(name) + "'; there are input, blocks and values");
    }
    return name == "input" ? Mode::Input : name == "blocks" ? Mode::Blocks : Mode::Values;
}

std::string_view nameOf(Mode mode) {
    constexpr std::array names = {"input", "blocks", "values", "variable"};
    return names[static_cast<std::size_t>(mode)];
}

spirv::InstructionId variableNamed(const spirv::Module& module, const spirv::Listing& listing,
                                   spirv::FunctionId function, std::string_view name) {
    name.remove_prefix(name.starts_with('%') ? 1 : 0);
    std::string known;
    for (const spirv::LocalVariable& variable :
         function ? spirv::localVariablesOf(module, function) : std::vector<spirv::LocalVariable>()) {
        const spirv::Id id = module[variable.declaration].result();
        const std::string listed = listing.idName(id).substr(1);
        if (name == listed || name == module.name(id) || name == std::to_string(id)) {
            return variable.declaration;
        }
        known += (known.empty() ? "; it has " : ", ") + listed;
    }
    throw Error("this function has no local variable '" + std::string(name) + "'" + known);
}

Mode modeThatSuits(const ir::Module& finished, spirv::FunctionId function) {
    // Inlining may bring branches into a function that had none.
    const ir::NodeId node =
        function.index < finished.functions().size() ? finished.functions()[function.index].node : ir::NodeId();
    const bool gainsBranches = node && finished[node].first.front() != finished[node].last.front();
    return finished.source()[function].blockCount > 1 || gainsBranches ? Mode::Blocks : Mode::Values;
}

Diagram Composer::bareDiagramFor(const Request& request) {
    if (request.module != last_.module) {
        listing_.reset();
    }
    if (request.finished != last_.finished) {
        stageIr_.reset();
    }
    last_ = request;
    if (!showsIr(request.mode)) {
        listing_ = listing_ ? listing_ : std::make_shared<spirv::Listing>(*request.module);
        const bool follows = request.mode == Mode::Variable;
        Diagram diagram =
            follows ? variableDiagram({*request.module, *listing_, request.variable, request.overlays.frontiers,
                                       request.blanksPhis})
                    : inputDiagram({*request.module, *listing_, request.function, request.folds, request.withStructure,
                                    request.faults ? std::span(*request.faults) : std::span<const cf::Fault>()});
        addDominance(diagram, request.overlays);
        if (request.overlays.liveness) {
            addLiveVariables(diagram, *request.module, *listing_, request.function,
                             follows ? request.variable : spirv::InstructionId());
        }
        return diagram;
    }
    const Finished& finished = *request.finished;
    const trace::StepId topic = request.mode == Mode::Blocks ? request.folds.topic : trace::StepId();
    const Stage stage = topic ? narrowedTo(finished.history, topic, request.stage) : request.stage;
    if (!stageIr_ || stage != stageOfIr_) {
        stageIr_.emplace(finished.history, finished.ir, stage);
        stageOfIr_ = stage;
    }
    const ir::NodeId function = finished.ir.functions()[request.function.index].node;
    const IrSource source{*stageIr_, finished.links, function, request.folds};
    if (request.mode == Mode::Values) {
        return valuesDiagram(source, request.neighbourhood);
    }
    std::optional<Focus> focus;
    if (topic) {
        focus = Focus{.concerned = concernedBy(finished.history, {std::max(topic, stage.first), stage.last}),
                      .keepsBlocks = request.overlays != Overlays()};
    }
    Diagram diagram = blocksDiagram(source, focus);
    addDominance(diagram, request.overlays);
    if (request.overlays.liveness && changesIr(finished.history, request.stage)) {
        diagram.caption = "Liveness shows at the last step, when the IR has stopped changing";
    } else if (request.overlays.liveness) {
        addLiveValues(diagram, stageIr_->all(), function);
    }
    return diagram;
}

Diagram Composer::diagramFor(const Request& request) {
    Diagram diagram = bareDiagramFor(request);
    addRemarks(diagram, request.remarks);
    return diagram;
}

Picture Composer::compose(const Request& request, const Engine& engine) {
    Picture picture{request, diagramFor(request)};

    picture.layout =
        layOut(picture.diagram, request.metrics, [&](const std::string& dot) { return cache_.place(dot, engine); });
    return picture;
}

} // namespace phiscope::graph
