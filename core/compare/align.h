#pragma once

#include "core/compare/hash.h"

#include <array>
#include <functional>
#include <span>
#include <vector>

// Lining two sequences up, in time that is close to linear.

namespace phiscope::compare {

enum Side : std::uint8_t { First, Second };
inline constexpr std::array sides = {First, Second};

constexpr Side otherThan(Side side) {
    return side == First ? Second : First;
}

/// A position on each side.
using Pair = std::array<std::uint32_t, 2>;

/// The longest run of pairs that rises on the second side too. They must be in the order of the first.
std::vector<Pair> longestRising(std::span<const Pair> pairs);

/// What must be equal for two elements to be paired. Zero keeps an element out.
using KeyOf = std::function<Hash(Side, std::uint32_t)>;

/// Adds pairs in the gaps between those that there are, which rise on both sides and still do afterwards.
/// Keys that occur once in a gap decide first, as in patience diff. `ends` is the length of each sequence.
void alignGaps(std::vector<Pair>& pairs, Pair ends, const KeyOf& keyOf);

} // namespace phiscope::compare
