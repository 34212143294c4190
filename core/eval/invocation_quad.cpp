// What a fragment works out from its neighbours in the quad.

#include "core/eval/invocation.h"

#include <cmath>

namespace phiscope::eval {

using ir::Op;

bool Invocation::needsQuad(Op op) {
    return ir::info(op).effects.needsQuad;
}

Invocation::Lanes Invocation::floatsOf(ir::ValueId value) const {
    const Numbers numbers = numbersOf(value);
    Lanes lanes{};
    for (unsigned lane = 0; lane < numbers.shape.lanes; ++lane) {
        lanes[lane] = numbers.asFloat(lane);
    }
    return lanes;
}

/// A neighbour that took another branch still answers, with whatever it last held, as it would in hardware.
Invocation::Lanes Invocation::derivative(std::span<const Invocation> quad, Axis axis, bool fine,
                                         const std::function<Lanes(const Invocation&)>& read) const {
    const auto bit = static_cast<std::size_t>(axis);
    const std::size_t first = fine ? static_cast<std::size_t>(this - quad.data()) & ~bit : 0;
    const Lanes from = read(quad[first]);
    Lanes change = read(quad[first | bit]);
    for (unsigned lane = 0; lane < maxLanes; ++lane) {
        change[lane] -= from[lane];
    }
    return change;
}

void Invocation::executeInQuad(std::span<const Invocation> quad) {
    const Op op = module_[current_].op;
    const bool fine = op != Op::DPdxCoarse && op != Op::DPdyCoarse && op != Op::FwidthCoarse;
    const auto along = [&](Axis axis) {
        return derivative(quad, axis, fine, [&](const Invocation& each) { return each.floatsOf(operand(0)); });
    };
    switch (op) {
    case Op::DPdx:
    case Op::DPdxFine:
    case Op::DPdxCoarse: return giveFloats(along(Axis::X));
    case Op::DPdy:
    case Op::DPdyFine:
    case Op::DPdyCoarse: return giveFloats(along(Axis::Y));
    case Op::Fwidth:
    case Op::FwidthFine:
    case Op::FwidthCoarse: {
        Lanes width = along(Axis::X);
        const Lanes down = along(Axis::Y);
        for (unsigned lane = 0; lane < maxLanes; ++lane) {
            width[lane] = std::fabs(width[lane]) + std::fabs(down[lane]);
        }
        return giveFloats(width);
    }
    case Op::InterpolateAtOffset: return interpolateAtOffset(quad);
    default: return executeImage(quad);
    }
}

/// The input is taken to be linear across the quad.
void Invocation::interpolateAtOffset(std::span<const Invocation> quad) {
    const auto input = [&](const Invocation& each) {
        machine_.memory.load(each.pointerOf(operand(0)), module_[current_].type, cellsOf(current_));
        return floatsOf(current_);
    };
    const Lanes offset = floatsOf(operand(1));
    const Lanes across = derivative(quad, Axis::X, true, input);
    const Lanes down = derivative(quad, Axis::Y, true, input);
    Lanes value = input(*this);
    for (unsigned lane = 0; lane < maxLanes; ++lane) {
        value[lane] += offset[0] * across[lane] + offset[1] * down[lane];
    }
    giveFloats(value);
}

} // namespace phiscope::eval
