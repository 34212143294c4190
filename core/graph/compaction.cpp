#include "core/graph/compaction.h"

#include "core/explain/compact/statement.h"
#include "core/explain/links.h"
#include "core/ir/printer.h"

#include <algorithm>
#include <ranges>

namespace phiscope::graph {
namespace {

/// Widths are only estimated while folding, so this leaves some room.
constexpr int foldingColumns = maxCompactColumns - 4;

/// The if or the loop whose condition is read at the end of a block, if there is one.
ir::NodeId constructTestedIn(const ir::Module& module, ir::NodeId block) {
    const ir::NodeId construct = module[block].next ? module[block].next : module[block].parent;
    return module[construct].condition && ir::blockOfCondition(module, construct) == block ? construct : ir::NodeId();
}

} // namespace

std::vector<text::Ref> concernedBy(const trace::History& history, Stage steps) {
    std::vector<text::Ref> concerned;
    for (trace::StepId id = steps.first; id <= steps.last; ++id.index) {
        const std::vector<text::Ref> subjects = report::subjectsOf(history[id]);
        concerned.insert(concerned.end(), subjects.begin(), subjects.end());
        for (const ir::NodeId node : {history[id].node, history[id].asker}) {
            if (node) {
                concerned.emplace_back(node);
            }
        }
    }
    return concerned;
}

Compaction::Compaction(const IrSource& source, const ir::Cfg& cfg, const Focus& focus)
    : source_(source), module_(source.stage.all()), cfg_(cfg), folding_(module_, source.function, foldingColumns) {
    for (const text::Ref& ref : focus.concerned) {
        inFocus_.insert(keyOf(ref));
    }
    if (source.stage.changes()) {
        findChanges();
    }
    unfoldLines();
    if (focus.keepsBlocks) {
        return;
    }
    for (ir::NodeId node = source.function; node; node = module_.nextInOrder(node, source.function)) {
        mergeHeadTest(node);
    }
    mergeEmptyBlocks();
}

void Compaction::noteIfChanged(const text::Ref& user, ir::ValueId before, ir::ValueId after) {
    if (before != after || (after && source_.stage.before()[after].name != module_[after].name)) {
        inFocus_.insert(keyOf(user));
        // While its user still names it, it needs a row.
        inFocus_.insert(keyOf(before));
    }
}

void Compaction::findChanges() {
    const ir::Module& before = source_.stage.before();
    for (ir::NodeId node = source_.function; node; node = module_.nextInOrder(node, source_.function)) {
        if (!before.isPresent(node)) {
            inFocus_.insert(keyOf(node));
        }
        noteIfChanged(node, before.condition(node), module_.condition(node));
        for (const ir::ValueId value : module_.instructions(node)) {
            const auto was = before.operands(value);
            const auto is = module_.operands(value);
            if (before[value].block != node || before[value].name != module_[value].name || was.size() != is.size() ||
                source_.stage.removes(value)) {
                inFocus_.insert(keyOf(value));
            }
            for (std::uint32_t at = 0; at < std::min(was.size(), is.size()); ++at) {
                noteIfChanged(value, was[at], is[at]);
            }
        }
    }
}

void Compaction::unfoldIfWanted(const text::Ref& line, const text::Ref& mark, const std::vector<ir::ValueId>& parts) {
    const bool isNeeded =
        isInFocus(line) || std::ranges::any_of(parts, [&](ir::ValueId part) { return isInFocus(part); });
    if (isNeeded || source_.folds.isToggled(mark)) {
        const text::Ref refolds = isNeeded ? text::Ref() : mark;
        inFull_.emplace(keyOf(line), refolds);
        std::ranges::for_each(parts, [&](ir::ValueId part) { inFull_.emplace(keyOf(part), refolds); });
    }
}

void Compaction::unfoldLines() {
    for (const ir::NodeId block : cfg_.blocks()) {
        for (const ir::ValueId value : module_.instructions(block)) {
            if (folding_.hasRow(value)) {
                unfoldIfWanted(value, value, folding_.partsOf(value));
            }
        }
        if (const ir::NodeId construct = constructTestedIn(module_, block)) {
            unfoldIfWanted(construct, block, folding_.partsOf(construct));
        }
    }
}

void Compaction::mergeHeadTest(ir::NodeId loop) {
    const ir::NodeId test = compact::headTestOf(module_, folding_, loop);
    if (!test || isInFocus(loop) || inFull_.contains(keyOf(test)) || source_.folds.isToggled(test)) {
        return;
    }
    const ir::NodeId header = module_[loop].firstIn(ir::Arm::Body);
    const compact::Guard guard = compact::guardOf(module_, test).value();
    const ir::NodeId leaving = module_[guard.jump].block;
    const ir::NodeId staying = module_[test].firstIn(guard.jumpsWhen ? ir::Arm::Else : ir::Arm::Then);
    std::vector<ir::NodeId> behindHeader;
    for (ir::NodeId block = module_[header].next; block != test; block = module_[block].next) {
        behindHeader.push_back(block);
    }
    const auto isWanted = [&](ir::NodeId block) { return isInFocus(block); };
    if (!module_[loop].next || !cfg_.isReachable(header) || isInFocus(guard.jump) || isWanted(leaving) ||
        isWanted(staying) || std::ranges::any_of(behindHeader, isWanted)) {
        return;
    }
    headTests_.emplace(loop, test);
    standIns_.emplace(test, loop);
    std::ranges::for_each(behindHeader, [&](ir::NodeId block) { standIns_.emplace(block, header); });
    standIns_.emplace(leaving, module_[loop].next);
    exits_.emplace(leaving, ir::CfgEdge{leaving, module_[loop].next, ir::EdgeKind::Break});
    standIns_.emplace(staying, module_[test].next);
    exits_.emplace(staying, ir::CfgEdge{staying, module_[test].next, ir::EdgeKind::Next});
}

void Compaction::mergeEmptyBlocks() {
    std::unordered_set<std::uint32_t> targetsOfJumps;
    for (const ir::CfgEdge& edge : cfg_.edges()) {
        if (edge.kind != ir::EdgeKind::Next && edge.kind != ir::EdgeKind::Then && edge.kind != ir::EdgeKind::Else) {
            targetsOfJumps.insert(edge.to.index);
        }
    }
    // From the end, so that the rest of each path is known.
    for (const ir::CfgEdge& edge : cfg_.edges() | std::views::reverse) {
        const ir::NodeId block = edge.from;
        const ir::Node node = module_[block];
        const ir::Node parent = module_[node.parent];
        const auto onward = exits_.find(edge.to);
        const ir::CfgEdge last = onward == exits_.end() ? edge : onward->second;
        const bool passesOn =
            edge.kind == ir::EdgeKind::Next || (edge.kind == ir::EdgeKind::BackEdge && !parent.condition);
        // A frame keeps a box, and a loop only one edge back.
        const bool isFirst = !node.previous && node.arm == ir::Arm::Body;
        const bool keepsFrame = isFirst && (parent.kind != ir::NodeKind::If || !parent.firstIn(ir::Arm::Else) ||
                                            standIns_.contains(parent.firstIn(ir::Arm::Else)));
        const bool joinsToGoBack = last.kind == ir::EdgeKind::BackEdge && cfg_.predecessors(block).size() > 1;
        const bool isEmpty = !node.firstValue && passesOn && !keepsFrame && !joinsToGoBack && !isInFocus(block) &&
                             cfg_.isReachable(block) && !targetsOfJumps.contains(block.index);
        if (exits_.contains(block) || (isEmpty && !standIns_.contains(block))) {
            exits_[block] = last;
            standIns_[block] = last.to;
        }
    }
}

std::optional<Row> Compaction::rowOf(ir::ValueId value) const {
    if (const auto full = inFull_.find(keyOf(value)); full != inFull_.end()) {
        // The mark of a condition is on its block's heading.
        const bool hasMark = std::holds_alternative<ir::ValueId>(full->second);
        return Row{.kind = RowKind::Instruction, .ref = value, .fold = hasMark ? full->second : text::Ref()};
    }
    if (!folding_.hasRow(value)) {
        return std::nullopt;
    }
    if (ir::isJump(module_[value].op) && module_.operands(value).empty()) {
        return Row{.kind = RowKind::Instruction, .ref = value};
    }
    const std::vector<ir::ValueId> parts = folding_.partsOf(value);
    return Row{.kind = RowKind::Compact,
               .ref = value,
               .text = compact::printStatement(module_, folding_, value),
               .arguments = {parts.begin() + 1, parts.end()},
               .fold = parts.size() > 1 ? text::Ref(value) : text::Ref(),
               .isFolded = true};
}

std::optional<Row> Compaction::titleOf(ir::NodeId construct) const {
    Row title{.kind = RowKind::Compact, .ref = construct};
    const ir::Node node = module_[construct];
    if (const ir::NodeId test = headTestOf(construct)) {
        title.text = compact::printWhile(module_, folding_, construct, test);
        title.arguments = folding_.partsOf(test);
        title.arguments.push_back(compact::guardOf(module_, test).value().jump);
        return title;
    }
    if (!node.condition || inFull_.contains(keyOf(construct))) {
        return std::nullopt;
    }
    const std::string_view loopWords = node.exitsWhen ? "loop until " : "loop while ";
    const std::string reason = ir::constructReason(module_, construct);
    title.text.add(node.kind == ir::NodeKind::If ? "if " : loopWords, text::Style::Keyword, construct)
        .add(compact::printCondition(module_, folding_, construct))
        .add(reason.empty() ? "" : " · " + reason, text::Style::Comment);
    title.arguments = folding_.partsOf(construct);
    return title;
}

Row Compaction::headingOf(ir::NodeId block) const {
    const ir::NodeId parent = module_[block].parent;
    const ir::NodeId test = module_[parent].firstIn(ir::Arm::Body) == block ? headTestOf(parent) : ir::NodeId();
    const ir::NodeId construct = test ? test : constructTestedIn(module_, block);
    if (!construct) {
        return {.ref = block};
    }
    if (const auto full = inFull_.find(keyOf(construct)); full != inFull_.end()) {
        return {.ref = block, .fold = full->second};
    }
    const bool hides = test || !folding_.partsOf(construct).empty();
    return {.ref = block,
            .fold = hides ? text::Ref(ir::blockOfCondition(module_, construct)) : text::Ref(),
            .isFolded = true};
}

ir::NodeId Compaction::headTestOf(ir::NodeId loop) const {
    const auto found = headTests_.find(loop);
    return found == headTests_.end() ? ir::NodeId() : found->second;
}

ir::NodeId Compaction::standInFor(ir::NodeId node) const {
    const auto found = standIns_.find(node);
    return found == standIns_.end() ? ir::NodeId() : found->second;
}

std::optional<Path> Compaction::pathFrom(const ir::CfgEdge& edge) const {
    const bool entersHeader = standIns_.contains(edge.to) && !exits_.contains(edge.to);
    if (exits_.contains(edge.from) || entersHeader) {
        return std::nullopt;
    }
    const auto onward = exits_.find(edge.to);
    Path path{edge, onward == exits_.end() ? edge : onward->second};
    // A title that negates its test has its true and false the other way round.
    const ir::NodeId next = module_[edge.from].next;
    if (next && module_[next].kind == ir::NodeKind::If && standIns_.contains(next)) {
        path.first.kind = path.last.kind == ir::EdgeKind::Break ? ir::EdgeKind::Else : ir::EdgeKind::Then;
    }
    return path;
}

} // namespace phiscope::graph
