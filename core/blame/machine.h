#pragma once

#include "core/blame/blame.h"
#include "core/blame/interpreter.h"

#include <algorithm>

namespace phiscope::blame {

/// What a job left behind, and why it did not end if it did not.
struct Run {
    struct Stop {
        std::string message;
        bool hung = false;
        /// The interpreter leaves what was done until then, and a device nothing.
        bool leftOutcome = false;
        /// As in RunStopped.
        std::vector<std::uint32_t> invocations;
    };

    gpu::Outcome outcome;
    std::optional<Stop> stop;
    /// In steps of the interpreter, or what takes about as long.
    std::uint64_t cost = 0;
    /// The most that one workgroup, quad or vertex took.
    std::uint64_t longest = 0;

    /// Enough steps for another build to do the same, unless it never ends.
    [[nodiscard]] std::uint64_t generousLimit() const { return std::min(20 * longest, 8 * cost) + 1'000'000; }
};

/// The interpreter or the device. The options must outlive it.
class Machine {
public:
    enum class Kind : std::uint8_t { Interpreter, Device };

    /// The interpreter gives up on a job, with TooSlow, after `patience` steps.
    Machine(Kind kind, const Options& options, std::uint64_t patience = UINT64_MAX)
        : kind_(kind), options_(options), patience_(patience) {}

    [[nodiscard]] bool isDevice() const { return kind_ == Kind::Device; }

    /// Makes the interpreter's subgroups as large as a device's.
    void setSubgroupSize(std::uint32_t size) { subgroupSize_ = size; }

    /// Throws TooSlow for a run with a workgroup so long that tracing it would outlast the patience.
    void requireTraceable(const Run& run) const;

    /// A device runs all of the job, whatever `how` says. Throws CannotRun and Cancelled.
    Run run(const gpu::Job& job, InterpretOptions how = {});

private:
    Kind kind_;
    const Options& options_;
    std::uint64_t patience_;
    std::uint32_t subgroupSize_ = 0;
    Interpreter interpreter_;
};

} // namespace phiscope::blame
