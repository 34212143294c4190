// Follows values that were read from unwritten memory through a wave's cells.

#include "core/eval/wave.h"
#include "core/eval/wave_checks.h"

namespace phiscope::eval {
namespace {

using ir::Op;

/// Whether each component of the result comes from the same component of the operands.
bool isComponentwise(Op op) {
    using enum ir::Typing;
    switch (ir::info(op).typing) {
    case FloatMath:
    case IntMath:
    case Shift:
    case BitField:
    case Scale:
    case FloatCompare:
    case IntCompare:
    case Logic:
    case Select:
    case Lanewise: return true;
    default: return op == Op::InsertLane;
    }
}

Mask lanesWhereSet(const Wave& wave, std::uint32_t cell) {
    Mask lanes;
    for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
        lanes[lane] = wave.active()[lane] && wave.lane(lane).cellsOf({cell, 1})[0] != 0;
    }
    return lanes;
}

} // namespace

void WaveChecks::set(std::uint32_t cell, const Mask& lanes, Undefined undefined) {
    undefined.lanes &= lanes;
    if (undefined.lanes.any()) {
        undefined_.resize(program_.cellCount());
        undefined_[cell].origin = undefined.origin;
    }
    if (!undefined_.empty()) {
        undefined_[cell].lanes = (undefined_[cell].lanes & ~lanes) | undefined.lanes;
    }
}

WaveChecks::Undefined WaveChecks::anyOf(Cells value) const {
    Undefined any;
    for (const Undefined& each : std::span(undefined_).subspan(value.first, value.count)) {
        if (each.lanes.any()) {
            any = {any.lanes | each.lanes, each.origin};
        }
    }
    return any;
}

WaveChecks::Origin WaveChecks::originOf(std::uint32_t cell, std::uint32_t lane) const {
    return !undefined_.empty() && undefined_[cell].lanes[lane] ? undefined_[cell].origin : 0;
}

std::optional<std::uint32_t> WaveChecks::firstUndefined(Cells value, const Mask& lanes) const {
    const Mask found = undefined_.empty() ? Mask() : anyOf(value).lanes & lanes;
    return found.any() ? std::optional(firstLaneOf(found)) : std::nullopt;
}

void WaveChecks::reportUse(Cells value, std::uint32_t lane, const Occurrence& use) {
    for (std::uint32_t cell = value.first; cell < value.first + value.count; ++cell) {
        if (const Origin origin = originOf(cell, lane)) {
            checker_.reportUse(origin, use);
        }
    }
}

void WaveChecks::requireDefined(const Wave& wave, Cells value) {
    if (const auto lane = firstUndefined(value, wave.active())) {
        reportUse(value, *lane, wave.occurrenceIn(*lane));
    }
}

void WaveChecks::move(const Move& move, const Mask& lanes) {
    for (std::uint32_t cell = 0; !undefined_.empty() && cell < move.count; ++cell) {
        set(move.to + cell, lanes, undefined_[move.from + cell]);
    }
}

void WaveChecks::moveAtOnce(std::span<const Move> moves, std::span<const std::uint32_t> lanes) {
    if (undefined_.empty()) {
        return;
    }
    Mask mask;
    for (const std::uint32_t lane : lanes) {
        mask.set(lane);
    }
    std::vector<Undefined> arriving;
    for (const Move& move : moves) {
        arriving.insert(arriving.end(), &undefined_[move.from], &undefined_[move.from] + move.count);
    }
    auto next = arriving.begin();
    for (const Move& move : moves) {
        for (std::uint32_t cell = 0; cell < move.count; ++cell) {
            set(move.to + cell, mask, *next++);
        }
    }
}

void WaveChecks::follow(const Wave& wave, const Step& step) {
    using enum Step::Kind;
    const Mask& active = wave.active();
    if (step.op == Op::ExtractLane || step.op == Op::InsertLane) {
        checkComponent(wave, step);
    }
    if (step.op == Op::Undef) {
        for (std::uint32_t cell = step.result.first; cell < step.result.first + step.result.count; ++cell) {
            set(cell, active, {active, step.result.first + 1});
        }
        return;
    }
    if (undefined_.empty() || step.kind == Moves) {
        return;
    }
    if (step.kind == Arithmetic || (step.kind == Quad && ir::info(step.op).typing == ir::Typing::FloatMath)) {
        return followArithmetic(wave, step);
    }

    Undefined result;
    if (step.kind == Subgroup) {
        // A value is often set in one lane and then sent to the others.
        const Undefined given = step.operands.empty() ? Undefined() : anyOf(step.operands[0]);
        result = (given.lanes & active) == active ? given : Undefined();
    } else if (step.kind == Store) {
        // What is stored is looked at with the place that it goes to.
        requireDefined(wave, step.operands[0]);
    } else if (step.kind != Variable) {
        for (const Cells operand : step.operands) {
            requireDefined(wave, operand);
        }
    }
    for (std::uint32_t cell = 0; cell < step.result.count; ++cell) {
        set(step.result.first + cell, active, result);
    }
}

void WaveChecks::followArithmetic(const Wave& wave, const Step& step) {
    const bool isByComponent = isComponentwise(step.op);
    for (std::uint32_t component = 0; component < step.result.count; ++component) {
        const auto partOf = [&](std::size_t index) {
            const Cells operand = step.operands[index];
            return isByComponent && operand.count == step.result.count ? Cells{operand.first + component, 1} : operand;
        };
        Undefined result;
        for (std::size_t index = 0; index < step.operands.size(); ++index) {
            Undefined given = anyOf(partOf(index));
            if ((given.lanes & wave.active()).none()) {
                continue;
            }
            if (step.op == Op::Select && index > 0) {
                const Mask holds = lanesWhereSet(wave, partOf(0).first);
                given.lanes &= index == 1 ? holds : ~holds;
            } else if (step.op == Op::LogicalAnd || step.op == Op::LogicalOr) {
                // The other operand may settle it alone.
                const Cells other = partOf(1 - index);
                const Mask holds = lanesWhereSet(wave, other.first);
                given.lanes &= (step.op == Op::LogicalAnd ? holds : ~holds) | anyOf(other).lanes;
            } else if (step.op == Op::InsertLane && index == 0) {
                // It is taken to fill the part that was undefined.
                given.lanes.reset();
            }
            if (given.lanes.any()) {
                // A cell has room for one origin, and one that is known already must not hide another.
                const bool hidesOne = result.origin != 0 && checker_.isReported(given.origin);
                result = {result.lanes | given.lanes, hidesOne ? result.origin : given.origin};
            }
        }
        set(step.result.first + component, wave.active(), result);
    }
}

} // namespace phiscope::eval
