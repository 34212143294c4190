#pragma once

#include "core/eval/interpreter.h"

#include <bitset>

namespace phiscope::eval {

/// Some of the lanes of a wave.
using Mask = std::bitset<maxSubgroupSize>;

inline Mask lanesBelow(std::size_t count) {
    return ~(~Mask() << count);
}

/// `maxSubgroupSize` if there is none.
inline std::uint32_t firstLaneOf(const Mask& mask) {
    std::uint32_t lane = 0;
    while (lane < mask.size() && !mask[lane]) {
        ++lane;
    }
    return lane;
}

} // namespace phiscope::eval
