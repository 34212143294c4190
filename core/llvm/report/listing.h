#pragma once

#include "core/llvm/build.h"
#include "core/text/styled_text.h"

// LLVM IR and machine code as styled lines.

namespace phiscope::llvm {

struct IrLine {
    /// Without its indentation and its metadata.
    std::string text;
    std::uint32_t site = 0;
    bool isInstruction = false;

    /// The name of the block that it starts, or else nothing.
    std::string_view label() const;
    /// The blocks that a branch goes to.
    std::vector<std::string_view> targets() const;
};

/// The globals and the function of a module of LLVM IR.
std::vector<IrLine> listIr(std::string_view text);
text::StyledText styleIr(const IrLine& line);
/// Empty for an instruction that needs none.
std::string_view helpFor(const IrLine& line);

text::StyledText styleInstruction(const MachineInstruction& instruction);

/// What to select for a site: its value, or else its SPIR-V instruction or its construct.
text::Ref refOf(const Site& site);
/// A value by its name if it has one, and otherwise as an expression: `sum.3`, `uv * 0.5`, `descriptors for albedo`.
text::StyledText describeHolding(const ir::Module& module, const Build& build, const Holding& holding);

/// What became of a selection on the chip: the end of the chain that `why` gives.
struct Fate {
    std::vector<std::uint32_t> instructions;
    /// Why there are none.
    std::string_view otherwise;
};
/// Of a SPIR-V instruction, a value, or the values in a block or a construct.
Fate fateOf(const Build& build, const ir::Module& module, const text::Ref& subject);

} // namespace phiscope::llvm
