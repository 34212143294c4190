#pragma once

#include "core/gpu/job/job.h"

// Code that keeps a shader from harming what runs it. Ending the worker stops a CPU device, but a GPU may go on, and
// take the desktop with it when it is reset.

namespace phiscope::gpu {

enum class Guards : std::uint8_t {
    /// An index past an array of descriptors wraps around. Robust access does not cover those, so any driver may crash.
    Descriptors,
    /// Every other index of known range is clamped too, and loops draw on the budget of `addTripBudget`.
    All,
};

/// Adds the buffer that `Guards::All` needs, as the job's last. Returns how many trips an invocation may make through
/// all its loops together, which is the fewer the more invocations there are.
std::uint32_t addTripBudget(Job& job, std::uint32_t atMost = UINT32_MAX);

/// Whether some invocation of a job with a budget used it up. Its results mean nothing then.
bool ranOutOfTrips(const Outcome& outcome);

/// One of the job's programs, which must be valid, with guards. None if it needs no change.
std::optional<Program> guarded(const Program& program, const Job& job, Guards guards);

} // namespace phiscope::gpu
