#pragma once

#include "core/gpu/plan/plan.h"

namespace phiscope::gpu {

/// Which of a shader's blocks some run has reached. It counts those that a branch can lead to.
class Coverage {
public:
    explicit Coverage(Shader shader);

    /// Runs the shader with a mark in each block.
    void add(const Runner& runner, const Plan& plan);

    [[nodiscard]] std::size_t blockCount() const { return blocks_.size(); }
    [[nodiscard]] std::size_t reachedCount() const { return std::ranges::count(reached_, true); }
    [[nodiscard]] bool isComplete() const { return reachedCount() == blockCount(); }

private:
    Shader shader_;
    std::vector<spirv::BlockId> blocks_;
    std::vector<bool> reached_;
};

} // namespace phiscope::gpu
