#pragma once

#include "core/eval/program.h"

namespace phiscope::eval {

/// A scalar or vector of an input or output variable.
struct Port {
    /// Into no object: only the place inside the variable.
    Pointer pointer;
    ir::TypeId type;
    Shape shape;
    std::optional<spv::BuiltIn> builtIn;
    std::uint32_t location = 0;
    /// The component of the location or built-in that it starts at.
    std::uint32_t component = 0;

    Pointer in(Pointer variable) const {
        return {pointer.offset, variable.object, pointer.columnStride, pointer.laneStride};
    }
    /// Zero if it is left out.
    Numbers among(const Varyings& varyings) const;
};

std::vector<Port> portsOf(const Program& program, ir::ValueId variable);

} // namespace phiscope::eval
