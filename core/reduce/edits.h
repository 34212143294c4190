#pragma once

#include "core/blame/trace.h"
#include "core/reduce/draft.h"

// The ways in which a shader can get smaller.

namespace phiscope::reduce {

/// Any number of one list can be made in a draft together.
using Edit = std::function<void(Draft&)>;

struct Subject {
    const spirv::Module& module;
    /// The pinned invocation. Null if the shader cannot be run.
    const blame::Trace* trace = nullptr;
    /// The function of the entry point that matters.
    spirv::Id main = 0;
};

struct Strategy {
    std::string_view activity;
    /// They may refer to the subject's module and trace.
    std::vector<Edit> (*editsOf)(const Subject&);
};

/// Those that can take most away come first.
std::span<const Strategy> strategies();

/// One block in place of the entry point's body, with all that the invocation did on its way through loops and calls.
std::vector<Edit> straightenPath(const Subject& subject);

/// The event of the one store that gave a load all of its value, if there is such a store.
std::optional<std::uint32_t> storeBehind(const blame::Trace& trace, const blame::Event& load);

} // namespace phiscope::reduce
