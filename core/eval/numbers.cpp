#include "core/eval/numbers.h"

#include "core/ir/types.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace phiscope::eval {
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

std::optional<Shape> shapeOf(const ir::Types& types, ir::TypeId type) {
    if (!type || types.lanes(type) == 0 || types.lanes(type) > maxLanes) {
        return std::nullopt;
    }
    const ir::Type& scalar = types[types.scalarOf(type)];
    const auto lanes = static_cast<std::uint8_t>(types.lanes(type));
    const auto width = static_cast<std::uint8_t>(scalar.width);
    const bool wide = scalar.width == 16 || scalar.width == 32 || scalar.width == 64;
    if (scalar.kind == ir::TypeKind::Bool) {
        return Shape{Kind::Bool, 1, lanes};
    }
    if (scalar.kind == ir::TypeKind::Int && (wide || scalar.width == 8)) {
        return Shape{Kind::Int, width, lanes};
    }
    if (scalar.kind == ir::TypeKind::Float && wide) {
        return Shape{Kind::Float, width, lanes};
    }
    return std::nullopt;
}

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

Numbers Numbers::floats(std::initializer_list<double> lanes, unsigned width) {
    Numbers numbers{{Kind::Float, static_cast<std::uint8_t>(width), 0}};
    for (const double lane : lanes) {
        numbers.setFloat(numbers.shape.lanes++, lane);
    }
    return numbers;
}

Numbers Numbers::integers(std::initializer_list<std::int64_t> lanes, unsigned width) {
    Numbers numbers{{width == 1 ? Kind::Bool : Kind::Int, static_cast<std::uint8_t>(width), 0}};
    for (const std::int64_t lane : lanes) {
        numbers.setInteger(numbers.shape.lanes++, static_cast<std::uint64_t>(lane));
    }
    return numbers;
}

} // namespace phiscope::eval
