#pragma once

#include "core/ir/module.h"
#include "core/text/styled_text.h"

// The one printer of IR. It works on a module at any step, and on values that are removed or not made yet.

namespace phiscope::ir {

enum class RowKind : std::uint8_t {
    /// A global variable or a specialization constant.
    Global,
    /// The line that opens a function, an if or a loop.
    Open,
    /// `} else {` or `} continue {`.
    SecondArm,
    Close,
    BlockLabel,
    Instruction,
};

/// One line of the SSA text, not yet printed.
struct Row {
    RowKind kind = RowKind::Instruction;
    std::uint32_t depth = 0;
    NodeId node;
    ValueId value;

    text::Ref ref() const { return value ? text::Ref(value) : text::Ref(node); }
};

/// The lines of a function, or with `Module::root()` those of the whole module.
std::vector<Row> outline(const Module& module, NodeId node);
/// Without its indentation.
text::StyledText printRow(const Module& module, const Row& row);
/// A function or the whole module as plain text.
std::string toText(const Module& module, NodeId node = Module::root());

/// `sum.3: float = fadd sum.2, 0.05`
text::StyledText printInstruction(const Module& module, ValueId value, bool withType = true);
/// A value as it is written where it is used: its name, or a constant itself.
text::StyledText printOperand(const Module& module, ValueId value);
/// A value as a short expression, with unnamed operands written out a few levels deep: `sum.2 + x * 0.5`.
text::StyledText printExpression(const Module& module, ValueId value);
/// `sum.3`, `ubo.camPos`, `%42`, `0.05`; `t57` for a value that only translation knows.
std::string valueName(const Module& module, ValueId value);
/// `b7`
std::string blockName(const Module& module, NodeId block);
/// `loop header`, `case 2`, `then`; empty for a block with nothing special about it.
std::string blockRole(const Module& module, NodeId block);
/// Why translation made an if or a loop: `one trip, for the switch`. Empty for one that the module has.
std::string constructReason(const Module& module, NodeId construct);
/// The op's name, or for a carried instruction its opcode: `OpTraceRayKHR`.
std::string opName(const Module& module, ValueId value);
/// `function`, `block`, `if`, `loop`
std::string_view nameOf(NodeKind kind);

} // namespace phiscope::ir
