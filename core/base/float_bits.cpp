#include "core/base/float_bits.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace phiscope {
namespace {

constexpr std::uint64_t halfSign = 0x8000;
constexpr std::uint64_t halfInfinity = 0x7C00;
constexpr std::uint64_t halfNan = 0x7E00;
constexpr int halfFractionBits = 10;
constexpr int halfLowestExponent = -14;

std::uint64_t encodeHalf(double value) {
    const std::uint64_t sign = std::signbit(value) ? halfSign : 0;
    if (!std::isfinite(value)) {
        return sign | (std::isnan(value) ? halfNan : halfInfinity);
    }
    // The significand's leading bit adds the last 1 to the exponent, and so does its carry when it rounds up.
    const int exponent = std::max(std::ilogb(value), halfLowestExponent);
    const double significand = std::nearbyint(std::ldexp(std::fabs(value), halfFractionBits - exponent));
    const auto biased = static_cast<std::uint64_t>(exponent - halfLowestExponent) << halfFractionBits;
    return sign | std::min(biased + static_cast<std::uint64_t>(significand), halfInfinity);
}

double decodeHalf(std::uint64_t bits) {
    const std::uint64_t magnitude = bits & (halfSign - 1);
    const double sign = (bits & halfSign) != 0 ? -1 : 1;
    if (magnitude >= halfInfinity) {
        return std::copysign(magnitude == halfInfinity ? INFINITY : NAN, sign);
    }
    const int scale = std::max(static_cast<int>(magnitude >> halfFractionBits) - 1, 0);
    const auto significand = static_cast<double>(magnitude - (static_cast<std::uint64_t>(scale) << halfFractionBits));
    return sign * std::ldexp(significand, scale + halfLowestExponent - halfFractionBits);
}

} // namespace

std::uint64_t encodeFloat(double value, unsigned width) {
    switch (width) {
    case 64: return std::bit_cast<std::uint64_t>(value);
    case 32: return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    default: return encodeHalf(value) & lowBits(width);
    }
}

double decodeFloat(std::uint64_t bits, unsigned width) {
    switch (width) {
    case 64: return std::bit_cast<double>(bits);
    case 32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    default: return decodeHalf(bits);
    }
}

} // namespace phiscope
