#pragma once

#include "core/explain/compact/folding.h"
#include "core/explain/compact/notation.h"

namespace phiscope::compact {

/// Text in which the sign, the function's name or the path of each folded value refers to that value.
struct Expression {
    text::StyledText text;
    Binding binding = Binding::Postfix;

    /// In brackets, if it binds less tightly than `loosest`.
    text::StyledText within(Binding loosest) const;
};

/// A value's name. What was read from a path and kept is marked, as `x'`, since `x` alone reads `x` there and then.
text::StyledText printName(const ir::Module& module, ir::ValueId value);
/// A value as its users write it: folded or by name.
Expression printUse(const ir::Module& module, const Folding& folding, ir::ValueId value);
/// What an instruction computes or does, without the name of its result.
Expression printOperation(const ir::Module& module, const Folding& folding, ir::ValueId value);

} // namespace phiscope::compact
