#pragma once

#include "core/blame/log.h"

namespace phiscope::blame {

/// Where a pointer leads. Outside the invocation's own variables it goes by bindings, locations and offsets, so it
/// names the same place in every build of a shader.
struct Address {
    std::uint64_t object = 0;
    /// In bytes where the module lays the memory out, and else in leaves.
    std::uint64_t offset = 0;
    /// What it points at. Zero if the pointer has no type.
    spirv::Id type = 0;
    spv::StorageClass storage = spv::StorageClass::Function;
    bool isReadOnly = false;
    /// It points at a whole array of buffers or images.
    bool isDescriptorArray = false;
    std::uint32_t matrixStride = 0;
    bool isRowMajor = false;

    [[nodiscard]] std::uint64_t place() const;
};

/// `instance` tells the runs of a local variable's declaration apart.
Address addressOfVariable(const LogScript& script, const spirv::Instruction& variable, std::uint64_t instance);

/// For a pointer that was loaded or cast, of which nothing is known but something that tells it from others.
Address addressOfUnknown(const LogScript& script, spirv::Id pointerType, std::uint64_t identity);

Address addressOfPart(const LogScript& script, Address whole, std::uint64_t index);

/// The places of the leaves that it points at, in their order.
void appendPlaces(const LogScript& script, const Address& address, std::vector<std::uint64_t>& places);

} // namespace phiscope::blame
