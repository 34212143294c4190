#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

// Which line of the source something is about. Compilers give a function's first line to all its variables, and to a
// label the line of whatever came before, so another instruction's line must stand in for theirs.

namespace phiscope::report {

/// False for a label and for a local variable.
bool hasOwnLine(const spirv::Module& module, spirv::InstructionId instruction);

/// The instruction itself if it has its own line, or else the first of the block or the first use of the variable.
/// None if there is no such instruction.
spirv::InstructionId sourceAnchorOf(const spirv::Module& module, spirv::InstructionId instruction);

/// The phi of a variable is about the place where the paths meet.
spirv::InstructionId sourceAnchorOf(const Translation& translation, const text::Ref& ref);

spirv::InstructionId sourceAnchorOf(const Translation& translation, const trace::Step& step);

} // namespace phiscope::report
