#pragma once

#include "core/gpu/plan/plan.h"
#include "core/translation.h"

// From the IR to shaders that can run.

namespace phiscope::gpu {

/// The shader that is emitted from the IR, and where the IR's values and blocks are in it.
struct Build {
    Shader shader;
    std::vector<spirv::Id> idOfValue;
    std::vector<spirv::Id> labelOfBlock;
};

/// `specValues` are texts by SpecId. Throws CannotRun.
Build buildFrom(const ir::Module& module, const EntryChoice& entry,
                const std::map<spirv::Word, std::string>& specValues = {});

/// The input as it came, specialized likewise. Values for constants that it lacks are ignored.
Shader specialized(const spirv::Module& module, const EntryChoice& entry,
                   std::map<spirv::Word, std::string> specValues);

/// Whether all of the module was read and translated, so that the IR can stand for it.
bool isWhole(const Translation& translation);

/// The input if it is valid for Vulkan, and else what is emitted from its translation, if that is. Throws CannotRun.
Shader originalOrEmitted(const Translation& translation, const EntryChoice& entry,
                         const std::map<spirv::Word, std::string>& specValues = {});

/// The first phase that leaves the IR whole, and each later one that changes it.
std::vector<const trace::Phase*> runnablePhases(const trace::History& history);

/// The last of those that is complete at a step, or null.
const trace::Phase* lastRunnablePhase(const trace::History& history, trace::StepId step);

/// Gives the build of the IR at the end of a phase.
using BuildAt = std::function<Shader(const trace::Phase&)>;

/// The first phase after which the result is not `expected`, or null.
const trace::Phase* firstDifferingPhase(const Runner& runner, const Plan& plan, const Outcome& expected,
                                        const trace::History& history, const BuildAt& buildAt);

} // namespace phiscope::gpu
