#include "core/graph/variable.h"

#include "core/graph/input.h"
#include "core/graph/variable_rows.h"
#include "core/spirv/listing.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::graph {
namespace {

using text::Style;
using text::StyledText;

/// A run of blocks that is drawn as one. Nodes are numbered in reading order.
struct Node {
    struct Exit {
        std::string label;
        EdgeKind kind = EdgeKind::Flow;
        /// The block that the target is entered from, which picks the source of its phi.
        spirv::BlockId through;
    };

    std::vector<spirv::BlockId> blocks;
    StyledText title;
    std::vector<VariableRows::Line> lines;
    /// It has a phi, or shows that it has none.
    bool isJoin = false;
    std::map<std::size_t, Exit> exits;
    std::set<std::size_t> entries;

    bool isEmpty() const { return lines.empty() && !isJoin; }
};

class VariableMaker {
public:
    VariableMaker(const VariableSource& source, const spirv::LocalVariable& variable)
        : source_(source), module_(source.module), textbook_(ssa::textbookOf(module_, variable)),
          rows_(module_, source.listing, variable, textbook_, readInput()) {}

    Diagram make() {
        for (Node& node : nodes_) {
            const spirv::BlockId block = node.blocks.front();
            node.lines = rows_.linesOf(block);
            node.isJoin =
                textbook_.phis.contains(block) || (source_.withFrontier && textbook_.frontier.contains(block));
        }
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            for (std::size_t at = nodes_.size(); at-- > 1;) {
                hasChanged = (!nodes_[at].blocks.empty() && (bypass(at) || mergeUp(at))) || hasChanged;
            }
        }
        std::vector<BoxId> boxes(nodes_.size());
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            boxes[at] = nodes_[at].blocks.empty() ? BoxId() : addBox(at);
        }
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            for (const auto& [to, exit] : nodes_[at].exits) {
                addEdge(boxes[at], boxes[to], exit.kind, nodes_[at].exits.size() > 1 ? exit.label : "",
                        nodes_[to].entries.size() == 1);
            }
        }
        diagram_.caption =
            fmt::format("{}: the iterated frontier places {} phi{}, and the walk keeps {}", rows_.name(),
                        textbook_.frontier.size(), textbook_.frontier.size() == 1 ? "" : "s", textbook_.phis.size());
        return std::move(diagram_);
    }

private:
    /// Makes a node of each reachable block of the input graph, and gives the blocks.
    std::vector<spirv::BlockId> readInput() {
        const Diagram input = inputDiagram({module_, source_.listing, module_.functionOf(source_.variable), {}});
        std::map<BoxId, std::size_t> numbers;
        std::vector<spirv::BlockId> blocks;
        for (BoxId id(0); id.index < input.boxes.size(); ++id.index) {
            if (input[id].kind == BoxKind::Block && !input[id].isUnreachable) {
                numbers[id] = nodes_.size();
                blocks.push_back(module_.blockOf(std::get<spirv::InstructionId>(input[id].ref)));
                nodes_.push_back({.blocks = {blocks.back()}, .title = input[id].rows.front().text});
            }
        }
        for (const Edge& edge : input.edges) {
            if (numbers.contains(edge.from)) {
                connect(numbers[edge.from], numbers[edge.to],
                        {edge.label ? input[edge.label].rows.front().text.text() : "", edge.kind,
                         blocks[numbers[edge.from]]});
            }
        }
        return blocks;
    }

    void connect(std::size_t from, std::size_t to, const Node::Exit& exit) {
        constexpr std::size_t longestLabel = 20;
        const auto [known, isNew] = nodes_[from].exits.try_emplace(to, exit);
        if (std::string& label = known->second.label; !isNew && !label.ends_with("…")) {
            label += ", " + (label.size() < longestLabel ? exit.label : "…");
        }
        nodes_[to].entries.insert(from);
    }

    /// An empty block with one way on gives way to edges, and so does an empty loop.
    bool bypass(std::size_t at) {
        Node& node = nodes_[at];
        if (!node.isEmpty() || node.exits.size() - node.exits.count(at) != 1) {
            return false;
        }
        node.exits.erase(at);
        node.entries.erase(at);
        const auto [to, onward] = *node.exits.begin();
        nodes_[to].entries.erase(at);
        for (const std::size_t from : node.entries) {
            const Node::Exit first = nodes_[from].exits.extract(at).mapped();
            connect(from, to, {first.label, onward.kind == EdgeKind::Flow ? first.kind : onward.kind, onward.through});
        }
        node = {};
        return true;
    }

    /// A block joins the one before it if neither has another neighbour between them.
    bool mergeUp(std::size_t at) {
        Node& node = nodes_[at];
        const std::size_t above = *node.entries.begin();
        Node& host = nodes_[above];
        if (node.entries.size() != 1 || node.isJoin || host.exits.size() != 1 || above >= at) {
            return false;
        }
        host.exits.clear();
        host.blocks.insert(host.blocks.end(), node.blocks.begin(), node.blocks.end());
        host.lines.insert(host.lines.end(), node.lines.begin(), node.lines.end());
        for (const auto& [to, exit] : node.exits) {
            nodes_[to].entries.erase(at);
            connect(above, to, exit);
        }
        node = {};
        return true;
    }

    StyledText blankFor(const Node& from) const {
        StyledText blank;
        blank.add(source_.listing.idName(module_[from.blocks.front()].label), Style::Block);
        return blank.add(": " + std::string(rows_.name().size() + 5, '_'), Style::Comment);
    }

    /// A long list of sources goes on in further rows.
    std::vector<StyledText> phiLines(std::size_t at) const {
        const spirv::BlockId block = nodes_[at].blocks.front();
        if (!textbook_.phis.contains(block)) {
            return {StyledText().add(textbook_.frontier.at(block) ? "no φ: its sources would agree"
                                                                  : "no φ: " + rows_.name() + " is dead here",
                                     Style::Carried)};
        }
        const ssa::Textbook::Phi& phi = textbook_.phis.at(block);
        std::vector<StyledText> lines{rows_.version(phi.version).add(" = ").add("φ", Style::Phi).add("(")};
        for (const std::size_t from : nodes_[at].entries) {
            const StyledText source = source_.blanksPhis
                                          ? blankFor(nodes_[from])
                                          : rows_.version(phi.sources.at(nodes_[from].exits.at(at).through));
            if (columnsOf(lines.back()) + columnsOf(source) + 2 > maxColumns) {
                lines.push_back(StyledText().add("    "));
            }
            lines.back().add(source).add(from == *nodes_[at].entries.rbegin() ? ")" : ", ");
        }
        return lines;
    }

    BoxId addBox(std::size_t at) {
        const Node& node = nodes_[at];
        const spirv::InstructionId label = module_[node.blocks.front()].first;
        const BoxId box = diagram_.add(BoxKind::Block, {}, label);
        diagram_.addFixedRow(box, node.title, label);
        for (const StyledText& line : node.isJoin ? phiLines(at) : std::vector<StyledText>()) {
            diagram_.addFixedRow(box, line, label);
        }
        for (const VariableRows::Line& line : node.lines) {
            diagram_.addFixedRow(box, line.text, line.instruction);
        }
        for (const spirv::BlockId block : node.blocks) {
            diagram_.cover(module_[block].first, {box, 0});
        }
        return box;
    }

    void addEdge(BoxId from, BoxId to, EdgeKind kind, const std::string& label, bool isOnlyEntry) {
        Edge edge{.from = from, .to = to, .kind = to <= from ? EdgeKind::Back : kind};
        edge.source = diagram_[from].ref;
        edge.target = diagram_[to].ref;
        if (!label.empty()) {
            edge.label = diagram_.add(BoxKind::Label, {}, edge.target);
            edge.isLabelledAtHead = edge.kind == EdgeKind::Flow && isOnlyEntry;
            diagram_.addFixedRow(edge.label, StyledText().add(label, Style::Comment), edge.target);
        }
        diagram_.edges.push_back(edge);
    }

    const VariableSource& source_;
    const spirv::Module& module_;
    const ssa::Textbook textbook_;
    std::vector<Node> nodes_;
    const VariableRows rows_;

    Diagram diagram_;
};

} // namespace

Diagram variableDiagram(const VariableSource& source) {
    const spirv::FunctionId function = source.module.functionOf(source.variable);
    for (const spirv::LocalVariable& variable :
         function ? spirv::localVariablesOf(source.module, function) : std::vector<spirv::LocalVariable>()) {
        if (variable.declaration == source.variable) {
            return VariableMaker(source, variable).make();
        }
    }
    throw source.module.errorAt(source.variable, "only a local variable can be followed");
}

} // namespace phiscope::graph
