#pragma once

#include "core/eval/interpreter.h"
#include "core/translation.h"

// What the suites that run IR share.

namespace phiscope::eval::test {

using Words = std::vector<std::uint32_t>;

/// Throws the first error, whether that is of the input or of the IR after any phase.
Translation translateChecked(std::shared_ptr<const spirv::Module> module, std::string_view passes,
                             bool keepHistory = false);

/// `stage` is a file extension, and `source` follows the `#version` line.
ir::Module fromGlsl(const std::string& stage, const std::string& source, std::string_view passes = "promote,dce");

/// The module with moves in place of its phis. Throws if that is not valid IR, or still has a phi.
ir::Module withMoves(ir::Module module);

Bytes toBytes(const Words& words);
Words toWords(const Bytes& bytes);

/// The buffer at 0:0 after one workgroup.
Words interpret(const ir::Module& module, const Words& buffer);

} // namespace phiscope::eval::test
