#pragma once

#include "core/gpu/plan/plan.h"

namespace phiscope::blame {

/// Which blocks of a module some run has come to. Specializing the module does not change them.
class Reach {
public:
    explicit Reach(const gpu::Shader& shader);

    /// The job with a mark in each block.
    [[nodiscard]] static gpu::Job markedJob(const gpu::Plan& plan, const gpu::Shader& shader);
    /// Takes the outcome of such a job. Returns whether it came to a block that none had before.
    bool add(const gpu::Outcome& outcome);

    [[nodiscard]] bool isComplete() const;
    /// Whether an instruction lies in code of the entry point that no run came to.
    [[nodiscard]] bool hasMissed(spirv::InstructionId instruction) const;

private:
    gpu::Shader shader_;
    /// By block.
    std::vector<bool> isMissed_;
};

/// A structural comparison of two modules, for where to look.
struct Changes {
    /// False also if they could not be compared.
    bool isNone = false;
    /// In the first module, and in the second.
    std::array<std::vector<spirv::InstructionId>, 2> instructions;
};

Changes changesBetween(const std::shared_ptr<const spirv::Module>& first,
                       const std::shared_ptr<const spirv::Module>& second);

} // namespace phiscope::blame
