#pragma once

#include "core/compare/comparison.h"

namespace phiscope::compare {

/// Which instruction of one build became which of the next, as far as that can be told.
class Lineage {
public:
    Lineage() = default;
    /// `comparison` is of the two, or null if one could not be translated.
    Lineage(const spirv::Module& first, const spirv::Module& second, const Comparison* comparison);

    /// On the other side. None if it has no counterpart there.
    [[nodiscard]] spirv::InstructionId counterpart(Side side, spirv::InstructionId instruction) const;

private:
    void pair(spirv::InstructionId first, spirv::InstructionId second);
    void pairReplacements(const spirv::Module& first, const spirv::Module& second);

    std::array<std::vector<spirv::InstructionId>, 2> counterparts_;
};

} // namespace phiscope::compare
