// What a fragment works out from its neighbours in the quad.

#include "core/eval/lane.h"

#include <algorithm>
#include <cmath>

namespace phiscope::eval {

using ir::Op;

Lane::Floats Lane::floatsOf(ir::ValueId value) const {
    const Numbers numbers = numbersOf(value);
    Floats floats{};
    for (unsigned component = 0; component < numbers.shape.lanes; ++component) {
        floats[component] = numbers.asFloat(component);
    }
    return floats;
}

/// A neighbour that took another branch still answers, with whatever it last held, as it would in hardware.
Lane::Floats Lane::derivative(const Quad& quad, Axis axis, bool fine,
                              const std::function<Floats(const Lane&)>& read) const {
    const auto bit = static_cast<std::size_t>(axis);
    const std::size_t first = fine ? static_cast<std::size_t>(std::ranges::find(quad, this) - quad.begin()) & ~bit : 0;
    const Floats from = read(*quad[first]);
    Floats change = read(*quad[first | bit]);
    for (unsigned component = 0; component < maxLanes; ++component) {
        change[component] -= from[component];
    }
    return change;
}

void Lane::executeInQuad(ir::ValueId instruction, const Quad& quad) {
    current_ = instruction;
    const Op op = module_[current_].op;
    const bool fine = op != Op::DPdxCoarse && op != Op::DPdyCoarse && op != Op::FwidthCoarse;
    const auto along = [&](Axis axis) {
        return derivative(quad, axis, fine, [&](const Lane& each) { return each.floatsOf(operand(0)); });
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
        Floats width = along(Axis::X);
        const Floats down = along(Axis::Y);
        for (unsigned component = 0; component < maxLanes; ++component) {
            width[component] = std::fabs(width[component]) + std::fabs(down[component]);
        }
        return giveFloats(width);
    }
    case Op::InterpolateAtOffset: return interpolateAtOffset(quad);
    default: return executeImage(&quad);
    }
}

/// The input is taken to be linear across the quad.
void Lane::interpolateAtOffset(const Quad& quad) {
    const auto input = [&](const Lane& each) {
        memory_.load(each.pointerOf(operand(0)), module_[current_].type, cellsOf(current_));
        return floatsOf(current_);
    };
    const Floats offset = floatsOf(operand(1));
    const Floats across = derivative(quad, Axis::X, true, input);
    const Floats down = derivative(quad, Axis::Y, true, input);
    Floats value = input(*this);
    for (unsigned component = 0; component < maxLanes; ++component) {
        value[component] += offset[0] * across[component] + offset[1] * down[component];
    }
    giveFloats(value);
}

} // namespace phiscope::eval
