#pragma once

#include "core/spirv/module.h"

#include <map>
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
    /// By variable, how many descriptors an array of no stated length needs for the constants in its indices.
    std::map<spirv::Id, std::uint32_t> descriptorsNeeded;
    /// The struct members and the inputs that pick a descriptor, with how many values are in range for each.
    std::map<std::pair<spirv::Id, spirv::Word>, std::uint32_t> descriptorChoices;

    /// Zero if it picks no descriptor.
    [[nodiscard]] std::uint32_t choicesOf(spirv::Id holder, spirv::Word member = spirv::Decoration::noMember) const {
        const auto found = descriptorChoices.find({holder, member});
        return found != descriptorChoices.end() ? found->second : 0;
    }
};

/// How many descriptors an array of no stated length gets at least.
constexpr std::uint32_t runtimeDescriptorCount = 16;

Usage findUsage(const spirv::Module& module, const spirv::EntryPoint& entry);

/// The constants that comparisons and switches test against.
struct BranchConstants {
    std::set<double> integers;
    std::set<double> reals;
};

BranchConstants findBranchConstants(const spirv::Module& module, const spirv::EntryPoint& entry);

} // namespace phiscope::gpu
