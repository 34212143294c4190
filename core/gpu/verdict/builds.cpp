#include "core/gpu/verdict/builds.h"

#include "core/emit/emit.h"
#include "core/gpu/job/admission.h"
#include "core/gpu/reflect/types.h"
#include "core/gpu/verdict/results.h"
#include "core/spirv/specialize.h"

#include <set>

namespace phiscope::gpu {

std::vector<const trace::Phase*> runnablePhases(const trace::History& history) {
    std::vector<const trace::Phase*> phases;
    for (const trace::Phase& phase : history.phases) {
        if (phase.leavesIrWhole && (phase.changedIr || phases.empty())) {
            phases.push_back(&phase);
        }
    }
    return phases;
}

Build buildFrom(const ir::Module& module, const EntryChoice& entry, const SpecValues& specValues,
                Shader::Origin origin) {
    try {
        emitter::Emitted emitted = emitter::toSpirv(module);
        return {specValues.empty() ? Shader(emitted.words, entry, origin)
                                   : specialized(spirv::Module(emitted.words), entry, specValues, origin),
                std::move(emitted.idOfValue), std::move(emitted.labelOfBlock)};
    } catch (const Error& error) {
        throw CannotRun(error.what());
    }
}

Shader specialized(const spirv::Module& module, const EntryChoice& entry, SpecValues specValues,
                   Shader::Origin origin) {
    std::set<spirv::Word> ids;
    for (spirv::Id id = 1; id < module.idBound() && !specValues.empty(); ++id) {
        if (const auto specId = decorationValue(module, id, spv::Decoration::SpecId)) {
            ids.insert(*specId);
        }
    }
    std::erase_if(specValues, [&](const auto& value) { return !ids.contains(value.first); });
    return specValues.empty() ? Shader(module.words(), entry, origin)
                              : Shader(spirv::specialize(module, specValues).words(), entry, origin);
}

bool isWhole(const Translation& translation) {
    return !hasError(translation.diagnostics) && !hasError(translation.spirv->problems());
}

Original originalOrStandIn(const spirv::Module& module, const EntryChoice& entry, const SpecValues& specValues,
                           const std::function<std::optional<Shader>()>& standIn) {
    std::string refusal;
    try {
        return {specialized(module, entry, specValues)};
    } catch (const InvalidModule& fault) {
        refusal = fault.what();
    }
    try {
        if (std::optional<Shader> shader = standIn()) {
            return {std::move(*shader), refusal};
        }
    } catch (const InvalidModule&) { // NOLINT(bugprone-empty-catch): the fault in the user's own module is told below
    }
    throw InvalidModule(refusal);
}

Shader originalOrEmitted(const Translation& translation, const EntryChoice& entry, const SpecValues& specValues) {
    const auto emitted = [&] {
        return isWhole(translation) ? std::optional(buildFrom(translation.ir, entry, specValues).shader) : std::nullopt;
    };
    return originalOrStandIn(*translation.spirv, entry, specValues, emitted).shader;
}

const trace::Phase* lastRunnablePhase(const trace::History& history, trace::StepId step) {
    const trace::Phase* last = nullptr;
    for (const trace::Phase* phase : runnablePhases(history)) {
        last = phase->last <= step ? phase : last;
    }
    return last;
}

const trace::Phase* firstDifferingPhase(const Runner& runner, const Plan& plan, const Outcome& expected,
                                        const trace::History& history, const BuildAt& buildAt) {
    // In order and not by halves, since a later pass can hide what an earlier one broke.
    for (const trace::Phase* phase : runnablePhases(history)) {
        try {
            if (!compare(plan, expected, runner(jobFor(plan, buildAt(*phase)))).empty()) {
                return phase;
            }
        } catch (const CannotRun&) {
            return phase;
        }
    }
    return nullptr;
}

} // namespace phiscope::gpu
