#pragma once

#include "core/ir/module.h"

#include <optional>
#include <string_view>

// What keeps an instruction where it is. Each reason is a clause, to follow "because".

namespace phiscope::passes {

/// Why it must stay in its block, even if it is sure to run.
std::optional<std::string_view> whyPinned(const ir::Module& module, ir::ValueId value);

/// Why one that is not pinned must not run where it would not have.
std::optional<std::string_view> whyNotSpeculated(const ir::Module& module, ir::ValueId value);

} // namespace phiscope::passes
