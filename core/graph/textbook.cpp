#include "core/graph/textbook.h"

#include "core/base/dominance.h"
#include "core/ir/printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::graph {
namespace {

using course::BlockId;
using course::Film;
using course::Frame;
using course::NameId;
using course::StatementId;
using course::Time;
using text::Style;
using text::StyledText;

/// Narrower than other rows, since the arms of a switch stand side by side.
constexpr int textbookColumns = 40;
constexpr std::size_t mostRowsOfStatement = 6;

/// Broken after spaces, with the later rows set in.
std::vector<StyledText> wrapped(const StyledText& line) {
    if (columnsOf(line) <= textbookColumns) {
        return {line};
    }
    std::vector<StyledText> rows = wrapUnderMark("", line, Style::Plain, textbookColumns, mostRowsOfStatement);
    for (StyledText& row : std::span(rows).subspan(1)) {
        row = StyledText().add("  ").add(row);
    }
    return rows;
}

class TextbookMaker {
public:
    explicit TextbookMaker(const TextbookSource& source)
        : source_(source), program_(source.study.program), module_(*program_.module),
          origin_(source.sitting ? source.sitting->start.index : 0), first_(source.stage.first.index - origin_),
          last_(source.stage.last.index - origin_), boxes_(program_.blocks.size()),
          places_(program_.statements.size()) {
        for (const NameId variable : program_.variables()) {
            if (std::ranges::count(source.variables, program_[variable].origin) > 0) {
                chosen_.insert(variable);
            }
        }
    }

    Diagram make() {
        findIrPhis();
        findIrBlocks();
        if (!source_.sitting) {
            compareWithFrontiers();
        }
        const std::vector<BlockId> order = readingOrder();
        for (const BlockId block : order) {
            addBlock(block);
        }
        for (const BlockId block : order) {
            for (const course::Exit& exit : program_[block].exits) {
                addEdge(block, exit);
            }
        }
        addWeb();
        addSpots();
        return std::move(diagram_);
    }

private:
    bool isMade(BlockId block) const { return source_.study.blocks[block.index].madeAt <= last_; }

    /// A block that splits an edge follows the edge's source, or stands before its target if that is further down.
    std::vector<BlockId> readingOrder() const {
        std::vector<BlockId> order = program_.allBlocks();
        std::erase_if(order, [this](BlockId block) { return !isMade(block); });
        std::ranges::stable_sort(order, {}, [this](BlockId id) {
            const course::Block& block = program_[id];
            return block.covers.empty() ? block.predecessors.front() : id;
        });
        return order;
    }

    /// The frames that the stage sees. A line that went before it has none.
    std::vector<Frame> framesOf(const Film& film) const {
        std::vector<Frame> frames;
        for (const Frame& frame : film) {
            if (frame.from <= first_) {
                frames.clear();
            }
            if (frame.from <= last_ && (frame.from >= first_ || !frame.isRemoved)) {
                frames.push_back(frame);
            }
        }
        const auto isBlank = [](const Frame& frame) { return frame.text.empty(); };
        return std::ranges::all_of(frames, isBlank) ? std::vector<Frame>() : frames;
    }

    trace::StepId stepAt(Time time) const {
        return trace::StepId(time == course::never ? trace::StepId::noIndex : origin_ + time);
    }

    /// Gives the first of the rows that it takes.
    Place addLine(BoxId box, const std::vector<Frame>& frames, const text::Ref& ref) {
        std::vector<Row> rows;
        std::vector<int> widths;
        for (const Frame& frame : frames) {
            const std::vector<StyledText> parts =
                wrapped(frame.isWrong ? StyledText(frame.text).add(" ✗", Style::Error) : frame.text);
            const trace::StepId from = frame.from <= first_ ? trace::StepId(0) : stepAt(frame.from);
            rows.resize(std::max(rows.size(), parts.size()), {.kind = RowKind::Timed, .ref = ref});
            widths.resize(rows.size());
            for (std::size_t at = 0; at < rows.size(); ++at) {
                const StyledText part = at < parts.size() ? parts[at] : StyledText();
                rows[at].readings.push_back({from, part, frame.isRemoved, frame.isWrong});
                widths[at] = std::max(widths[at], columnsOf(part));
            }
        }
        const Place place{rows.empty() ? BoxId() : box, static_cast<std::uint32_t>(diagram_[box].rows.size())};
        for (std::size_t at = 0; at < rows.size(); ++at) {
            diagram_.addRow(box, std::move(rows[at]), widths[at]);
        }
        return place;
    }

    void findIrPhis() {
        const ir::Module& ir = source_.finished;
        for (const ir::NodeId block : ir.blocksIn(ir.functions()[program_.function.index].node)) {
            for (ir::ValueId phi = ir[block].firstValue; phi && ir[phi].op == ir::Op::Phi; phi = ir[phi].next) {
                irPhis_[ir::printOperand(ir, phi).text()] = phi;
            }
        }
    }

    void findIrBlocks() {
        const ir::Module& ir = source_.finished;
        const ir::NodeId function = ir.functions()[program_.function.index].node;
        for (ir::NodeId node(0); node.index < ir.nodeCount(); ++node.index) {
            if (ir[node].function == function && ir[node].kind == ir::NodeKind::Block && ir[node].from.ends) {
                irBlocks_.try_emplace(ir[node].from.ends, node);
            }
        }
    }

    void compareWithFrontiers() {
        std::vector<cf::FlowGraph::Edge> edges;
        for (const BlockId block : program_.allBlocks()) {
            for (const course::Exit& exit : program_[block].exits) {
                edges.push_back({block.index, exit.to.index});
            }
        }
        const cf::Dominance dominance(chosen_.empty() ? 0 : program_.blocks.size(), edges);
        for (const NameId variable : chosen_) {
            std::vector<cf::Dominance::Node> definers;
            std::set<BlockId> phis;
            for (const course::Statement& statement : program_.statements) {
                if (statement.target && program_[statement.target].variable == variable) {
                    definers.push_back(statement.block.index);
                    if (statement.kind == course::StatementKind::Phi) {
                        phis.insert(statement.block);
                    }
                }
            }
            const std::vector<cf::Dominance::Node> frontier = dominance.iteratedFrontier(definers);
            for (const cf::Dominance::Node join : frontier) {
                if (source_.withFrontier && !phis.contains(BlockId(join))) {
                    leftOut_.emplace(BlockId(join), variable);
                }
            }
            if (source_.variables.size() == 1 && !source_.blanksPhis && source_.stage.first == source_.stage.last) {
                diagram_.caption =
                    fmt::format("{}: the iterated frontier places {} phi{}, and the walk keeps {}",
                                program_[variable].text, frontier.size(), frontier.size() == 1 ? "" : "s", phis.size());
            }
        }
        if (chosen_.size() < source_.variables.size()) {
            diagram_.caption = "A variable whose address is passed on stays in memory, and has no versions";
        }
    }

    bool isShown(const course::Statement& statement) const {
        const auto isChosen = [this](NameId name) { return name && chosen_.contains(program_[name].variable); };
        return source_.variables.empty() || statement.kind == course::StatementKind::Jump ||
               isChosen(statement.target) || std::ranges::any_of(statement.uses, isChosen);
    }

    /// With no space between a block and its blank, where the row might break.
    Frame blankedPhi(const course::Statement& phi) const {
        const std::string blank(program_[phi.target].text.size() + 3, '_');
        Frame frame;
        frame.text.add(printName(program_, phi.target)).add(" = ").add("φ", Style::Phi).add("(");
        for (const BlockId from : program_[phi.block].predecessors) {
            frame.text.add(program_[from].name, Style::Block).add(":" + blank, Style::Comment);
            frame.text.add(from == program_[phi.block].predecessors.back() ? ")" : ", ");
        }
        return frame;
    }

    void addStatement(BoxId box, StatementId id) {
        const course::Statement& statement = program_[id];
        const bool isPhi = statement.kind == course::StatementKind::Phi;
        text::Ref ref = diagram_[box].ref;
        if (statement.origin) {
            ref = statement.origin;
        } else if (const auto known = irPhis_.find(program_[statement.target].text); isPhi && known != irPhis_.end()) {
            ref = known->second;
        }
        const Place place = places_[id.index] =
            addLine(box,
                    isPhi && source_.blanksPhis ? std::vector{blankedPhi(statement)}
                                                : framesOf(source_.study.statements[id.index]),
                    ref);
        if (place.box && statement.recipe) {
            for (const spirv::InstructionId part : program_[statement.recipe].parts) {
                diagram_.cover(part, place);
            }
        }
    }

    /// A join names its predecessors in the order of its phis' sources, which its edges need not keep.
    std::string wordsAfterName(BlockId id, bool withIrName) const {
        constexpr std::size_t mostNamed = 5;
        const course::Block& block = program_[id];
        std::string words;
        if (withIrName && irBlocks_.contains(block.covers.front())) {
            const std::string other = ir::blockName(source_.finished, irBlocks_.at(block.covers.front()));
            words += other == block.name ? "" : fmt::format(" ({})", other);
        }
        if (block.predecessors.size() < 2 || block.predecessors.size() > mostNamed) {
            return words;
        }
        for (const BlockId from : block.predecessors) {
            words += from == block.predecessors.front() ? "  from " : ", ";
            words += program_[isMade(from) ? from : program_[from].predecessors.front()].name;
        }
        return words;
    }

    void addTitle(BoxId box, BlockId id) {
        const StyledText name = StyledText().add(program_[id].name, Style::Block, diagram_[box].ref);
        const auto titled = [&](bool withIrName) {
            return cutTo(StyledText(name).add(wordsAfterName(id, withIrName), Style::Comment), textbookColumns);
        };
        const StyledText plain = titled(false);
        std::vector<Frame> frames{{.text = plain}};
        // The sentences of the translation's own steps call a block by the IR's name.
        if (!source_.sitting && first_ != last_) {
            frames.push_back({first_ + 1, titled(true)});
        }
        for (const Frame& note : framesOf(source_.study.blocks[id.index].above)) {
            if (note.from <= first_) {
                frames.clear();
            }
            frames.push_back({note.from, note.text.empty() ? plain : StyledText(name).add("  ").add(note.text)});
        }
        addLine(box, frames, diagram_[box].ref);
        diagram_[box].rows.front().text = name;
    }

    void addBlock(BlockId id) {
        const course::Block& block = program_[id];
        const text::Ref label = block.covers.empty() ? text::Ref() : text::Ref(module_[block.covers.front()].first);
        const BoxId box = boxes_[id.index] = diagram_.add(BoxKind::Block, {}, label);
        addTitle(box, id);
        for (const spirv::BlockId covered : block.covers) {
            diagram_.cover(module_[covered].first, {box, 0});
            if (const auto own = irBlocks_.find(covered); own != irBlocks_.end()) {
                diagram_.cover(own->second, {box, 0});
            }
        }
        for (auto [at, end] = leftOut_.equal_range(id); at != end; ++at) {
            const std::string words = fmt::format("no φ: {} is dead here", program_[at->second].text);
            diagram_.addFixedRow(box, StyledText().add(words, Style::Carried), label);
        }
        for (const StatementId statement : block.statements) {
            if (isShown(program_[statement]) && (program_[statement].target || program_[statement].origin)) {
                addStatement(box, statement);
            }
        }
        addLine(box, framesOf(source_.study.blocks[id.index].below), label);
    }

    void addEdge(BlockId from, const course::Exit& exit) {
        const BlockId to = isMade(exit.to) ? exit.to : program_[exit.to].exits.front().to;
        Edge edge{.from = boxes_[from.index], .to = boxes_[to.index]};
        edge.kind = edge.to <= edge.from ? EdgeKind::Back : EdgeKind::Flow;
        edge.source = diagram_[edge.from].ref;
        edge.target = diagram_[edge.to].ref;
        if (program_[from].exits.size() > 1) {
            edge.label = diagram_.add(BoxKind::Label, {}, edge.target);
            edge.isLabelledAtHead = edge.kind == EdgeKind::Flow && program_[to].predecessors.size() == 1;
            diagram_.addFixedRow(edge.label, StyledText().add(exit.label, Style::Comment), edge.target);
        }
        diagram_.edges.push_back(edge);
    }

    void addWeb() {
        const auto web = std::ranges::find_if(
            source_.study.webs, [this](const course::Web& each) { return each.from <= first_ && first_ < each.until; });
        if (web == source_.study.webs.end()) {
            return;
        }
        for (const course::Web::Node& node : web->nodes) {
            const BoxId box = nodes_[node.name] = diagram_.add(BoxKind::Bead, {});
            addLine(box, node.film, program_[node.name].origin ? text::Ref(program_[node.name].origin) : text::Ref());
        }
        for (const course::Web::Link& link : web->links) {
            diagram_.edges.push_back({.from = nodes_[link.first],
                                      .to = nodes_[link.second],
                                      .kind = EdgeKind::Interference,
                                      .madeAt = stepAt(link.from),
                                      .removedAt = stepAt(link.until)});
        }
    }

    void addSpots() {
        const std::vector<course::Focus>& foci = source_.study.foci;
        for (Time time = std::max<Time>(first_, 1); time <= last_ && time <= foci.size(); ++time) {
            const course::Focus& focus = foci[time - 1];
            Spot spot;
            if (focus.statement) {
                spot.place = places_[focus.statement.index];
            }
            if (!spot.place.box && focus.block) {
                spot.place = {boxes_[focus.block.index], 0};
            }
            if (focus.from) {
                spot.from = boxes_[focus.from.index];
                spot.to = boxes_[focus.block.index];
            }
            if (const auto node = nodes_.find(focus.name); node != nodes_.end()) {
                spot.bead = node->second;
            }
            diagram_.spots[stepAt(time)] = spot;
        }
    }

    const TextbookSource& source_;
    const course::Program& program_;
    const spirv::Module& module_;
    /// The step at which the study's time is zero, and the stage in that time.
    const std::uint32_t origin_;
    const Time first_;
    const Time last_;
    std::set<NameId> chosen_;
    std::multimap<BlockId, NameId> leftOut_;
    std::map<std::string, ir::ValueId> irPhis_;
    std::map<spirv::BlockId, ir::NodeId> irBlocks_;
    // By block, by statement and by name.
    std::vector<BoxId> boxes_;
    std::vector<Place> places_;
    std::map<NameId, BoxId> nodes_;
    Diagram diagram_;
};

} // namespace

Diagram textbookDiagram(const TextbookSource& source) {
    return TextbookMaker(source).make();
}

} // namespace phiscope::graph
