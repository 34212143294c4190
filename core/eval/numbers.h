#pragma once

#include "core/base/float_bits.h"
#include "core/base/ids.h"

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

// These were released under this namespace.
using phiscope::decodeFloat;
using phiscope::encodeFloat;
using phiscope::lowBits;
using phiscope::roundFloat;
using phiscope::signExtend;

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
