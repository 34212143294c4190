#include "core/graph/overlays.h"

#include "core/analysis/live_in.h"
#include "core/ir/cfg.h"
#include "core/ir/printer.h"
#include "core/spirv/listing.h"
#include "core/spirv/variables.h"

#include "core/explain/links.h"
#include "core/marks/notes.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::graph {
namespace {

using text::Style;
using text::StyledText;
using DominanceNode = cf::Dominance::Node;

/// A diagram's blocks and folded constructs as a bare graph.
class DrawnGraph {
public:
    explicit DrawnGraph(Diagram& diagram) : diagram_(diagram), nodes_(diagram.boxes.size(), cf::Dominance::none) {
        for (BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
            if (!diagram[id].holdsBoxes() && diagram[id].kind != BoxKind::Label) {
                nodes_[id.index] = static_cast<DominanceNode>(boxes.size());
                boxes.push_back(id);
            }
        }
        std::vector<cf::FlowGraph::Edge> edges;
        for (const Edge& edge : diagram.edges) {
            if (edge.isTaken() && nodeOf(edge.from) != cf::Dominance::none && nodeOf(edge.to) != cf::Dominance::none) {
                edges.push_back({nodeOf(edge.from), nodeOf(edge.to)});
            }
        }
        dominance = cf::Dominance(boxes.size(), edges);
    }

    DominanceNode nodeOf(BoxId box) const { return box ? nodes_[box.index] : cf::Dominance::none; }
    DominanceNode nodeOf(const text::Ref& ref) const { return nodeOf(diagram_.placeOf(ref).box); }

    StyledText nameOf(DominanceNode node) const {
        const Box& box = diagram_[boxes[node]];
        const StyledText& title = box.rows.front().text;
        return StyledText().add(box.isConstruct() ? (box.kind == BoxKind::If ? "the folded if" : "the folded loop")
                                                  : title.textOf(title.spans().front()),
                                Style::Block, box.ref);
    }

    /// `heading: a, b, c`, with as many as fit a row.
    void addList(DominanceNode node, std::string_view heading, const std::vector<StyledText>& items,
                 std::size_t count) const {
        if (diagram_[boxes[node]].isConstruct() || !dominance.isReachable(node)) {
            return;
        }
        StyledText line = StyledText().add(heading, Style::Enumerant).add(count == 0 ? " ∅" : " ", Style::Comment);
        std::size_t shown = 0;
        for (; shown < items.size() && columnsOf(line) + columnsOf(items[shown]) + 8 < maxColumns; ++shown) {
            line.add(shown == 0 ? "" : ", ", Style::Comment).add(items[shown]);
        }
        line.add(shown < count ? fmt::format(" +{}", count - shown) : "", Style::Comment);
        diagram_.addFixedRow(boxes[node], line, diagram_[boxes[node]].ref);
    }

    std::vector<BoxId> boxes;
    cf::Dominance dominance{0, {}};

private:
    Diagram& diagram_;
    std::vector<DominanceNode> nodes_;
};

class LiveLists {
public:
    explicit LiveLists(const DrawnGraph& graph) : graph_(graph), names_(graph.boxes.size()), counts_(names_.size()) {}

    void add(const StyledText& name, const analysis::LiveRange& range) {
        constexpr std::size_t mostNamed = 12;
        for (const DominanceNode node : analysis::liveIn(graph_.dominance, range)) {
            if (++counts_[node] <= mostNamed) {
                names_[node].push_back(name);
            }
        }
    }

    void write() const {
        for (DominanceNode node = 0; node < names_.size(); ++node) {
            graph_.addList(node, "live in", names_[node], counts_[node]);
        }
    }

private:
    const DrawnGraph& graph_;
    std::vector<std::vector<StyledText>> names_;
    std::vector<std::size_t> counts_;
};

} // namespace

void Overlays::turnOn(std::string_view name) {
    if (name != "dominators" && name != "frontiers" && name != "liveness") {
        throw Error(fmt::format("there is no overlay '{}'; there are dominators, frontiers and liveness", name));
    }
    (name == "dominators" ? dominators : name == "frontiers" ? frontiers : liveness) = true;
}

void addDominance(Diagram& diagram, Overlays overlays) {
    if (!overlays.dominators && !overlays.frontiers) {
        return;
    }
    const DrawnGraph graph(diagram);
    std::vector<bool> hasEdge(graph.boxes.size());
    for (Edge& edge : diagram.edges) {
        const DominanceNode to = graph.nodeOf(edge.to);
        if (overlays.dominators && edge.isTaken() && to != cf::Dominance::none &&
            graph.dominance.immediateDominator(to) == graph.nodeOf(edge.from)) {
            edge.isOfDominatorTree = true;
            hasEdge[to] = true;
        }
    }
    for (DominanceNode node = 0; node < graph.boxes.size(); ++node) {
        const DominanceNode above = graph.dominance.immediateDominator(node);
        if (overlays.dominators && above != cf::Dominance::none) {
            graph.addList(node, "idom", {graph.nameOf(above)}, 1);
            if (!hasEdge[node]) {
                diagram.edges.push_back({.from = graph.boxes[above],
                                         .to = graph.boxes[node],
                                         .kind = EdgeKind::Structure,
                                         .isOfDominatorTree = true,
                                         .source = diagram[graph.boxes[above]].ref,
                                         .target = diagram[graph.boxes[node]].ref});
            }
        }
        if (overlays.frontiers) {
            std::vector<StyledText> names;
            for (const DominanceNode join : graph.dominance.frontier(node)) {
                names.push_back(graph.nameOf(join));
            }
            graph.addList(node, "frontier", names, names.size());
        }
    }
}

void addLiveVariables(Diagram& diagram, const spirv::Module& module, const spirv::Listing& listing,
                      spirv::FunctionId function, std::span<const spirv::InstructionId> only) {
    const DrawnGraph graph(diagram);
    LiveLists lists(graph);
    for (const spirv::LocalVariable& variable : spirv::localVariablesOf(module, function)) {
        analysis::LiveRange range;
        for (const spirv::VariableAccess& access : variable.accesses) {
            const DominanceNode node = graph.nodeOf(module[access.block].first);
            if (node != cf::Dominance::none && (only.empty() || std::ranges::count(only, variable.declaration) > 0)) {
                range.add(node, access.reads, access.writes);
            }
        }
        lists.add(
            StyledText().add(listing.idName(module[variable.declaration].result()), Style::Value, variable.declaration),
            range);
    }
    lists.write();
}

void addLiveValues(Diagram& diagram, const ir::Module& module, ir::NodeId function) {
    const DrawnGraph graph(diagram);
    std::map<ir::ValueId, analysis::LiveRange> ranges;
    const auto use = [&](ir::ValueId value, ir::NodeId block) {
        const DominanceNode node = graph.nodeOf(block);
        if (!value || module[value].flags.global || module.typeOf(value).kind == ir::TypeKind::Pointer ||
            node == cf::Dominance::none) {
            return;
        }
        if (const DominanceNode home = module[value].block ? graph.nodeOf(module[value].block) : cf::Dominance::none;
            home != node) {
            ranges[value].writers = {home};
            ranges[value].readers.insert(node);
        }
    };
    for (ir::NodeId node = function; node; node = module.nextInOrder(node, function)) {
        if (const ir::ValueId condition = module.condition(node)) {
            use(condition, ir::blockOfCondition(module, node));
        }
        for (const ir::ValueId user : module.instructions(node)) {
            const ir::Module::Operands operands = module.operands(user);
            for (std::uint32_t at = 0; at < operands.size(); ++at) {
                use(operands[at], module[user].op == ir::Op::Phi ? module.phiPredecessor(user, at) : node);
            }
        }
    }
    LiveLists lists(graph);
    for (const auto& [value, range] : ranges) {
        lists.add(ir::printOperand(module, value), range);
    }
    lists.write();
}

std::vector<Remark> remarksOf(std::span<const report::PlacedNote> notes, const Translation& translation,
                              const report::Links& links) {
    std::vector<Remark> remarks;
    for (const report::PlacedNote& note : notes) {
        if (note.target.ref != text::Ref()) {
            const report::Relatives relatives = links.relatives(translation, {&note.target.ref, 1});
            // A remark stands at the foot of its box, so it names the row that it is about.
            const std::string& label = note.note.label;
            const std::string name = label.substr(0, label.find_first_of(": "));
            remarks.push_back({{relatives.all().begin(), relatives.all().end()},
                               name + ": " + (note.note.text.empty() ? "bookmark" : note.note.text)});
        }
    }
    return remarks;
}

void addRemarks(Diagram& diagram, std::span<const Remark> remarks) {
    constexpr std::size_t mostLines = 4;
    const int width = (diagram.isDataFlow ? maxValueColumns : maxColumns) - 4;
    for (const Remark& remark : remarks) {
        const auto shown = std::ranges::find_if(remark.refs, [&](const text::Ref& ref) {
            const BoxId box = diagram.placeOf(ref).box;
            return box && !diagram[box].isConstruct() && diagram[box].kind != BoxKind::Label;
        });
        if (shown == remark.refs.end()) {
            continue;
        }
        const Place place = diagram.placeOf(*shown);
        const text::Ref ref = diagram[place.box].rows[place.row].ref;
        const StyledText text = StyledText().add(remark.text);
        for (const StyledText& line : wrapUnderMark("✎ ", text, Style::String, width, mostLines)) {
            diagram.addFixedRow(place.box, line, ref);
        }
    }
}

} // namespace phiscope::graph
