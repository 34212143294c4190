#pragma once

#include "core/eval/interpreter.h"
#include "core/gpu/job/job.h"

#include <deque>
#include <memory>

// Whole jobs in the interpreter, so that it can stand wherever a device does.

namespace phiscope::blame {

/// The invocations of a job's last program, which is the shader that its plan was made for. They are numbered by
/// pixel, by vertex or by global invocation id, row after row.
gpu::Extent invocationsOf(const gpu::Job& job);

/// The shader did what has no meaning, such as an access out of range, or it came to the limit of steps.
class RunStopped : public gpu::RunFault {
public:
    RunStopped(const std::string& message, bool hung, std::uint32_t invocation, gpu::Outcome partial)
        : RunFault(message, hung), invocation_(invocation),
          partial_(std::make_shared<gpu::Outcome>(std::move(partial))) {}

    /// The first of the workgroup or quad that was running.
    [[nodiscard]] std::uint32_t invocation() const { return invocation_; }
    [[nodiscard]] const gpu::Outcome& partial() const { return *partial_; }

private:
    std::uint32_t invocation_;
    std::shared_ptr<const gpu::Outcome> partial_;
};

struct InterpretOptions {
    /// Sorted. If there are any, only the workgroups, quads or vertices that hold these invocations run.
    std::vector<std::uint32_t> only;
    /// For each workgroup, quad or vertex.
    std::uint64_t stepLimit = 50'000'000;
    /// Receives what the first of `only` does. Its module, which has the job's bindings, runs as the last program.
    eval::Recording* recording = nullptr;
    std::function<bool()> isCancelled;
};

/// Workgroups run one after the other. Of a draw, only the nearest triangle at each pixel is shaded.
class Interpreter {
public:
    /// Throws RunStopped, and CannotRun for what the interpreter lacks.
    gpu::Outcome run(const gpu::Job& job, const InterpretOptions& options = {});

    /// Of the last run, roughly: all its steps, and the most that one workgroup, quad or vertex took.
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
