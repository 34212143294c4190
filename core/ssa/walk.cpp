#include "core/ssa/walk.h"

#include <algorithm>

namespace phiscope::ssa {
namespace {

using ir::ValueId;
using trace::StepKind;
using trace::UndefinedReason;

constexpr Block noBlock = cf::FlowGraph::noBlock;
/// A straight run up to this long is walked edge by edge, which is easier to follow than a skip.
constexpr std::uint32_t longestPlainRun = 4;

} // namespace

Walk::Walk(const cf::FlowGraph& graph, WalkSubject& subject) : graph_(graph), subject_(subject), known_(graph.size()) {}

void Walk::setBarriers(std::vector<bool> isBarrier) {
    isBarrier_ = std::move(isBarrier);
    barrierAbove_.assign(isBarrier_.size(), 0);
    for (Block block = 1; block < isBarrier_.size(); ++block) {
        if (graph_.isReachable(block)) {
            const Block dominator = graph_.immediateDominator(block);
            barrierAbove_[block] = isBarrier_[dominator] ? dominator : barrierAbove_[dominator];
        }
    }
}

void Walk::begin(std::span<const Block> definers, bool isUndefinedBefore) {
    ++variable_;
    definers_.assign(definers.begin(), definers.end());
    isUndefinedBefore_ = isUndefinedBefore;
}

Walk::Known& Walk::known(Block block) {
    if (known_[block].variable != variable_) {
        known_[block] = {.variable = variable_};
    }
    return known_[block];
}

void Walk::define(Block block, ValueId value) {
    known(block).atEnd = value;
}

ValueId Walk::valueAtStart(Block block) {
    visitStart(block, noBlock);
    return run();
}

ValueId Walk::valueAtEnd(Block block, Block asker) {
    visitEnd(block, asker);
    return run();
}

void Walk::finish() {
    // Filling one may make more.
    for (std::size_t next = 0; next < placeholders_.size(); ++next) { // NOLINT(modernize-loop-convert)
        const auto [header, phi] = placeholders_[next];
        ask(StepKind::WalkAsk, {header, noBlock, noBlock, answers_.size(), phi});
        run();
    }
    placeholders_.clear();
}

void Walk::answer(Visit visit) {
    visit.value = subject_.current(visit.value);
    answers_.push_back(visit.value);
    subject_.report(visit);
}

void Walk::ask(StepKind kind, Frame frame) {
    frames_.push_back(frame);
    subject_.open({kind, frame.block, frame.asker, frame.placeholder});
}

void Walk::visitEnd(Block block, Block asker) {
    if (const ValueId defined = known(block).atEnd) {
        answer({StepKind::WalkFound, block, asker, defined});
    } else if (!isBarrier_.empty() && isBarrier_[block]) {
        answer({StepKind::WalkUndefined, block, asker, subject_.undefined(), UndefinedReason::NotAParent});
    } else {
        visitStart(block, asker);
    }
}

void Walk::visitStart(Block block, Block asker) {
    const auto predecessors = graph_.predecessors(block);
    if (const ValueId remembered = known(block).atStart) {
        return answer({StepKind::WalkRemembered, block, asker, remembered});
    }
    if (isUndefinedBefore_ && block <= definers_.front()) {
        return answer({StepKind::WalkUndefined, block, asker, subject_.undefined(), UndefinedReason::BeforeDefinition});
    }
    if (block == 0 || predecessors.empty()) {
        return answer({StepKind::WalkUndefined, block, asker, subject_.undefined(), UndefinedReason::NeverSet});
    }
    if (const Block target = skipTarget(block); target != noBlock) {
        return ask(StepKind::WalkSkip, {block, asker, target, answers_.size(), {}});
    }
    if (predecessors.back() >= block) {
        // The back edge leads to blocks that may not be told yet, and in the end back here.
        const ValueId phi = known(block).atStart = subject_.makePhi(block);
        placeholders_.emplace_back(block, phi);
        return answer({StepKind::WalkPlaceholder, block, asker, phi});
    }
    const bool isJoin = predecessors.size() > 1;
    ask(isJoin ? StepKind::WalkAsk : StepKind::WalkThrough,
        {block, asker, isJoin ? noBlock : predecessors[0], answers_.size(), {}});
}

/// Every path from a dominator to a block stays between their numbers, unless it goes round a loop that starts between
/// them. So if no definer lies there or in such a loop, the block holds what that dominator ends with.
Block Walk::skipTarget(Block block) const {
    const auto later = std::ranges::lower_bound(definers_, block);
    Block floor = later == definers_.begin() ? 0 : *std::prev(later);
    if (const Block header = later == definers_.end() ? noBlock : graph_.headerAround(block, *later);
        header != noBlock) {
        floor = std::max(floor, header);
    }
    if (!barrierAbove_.empty()) {
        floor = std::max(floor, barrierAbove_[block]);
    }
    const Block target = graph_.highestDominatorFrom(block, floor);
    const bool isWorthIt = graph_.joinsAbove(block) > graph_.joinsAbove(target) ||
                           graph_.dominatorDepth(block) > graph_.dominatorDepth(target) + longestPlainRun;
    return isWorthIt ? target : noBlock;
}

ValueId Walk::run() {
    while (!frames_.empty()) {
        const Frame frame = frames_.back();
        const std::size_t answered = answers_.size() - frame.firstAnswer;
        const auto asked = frame.only != noBlock ? std::span(&frame.only, 1) : graph_.predecessors(frame.block);
        if (answered < asked.size()) {
            visitEnd(asked[answered], frame.block);
        } else {
            conclude(frame);
            subject_.close();
            frames_.pop_back();
        }
    }
    const ValueId result = answers_.back();
    answers_.clear();
    return result;
}

void Walk::conclude(const Frame& frame) {
    if (frame.only != noBlock) {
        known(frame.block).atStart = answers_.back();
        return;
    }
    const auto sources = std::span(answers_).subspan(frame.firstAnswer);
    ValueId value = agreement(subject_, frame.block, sources, frame.placeholder);
    const StepKind outcome = value ? StepKind::WalkAgree : StepKind::WalkPlacePhi;
    if (!value) {
        value = frame.placeholder ? frame.placeholder : subject_.makePhi(frame.block);
        subject_.fillPhi(value, frame.block, sources);
    } else if (frame.placeholder) {
        subject_.dropPhi(frame.placeholder, value);
    }
    answers_.resize(frame.firstAnswer);
    known(frame.block).atStart = value;
    answer({outcome, frame.block, frame.asker, value});
}

ValueId Walk::agreement(WalkSubject& subject, Block join, std::span<const ValueId> sources, ValueId phi) {
    const ValueId undefined = subject.undefined();
    ValueId only;
    bool hasUndefined = false;
    for (const ValueId source : sources) {
        if (source == undefined) {
            hasUndefined = true;
        } else if (source != phi && source != only) {
            if (only) {
                return {};
            }
            only = source;
        }
    }
    if (!only) {
        return undefined;
    }
    return !hasUndefined || subject.dominates(only, join) ? only : ValueId();
}

} // namespace phiscope::ssa
