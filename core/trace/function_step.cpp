#include "core/trace/function_step.h"

namespace phiscope::trace {

Step functionStep(const ir::Module& module, ir::NodeId function) {
    return {.kind = StepKind::Function,
            .instruction = module[module.functionOf(function).value].origin,
            .node = function,
            .detail = module[function].number};
}

} // namespace phiscope::trace
