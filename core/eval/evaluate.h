#pragma once

#include "core/eval/numbers.h"
#include "core/ir/op.h"

#include <span>

// What the op table's pure ops give on scalars and vectors. Folding and the interpreter both ask here.

namespace phiscope::eval {

struct Evaluated {
    Numbers value;
    /// The second member of `add_carry` and its kin.
    Numbers second;
    /// False where SPIR-V leaves the result open, as for an integer divided by zero or a shift by the whole width.
    /// `value` is then one that a driver could give.
    bool defined = true;
};

bool canEvaluate(ir::Op op);

/// Floats round to nearest after each operation, and keep denormals, infinities and NaNs. `fma` rounds once.
/// `result` is the shape of one member where the op gives two. None for an op with no evaluation or too few operands.
std::optional<Evaluated> evaluate(ir::Op op, Shape result, std::span<const Numbers> operands,
                                  std::span<const spirv::Word> literals = {});

/// The same from the instruction's type, and none if that has no shape.
std::optional<Evaluated> evaluate(const ir::Types& types, ir::Op op, ir::TypeId result,
                                  std::span<const Numbers> operands, std::span<const spirv::Word> literals = {});

} // namespace phiscope::eval
