#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// The module with new defaults for specialization constants, given as text by SpecId: `true`, `-3`, `0x10`, `0.5`.
/// Throws Error for an id that the module lacks or a value that does not fit its type.
Module specialize(const Module& module, const std::map<Word, std::string>& values);

} // namespace phiscope::spirv
