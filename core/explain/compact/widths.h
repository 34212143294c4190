#pragma once

#include "core/explain/compact/formula_matcher.h"

#include <vector>

namespace phiscope::compact {

/// About how many characters things take in a line. It prints next to nothing, since it is asked of every instruction.
class Widths {
public:
    explicit Widths(const ir::Module& module);

    /// Of a value's name, or of a constant.
    int ofName(ir::ValueId value);
    /// Of an instruction's text without its operands.
    int ofOperation(ir::ValueId value) const;
    int ofOperation(const Call& call) const;

private:
    int ofSteps(ir::ValueId access) const;

    const ir::Module& module_;
    /// By value. Zero until it has been asked for.
    std::vector<std::uint8_t> constants_;
};

} // namespace phiscope::compact
