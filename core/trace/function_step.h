#pragma once

#include "core/ir/module.h"
#include "core/trace/recorder.h"

namespace phiscope::trace {

/// The step that holds a phase's work on one function.
Step functionStep(const ir::Module& module, ir::NodeId function);

/// Calls `work(NodeId)` for each function with a body, inside that function's step.
template <typename Work>
void forEachFunction(const ir::Module& module, Recorder& recorder, Work work) {
    for (const ir::NodeId function : module.children(ir::Module::root())) {
        if (module[function].firstIn(ir::Arm::Body)) {
            const OpenStep step(recorder, functionStep(module, function));
            work(function);
        }
    }
}

} // namespace phiscope::trace
