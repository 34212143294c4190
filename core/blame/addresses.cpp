#include "core/blame/addresses.h"

#include "core/blame/trace.h"
#include "core/gpu/reflect/types.h"

namespace phiscope::blame {
namespace {

using spv::StorageClass;

bool isLaidOut(StorageClass storage) {
    return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
           storage == StorageClass::PushConstant || storage == StorageClass::PhysicalStorageBuffer;
}

/// For an input or an output, or a member of a block of them, that has a place of its own.
std::optional<std::uint64_t> portOf(const spirv::Module& module, StorageClass storage, spirv::Id id,
                                    spirv::Word member = spirv::Decoration::noMember) {
    for (const spv::Decoration kind : {spv::Decoration::BuiltIn, spv::Decoration::Location}) {
        if (const auto number = gpu::decorationValue(module, id, kind, member)) {
            const spirv::Word component =
                gpu::decorationValue(module, id, spv::Decoration::Component, member).value_or(0);
            return mix(mix(static_cast<std::uint64_t>(storage), static_cast<std::uint64_t>(kind)),
                       *number * 4 + component);
        }
    }
    return std::nullopt;
}

void enterMember(const LogScript& script, Address& address, spirv::Word member) {
    const spirv::Module& module = script.module();
    const auto decoration = [&](spv::Decoration kind) {
        return gpu::decorationValue(module, address.type, kind, member).value_or(0);
    };
    if (isLaidOut(address.storage)) {
        address.offset += decoration(spv::Decoration::Offset);
        address.matrixStride = decoration(spv::Decoration::MatrixStride);
        address.isRowMajor = module.findDecoration(address.type, spv::Decoration::RowMajor, member) != nullptr;
        return;
    }
    const bool isPort = address.storage == StorageClass::Input || address.storage == StorageClass::Output;
    if (const auto port = isPort ? portOf(module, address.storage, address.type, member) : std::nullopt) {
        address.object = *port;
        address.offset = 0;
        return;
    }
    for (spirv::Word earlier = 0; earlier < member; ++earlier) {
        address.offset += script.leafCount(script.partType(address.type, earlier));
    }
}

std::uint64_t strideOfParts(const LogScript& script, const Address& address) {
    const spirv::Module& module = script.module();
    const spirv::Id part = script.partType(address.type, 0);
    if (!isLaidOut(address.storage)) {
        return script.leafCount(part);
    }
    switch (gpu::definitionOf(module, address.type).opcode()) {
    case spv::Op::OpTypeMatrix:
        return address.isRowMajor ? script.leafOf(script.partType(part, 0)).width / 8U : address.matrixStride;
    case spv::Op::OpTypeVector:
        return address.isRowMajor && address.matrixStride != 0 ? address.matrixStride : script.leafOf(part).width / 8U;
    default: return gpu::decorationValue(module, address.type, spv::Decoration::ArrayStride).value_or(1);
    }
}

} // namespace

std::uint64_t Address::place() const {
    return mix(object, offset);
}

Address addressOfVariable(const LogScript& script, const spirv::Instruction& variable, std::uint64_t instance) {
    const spirv::Module& module = script.module();
    const spirv::Id id = variable.result();
    Address address{.object = mix(id, instance),
                    .type = gpu::pointeeType(module, id),
                    .storage = static_cast<StorageClass>(variable.operand(0))};
    if (const auto binding = gpu::decorationValue(module, id, spv::Decoration::Binding)) {
        const spv::Op kind = gpu::definitionOf(module, address.type).opcode();
        address.object =
            mix(~std::uint64_t{*binding}, gpu::decorationValue(module, id, spv::Decoration::DescriptorSet).value_or(0));
        address.isDescriptorArray = kind == spv::Op::OpTypeArray || kind == spv::Op::OpTypeRuntimeArray;
    } else if (address.storage == StorageClass::PushConstant) {
        address.object = 0;
    } else {
        address.object = portOf(module, address.storage, id).value_or(address.object);
    }
    const spirv::Id block = address.isDescriptorArray ? script.partType(address.type, 0) : address.type;
    address.isReadOnly = address.storage == StorageClass::Input || address.storage == StorageClass::PushConstant ||
                         address.storage == StorageClass::UniformConstant ||
                         (address.storage == StorageClass::Uniform &&
                          module.findDecoration(block, spv::Decoration::BufferBlock) == nullptr);
    return address;
}

Address addressOfUnknown(const LogScript& script, spirv::Id pointerType, std::uint64_t identity) {
    const spirv::Instruction& pointer = gpu::definitionOf(script.module(), pointerType);
    return {.object = identity, .type = pointer.operand(1), .storage = static_cast<StorageClass>(pointer.operand(0))};
}

Address addressOfPart(const LogScript& script, Address whole, std::uint64_t index) {
    if (whole.isDescriptorArray) {
        whole.object = mix(whole.object, index);
        whole.isDescriptorArray = false;
    } else if (gpu::definitionOf(script.module(), whole.type).opcode() == spv::Op::OpTypeStruct) {
        enterMember(script, whole, static_cast<spirv::Word>(index));
    } else {
        whole.offset += index * strideOfParts(script, whole);
    }
    whole.type = script.partType(whole.type, index);
    return whole;
}

void appendPlaces(const LogScript& script, const Address& address, std::vector<std::uint64_t>& places) {
    if (script.leafCount(address.type) == 0) {
        return;
    }
    const std::uint32_t parts = script.partCount(address.type);
    if (parts == 0) {
        places.push_back(address.place());
    }
    for (std::uint32_t index = 0; index < parts; ++index) {
        appendPlaces(script, addressOfPart(script, address, index), places);
    }
}

} // namespace phiscope::blame
