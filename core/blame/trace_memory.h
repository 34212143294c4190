#pragma once

#include "core/blame/addresses.h"
#include "core/blame/trace_writer.h"

namespace phiscope::blame {

/// The pointers of an invocation that is being followed, and which datum it last stored at each place.
class TraceMemory {
public:
    explicit TraceMemory(TraceWriter& writer) : writer_(writer), script_(writer.script()), module_(script_.module()) {}

    Value declare(const spirv::Instruction& variable);
    /// For an access chain or a texel's pointer.
    Value access(const spirv::Instruction& instruction);
    Address addressOf(spirv::Id pointer);

    Value loadOwn(const Address& address, spirv::Id type);
    /// With no instruction, nothing of it is in the log.
    Value loadShared(spirv::InstructionId id, Address address);
    Value store(const Address& address, Value from);
    /// Carries out whatever an instruction writes, if it writes.
    void write(const spirv::Instruction& instruction);
    /// A fragment that is dropped has no outputs.
    void dropFragment();

private:
    Value addAddress(const Address& address);
    std::uint64_t texelOf(std::uint64_t image, spirv::Id coordinates);
    [[nodiscard]] std::vector<std::uint64_t> placesOf(const Address& address) const;
    [[nodiscard]] DatumId storedAt(std::uint64_t place) const;
    void publish(std::uint64_t place, DatumId datum, spv::StorageClass storage);

    TraceWriter& writer_;
    const LogScript& script_;
    const spirv::Module& module_;
    std::vector<Address> addresses_;
    std::unordered_map<std::uint64_t, DatumId> memory_;
    std::unordered_map<std::uint64_t, std::uint32_t> atomicsDone_;
    std::vector<std::uint64_t> outputs_;
};

} // namespace phiscope::blame
