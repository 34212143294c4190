#pragma once

#include "core/blame/examine.h"
#include "core/reduce/flaws.h"

namespace phiscope::reduce {

/// A candidate that has run on the pinned inputs.
struct Observed {
    gpu::Shader shader;
    gpu::Plan plan;
    blame::Run run;
    std::array<std::uint32_t, 3> invocation{};
    /// These come with `Pinned::trace`. The trace is null if the invocation never ran.
    std::unique_ptr<const blame::LogScript> script;
    std::unique_ptr<const blame::Trace> trace;
    Flaws flaws;
};

/// One set of inputs and one machine, for all the candidates of a reduction. They keep the data that was guessed for
/// the original, however their names and declarations change.
class Pinned {
public:
    /// The options must outlive it.
    Pinned(gpu::Plan plan, gpu::EntryChoice entry, gpu::Inputs inputs, blame::Machine::Kind machine,
           const blame::Options& options);

    [[nodiscard]] const gpu::Plan& plan() const { return plan_; }
    [[nodiscard]] const gpu::Inputs& inputs() const { return inputs_; }

    /// These throw CannotRun, also for a module that is invalid or whose run does not end well.
    Observed observe(const spirv::Module& module, std::array<std::uint32_t, 3> invocation);
    void trace(Observed& observed);

    /// From now on, builds run on the device and candidates where they did. Throws CannotRun.
    void runBuildsOnDevice(const spirv::Module& original);

    /// What is wrong with a build of the candidate, if something is. Moves the candidate's invocation there.
    std::optional<blame::Finding> compare(Observed& observed, const spirv::Module& build);

private:
    [[nodiscard]] gpu::Shader shaderOf(const spirv::Module& module) const;

    gpu::Plan plan_;
    gpu::EntryChoice entry_;
    gpu::Inputs inputs_;
    const blame::Options& options_;
    blame::Machine machine_;
    std::optional<blame::Machine> device_;
    std::optional<std::uint64_t> stepLimit_;
};

} // namespace phiscope::reduce
