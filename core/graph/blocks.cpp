#include "core/graph/blocks.h"

#include "core/ir/cfg.h"
#include "core/ir/printer.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::graph {
namespace {

using text::Style;
using text::StyledText;

/// An edge names the sources of this many phis, and counts the rest.
constexpr std::size_t mostPhiSources = 5;

EdgeKind edgeKindOf(ir::EdgeKind kind) {
    switch (kind) {
    case ir::EdgeKind::Break:
    case ir::EdgeKind::Exit: return EdgeKind::Break;
    case ir::EdgeKind::Continue: return EdgeKind::Continue;
    case ir::EdgeKind::BackEdge: return EdgeKind::Back;
    default: return EdgeKind::Flow;
    }
}

/// A break or a continue needs no word, since its block ends with one.
std::string_view wordFor(ir::EdgeKind kind) {
    switch (kind) {
    case ir::EdgeKind::Then: return "true";
    case ir::EdgeKind::Else: return "false";
    case ir::EdgeKind::BackEdge: return "repeat";
    case ir::EdgeKind::Exit: return "exit";
    default: return "";
    }
}

class BlocksMaker {
public:
    BlocksMaker(const IrSource& source, const std::optional<Focus>& focus)
        : source_(source), module_(source.stage.all()), cfg_(module_, source.function) {
        if (focus) {
            compaction_.emplace(source, cfg_, *focus);
            diagram_.isCompact = true;
        }
    }

    Diagram make() {
        for (const ir::CfgEdge& edge : cfg_.edges()) {
            if (edge.kind == ir::EdgeKind::Break || edge.kind == ir::EdgeKind::Continue) {
                jumpTargets_.emplace(edge.from.index, edge.to);
            }
        }
        postpone(source_.function, ir::Arm::Body, {});
        while (!pending_.empty()) {
            const Pending next = pending_.back();
            pending_.pop_back();
            add(next);
        }
        if (compaction_) {
            coverMergedBlocks();
        }
        for (const ir::CfgEdge& edge : cfg_.edges()) {
            if (const auto path = compaction_ ? compaction_->pathFrom(edge) : Path{edge, edge}) {
                addEdge(*path);
            }
        }
        return std::move(diagram_);
    }

private:
    struct Pending {
        ir::NodeId node;
        BoxId parent;
        /// It stands for one list of the if `node`, not for the if itself.
        std::optional<ir::Arm> arm;
    };

    void postpone(ir::NodeId node, ir::Arm arm, BoxId parent) {
        for (ir::NodeId child = module_[node].lastIn(arm); child; child = module_[child].previous) {
            pending_.push_back({child, parent});
        }
    }

    void add(const Pending& next) {
        const ir::Node node = module_[next.node];
        if (next.arm) {
            const ir::NodeId first = node.firstIn(*next.arm);
            if (first != node.lastIn(*next.arm) || (first && !isMergedAway(first)) || !compaction_) {
                postpone(next.node, *next.arm, diagram_.add(BoxKind::Group, next.parent));
            }
        } else if (isMergedAway(next.node)) {
            return;
        } else if (node.kind != ir::NodeKind::Block) {
            addConstruct(next.node, next.parent);
        } else if (isUnusedContinueList(next.node)) {
            hidden_.insert(next.node.index);
            diagram_.cover(next.node, {next.parent, 0});
        } else {
            addBlock(next.node, next.parent);
        }
    }

    bool isMergedAway(ir::NodeId node) const { return compaction_ && compaction_->standInFor(node); }

    void coverMergedBlocks() {
        for (const ir::NodeId block : cfg_.blocks()) {
            if (isMergedAway(block)) {
                diagram_.cover(block, diagram_.placeOf(compaction_->standInFor(block)));
            }
        }
    }

    Place addCompactRow(BoxId box, Row row) {
        const std::vector<ir::ValueId> parts = row.arguments;
        const Place place = addRow(diagram_, source_.stage, box, std::move(row));
        std::ranges::for_each(parts, [&](ir::ValueId part) { diagram_.cover(part, place); });
        return place;
    }

    /// Drawing it, and its back edge, would make a one-trip loop look like one that repeats.
    bool isUnusedContinueList(ir::NodeId block) const {
        const ir::Node node = module_[block];
        return node.arm == ir::Arm::Continue && module_[node.parent].isOneTripLoop() && !node.firstValue &&
               !cfg_.isReachable(block);
    }

    void addConstruct(ir::NodeId id, BoxId parent) {
        const ir::Node node = module_[id];
        const bool isIf = node.kind == ir::NodeKind::If;
        const BoxId box = diagram_.add(isIf                   ? BoxKind::If
                                       : node.isOneTripLoop() ? BoxKind::OneTripLoop
                                                              : BoxKind::Loop,
                                       parent, id);
        Row title{.kind = RowKind::Construct, .ref = id, .fold = id, .isFolded = source_.folds.isToggled(id)};
        if (std::optional<Row> compact = compaction_ ? compaction_->titleOf(id) : std::nullopt) {
            compact->fold = title.fold;
            compact->isFolded = title.isFolded;
            diagram_.cover(compaction_->headTestOf(id) ? compaction_->headTestOf(id) : id,
                           addCompactRow(box, *compact));
        } else {
            addRow(diagram_, source_.stage, box, title);
        }
        if (title.isFolded) {
            coverInside(id, box);
        } else if (isIf) {
            pending_.push_back({id, box, ir::Arm::Else});
            pending_.push_back({id, box, ir::Arm::Then});
        } else {
            postpone(id, ir::Arm::Continue, box);
            postpone(id, ir::Arm::Body, box);
        }
    }

    void coverInside(ir::NodeId construct, BoxId box) {
        std::size_t blocks = 0;
        std::size_t instructions = 0;
        for (ir::NodeId at = construct; at; at = module_.nextInOrder(at, construct)) {
            diagram_.cover(at, {box, 1});
            blocks += module_[at].kind == ir::NodeKind::Block ? 1 : 0;
            for (const ir::ValueId value : module_.instructions(at)) {
                diagram_.cover(value, {box, 1});
                ++instructions;
            }
        }
        const std::string summary =
            fmt::format("{} blocks, {} instruction{}", blocks, instructions, instructions == 1 ? "" : "s");
        diagram_.addFixedRow(box, StyledText().add(summary, Style::Comment), construct);
    }

    void addBlock(ir::NodeId block, BoxId parent) {
        const BoxId box = diagram_.add(BoxKind::Block, parent, block);
        diagram_[box].isUnreachable = !cfg_.isReachable(block);
        const std::string role = diagram_[box].isUnreachable ? "never reached" : ir::blockRole(module_, block);
        StyledText title;
        title.add(ir::blockName(module_, block), Style::Block, block)
            .add(role.empty() ? "" : " " + role, Style::Comment);
        if (compaction_) {
            Row heading = compaction_->headingOf(block);
            heading.text = title;
            diagram_.addRow(box, heading, columnsOf(title));
            return addCompactRows(box, block);
        }
        diagram_.addFixedRow(box, title, block);
        for (const std::vector<ir::ValueId>& run : runsOf(module_, block)) {
            const spirv::InstructionId origin = module_[run.front()].origin;
            if (run.size() > 1 && !source_.folds.isToggled(origin)) {
                const Place place = addRow(diagram_, source_.stage, box, formulaRow(source_, run, RowKind::Formula));
                std::ranges::for_each(run, [&](ir::ValueId part) { diagram_.cover(part, place); });
                continue;
            }
            for (const ir::ValueId value : run) {
                addInstruction(box, value, run.size() > 1 ? text::Ref(origin) : text::Ref());
            }
        }
    }

    void addCompactRows(BoxId box, ir::NodeId block) {
        for (const ir::ValueId value : module_.instructions(block)) {
            std::optional<Row> row = compaction_->rowOf(value);
            if (row && row->kind == RowKind::Instruction) {
                addInstruction(box, value, row->fold);
            } else if (row) {
                notePhi(value);
                addCompactRow(box, std::move(*row));
            }
        }
    }

    void notePhi(ir::ValueId value) {
        if (module_[value].op == ir::Op::Phi) {
            phis_[module_[value].block.index].push_back(value);
        }
    }

    void addInstruction(BoxId box, ir::ValueId value, const text::Ref& fold) {
        Row row{.kind = RowKind::Instruction, .ref = value, .fold = fold};
        const ir::Instruction instruction = module_[value];
        const auto target =
            ir::isJump(instruction.op) ? jumpTargets_.find(instruction.block.index) : jumpTargets_.end();
        if (target != jumpTargets_.end()) {
            row.text.add(" → ", Style::Comment)
                .add(ir::blockName(module_, target->second), Style::Block, target->second);
        }
        notePhi(value);
        addRow(diagram_, source_.stage, box, std::move(row));
    }

    void addEdge(const Path& path) {
        const ir::EdgeKind kind = edgeKindOf(path.last.kind) == EdgeKind::Flow ? path.first.kind : path.last.kind;
        const ir::CfgEdge edge{path.first.from, path.last.to, kind};
        if (hidden_.contains(edge.from.index) || hidden_.contains(edge.to.index)) {
            return;
        }
        const BoxId from = diagram_.placeOf(edge.from).box;
        const BoxId to = diagram_.placeOf(edge.to).box;
        const bool leavesFold = diagram_[from].isConstruct();
        const bool entersFold = diagram_[to].isConstruct();
        if ((leavesFold && from == to) || ((leavesFold || entersFold) && !foldedEdges_.emplace(from, to).second)) {
            return;
        }
        Edge made{.from = from, .to = to, .kind = edgeKindOf(edge.kind), .source = edge.from, .target = edge.to};
        made.isLabelledAtHead = edge.kind == ir::EdgeKind::Then || edge.kind == ir::EdgeKind::Else;
        if (!leavesFold && !entersFold) {
            made.label = addLabel(path, made.isLabelledAtHead ? edge.to : edge.from);
        } else if (leavesFold && to == BoxId(from.index + 1)) {
            made.kind = EdgeKind::Flow;
        }
        diagram_.edges.push_back(made);
    }

    BoxId addLabel(const Path& path, ir::NodeId beside) {
        const ir::CfgEdge& edge = path.last;
        const std::string_view word = wordFor(wordFor(path.first.kind).empty() ? edge.kind : path.first.kind);
        const auto found = cfg_.isReachable(edge.from) ? phis_.find(edge.to.index) : phis_.end();
        const auto phis = found != phis_.end() ? std::span(found->second) : std::span<ir::ValueId>();
        if (phis.empty() && word.empty()) {
            return {};
        }
        const BoxId label = diagram_.add(BoxKind::Label, {}, beside);
        if (!word.empty()) {
            diagram_.addFixedRow(label, StyledText().add(word, Style::Comment), beside);
        }
        const std::size_t named = phis.size() > mostPhiSources ? mostPhiSources - 1 : phis.size();
        for (const ir::ValueId phi : phis.first(named)) {
            addRow(diagram_, source_.stage, label, {.kind = RowKind::PhiSource, .ref = phi, .predecessor = edge.from});
        }
        if (named < phis.size()) {
            const std::string rest = fmt::format("and {} more", phis.size() - named);
            diagram_.addFixedRow(label, StyledText().add(rest, Style::Comment), phis[named]);
        }
        return label;
    }

    const IrSource& source_;
    const ir::Module& module_;
    const ir::Cfg cfg_;
    std::optional<Compaction> compaction_;
    Diagram diagram_;
    std::vector<Pending> pending_;
    // By a block's index.
    std::unordered_map<std::uint32_t, ir::NodeId> jumpTargets_;
    std::unordered_map<std::uint32_t, std::vector<ir::ValueId>> phis_;
    std::unordered_set<std::uint32_t> hidden_;
    std::set<std::pair<BoxId, BoxId>> foldedEdges_;
};

} // namespace

Diagram blocksDiagram(const IrSource& source, const std::optional<Focus>& focus) {
    return BlocksMaker(source, focus).make();
}

} // namespace phiscope::graph
