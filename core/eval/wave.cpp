// A wave's way through constructs and calls.

#include "core/eval/wave.h"

#include "core/eval/activity.h"
#include "core/spirv/module.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace phiscope::eval {

using ir::Arm;
using ir::NodeKind;

const Code& codeOf(Machine& machine) {
    if (!machine.code) {
        machine.code = std::make_shared<Code>(machine.program);
    }
    return *machine.code;
}

template <typename Work>
void Wave::locating(Work work) {
    try {
        work();
    } catch (const Error& error) {
        const bool isOwn = recorded_ && (faulty_ ? faulty_ == recorded_ : mask_[*recorded_]);
        const bool isBystander = machine_.options.recording != nullptr && !isOwn;
        const std::string message =
            fmt::format("{}{}", isBystander ? "in a neighbouring invocation, " : "", error.what());
        throw current_ && module_[current_].origin ? module_.source().errorAt(module_[current_].origin, message)
                                                   : Error(message);
    }
}

Wave::Wave(Machine& machine, std::uint32_t size, std::uint32_t mostUsed)
    : machine_(machine), module_(machine.program.module), code_(codeOf(machine)), size_(size),
      lanes_(mostUsed, Lane(machine)) {}

Wave Wave::copy() const {
    Wave copied = *this;
    copied.mask_.reset();
    copied.setMask(mask_);
    return copied;
}

void Wave::start(const Start& start) {
    invocations_ = start.invocations;
    workgroup_ = start.workgroup;
    recorded_ = start.recorded;
    recorder_ = start.recorder;
    waveRecorder_ = recorded_ ? machine_.waveRecorder : nullptr;
    used_ = lanesBelow(invocations_.size());
    lastBlocks_.assign(lanes_.size(), {});
    moments_ = 0;
    state_ = State::Ready;
    if (machine_.checker != nullptr) {
        checks_.emplace(*machine_.checker, machine_.program);
    }
    if (Activity* activity = machine_.options.activity) {
        activity->instructions.resize(module_.valueCount());
        activityIndex_ = activity->waves.size();
        activity->waves.emplace_back();
    }
    locating([&] {
        setMask(used_);
        declareGlobals(start);
        current_ = {};
        const ir::NodeId function = machine_.program.entry.function;
        open_ = {{.node = function}};
        enter(module_[function].firstIn(Arm::Body), used_);
    });
}

void Wave::run() {
    locating([&] {
        while (state_ == State::Ready) {
            if (!next_) {
                leaveBlock();
                continue;
            }
            current_ = std::exchange(next_, code_[next_].next);
            const bool yields = code_[current_].kind == Step::Kind::Atomic;
            step();
            if (yields) {
                return;
            }
        }
    });
}

void Wave::runInQuad(const Lane::Quad& quad) {
    locating([&] {
        lanes_[0].executeInQuad(current_, quad);
        noteResult();
    });
    state_ = State::Ready;
}

std::vector<std::uint64_t> Wave::position() const {
    std::vector<std::uint64_t> places;
    for (const Open& open : open_) {
        if (open.call) {
            places.push_back(machine_.program.firstCell(open.call));
        }
    }
    places.push_back(machine_.program.firstCell(current_));
    return places;
}

Occurrence Wave::occurrenceIn(std::uint32_t lane) const {
    return {current_, workgroup_, invocations_[lane], std::max(moments_, 1U) - 1};
}

void Wave::countSteps(std::uint64_t steps) {
    machine_.steps += steps * active_.size();
    if (machine_.steps <= machine_.nextCheck) {
        return;
    }
    const RunOptions& options = machine_.options;
    if (machine_.steps > options.stepLimit) {
        throw Error(fmt::format("stopped at the limit of {} steps: does a loop never end?", options.stepLimit));
    }
    if (options.isCancelled && options.isCancelled()) {
        throw Error("the run was cancelled");
    }
    constexpr std::uint64_t stepsBetweenChecks = 50'000;
    machine_.nextCheck = std::min(machine_.steps + stepsBetweenChecks, options.stepLimit);
}

void Wave::setMask(const Mask& mask) {
    if (mask == mask_) {
        return;
    }
    mask_ = mask;
    active_.clear();
    activeCells_.clear();
    for (std::uint32_t lane = 0; lane < lanes_.size(); ++lane) {
        if (mask[lane]) {
            active_.push_back(lane);
            activeCells_.push_back(lanes_[lane].cells());
        }
    }
}

void Wave::step() {
    using enum Step::Kind;
    const Step& step = code_[current_];
    countSteps(step.cost);
    noteInstruction();
    switch (step.kind) {
    case Break: innermost(NodeKind::Loop).leaving |= mask_; return resume();
    case Continue: innermost(NodeKind::Loop).waiting |= mask_; return resume();
    case Call: return call(step);
    case Return:
        noteResult();
        return leaveFunction(step.operands.empty() ? std::nullopt : std::optional(step.operands[0]));
    case Discard:
    case Demote:
        for (const std::uint32_t lane : active_) {
            lanes_[lane].discard();
        }
        return step.kind == Discard ? resume() : noteLanes();
    case Barrier: return meetBarrier(step);
    default: break;
    }
    if (step.kind == Quad && size_ < std::tuple_size_v<Lane::Quad>) {
        state_ = State::NeedsQuad;
        return;
    }
    execute(step);
    noteResult();
}

void Wave::enter(ir::NodeId block, const Mask& mask) {
    if (!block || module_[block].kind != NodeKind::Block) {
        throw Error("the function has no body to run");
    }
    setMask(mask);
    block_ = block;
    noteEntry(block);
    next_ = module_[block].firstValue;
    if (next_ && code_[next_].kind == Step::Kind::Phi) {
        takePhis(next_);
    }
    for (const std::uint32_t lane : active_) {
        lastBlocks_[lane] = block;
    }
    countSteps(1);
}

void Wave::takePhis(ir::ValueId first) {
    std::size_t count = 0;
    for (; next_ && code_[next_].kind == Step::Kind::Phi; next_ = code_[next_].next) {
        ++count;
    }
    phiSources_.resize(recorded_ ? count * lanes_.size() : 0);

    spareLanes_ = active_;
    for (std::span<std::uint32_t> rest = spareLanes_; !rest.empty();) {
        const ir::NodeId from = lastBlocks_[rest.front()];
        const auto others = std::ranges::partition(rest, [&](std::uint32_t lane) { return lastBlocks_[lane] == from; });
        takePhisFrom(from, first, rest.first(rest.size() - others.size()));
        rest = rest.last(others.size());
    }

    std::span<const std::uint32_t> sources = phiSources_;
    for (ir::ValueId phi = first; phi != next_; phi = code_[phi].next) {
        current_ = phi;
        noteInstruction(sources);
        noteResult(sources);
        sources = sources.subspan(recorded_ ? lanes_.size() : 0);
        countSteps(code_[phi].cost);
    }
}

void Wave::takePhisFrom(ir::NodeId predecessor, ir::ValueId first, std::span<const std::uint32_t> lanes) {
    spareMoves_.clear();
    std::size_t cellCount = 0;
    for (ir::ValueId phi = first; phi != next_; phi = code_[phi].next) {
        current_ = phi;
        const auto operands = module_.operands(phi);
        std::uint32_t source = 0;
        while (source < operands.size() && module_.phiPredecessor(phi, source) != predecessor) {
            ++source;
        }
        if (source == operands.size() || !operands[source]) {
            refuse(module_, phi, "with an operand missing");
        }
        for (std::size_t at = 0; recorded_ && at < lanes.size(); ++at) {
            phiSources_[spareMoves_.size() * lanes_.size() + lanes[at]] = source;
        }
        const Cells from = code_.cellsOf(operands[source]);
        const Cells to = code_[phi].result;
        spareMoves_.push_back({to.first, from.first, std::min(to.count, from.count)});
        cellCount += spareMoves_.back().count;
    }
    if (checks_) {
        checks_->moveAtOnce(spareMoves_, lanes);
    }

    // Phis take their values all at once, since one may be another's source.
    spareCells_.resize(cellCount);
    for (const std::uint32_t lane : lanes) {
        Cell* const cells = lanes_[lane].cells();
        Cell* spare = spareCells_.data();
        for (const Move& move : spareMoves_) {
            for (std::uint32_t cell = 0; cell < move.count; ++cell) {
                *spare++ = cells[move.from + cell];
            }
        }
        spare = spareCells_.data();
        for (const Move& move : spareMoves_) {
            for (std::uint32_t cell = 0; cell < move.count; ++cell) {
                cells[move.to + cell] = *spare++;
            }
        }
    }
}

void Wave::leaveBlock() {
    const ir::Node block = module_[block_];
    if (block.next) {
        const ir::Node next = module_[block.next];
        if (next.kind == NodeKind::Block) {
            return enter(block.next, mask_);
        }
        if (next.kind == NodeKind::Loop) {
            open_.push_back({.node = block.next});
            return enter(next.firstIn(Arm::Body), mask_);
        }
        const Mask holds = test(block.next);
        open_.push_back({.node = block.next, .waiting = mask_ & ~holds});
        return holds.any() ? enter(next.firstIn(Arm::Then), holds) : resume();
    }

    const ir::Node parent = module_[block.parent];
    if (parent.kind != NodeKind::Loop) {
        open_.back().leaving |= mask_;
        return resume();
    }
    if (block.arm == Arm::Body) {
        open_.back().waiting |= mask_;
        return resume();
    }
    Mask staying = mask_;
    if (parent.condition) {
        const Mask holds = test(block.parent);
        staying &= parent.exitsWhen ? ~holds : holds;
        open_.back().leaving |= mask_ & ~staying;
    }
    return staying.any() ? enter(parent.firstIn(Arm::Body), staying) : resume();
}

/// The active lanes in which the condition at the end of the block holds.
Mask Wave::test(ir::NodeId construct) {
    const Cells condition = code_.cellsOf(machine_.program.branchOf(block_).condition);
    Mask holds;
    for (const std::uint32_t lane : active_) {
        holds[lane] = lanes_[lane].cells()[condition.first] != 0;
    }
    noteTest(construct, holds);
    if (checks_) {
        if (const auto lane = checks_->firstUndefined(condition, mask_)) {
            Occurrence use = occurrenceIn(*lane);
            use.instruction = module_.condition(construct);
            checks_->reportUse(condition, *lane, use);
        }
    }
    return holds;
}

Wave::Open& Wave::innermost(NodeKind kind) {
    for (Open& open : open_ | std::views::reverse) {
        if (module_[open.node].kind == kind) {
            return open;
        }
        if (module_[open.node].kind == NodeKind::Function) {
            break;
        }
    }
    refuse(module_, current_, "outside a loop");
}

void Wave::call(const Step& step) {
    if (depth_ >= module_.functions().size()) {
        throw Error("a function calls itself, which SPIR-V forbids");
    }
    move(step.moves);
    const ir::Function& callee = module_.calleeOf(current_);
    noteArguments(callee);
    open_.push_back({.node = callee.node, .call = current_});
    ++depth_;
    enter(module_[callee.node].firstIn(Arm::Body), mask_);
}

void Wave::leaveFunction(std::optional<Cells> result) {
    Open& function = innermost(NodeKind::Function);
    if (result && function.call) {
        const Cells to = code_[function.call].result;
        move(std::array{Move{to.first, result->first, std::min(to.count, result->count)}});
    }
    function.leaving |= mask_;
    resume();
}

/// The active lanes now all wait somewhere, or have ended. Goes on with those that wait in the innermost construct.
void Wave::resume() {
    while (!open_.empty()) {
        const Open open = open_.back();
        const ir::Node node = module_[open.node];
        if (open.waiting.any()) {
            open_.back().waiting.reset();
            return enter(node.firstIn(node.kind == NodeKind::If ? Arm::Else : Arm::Continue), open.waiting);
        }
        open_.pop_back();
        depth_ -= open.call ? 1 : 0;
        if (open.leaving.any() && node.kind != NodeKind::Function) {
            return enter(node.next, open.leaving);
        }
        if (open.leaving.any() && open.call) {
            setMask(open.leaving);
            current_ = open.call;
            block_ = module_[current_].block;
            next_ = code_[current_].next;
            for (const std::uint32_t lane : active_) {
                lastBlocks_[lane] = block_;
            }
            return noteReturn();
        }
    }
    setMask({});
    state_ = State::Finished;
}

} // namespace phiscope::eval
