#pragma once

#include "core/workbench/render.h"
#include "views/common/gpu_subject.h"

namespace phiscope::views {

/// A frame, and the place on the timeline that it is of.
struct DeviceRun : workbench::Frame {
    GpuSubject subject;
};

} // namespace phiscope::views
