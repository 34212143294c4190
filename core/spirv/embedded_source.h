#pragma once

#include "core/spirv/module.h"

namespace phiscope::spirv {

/// A file that a module says it was compiled from.
struct SourceFile {
    /// As its OpString has it.
    std::string name;
    /// With `\n` between lines, which are those that `Module::sourcePosition` counts. Empty if only the name is there.
    std::string text;
};

/// From OpSource, from the debug information's DebugSource, and from OpLine. One for each name, in the module's order.
std::vector<SourceFile> sourceFilesOf(const Module& module);

/// Without its indentation. Empty if the module does not hold it.
std::string sourceLineAt(const Module& module, SourcePosition position);

} // namespace phiscope::spirv
