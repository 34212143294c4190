#pragma once

#include "core/ir/module.h"

#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace phiscope::translator {
struct Formula;
}

namespace phiscope::compact {

/// What a line passes to a function or an operator.
struct Argument {
    /// One value, or the columns of a matrix.
    std::vector<ir::ValueId> values;
    ir::TypeId type;
    /// The extracts that pick it out of its one value, and that have no text of their own: `color.xyz`.
    std::vector<ir::ValueId> extracts;
};

/// Instructions that read as one call.
struct Call {
    /// As the table of formulas names it. Empty for a constructor.
    std::string_view formula;
    /// In program order. The last is the last result.
    std::vector<ir::ValueId> parts;
    std::vector<ir::ValueId> results;
    std::vector<Argument> arguments;
};

/// Finds the instructions that a formula was expanded to. It expands the formula again and compares, so whatever a
/// pass has changed is no longer taken for the formula.
class FormulaMatcher {
public:
    explicit FormulaMatcher(const ir::Module& module) : module_(module) {}

    /// The formula whose first instruction is `first`, if it is all there.
    std::optional<Call> match(ir::ValueId first);

private:
    /// A call in the scratch module, whose arguments are parameters.
    struct Pattern {
        Call call;
        /// Its values, but for constants, have the indices from `begin` up to `end`.
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    const Pattern* patternFor(spirv::InstructionId origin);
    std::optional<Pattern> expand(const translator::Formula& formula, ir::TypeId result,
                                  const std::vector<ir::TypeId>& operands);
    bool isAlike(ir::ValueId expected, ir::ValueId found) const;

    const ir::Module& module_;
    std::optional<ir::Module> scratch_;
    /// By the formula's name and its types, the result's last.
    std::map<std::pair<std::string_view, std::vector<ir::TypeId>>, std::optional<Pattern>> patterns_;
};

} // namespace phiscope::compact
