#include "core/translate/nesting.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::translator {
namespace {

using ir::NodeId;
using ir::Op;
using ir::ValueId;

bool isSame(const Nesting::Exit& a, const Nesting::Exit& b) {
    return a.loop == b.loop && a.jump == b.jump;
}

} // namespace

NodeId Nesting::beginIf(ValueId condition, ir::Provenance from, ir::Items<spirv::Word> control) {
    return builder_.beginIf(condition, from, control);
}

void Nesting::beginElse() {
    builder_.beginSecondArm();
    thenIsLive_.push_back(isLive_);
    isLive_ = true;
}

void Nesting::endIf() {
    builder_.endConstruct();
    isLive_ = isLive_ || thenIsLive_.back();
    thenIsLive_.pop_back();
}

NodeId Nesting::beginLoop(ir::Provenance from, ir::Items<spirv::Word> control) {
    loops_.push_back({builder_.beginLoop(from, control)});
    return loops_.back().node;
}

void Nesting::beginContinue() {
    builder_.beginSecondArm();
    isLive_ = isLive_ || loops_.back().isContinued;
}

void Nesting::endLoop(ValueId exitCondition, bool exitsWhen) {
    const bool exitsAtBackEdge = exitCondition && isLive_;
    if (exitsAtBackEdge) {
        loops_.back().breaks.push_back({builder_.block(), {nextLevel() - 1}});
    }
    builder_.endConstruct(exitsAtBackEdge ? exitCondition : ValueId(), exitsWhen);
    const Loop loop = std::move(loops_.back());
    loops_.pop_back();
    isLive_ = !loop.breaks.empty();
    passOn(loop);
}

void Nesting::endOneTrip() {
    if (isLive_) {
        leave({nextLevel() - 1});
    }
    beginContinue();
    endLoop();
}

ValueId Nesting::leave(const Exit& exit) {
    const bool continuesInnermost = exit.jump == Op::Continue && exit.loop + 1 == nextLevel();
    if (continuesInnermost) {
        loops_.back().isContinued = true;
    } else {
        loops_.back().breaks.push_back({builder_.block(), exit});
    }
    return end(continuesInnermost ? Op::Continue : Op::Break);
}

ValueId Nesting::end(Op jump, ir::Items<ValueId> operands, ir::Items<spirv::Word> literals) {
    isLive_ = false;
    return builder_.add(jump, builder_.types().voidType(), operands, literals);
}

ValueId Nesting::makeFlag(const Loop& loop, NodeId behind, const Exit& exit) {
    std::vector<NodeId> predecessors;
    predecessors.reserve(loop.breaks.size());
    std::ranges::transform(loop.breaks, std::back_inserter(predecessors), &Break::block);
    const ValueId flag = builder_.addPhi(behind, builder_.types().boolean());
    builder_.setPredecessors(flag, predecessors);
    for (std::uint32_t index = 0; index < loop.breaks.size(); ++index) {
        builder_.setOperand(flag, index, builder_.boolean(isSame(loop.breaks[index].exit, exit)));
    }
    std::string name = fmt::format("took_{}", exit.name);
    std::ranges::replace_if(name, [](char character) { return character == ' ' || character == '-'; }, '_');
    builder_.rename(flag, ir::NameKind::Path, builder_.names().symbol(name));
    return flag;
}

void Nesting::passOn(const Loop& loop) {
    std::vector<Exit> farther;
    bool hasOwnBreak = false;
    for (const Break& each : loop.breaks) {
        if (each.exit.loop == nextLevel()) {
            hasOwnBreak = true;
        } else if (std::ranges::none_of(farther, [&](const Exit& known) { return isSame(known, each.exit); })) {
            farther.push_back(each.exit);
        }
    }
    const NodeId behind = farther.empty() ? NodeId() : builder_.block();
    for (const Exit& exit : farther) {
        const bool isAllThatIsLeft = !hasOwnBreak && &exit == &farther.back();
        const ValueId flag = isAllThatIsLeft ? ValueId() : makeFlag(loop, behind, exit);
        if (flag) {
            beginIf(flag, {.purpose = ir::Purpose::Flag,
                           .construct = builder_.module()[loop.node].from.construct,
                           .detail = builder_.names().symbol(exit.name)});
        }
        const ValueId jump = leave(exit);
        if (flag) {
            beginElse();
            endIf();
        }
        recorder_.record({.kind = trace::StepKind::PassExitOn,
                          .isDecision = true,
                          .instruction = builder_.context.origin,
                          .node = loop.node,
                          .value = flag,
                          .other = jump,
                          .detail = builder_.names().symbol(exit.name).index});
    }
}

} // namespace phiscope::translator
