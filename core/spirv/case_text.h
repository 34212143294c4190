#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// A literal of an OpSwitch, with a sign if its selector has one.
std::string caseText(const Module& module, const Instruction& terminator, std::uint64_t literal);

} // namespace phiscope::spirv
