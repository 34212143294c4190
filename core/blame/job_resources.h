#pragma once

#include "core/eval/interpreter.h"
#include "core/gpu/job/job.h"

namespace phiscope::blame {

/// What a job binds, at the slots that its programs name.
eval::Resources resourcesOfJob(const gpu::Job& job);

/// What a device would return if the job did nothing.
gpu::Outcome untouchedOutcome(const gpu::Job& job);

/// Puts what a run left in the resources into such an outcome.
void collectWrites(const gpu::Job& job, eval::Resources resources, gpu::Outcome& outcome);

} // namespace phiscope::blame
