#pragma once

#include "core/spirv/module.h"

namespace phiscope::translator {

/// The part of a module that is to be translated.
struct Scope {
    std::vector<const spirv::EntryPoint*> entryPoints;
    /// By function: whether it is part, and the name it goes by.
    std::vector<bool> isWanted;
    std::vector<std::string> names;
};

/// The entry points of one name and all that they call, or with no name the whole module.
/// Throws Error if no entry point has the name.
Scope scopeOf(const spirv::Module& module, std::string_view entryPoint);

} // namespace phiscope::translator
