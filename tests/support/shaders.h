#pragma once

#include "core/translation.h"

#include <QString>

// Small modules for the suites of the translator.

namespace phiscope::test {

using ModulePointer = std::shared_ptr<const spirv::Module>;

/// A compute shader whose `main` goes on with `body`, in its first block `%entry`. There `%x` and `%y` are the first
/// two words of the buffer, `%out` points at the first, and `%p` and `%q` say whether they are not zero.
/// `%u0` to `%u9` are constants, and `%local` is a variable. `after` follows `main`.
std::string assemblyWith(std::string_view body, std::string_view after = {});
ModulePointer moduleWith(std::string_view body, std::string_view after = {});

/// Invalid, since its branch has no merge instruction. It draws two columns of pixels white and the others black.
extern const char* const unstructuredFragmentShader;

/// `source` follows the `#version` line.
ModulePointer compiled(const std::string& source, const std::string& stage = "comp");

/// The file names of the examples.
QStringList exampleNames();
ModulePointer example(const QString& name);

} // namespace phiscope::test
