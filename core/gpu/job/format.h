#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace phiscope::gpu {

using Words = std::vector<std::uint32_t>;
using Bytes = std::vector<std::uint8_t>;

enum class Numeric : std::uint8_t { Float, Int, Uint, Bool, Address, Unorm, Snorm, Depth };

/// How one number lies in memory.
struct Scalar {
    Numeric numeric = Numeric::Float;
    std::uint8_t bits = 32;

    [[nodiscard]] std::size_t size() const { return bits / 8U; }
    [[nodiscard]] bool isInteger() const { return numeric == Numeric::Int || numeric == Numeric::Uint; }
    [[nodiscard]] bool isReal() const {
        return !isInteger() && numeric != Numeric::Bool && numeric != Numeric::Address;
    }
    auto operator<=>(const Scalar&) const = default;
};

/// How a texel or a vertex attribute lies in memory. 10 bits stand for 10:10:10:2, and 11 for 11:11:10.
struct Format {
    Scalar scalar;
    std::uint8_t channels = 4;

    [[nodiscard]] bool isPacked() const { return scalar.bits % 8 != 0; }
    [[nodiscard]] std::size_t size() const { return isPacked() ? 4 : scalar.size() * channels; }
    auto operator<=>(const Format&) const = default;
};

using Texel = std::array<double, 4>;

/// The number's bits, zero-extended.
std::uint64_t readBits(Scalar scalar, std::span<const std::uint8_t> from);
double readScalar(Scalar scalar, std::span<const std::uint8_t> from);
/// A value beyond the type's range is clamped to it.
void writeScalar(Scalar scalar, double value, std::span<std::uint8_t> to);
/// Exact for 64-bit integers too, which a double is not.
std::string scalarText(Scalar scalar, std::span<const std::uint8_t> from);

/// Channels that the format lacks read as 0.
Texel readTexel(Format format, std::span<const std::uint8_t> from);
void appendTexel(Format format, const Texel& texel, Bytes& to);

/// As GLSL spells it: `float`, `uvec2`, `f16mat4x3`.
std::string typeName(Scalar scalar, std::uint32_t rows = 1, std::uint32_t columns = 1);

/// To so many digits. A NaN has no sign, since drivers differ in that and it means nothing.
std::string numberText(double number, int digits);

} // namespace phiscope::gpu
