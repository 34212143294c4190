#pragma once

#include "core/ir/module.h"

#include <functional>

namespace phiscope::compare {

/// A module's IR after some passes, for a Comparison. `name` is for the message: it throws Error unless all of the
/// module was translated, and also once `isCancelled` says yes.
ir::Module comparableIr(std::shared_ptr<const spirv::Module> module, const std::string& name,
                        std::vector<std::string> passes, const std::function<bool()>& isCancelled);

} // namespace phiscope::compare
