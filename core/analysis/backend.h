#pragma once

#include "core/ir/module.h"
#include "core/trace/recorder.h"

namespace phiscope::analysis {

/// Reports divergence, the peak of register pressure and the moves that phis become, as steps. It changes nothing.
void recordBackendSteps(const ir::Module& module, trace::Recorder& recorder);

} // namespace phiscope::analysis
