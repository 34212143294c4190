#include "core/gpu/patch/recorder.h"

namespace phiscope::gpu {

using enum spv::Op;

Recorder::Recorder(Patch& patch, Slot slot) : patch_(patch) {
    if (patch.module().version() < spirv::Version{1, 3}) {
        patch.requireExtension("SPV_KHR_storage_buffer_storage_class");
    }
    const spirv::Id array = patch.distinctType(OpTypeRuntimeArray, {patch.uintType()});
    const spirv::Id block = patch.distinctType(OpTypeStruct, {array});
    buffer_ = patch.variable(spv::StorageClass::StorageBuffer, block);
    patch.decorate(array, spv::Decoration::ArrayStride, {4});
    patch.decorate(block, spv::Decoration::Block);
    patch.decorateMember(block, 0, spv::Decoration::Offset, {0});
    patch.decorate(buffer_, spv::Decoration::DescriptorSet, {slot.set});
    patch.decorate(buffer_, spv::Decoration::Binding, {slot.binding});
}

spirv::Id Recorder::pointerTo(spirv::Id base, std::uint32_t offset) {
    spirv::Id index = patch_.uintConstant(offset);
    if (base != 0) {
        index = patch_.value(OpIAdd, patch_.uintType(), {base, index});
    }
    const spirv::Id pointer = patch_.pointerType(spv::StorageClass::StorageBuffer, patch_.uintType());
    return patch_.value(OpAccessChain, pointer, {buffer_, patch_.uintConstant(0), index});
}

void Recorder::storeWord(spirv::Id base, std::uint32_t offset, spirv::Id word) {
    patch_.statement(OpStore, {pointerTo(base, offset), word});
}

void Recorder::storeVector(spirv::Id base, std::uint32_t offset, spirv::Id value, VectorType vector) {
    for (std::uint32_t index = 0; index < vector.count; ++index) {
        const spirv::Id component =
            vector.count == 1 ? value : patch_.value(OpCompositeExtract, vector.componentType, {value, index});
        storeWord(base, offset + index, toWord(component, vector.scalar));
    }
}

spirv::Id Recorder::toWord(spirv::Id value, Scalar scalar) {
    const spirv::Id uint = patch_.uintType();
    if (scalar.numeric == Numeric::Bool) {
        return patch_.value(OpSelect, uint, {value, patch_.uintConstant(1), patch_.uintConstant(0)});
    }
    if (scalar.bits != 32 && scalar.isInteger()) {
        return patch_.value(scalar.numeric == Numeric::Int ? OpSConvert : OpUConvert, uint, {value});
    }
    if (scalar.bits != 32) {
        value = patch_.value(OpFConvert, patch_.floatType(), {value});
    }
    return scalar.numeric == Numeric::Uint ? value : patch_.value(OpBitcast, uint, {value});
}

spirv::Id pointerTo(Patch& patch, const Varying& varying, spv::StorageClass storage) {
    Words chain{varying.variable};
    for (const std::uint32_t index : varying.indices) {
        chain.push_back(patch.uintConstant(index));
    }
    return patch.value(OpAccessChain, patch.pointerType(storage, varying.type), chain);
}

Slot addRecordBuffer(Job& job, std::size_t words) {
    const Slot slot = freeSlot(job);
    job.bindings.push_back({slot, DescriptorKind::StorageBuffer, {static_cast<std::uint32_t>(job.buffers.size())}});
    job.buffers.push_back({.bytes = Bytes(std::max<std::size_t>(words, 1) * 4), .readBack = true});
    return slot;
}

Slot freeSlot(const Job& job) {
    Slot slot;
    for (const Binding& binding : job.bindings) {
        if (binding.slot.set == 0) {
            slot.binding = std::max(slot.binding, binding.slot.binding + 1);
        }
    }
    return slot;
}

} // namespace phiscope::gpu
