#pragma once

#include "core/blame/chain.h"
#include "core/blame/finding.h"
#include "core/gpu/plan/plan.h"

// Finds the first module of a chain that behaves otherwise than the first, and in it the first wrong value.
// These calls block for seconds, and may be made on any thread. They report bad modules in their result.

namespace phiscope::blame {

struct Progress {
    /// `running module 3 of 14`.
    std::string activity;
    /// From 0 to 1.
    double share = 0;
};

class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("it was cancelled") {}
};

struct Options {
    enum class Engine : std::uint8_t {
        /// The interpreter, and the device for what that cannot run.
        Automatic,
        Interpreter,
        Device,
    };

    /// An empty name takes every entry point in turn.
    std::string entryPoint;
    /// What modules are validated for. Empty means each one's own version.
    std::string environment;
    /// The user's own. They are tried first, and what they set stays so in every later set.
    std::optional<gpu::Inputs> inputs;
    Engine engine = Engine::Automatic;
    /// May be empty. It is only called where the interpreter does not do.
    gpu::Runner device;
    /// Both are called on the calling thread, the second every few milliseconds. True makes the call throw Cancelled.
    std::function<void(const Progress&)> onProgress;
    std::function<bool()> isCancelled;
};

/// With two links or more, holds each against the first. With one, holds the device against the interpreter.
Result blame(const Chain& chain, const Options& options = {});

/// A link as the runs of a finding saw it, with the finding's specialization constants. Throws CannotRun.
gpu::Shader shaderOf(const Chain& chain, std::size_t link, const Finding& finding);

/// The pipeline and the data of a finding's runs. It serves every link of the chain that can run. Throws CannotRun.
gpu::Plan planOf(const Chain& chain, const Finding& finding);

/// What the reference and the guilty link leave behind on a finding's inputs.
struct BothOutcomes {
    gpu::Plan plan;
    gpu::Outcome expected;
    /// As far as it got, if its run was stopped.
    gpu::Outcome actual;
};

/// Runs both where the finding was made. Throws CannotRun, also if the interpreter takes more steps for one of them
/// than `patience`.
BothOutcomes runBoth(const Chain& chain, const Finding& finding, const Options& options = {},
                     std::uint64_t patience = UINT64_MAX);

} // namespace phiscope::blame
