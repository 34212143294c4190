#pragma once

#include <cstdint>

// Numbers of 16, 32 and 64 bits, to and from their bits.

namespace phiscope {

constexpr std::uint64_t lowBits(std::uint64_t count) {
    return count >= 64 ? UINT64_MAX : (std::uint64_t{1} << count) - 1;
}

constexpr std::int64_t signExtend(std::uint64_t bits, unsigned width) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

/// The bits of the nearest float of a width, ties to even. Denormals are kept.
std::uint64_t encodeFloat(double value, unsigned width);
double decodeFloat(std::uint64_t bits, unsigned width);

inline double roundFloat(double value, unsigned width) {
    return decodeFloat(encodeFloat(value, width), width);
}

} // namespace phiscope
