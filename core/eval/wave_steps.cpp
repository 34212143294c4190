// The instructions that leave a wave's mask as it is.

#include "core/base/diagnostic.h"
#include "core/eval/recorder.h"
#include "core/eval/subgroup.h"
#include "core/eval/wave.h"
#include "core/eval/wave_recorder.h"

#include <algorithm>
#include <cmath>

namespace phiscope::eval {
namespace {

void requireDivisor(Cells divisor, std::span<Cell* const> lanes) {
    for (const Cell* cells : lanes) {
        if (std::ranges::count(std::span(cells + divisor.first, divisor.count), Cell{0}) > 0) {
            throw Error("division by zero");
        }
    }
}

} // namespace

template <typename Work>
void Wave::forEachLane(Work work) {
    auto lane = active_.begin();
    try {
        for (; lane != active_.end(); ++lane) {
            work(*lane);
        }
    } catch (const Error&) {
        // The lane that is being debugged has its turn still, and most often meets the same fault itself.
        if (recorded_ && mask_[*recorded_] && *recorded_ > *lane) {
            faulty_ = recorded_;
            work(*recorded_);
        }
        faulty_ = *lane;
        throw;
    }
}

void Wave::declareGlobals(const Start& start) {
    const Program& program = machine_.program;
    for (const std::uint32_t lane : active_) {
        const Numbers helps = start.inputOf(invocations_[lane], {.builtIn = spv::BuiltIn::HelperInvocation});
        const Numbers place = start.inputOf(invocations_[lane], {.builtIn = spv::BuiltIn::FragCoord});
        const auto pixelAlong = [&](unsigned axis) {
            return static_cast<std::int64_t>(std::fmin(std::fmax(place.asFloat(axis), -1), INT32_MAX));
        };
        lanes_[lane].restart(helps.bits[0] != 0, {pixelAlong(0), pixelAlong(1)});
    }
    for (const ir::ValueId global : program.globals()) {
        current_ = global;
        const Step& step = code_[global];
        if (!hasConstants_ || step.kind == Step::Kind::Variable) {
            execute(step);
        } else if (checks_) {
            checks_->follow(*this, step);
        }
        if (recorder_ != nullptr) {
            recorder_->bind(global, lanes_[recorded_.value()].cellsOf(step.result));
        }
    }
    hasConstants_ = active_.size() == lanes_.size();

    for (const Code::Input& input : code_.inputs()) {
        for (const std::uint32_t lane : active_) {
            const Pointer variable = lanes_[lane].pointerOf(code_[input.variable].result);
            for (const Port& port : input.ports) {
                const Numbers given = inputOf(start, lane, port);
                machine_.memory.store(port.in(variable), port.type, std::span(given.bits).subspan(port.component));
            }
        }
    }

    if (machine_.waveRecorder != nullptr) {
        machine_.waveRecorder->findSharedMemory();
    }
    if (waveRecorder_ != nullptr) {
        waveRecorder_->start(size_, start.number, invocations_, recorded_.value());
        for (const ir::ValueId global : program.globals()) {
            if (const Step& step = code_[global]; step.kind == Step::Kind::Variable) {
                waveRecorder_->declare(lanes_[recorded_.value()].pointerOf(step.result).object);
            }
        }
    }
}

Numbers Wave::inputOf(const Start& start, std::uint32_t lane, const Port& port) const {
    using enum spv::BuiltIn;
    const Mask all = lanesBelow(size_);
    switch (port.builtIn.value_or(Max)) {
    case SubgroupSize: return Numbers::integers({size_});
    case SubgroupLocalInvocationId: return Numbers::integers({lane});
    case SubgroupId: return Numbers::integers({start.number});
    case NumSubgroups: return Numbers::integers({start.count});
    case SubgroupEqMask: return ballotOf(Mask().set(lane), port.shape);
    case SubgroupLtMask: return ballotOf(lanesBelow(lane), port.shape);
    case SubgroupLeMask: return ballotOf(lanesBelow(lane + 1), port.shape);
    case SubgroupGeMask: return ballotOf(all & ~lanesBelow(lane), port.shape);
    case SubgroupGtMask: return ballotOf(all & ~lanesBelow(lane + 1), port.shape);
    default: return start.inputOf(invocations_[lane], port);
    }
}

void Wave::execute(const Step& step) {
    using enum Step::Kind;
    if (checks_) {
        checks_->follow(*this, step);
    }
    switch (step.kind) {
    case Arithmetic:
        if (step.stopsAtZero) {
            requireDivisor(step.operands[1], activeCells_);
        }
        return step.kernel != nullptr ? step.kernel(step, activeCells_) : executeAlone(step);
    case Moves: return move(step.moves);
    case Variable: return declareVariable(step);
    case Access: return forEachLane([&](std::uint32_t lane) { lanes_[lane].access(current_, step); });
    case Load:
    case Store:
    case Atomic: return accessMemory(step);
    case Alone: return executeAlone(step);
    case Quad: return executeInQuads();
    case Subgroup: return executeInSubgroup(machine_.program, current_, step, lanes_, mask_, size_);
    case MemoryBarrier:
        // Waves take turns, so every write is seen at once. Only the checks care.
        if (checks_) {
            checks_->meetMemoryBarrier(*this, step);
        }
        return;
    case Fault: throw Error(code_.faultOf(current_));
    case Phi: refuse(module_, current_, "behind other instructions of its block");
    default: return;
    }
}

void Wave::move(std::span<const Move> moves) {
    for (const Move& move : moves) {
        if (checks_) {
            checks_->move(move, mask_);
        }
        for (std::uint32_t cell = 0; cell < move.count; ++cell) {
            const std::uint32_t to = move.to + cell;
            const std::uint32_t from = move.from + cell;
            for (Cell* const cells : activeCells_) {
                cells[to] = cells[from];
            }
        }
    }
}

void Wave::declareVariable(const Step& step) {
    const bool isLocal = !module_[current_].flags.global;
    forEachLane([&](std::uint32_t lane) {
        lanes_[lane].declareVariable(current_, step);
        const Pointer pointer = lanes_[lane].pointerOf(step.result);
        if (checks_) {
            checks_->declare(pointer, !step.operands.empty());
        }
        if (isLocal && waveRecorder_ != nullptr && lane == recorded_) {
            waveRecorder_->declare(pointer.object);
        }
    });
}

void Wave::accessMemory(const Step& step) {
    const bool writes = step.kind != Step::Kind::Load && step.op != ir::Op::AtomicLoad;
    forEachLane([&](std::uint32_t index) {
        Lane& lane = lanes_[index];
        if (checks_ && !checks_->admit(step, lane, index, occurrenceIn(index))) {
            std::ranges::fill(lane.cellsOf(step.result), 0);
            return;
        }
        if (step.kind == Step::Kind::Load) {
            lane.load(step);
        } else if (step.kind == Step::Kind::Store) {
            lane.store(step);
        } else {
            lane.atomic(current_, step);
        }
        if (writes && machine_.waveRecorder != nullptr) {
            noteWrite(index, lane.pointerOf(step.operands[0]), step.pointee);
        }
    });
}

void Wave::executeAlone(const Step& step) {
    forEachLane([&](std::uint32_t lane) {
        lanes_[lane].execute(current_);
        if (checks_ && lanes_[lane].texelAccess()) {
            checks_->accessTexel(step, *lanes_[lane].texelAccess(), occurrenceIn(lane));
        }
    });
}

void Wave::executeInQuads() {
    forEachLane([&](std::uint32_t lane) {
        Lane::Quad quad{};
        const std::size_t first = lane - lane % quad.size();
        for (std::size_t at = 0; at < quad.size(); ++at) {
            quad[at] = &lanes_[first + at < lanes_.size() ? first + at : lane];
        }
        lanes_[lane].executeInQuad(current_, quad);
    });
}

void Wave::meetBarrier(const Step& step) {
    const auto scope = static_cast<spv::Scope>(lanes_[active_.front()].cellsOf(step.operands[0])[0]);
    if (checks_) {
        checks_->meetBarrier(*this, step, scope);
    }
    if (scope != spv::Scope::Subgroup && scope != spv::Scope::Invocation) {
        state_ = State::AtBarrier;
    }
}

} // namespace phiscope::eval
