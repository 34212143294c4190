#include "core/eval/numbers.h"

#include "core/ir/types.h"

namespace phiscope::eval {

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
