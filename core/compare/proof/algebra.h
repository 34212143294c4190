#pragma once

#include "core/compare/proof/polynomials.h"
#include "core/ir/module.h"

namespace phiscope::compare {

/// How much two floats may differ, and still be one expression.
enum class Tolerance : std::uint8_t {
    /// Only in the sign of a zero, which Vulkan does not keep unless it is asked to.
    Exact,
    /// As far as the laws of real numbers allow.
    Rounding,
};

/// The lanes of a scalar or a vector, or the scalars of an aggregate in order.
using Scalars = std::vector<Expression>;

/// Brings the arithmetic of the op table into a normal form.
class Algebra {
public:
    Algebra(Expressions& expressions, Tolerance tolerance)
        : expressions_(expressions), polynomials_(expressions), tolerance_(tolerance) {}

    /// Whether `apply` takes this instruction: arithmetic, logic, a comparison, a conversion or a selection.
    static bool covers(const ir::Module& module, ir::ValueId value);

    /// The result of an instruction, from the scalars of its operands.
    Scalars apply(const ir::Module& module, ir::ValueId value, std::span<const Scalars> operands);

    Expression constant(eval::Shape shape, std::uint64_t bits);

private:
    /// A float with its sign taken off.
    struct Signed {
        bool isNegative = false;
        Expression magnitude{};
    };

    Expression lane(ir::Op op, eval::Shape shape, Scalars operands, bool isAsWritten);
    std::optional<Expression> evaluate(ir::Op op, eval::Shape shape, const Scalars& operands);
    std::optional<Expression> logic(ir::Op op, const Scalars& operands);
    std::optional<Expression> comparison(ir::Op op, const Scalars& operands, bool isAsWritten);
    std::optional<Expression> integer(ir::Op op, eval::Shape shape, const Scalars& operands);
    std::optional<Expression> bitwise(ir::Op op, eval::Shape shape, const Scalars& operands);
    std::optional<Expression> roundedFloat(ir::Op op, eval::Shape shape, const Scalars& operands);
    std::optional<Expression> exactFloat(ir::Op op, eval::Shape shape, const Scalars& operands);
    Expression uninterpreted(ir::Op op, eval::Shape shape, Scalars operands, bool isAsWritten = false);
    Expression dot(eval::Shape shape, const Scalars& first, const Scalars& second, bool isAsWritten);
    Expression real(eval::Shape shape, double value) { return constant(shape, encodeFloat(value, shape.width)); }
    Signed signOf(Expression value);
    Expression withSign(bool isNegative, Expression value);

    Expressions& expressions_;
    Polynomials polynomials_;
    Tolerance tolerance_;
};

/// Of one lane of a scalar or a vector, and `noNumber` for any other type.
eval::Shape scalarShapeOf(const ir::Types& types, ir::TypeId type);

} // namespace phiscope::compare
