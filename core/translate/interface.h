#pragma once

#include "core/ir/module.h"

#include <memory>

namespace phiscope::translator {

/// A module's types, constants, globals and entry points with no code, for whoever needs only its interface. It
/// costs little more than the declarations are long. What cannot be translated is left out.
ir::Module readInterface(std::shared_ptr<const spirv::Module> source);

} // namespace phiscope::translator
