#pragma once

#include <cstdint>

namespace phiscope::ir {

enum class EditKind : std::uint8_t {
    /// `target` joins block `slot` behind the instruction `after`, or first if that is none.
    InsertValue,
    /// The reverse, with the same fields.
    RemoveValue,
    /// `target` joins list `before` of the node `slot`, behind the node `after`.
    InsertNode,
    RemoveNode,
    /// The rest set something of `target` from `before` to `after`.
    SetReplacement,
    SetName,
    /// All operands and literals at once.
    SetPayload,
    /// Operand number `slot`.
    SetOperand,
    /// The condition of an if or a loop.
    SetCondition,
};

/// One reversible change to a module. The fields hold the indices of handles.
struct Edit {
    EditKind kind;
    std::uint32_t target;
    std::uint32_t slot;
    std::uint32_t before;
    std::uint32_t after;
};

} // namespace phiscope::ir
