#pragma once

#include "core/spirv/module.h"

#include <set>
#include <unordered_set>

namespace phiscope::gpu {

/// What the code of an entry point does with its interface, which declarations alone do not say.
struct Usage {
    /// The global variables that it refers to.
    std::unordered_set<spirv::Id> variables;
    /// The images and samplers that reach a depth comparison.
    std::unordered_set<spirv::Id> compared;
    /// It multiplies vector by matrix, as DXC and Slang translate `mul(M, v)`.
    bool rowVectors = false;
    /// By the number of components of an integer, a pointer type that such an integer is cast to.
    std::map<std::uint32_t, spirv::Id> addressCasts;
    bool fetchesTexels = false;
};

Usage findUsage(const spirv::Module& module, const spirv::EntryPoint& entry);

/// The constants that comparisons and switches test against.
struct BranchConstants {
    std::set<double> integers;
    std::set<double> reals;
};

BranchConstants findBranchConstants(const spirv::Module& module, const spirv::EntryPoint& entry);

} // namespace phiscope::gpu
