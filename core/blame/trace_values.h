#pragma once

#include "core/blame/trace_memory.h"

namespace phiscope::blame {

/// Gives the instruction of the current event its result.
class TraceValues {
public:
    TraceValues(TraceWriter& writer, TraceMemory& memory)
        : writer_(writer), memory_(memory), script_(writer.script()), module_(script_.module()) {}

    /// For one whose role is to move: from its operands, or from the invocation's own memory.
    Value rearrange(const spirv::Instruction& instruction);
    /// For one whose role is to compute: from the log.
    Value compute(spirv::InstructionId id);

private:
    [[nodiscard]] std::uint32_t firstLeafAt(spirv::Id type, std::span<const spirv::Word> path) const;
    static DatumId leafOf(Value value, std::uint64_t at);
    Value insert(spirv::Id type, Value whole, Value part, std::uint32_t first);
    Value select(Value condition, Value ifTrue, Value ifFalse);
    Value computeLeaves(spirv::InstructionId id, spirv::Id type, std::uint32_t firstLane);

    TraceWriter& writer_;
    TraceMemory& memory_;
    const LogScript& script_;
    const spirv::Module& module_;
};

} // namespace phiscope::blame
