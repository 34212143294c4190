#include "core/workbench/run.h"

namespace phiscope::workbench {

Prepared prepare(const Translation& translation, const gpu::EntryChoice& entry, gpu::Inputs inputs) {
    if (!gpu::isWhole(translation)) {
        throw gpu::CannotRun("not all of it could be translated");
    }
    gpu::Shader shader =
        gpu::buildFrom(translation.ir, entry, gpu::specValuesOf(inputs), gpu::Shader::Origin::Emitter).shader;
    gpu::Plan plan = gpu::makePlan(shader, inputs);
    return {std::move(shader), std::move(inputs), std::move(plan)};
}

gpu::Outcome interpret(const Prepared& prepared, const ir::Module& module, const eval::RunOptions& options) {
    return gpu::interpretDispatch(module, prepared.shader, prepared.plan, options);
}

gpu::Outcome runOnDevice(const gpu::Runner& runner, const Prepared& prepared) {
    return runner(gpu::jobFor(prepared.plan, prepared.shader));
}

} // namespace phiscope::workbench
