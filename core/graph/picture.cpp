#include "core/graph/picture.h"

#include "core/course/read.h"
#include "core/course/walk.h"
#include "core/graph/blocks.h"
#include "core/graph/input.h"
#include "core/graph/ring.h"
#include "core/graph/textbook.h"
#include "core/spirv/listing.h"
#include "core/spirv/program_kind.h"

#include <algorithm>
#include <array>

namespace phiscope::graph {

namespace {

/// By mode.
constexpr std::array<std::string_view, 4> modeNames{"input", "blocks", "values", "textbook"};

bool changesIr(const trace::History& history, Stage stage) {
    return history[stage.first].editsEnd != history[stage.last].editsEnd;
}

spirv::InstructionId variableNamed(const spirv::Module& module, const spirv::Listing& listing,
                                   spirv::FunctionId function, std::string_view name) {
    name.remove_prefix(name.starts_with('%') ? 1 : 0);
    std::string known;
    for (const spirv::InstructionId declaration : variablesOf(module, function)) {
        const spirv::Id id = module[declaration].result();
        const std::string listed = listing.idName(id).substr(1);
        if (name == listed || name == module.name(id) || name == std::to_string(id)) {
            return declaration;
        }
        known += (known.empty() ? "; it has " : ", ") + listed;
    }
    throw Error("this function has no local variable '" + std::string(name) + "'" + known);
}

} // namespace

Mode modeNamed(std::string_view name) {
    const auto found = std::ranges::find(modeNames, name);
    if (found == modeNames.end()) {
        throw Error("there is no graph '" + std::string(name) + "'; there are input, blocks, values and textbook");
    }
    return static_cast<Mode>(found - modeNames.begin());
}

std::string_view nameOf(Mode mode) {
    return modeNames[static_cast<std::size_t>(mode)];
}

std::vector<spirv::InstructionId> variablesOf(const spirv::Module& module, spirv::FunctionId function) {
    std::vector<spirv::InstructionId> declarations;
    if (!function) {
        return declarations;
    }
    for (spirv::InstructionId id = module[function].first; id <= module[function].last; ++id.index) {
        const spirv::Instruction* type = module.find(module[id].type());
        const bool declares =
            module[id].opcode() == spv::Op::OpVariable || module[id].opcode() == spv::Op::OpFunctionParameter;
        if (declares && type != nullptr && type->opcode() == spv::Op::OpTypePointer &&
            type->operand(0) == static_cast<spirv::Word>(spv::StorageClass::Function)) {
            declarations.push_back(id);
        }
    }
    return declarations;
}

std::vector<spirv::InstructionId> variablesNamed(const spirv::Module& module, const spirv::Listing& listing,
                                                 spirv::FunctionId function, std::string_view names) {
    std::vector<spirv::InstructionId> variables;
    for (std::size_t start = names.find_first_not_of(", "); start != std::string_view::npos;) {
        const std::size_t end = names.find_first_of(", ", start);
        variables.push_back(variableNamed(module, listing, function, names.substr(start, end - start)));
        start = names.find_first_not_of(", ", end);
    }
    return variables;
}

Mode modeThatSuits(const ir::Module& finished, spirv::FunctionId function) {
    if (spirv::programKindOf(finished.source()) == spirv::ProgramKind::ThreeAddressCode &&
        course::isWithinLimits(finished.source()[function])) {
        return Mode::Textbook;
    }
    // Inlining may bring branches into a function that had none.
    const ir::NodeId node =
        function.index < finished.functions().size() ? finished.functions()[function.index].node : ir::NodeId();
    const bool gainsBranches = node && finished[node].first.front() != finished[node].last.front();
    return finished.source()[function].blockCount > 1 || gainsBranches ? Mode::Blocks : Mode::Values;
}

Diagram Composer::textbookFor(const Request& request) {
    const Finished& finished = *request.finished;
    if (!study_) {
        study_ = request.sitting ? course::studyOf(*request.sitting, finished.ir, request.function)
                                 : course::walkOf(finished.history, finished.ir, request.function);
    }
    return textbookDiagram({*study_, request.sitting, finished.ir, request.stage, request.variables,
                            request.overlays.frontiers, request.blanksPhis});
}

Diagram Composer::bareDiagramFor(const Request& request) {
    if (request.module != last_.module) {
        listing_.reset();
    }
    if (request.finished != last_.finished) {
        stageIr_.reset();
    }
    if (request.finished != last_.finished || request.function != last_.function || request.sitting != last_.sitting) {
        study_.reset();
    }
    last_ = request;
    if (!showsIr(request.mode)) {
        listing_ = listing_ ? listing_ : std::make_shared<spirv::Listing>(*request.module);
        const std::span<const cf::Fault> faults = request.faults ? *request.faults : std::span<const cf::Fault>();
        Diagram diagram = request.mode == Mode::Textbook ? textbookFor(request)
                                                         : inputDiagram({*request.module, *listing_, request.function,
                                                                         request.folds, request.withStructure, faults});
        addDominance(diagram, request.overlays);
        if (request.overlays.liveness) {
            addLiveVariables(diagram, *request.module, *listing_, request.function, request.variables);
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

    picture.layout = layOutWithRing(picture.diagram, request.metrics,
                                    [&](const std::string& dot) { return cache_.place(dot, engine); });
    return picture;
}

} // namespace phiscope::graph
