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

/// Throws CannotRun.
Build buildFrom(const ir::Module& module, const EntryChoice& entry, const SpecValues& specValues = {},
                Shader::Origin origin = Shader::Origin::Unknown);

/// The input as it came, specialized likewise. Values for constants that it lacks are ignored.
Shader specialized(const spirv::Module& module, const EntryChoice& entry, SpecValues specValues,
                   Shader::Origin origin = Shader::Origin::Unknown);

/// Whether all of the module was read and translated, so that the IR can stand for it.
bool isWhole(const Translation& translation);

/// What runs as the original.
struct Original {
    Shader shader;
    /// Why the input itself was kept from the driver, if it was.
    std::string refusal;
};

/// The input if it is valid for Vulkan, and else the build of its translation that `standIn` gives, if that gives one
/// and it is valid. Throws CannotRun.
Original originalOrStandIn(const spirv::Module& module, const EntryChoice& entry, const SpecValues& specValues,
                           const std::function<std::optional<Shader>()>& standIn);

/// The same with the finished IR standing in.
Shader originalOrEmitted(const Translation& translation, const EntryChoice& entry, const SpecValues& specValues = {});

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
