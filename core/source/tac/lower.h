#pragma once

#include "core/source/tac/variables.h"
#include "core/spirv/instruction.h"

namespace phiscope::source::tac {

/// The module that `spirv::ProgramKind::ThreeAddressCode` describes. Throws Error.
std::vector<spirv::Word> lower(const Program& program, const Variables& variables, const std::string& fileName,
                               std::string_view text);

} // namespace phiscope::source::tac
