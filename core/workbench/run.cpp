#include "core/workbench/run.h"

#include "core/gpu/job/admission.h"

#include <algorithm>

namespace phiscope::workbench {
namespace {

/// Whether a matrix counts as transposed goes by how a module multiplies with it, which the translation spells out.
/// The user's numbers and the guesses are the original's, so a shader with a matrix is planned from that.
gpu::Plan planFor(const Translation& translation, const gpu::Shader& emitted, const gpu::Inputs& inputs) {
    gpu::Plan plan = gpu::makePlan(emitted, inputs);
    if (std::ranges::none_of(plan.guesses, [](const gpu::Guess& guess) { return guess.value.size() > guess.rows; })) {
        return plan;
    }
    try {
        return gpu::makePlan(gpu::specialized(*translation.spirv, emitted.choice(), gpu::specValuesOf(inputs)), inputs);
    } catch (const gpu::InvalidModule&) {
        // The translation stands in for it in every command.
        return plan;
    }
}

} // namespace

Prepared prepare(const Translation& translation, const gpu::EntryChoice& entry, gpu::Inputs inputs) {
    if (!gpu::isWhole(translation)) {
        throw gpu::CannotRun("not all of it could be translated");
    }
    gpu::Shader shader =
        gpu::buildFrom(translation.ir, entry, gpu::specValuesOf(inputs), gpu::Shader::Origin::Emitter).shader;
    gpu::Plan plan = planFor(translation, shader, inputs);
    return {std::move(shader), std::move(inputs), std::move(plan)};
}

gpu::Outcome interpret(const Prepared& prepared, const ir::Module& module, const eval::RunOptions& options) {
    return gpu::interpretDispatch(module, prepared.shader, prepared.plan, options);
}

gpu::Outcome runOnDevice(const gpu::Runner& runner, const Prepared& prepared) {
    return runner(gpu::jobFor(prepared.plan, prepared.shader));
}

} // namespace phiscope::workbench
