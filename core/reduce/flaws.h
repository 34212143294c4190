#pragma once

#include "core/blame/trace.h"

namespace phiscope::reduce {

/// Undefined behaviour that a shader shows on its pinned inputs. An access out of range stops its run instead.
struct Flaws {
    /// What it writes, or the way it goes, hangs on an undefined value, a NaN or an infinity.
    bool isOpen = false;
    /// Two invocations touch one place with no barrier between, and one of them writes.
    bool races = false;

    [[nodiscard]] bool exceed(Flaws allowed) const { return (isOpen && !allowed.isOpen) || (races && !allowed.races); }
};

struct TracedInvocation {
    const blame::Trace& trace;
    /// Equal for those that share memory and barriers.
    std::uint64_t workgroup = 0;
};

Flaws flawsOf(std::span<const TracedInvocation> invocations);

} // namespace phiscope::reduce
