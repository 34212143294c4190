#pragma once

#include "core/gpu/replay/quad.h"

namespace phiscope::lint {

enum class Kind : std::uint8_t {
    Race,
    ReadBeforeWrite,
    OutOfRange,
    DivergentBarrier,
    DivergentDerivative,
    MissingNonUniform,
    /// The module is valid SPIR-V that Vulkan does not take.
    VulkanRule,
    Invalid,
};

struct Finding {
    Kind kind = Kind::Race;
    /// In the input. For a race, the later access.
    spirv::InstructionId instruction;
    /// The earlier access of a race, the use of an unwritten value, or the condition on which invocations part.
    spirv::InstructionId other;
    /// A sentence with no capital and no full stop.
    std::string reason;
    std::string entryPoint;
    /// The invocation that did it, if a run showed it.
    std::optional<gpu::Pick> pick;
    /// Of that run, if the shader can tell. Otherwise zero.
    std::uint32_t subgroupSize = 0;
    /// Tells apart those of one line. It belongs to IR that is gone, so it can only be compared.
    ir::ValueId variable;
    bool dependsOnGuesses = false;
    /// A correct shader can have it too: real inputs may rule it out, or it is harmless in practice.
    bool isNote = false;
};

/// `race`, `divergent-barrier`
std::string_view nameOf(Kind kind);
/// `Race`, `Divergent barrier`
std::string_view titleOf(Kind kind);

/// The reason, and that it depends on guessed inputs if it does.
std::string describe(const Finding& finding);

} // namespace phiscope::lint
