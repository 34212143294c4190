#pragma once

#include "core/blame/invocations.h"
#include "core/eval/interpreter.h"

#include <deque>
#include <memory>

// Whole jobs in the interpreter, so that it can stand wherever a device does.

namespace phiscope::blame {

/// The shader did what has no meaning, such as an access out of range, or it came to the limit of steps.
class RunStopped : public gpu::RunFault {
public:
    RunStopped(const std::string& message, bool hung, std::vector<std::uint32_t> invocations, gpu::Outcome partial)
        : RunFault(message, hung), invocations_(std::move(invocations)),
          partial_(std::make_shared<gpu::Outcome>(std::move(partial))) {}

    /// Those of the workgroup, quad or vertex that was running, sorted. Empty if that is not known.
    [[nodiscard]] const std::vector<std::uint32_t>& invocations() const { return invocations_; }
    [[nodiscard]] const gpu::Outcome& partial() const { return *partial_; }

private:
    std::vector<std::uint32_t> invocations_;
    std::shared_ptr<const gpu::Outcome> partial_;
};

class TooSlow : public gpu::CannotRun {
public:
    TooSlow() : CannotRun("it takes too long in the interpreter") {}
};

struct InterpretOptions {
    /// Sorted. If there are any, only the workgroups, quads or vertices that hold these invocations run.
    std::vector<std::uint32_t> only;
    /// For each workgroup, quad or vertex.
    std::uint64_t stepLimit = 50'000'000;
    /// Receives what the first of `only` does. Its module, which has the job's bindings, runs as the last program.
    eval::Recording* recording = nullptr;
    /// Whether it is worth a second run to learn which invocations met a stop.
    bool locatesStop = true;
    /// For the whole job. Past so many steps, it gives up with TooSlow.
    std::uint64_t patience = UINT64_MAX;
    /// As in eval::RunOptions.
    std::uint32_t subgroupSize = 0;
    std::function<bool()> isCancelled;
};

/// Workgroups run one after the other. Of a draw, only the nearest triangle at each pixel is shaded.
class Interpreter {
public:
    /// Throws RunStopped, and CannotRun for what the interpreter lacks.
    gpu::Outcome run(const gpu::Job& job, const InterpretOptions& options = {});

    /// Of the last run: all its steps, and roughly the most that one workgroup, quad or vertex took.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }
    [[nodiscard]] std::uint64_t longestSteps() const { return longestSteps_; }

private:
    class Run;

    std::shared_ptr<const ir::Module> translated(const gpu::Words& words);

    /// The same few programs run on many inputs.
    std::deque<std::pair<gpu::Words, std::shared_ptr<const ir::Module>>> recent_;
    std::uint64_t steps_ = 0;
    std::uint64_t longestSteps_ = 0;
};

} // namespace phiscope::blame
