#pragma once

#include "core/gpu/patch/patch.h"
#include "core/gpu/reflect/interface.h"
#include "core/gpu/reflect/types.h"

namespace phiscope::gpu {

/// A storage buffer of words that added code writes to.
class Recorder {
public:
    Recorder(Patch& patch, Slot slot);

    /// To the unsigned word at `base + offset`, where `base` is a value, or 0 for none.
    spirv::Id pointerTo(spirv::Id base, std::uint32_t offset);
    void storeWord(spirv::Id base, std::uint32_t offset, spirv::Id word);

    /// Stores a scalar or a vector, each component as the bits of its `recorded` type.
    void storeVector(spirv::Id base, std::uint32_t offset, spirv::Id value, VectorType vector);

private:
    spirv::Id toWord(spirv::Id value, Scalar scalar);

    Patch& patch_;
    spirv::Id buffer_;
};

/// To an input or an output of the entry point.
spirv::Id pointerTo(Patch& patch, const Varying& varying, spv::StorageClass storage);

/// The 32-bit type that a scalar is recorded as.
inline Scalar recorded(Scalar scalar) {
    return {scalar.numeric, 32};
}

/// Adds a zeroed buffer that is read back, at a slot that the job leaves free. It is the last buffer and binding.
Slot addRecordBuffer(Job& job, std::size_t words);

/// The first binding after those that set 0 has.
Slot freeSlot(const Job& job);

} // namespace phiscope::gpu
