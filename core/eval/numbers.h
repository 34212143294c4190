#pragma once

#include "core/ids.h"

#include <array>
#include <initializer_list>
#include <optional>

namespace phiscope::ir {
class Types;
} // namespace phiscope::ir

namespace phiscope::eval {

/// The most that a shader's vector has.
constexpr std::uint32_t maxLanes = 4;

enum class Kind : std::uint8_t { Bool, Int, Float };

/// All that evaluation needs to know of a scalar or vector type. Ops, not types, say what is signed.
struct Shape {
    Kind kind = Kind::Int;
    /// In bits: 1 for a boolean; 16, 32 or 64 for a float.
    std::uint8_t width = 32;
    std::uint8_t lanes = 1;

    friend bool operator==(Shape, Shape) = default;
};

/// None for a type that is not a scalar or a vector of IEEE floats, integers or booleans.
std::optional<Shape> shapeOf(const ir::Types& types, ir::TypeId type);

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

/// A scalar or a vector. A scalar reads the same in every lane.
struct Numbers {
    Shape shape;
    /// Filled with zeros above the width and past the last lane.
    std::array<std::uint64_t, maxLanes> bits{};

    static Numbers floats(std::initializer_list<double> lanes, unsigned width = 32);
    static Numbers integers(std::initializer_list<std::int64_t> lanes, unsigned width = 32);

    std::uint64_t asUnsigned(unsigned lane = 0) const { return bits[shape.lanes == 1 ? 0 : lane]; }
    std::int64_t asSigned(unsigned lane = 0) const { return signExtend(asUnsigned(lane), shape.width); }
    double asFloat(unsigned lane = 0) const { return decodeFloat(asUnsigned(lane), shape.width); }

    void setInteger(unsigned lane, std::uint64_t value) { bits[lane] = value & lowBits(shape.width); }
    void setFloat(unsigned lane, double value) { bits[lane] = encodeFloat(value, shape.width); }

    friend bool operator==(const Numbers&, const Numbers&) = default;
};

} // namespace phiscope::eval
