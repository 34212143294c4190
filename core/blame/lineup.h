#pragma once

#include "core/blame/chain.h"
#include "core/gpu/plan/plan.h"

namespace phiscope::blame {

/// One entry point in each link of a chain, and plans that serve them all. The chain must outlive it.
class Lineup {
public:
    /// Throws CannotRun if the first link cannot run.
    Lineup(const Chain& chain, gpu::EntryChoice entry);

    /// With the specialization constants of the inputs. Throws CannotRun.
    const gpu::Shader& shader(std::size_t link, const gpu::Inputs& inputs = {});
    gpu::Plan plan(const gpu::Inputs& inputs);

private:
    const Chain& chain_;
    gpu::EntryChoice entry_;
    /// The links that take or give something that the first does not.
    std::vector<std::size_t> widening_;
    std::map<std::pair<const spirv::Module*, gpu::SpecValues>, gpu::Shader> shaders_;
};

} // namespace phiscope::blame
