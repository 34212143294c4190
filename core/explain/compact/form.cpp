#include "core/explain/compact/form.h"

#include "core/explain/compact/statement.h"

#include <algorithm>

namespace phiscope::compact {

using ir::NodeId;
using ir::NodeKind;
using ir::RowKind;
using ir::ValueId;
using text::Style;
using text::StyledText;

namespace {

bool startsWithPhi(const ir::Module& module, NodeId block) {
    return block && module[block].firstValue && module[module[block].firstValue].op == ir::Op::Phi;
}

} // namespace

Form::Form(const ir::Module& module, NodeId node)
    : module_(&module), folding_(module, node, columns), rows_(ir::outline(module, node)) {
    findShownRows();
}

void Form::findShownRows() {
    const ir::Module& module = *module_;
    struct Open {
        /// Its opening line says all that there is to it.
        bool isGuard = false;
        /// Of a loop: some `continue` belongs to it.
        bool isContinued = false;
        /// Where the innermost loop is among the open constructs.
        std::size_t loop = 0;
    };
    std::vector<Open> open(1);
    isShown_.reserve(rows_.size());
    for (const ir::Row& row : rows_) {
        switch (row.kind) {
        case RowKind::Global: isShown_.push_back(true); break;
        case RowKind::BlockLabel: isShown_.push_back(false); break;
        case RowKind::Instruction: {
            const ir::Op op = module[row.value].op;
            open[open.back().loop].isContinued |= op == ir::Op::Continue;
            const bool isFinal = op == ir::Op::Return && row.value == finalReturnOf(module[row.node].function);
            isShown_.push_back(folding_.hasRow(row.value) && !open.back().isGuard && !isFinal);
            break;
        }
        case RowKind::Open: {
            const bool isLoop = module[row.node].kind == NodeKind::Loop;
            open.push_back(
                {.isGuard = guardOf(module, row.node).has_value(), .loop = isLoop ? open.size() : open.back().loop});
            if (const NodeId test = headTestOf(module, folding_, row.node)) {
                headTests_.emplace(row.node, test);
            }
            isShown_.push_back(shownFor(row.node) == row.node);
            break;
        }
        case RowKind::SecondArm:
            isShown_.push_back(!open.back().isGuard && needsSecondArm(row.node, open.back().isContinued));
            break;
        case RowKind::Close:
            isShown_.push_back(!open.back().isGuard);
            open.pop_back();
            break;
        }
    }
}

/// A continue list that only the end of the body leads to is simply more of the body.
bool Form::needsSecondArm(NodeId construct, bool isContinued) const {
    const ir::Module& module = *module_;
    const ir::Node node = module[construct];
    const NodeId first = node.firstIn(ir::Arm::Else);
    if (first == node.lastIn(ir::Arm::Else) && !module[first].firstValue) {
        return false;
    }
    const NodeId lastOfBody = node.lastIn(ir::Arm::Body);
    return node.kind == NodeKind::If || isContinued || startsWithPhi(module, first) || !lastOfBody ||
           module.jumpOf(lastOfBody);
}

NodeId Form::shownFor(NodeId construct) const {
    const auto found = headTests_.find((*module_)[construct].parent);
    return found != headTests_.end() && found->second == construct ? found->first : construct;
}

ValueId Form::finalReturnOf(NodeId function) const {
    const ir::Module& module = *module_;
    const NodeId last = module[function].lastIn(ir::Arm::Body);
    const ValueId jump = last ? module.jumpOf(last) : ValueId();
    return jump && module[jump].op == ir::Op::Return && module.operands(jump).empty() ? jump : ValueId();
}

ir::Row Form::lineOf(const text::Ref& ref) const {
    const ir::Module& module = *module_;
    const auto opening = [&](NodeId construct) { return ir::Row{.kind = RowKind::Open, .node = shownFor(construct)}; };
    if (const auto* node = std::get_if<NodeId>(&ref); node != nullptr && module.isPresent(*node)) {
        // A label goes with the construct that it follows, or else with the one that it is in.
        NodeId at = *node;
        while (module[at].kind == NodeKind::Block) {
            at = module[at].previous ? module[at].previous : module[at].parent;
        }
        return opening(at);
    }
    const auto* value = std::get_if<ValueId>(&ref);
    if (value == nullptr || !module.isPresent(*value) || !module[*value].block) {
        return {};
    }
    const text::Ref holder = folding_.rowOf(*value);
    if (const auto* construct = std::get_if<NodeId>(&holder)) {
        const bool isAtEnd = module[*construct].kind == NodeKind::Loop;
        return isAtEnd ? ir::Row{.kind = RowKind::Close, .node = *construct} : opening(*construct);
    }
    const NodeId block = module[*value].block;
    const NodeId around = module[block].parent;
    if (guardOf(module, around) || *value == finalReturnOf(module[block].function)) {
        return opening(around);
    }
    return {.kind = RowKind::Instruction, .node = block, .value = std::get<ValueId>(holder)};
}

void Form::addParts(NodeId construct, std::vector<text::Ref>& parts) const {
    const ir::Module& module = *module_;
    const ir::Node node = module[construct];
    const bool isFunction = node.kind == NodeKind::Function;
    for (NodeId at : {node.firstIn(ir::Arm::Then), node.firstIn(ir::Arm::Else), isFunction ? NodeId() : node.next}) {
        for (; at && module[at].kind == NodeKind::Block; at = module[at].next) {
            parts.emplace_back(at);
        }
    }
    if (node.kind == NodeKind::If) {
        const std::vector<ValueId> values = folding_.partsOf(construct);
        parts.insert(parts.end(), values.begin(), values.end());
    }
    if (const std::optional<Guard> guard = guardOf(module, construct)) {
        parts.emplace_back(guard->jump);
    } else if (isFunction && finalReturnOf(construct)) {
        parts.emplace_back(finalReturnOf(construct));
    }
}

std::vector<text::Ref> Form::partsOf(const Line& line) const {
    const ir::Row& row = line.row;
    std::vector<text::Ref> parts;
    if (!line.isCompact) {
        return parts;
    }
    if (row.kind == RowKind::Instruction) {
        const std::vector<ValueId> values = folding_.partsOf(row.value);
        parts.assign(values.begin() + 1, values.end());
    } else if (row.kind == RowKind::Close && (*module_)[row.node].kind == NodeKind::Loop) {
        const std::vector<ValueId> values = folding_.partsOf(row.node);
        parts.assign(values.begin(), values.end());
    } else if (row.kind == RowKind::Open) {
        addParts(row.node, parts);
        if (const auto test = headTests_.find(row.node); test != headTests_.end()) {
            parts.emplace_back(test->second);
            addParts(test->second, parts);
        }
    }
    return parts;
}

std::vector<text::Ref> Form::unfoldedWith(const text::Ref& ref) const {
    const ir::Row row = lineOf(ref);
    if (!row.node) {
        return {};
    }
    if (row.value) {
        const std::vector<ValueId> values = folding_.partsOf(row.value);
        return {values.begin(), values.end()};
    }
    std::vector<text::Ref> all{row.node};
    for (const RowKind kind : {RowKind::Open, RowKind::Close}) {
        const std::vector<text::Ref> parts = partsOf({{.kind = kind, .node = row.node}, true});
        all.insert(all.end(), parts.begin(), parts.end());
    }
    return all;
}

std::vector<Line> Form::lines(std::span<const text::Ref> unfolded) const {
    std::vector<bool> isValueInFull(module_->valueCount());
    std::vector<bool> isNodeInFull(module_->nodeCount());
    for (const text::Ref& ref : unfolded) {
        for (const text::Ref& part : unfoldedWith(ref)) {
            if (const auto* value = std::get_if<ValueId>(&part)) {
                isValueInFull[value->index] = true;
            } else {
                isNodeInFull[std::get<NodeId>(part).index] = true;
            }
        }
    }
    std::vector<Line> lines;
    for (std::size_t at = 0; at < rows_.size(); ++at) {
        ir::Row row = rows_[at];
        const bool isInFull =
            row.kind == RowKind::Global || (row.value ? isValueInFull[row.value.index] : isNodeInFull[row.node.index]);
        if (isInFull || isShown_[at]) {
            // Instructions are indented under their label only where that is shown.
            row.depth -= row.kind == RowKind::Instruction && !isNodeInFull[row.node.index] ? 1 : 0;
            lines.push_back({row, !isInFull, static_cast<std::uint32_t>(at)});
        }
    }
    return lines;
}

/// The phis behind a break or a continue tell its edge by this name.
StyledText Form::printJumpsBlock(ValueId jump) const {
    const ir::Module& module = *module_;
    const ir::Instruction instruction = module[jump];
    const bool staysInFunction = instruction.op == ir::Op::Break || instruction.op == ir::Op::Continue;
    const NodeId loop = staysInFunction && instruction.block ? module.innermostLoop(instruction.block) : NodeId();
    if (!loop || !startsWithPhi(module, instruction.op == ir::Op::Break ? module[loop].next
                                                                        : module[loop].firstIn(ir::Arm::Continue))) {
        return {};
    }
    const std::string name = ir::blockName(module, instruction.block);
    return StyledText().add("  ; from ", Style::Comment).add(name, Style::Block, instruction.block);
}

StyledText Form::printOpening(NodeId construct) const {
    const ir::Module& module = *module_;
    if (const auto test = headTests_.find(construct); test != headTests_.end()) {
        return printWhile(module, folding_, construct, test->second).add(" {");
    }
    if (module[construct].kind != NodeKind::If) {
        return ir::printRow(module, {.kind = RowKind::Open, .node = construct});
    }
    const std::optional<Guard> guard = guardOf(module, construct);
    StyledText line = StyledText().add("if ", Style::Keyword, construct);
    line.add(printCondition(module, folding_, construct, !guard || guard->jumpsWhen)).add(" {");
    const StyledText source = guard ? printJumpsBlock(guard->jump) : StyledText();
    if (guard) {
        line.add(" ").add(printStatement(module, folding_, guard->jump)).add(" }").add(source);
    }
    if (const std::string reason = ir::constructReason(module, construct); !reason.empty()) {
        line.add((source.empty() ? "  ; " : ", ") + reason, Style::Comment);
    }
    return line;
}

StyledText Form::print(const Line& line) const {
    const ir::Module& module = *module_;
    const ir::Row& row = line.row;
    if (line.isCompact && row.kind == RowKind::Instruction) {
        return printStatement(module, folding_, row.value).add(printJumpsBlock(row.value));
    }
    if (line.isCompact && row.kind == RowKind::Open) {
        return printOpening(row.node);
    }
    if (line.isCompact && row.kind == RowKind::Close && module[row.node].kind == NodeKind::Loop &&
        module[row.node].condition) {
        StyledText closing = StyledText().add("}", Style::Plain, row.node);
        closing.add(module[row.node].exitsWhen ? " until " : " while ", Style::Keyword, row.node);
        return closing.add(printCondition(module, folding_, row.node));
    }
    return ir::printRow(module, row);
}

} // namespace phiscope::compact
