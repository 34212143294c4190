#pragma once

#include "core/ir/module.h"

#include <optional>
#include <string>
#include <string_view>

// How the compact form spells operations. Two ops share a spelling only if the kind of their operands tells them apart.

namespace phiscope::compact {

/// How tightly an expression holds together, as in GLSL. The loosest comes first.
enum class Binding : std::uint8_t {
    Choice,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
};

struct Infix {
    std::string_view sign;
    Binding binding = Binding::Sum;
    /// The loosest operands that need no brackets.
    Binding left = Binding::Sum;
    Binding right = Binding::Product;
};

/// A `u` marks the unsigned variant of a sign, and a `?` the comparison that a NaN makes true. As in GLSL, `!=` is
/// true for a NaN; the one that is false for it is `<>`.
std::optional<Infix> infixOf(ir::Op op);
/// Empty for an op that has none.
std::string_view prefixOf(ir::Op op);
/// For an instruction that reads as a call: `max`, `umax`, `vec3`, `bitcast<uint>`, or the function that it calls.
std::string callNameOf(const ir::Module& module, ir::ValueId value);

/// Whether a formula is a product with a matrix, and so reads as `a * b`.
bool isProduct(std::string_view formula);
/// `smoothstep` for `SmoothStep`.
std::string glslNameOf(std::string_view formula);

/// Whether it picks lanes of one vector that all have letters.
bool isSwizzle(const ir::Module& module, ir::ValueId value);
/// Whether an operand reads as if it were computed only under a condition, as the arms of `?:` do.
bool readsAsConditional(ir::Op op, std::size_t operand);

} // namespace phiscope::compact
