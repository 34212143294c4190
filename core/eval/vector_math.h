#pragma once

#include "core/eval/evaluate.h"

// The evaluations in the op table that look across lanes.

namespace phiscope::eval {

/// An op applied to at least as many operands as it takes.
struct Application {
    Shape result;
    std::span<const Numbers> operands;
    std::span<const spirv::Word> literals;

    std::uint64_t literal(std::size_t index) const { return index < literals.size() ? literals[index] : UINT64_MAX; }
};

enum class Sign : std::uint8_t { Unsigned, Signed };

Evaluated dotProduct(const Application& applied);
/// With a third operand, adds that and saturates.
Evaluated integerDotProduct(const Application& applied, Sign left, Sign right);
Evaluated anyLane(const Application& applied);
Evaluated allLanes(const Application& applied);

Evaluated castBits(const Application& applied);
Evaluated packFractions(const Application& applied, Sign sign);
Evaluated unpackFractions(const Application& applied, Sign sign);
Evaluated packHalves(const Application& applied);
Evaluated unpackHalves(const Application& applied);

Evaluated constructVector(const Application& applied);
Evaluated shuffleLanes(const Application& applied);
Evaluated extractLane(const Numbers& vector, std::uint64_t lane);
Evaluated insertLane(const Numbers& vector, const Numbers& scalar, std::uint64_t lane);

} // namespace phiscope::eval
