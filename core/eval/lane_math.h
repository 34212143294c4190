#pragma once

#include "core/eval/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>

// What the op table's formulas are written with. Floats of every width are worked on as doubles: for one basic
// operation, a double has enough spare bits that rounding twice gives the same as rounding once.

namespace phiscope::eval {

__extension__ using Wide = __int128;

/// A result that SPIR-V defines only for some operands.
template <typename Number>
struct Partial {
    bool defined;
    Number value;
};

template <typename Number>
Partial<Number> onlyIf(bool defined, Number value) {
    return {defined, value};
}

struct Halves {
    std::uint64_t first;
    std::uint64_t second;
};

template <typename Number>
Number signOf(Number a) {
    return a > 0 ? 1 : a < 0 ? -1 : a;
}

template <typename Number>
Partial<Number> clampOf(Number a, Number low, Number high) {
    return {low <= high && !std::isnan(a), std::min(std::max(a, low), high)};
}

inline double fusedMultiplyAdd(double a, double b, double c, unsigned width) {
    return width == 32 ? std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c))
                       : std::fma(a, b, c);
}

inline double mixOf(double a, double b, double share, unsigned width) {
    return roundFloat(a * roundFloat(1 - share, width), width) + roundFloat(b * share, width);
}

inline double floatModulo(double a, double b) {
    const double remainder = std::fmod(a, b);
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

inline Partial<double> scaleByPowerOfTwo(double a, double exponent, unsigned width) {
    const double scaled = std::ldexp(a, static_cast<int>(std::clamp(exponent, -1e4, 1e4)));
    const double highest = width == 64 ? 1024 : width == 32 ? 128 : 16;
    return {exponent <= highest && std::isfinite(roundFloat(scaled, width)), scaled};
}

inline double quantizeToHalf(double a) {
    constexpr double smallestNormal = 0x1p-14;
    return std::fabs(a) < smallestNormal ? std::copysign(0.0, a) : roundFloat(a, 16);
}

/// Straight to the narrower type, since a double cannot hold every 64-bit integer on the way.
template <typename Integer>
double integerToFloat(Integer a, unsigned width) {
    return width == 64 ? static_cast<double>(a) : static_cast<float>(a);
}

/// Saturates outside `lowest <= a < limit`.
inline Partial<Wide> floatToInteger(double a, double lowest, double limit) {
    const double whole = std::isnan(a) ? 0 : std::clamp(std::trunc(a), lowest, limit);
    return {whole == std::trunc(a) && whole < limit, static_cast<Wide>(whole) - (whole == limit ? 1 : 0)};
}

/// Neither by zero, nor the lowest number by -1.
inline bool canDivide(std::int64_t a, std::int64_t b, unsigned width) {
    return b != 0 && (b != -1 || a != signExtend(std::uint64_t{1} << (width - 1), width));
}

inline Wide signedModulo(Wide a, Wide b) {
    return b == 0 ? 0 : (a % b + b) % b;
}

inline std::uint64_t reverseBits(std::uint64_t a, unsigned width) {
    std::uint64_t reversed = 0;
    for (unsigned bit = 0; bit < width; ++bit) {
        reversed = reversed << 1U | (a >> bit & 1U);
    }
    return reversed;
}

/// -1 if no bit is set.
inline int highestBit(std::uint64_t a) {
    return static_cast<int>(std::bit_width(a)) - 1;
}

inline bool fieldFits(std::uint64_t offset, std::uint64_t count, unsigned width) {
    return offset <= width && count <= width - offset;
}

inline Partial<std::uint64_t> insertField(std::uint64_t base, std::uint64_t field, std::uint64_t offset,
                                          std::uint64_t count, unsigned width) {
    const std::uint64_t mask = lowBits(count) << offset % 64;
    return {fieldFits(offset, count, width), (base & ~mask) | (field << offset % 64 & mask)};
}

inline Partial<std::uint64_t> extractField(std::uint64_t base, std::uint64_t offset, std::uint64_t count,
                                           unsigned width, bool isSigned) {
    const std::uint64_t field = base >> offset % 64 & lowBits(count);
    const bool negative = isSigned && field > lowBits(count) / 2;
    return {fieldFits(offset, count, width), negative ? field | ~lowBits(count) : field};
}

/// The low and the high half of a product.
template <typename Integer>
Halves multiplyExtended(Integer a, Integer b, unsigned width) {
    __extension__ using Product = unsigned __int128;
    const Product product = static_cast<Product>(a) * static_cast<Product>(b);
    return {static_cast<std::uint64_t>(product), static_cast<std::uint64_t>(product >> width)};
}

inline Halves addWithCarry(std::uint64_t a, std::uint64_t b, unsigned width) {
    return {a + b, a > lowBits(width) - b};
}

inline Halves subtractWithBorrow(std::uint64_t a, std::uint64_t b) {
    return {a - b, a < b};
}

} // namespace phiscope::eval
