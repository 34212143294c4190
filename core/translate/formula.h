#pragma once

#include "core/ir/builder.h"

namespace phiscope::translator {

/// A value as its scalars and vectors: itself, a matrix's columns, or a struct's members.
using Leaves = std::vector<ir::ValueId>;

/// How an instruction that hardware lacks is built from those it has.
struct Formula {
    /// `Reflect`, `OpMatrixTimesVector`
    std::string_view name;
    /// As the inspector shows it: `I - 2 dot(N, I) N`.
    std::string_view text;
    Leaves (*build)(ir::Builder& builder, ir::TypeId resultType, std::span<const Leaves> operands);
};

/// For an instruction of GLSL.std.450 that is not a primitive op. Null if there is none.
const Formula* formulaForGlsl(std::uint32_t number);
/// For matrix arithmetic. Null if there is none.
const Formula* formulaForOpcode(spv::Op opcode);

} // namespace phiscope::translator
