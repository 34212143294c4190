#pragma once

#include "core/ir/module.h"
#include "tests/support/shaders.h"

// For suites that judge the IR by its text, or by the SPIR-V that it becomes.

namespace phiscope::test {

/// `source` follows the `#version` line, and may use any subgroup operation.
ModulePointer compiledWithSubgroups(const std::string& source, const std::string& stage = "comp");

/// Throws what the validator says of it.
spirv::Module emittedValid(const ir::Module& module);

/// A line for each instruction, with ids by their names.
QString listingOf(const spirv::Module& module);

QString textOf(const ir::Module& module);

} // namespace phiscope::test
