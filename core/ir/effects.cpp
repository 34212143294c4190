#include "core/ir/effects.h"

#include "core/ir/subgroup.h"

namespace phiscope::ir {
namespace {

/// Whether an access chain goes through a member that is decorated Volatile.
bool passesVolatileMember(const Module& module, ValueId chain) {
    const auto operands = module.operands(chain);
    TypeId type = module.typeOf(operands[0]).element;
    const std::uint32_t firstIndex = module[chain].op == Op::PointerAccess ? 2 : 1;
    for (std::uint32_t at = firstIndex; at < operands.size() && type; ++at) {
        const Type& whole = module.types[type];
        if (whole.kind != TypeKind::Struct) {
            type = whole.element;
            continue;
        }
        const ValueId index = operands[at];
        if (module[index].op != Op::Constant || module.constantBits(index) >= whole.members.size()) {
            return whole.holdsVolatile;
        }
        if (whole.memberInfo[module.constantBits(index)].decorations.isVolatile) {
            return true;
        }
        type = whole.members[module.constantBits(index)];
    }
    return false;
}

/// Follows a pointer, or an image, back to where it is declared.
bool comesFromVolatile(const Module& module, ValueId value) {
    while (true) {
        const Instruction instruction = module[value];
        const Type& type = module.types[instruction.type];
        switch (instruction.op) {
        case Op::Variable:
        case Op::Declared: return instruction.flags.isVolatile || module.decorations(value).isVolatile;
        case Op::Access:
        case Op::PointerAccess:
            if (passesVolatileMember(module, value)) {
                return true;
            }
            break;
        case Op::Copy:
        case Op::Image:
        case Op::SampledImage: break;
        default:
            if (instruction.op == Op::Load && type.holdsImages) {
                break;
            }
            if (instruction.flags.isVolatile) {
                return true;
            }
            // A pointer to a whole block says it all in its type. Any other may lead into something volatile.
            return type.storage != spv::StorageClass::Function &&
                   !(type.storage == spv::StorageClass::PhysicalStorageBuffer && type.element &&
                     module.types[type.element].decorations.block);
        }
        value = module.operands(value)[0];
    }
}

bool accessesTexels(Op op) {
    return op == Op::ImageRead || op == Op::ImageSparseRead || op == Op::ImageWrite;
}

} // namespace

ValueId rootOf(const Module& module, ValueId pointer) {
    while (module[pointer].op == Op::Access || module[pointer].op == Op::PointerAccess ||
           module[pointer].op == Op::Copy) {
        pointer = module.operands(pointer)[0];
    }
    return pointer;
}

bool isLogicalPointer(const Module& module, TypeId type) {
    return module.types[type].kind == TypeKind::Pointer &&
           module.types[type].storage != spv::StorageClass::PhysicalStorageBuffer &&
           !module.target.declares(spv::Capability::Addresses);
}

bool isVolatile(const Module& module, ValueId access) {
    const Op op = module[access].op;
    const auto literals = module.literals(access);
    const spirv::Word mask = literals.empty() ? 0 : literals[0];
    if (accessesTexels(op)) {
        return (mask & static_cast<spirv::Word>(spv::ImageOperandsMask::VolatileTexel)) != 0 ||
               (module.hasVolatile() && comesFromVolatile(module, module.operands(access)[0]));
    }
    if (op != Op::Load && op != Op::Store) {
        return false;
    }
    if ((mask & static_cast<spirv::Word>(spv::MemoryAccessMask::Volatile)) != 0) {
        return true;
    }
    if (!module.hasVolatile()) {
        return false;
    }
    const ValueId pointer = module.operands(access)[0];
    const spv::StorageClass storage = module.typeOf(pointer).storage;
    // What is volatile of an image is its texels, and not its descriptor.
    if (storage == spv::StorageClass::UniformConstant) {
        return false;
    }
    // A copy of a block's struct in a local variable is the invocation's own.
    if (storage == spv::StorageClass::Function) {
        return module[rootOf(module, pointer)].flags.isVolatile;
    }
    return module.typeOf(op == Op::Load ? access : module.operands(access)[1]).holdsVolatile ||
           comesFromVolatile(module, pointer);
}

bool readsConstantMemory(const Module& module, ValueId load) {
    const ValueId pointer = module.operands(load)[0];
    switch (module.typeOf(pointer).storage) {
    case spv::StorageClass::Uniform: {
        // Before SPIR-V 1.3, storage buffers were Uniform too, with BufferBlock in place of Block.
        const ValueId root = rootOf(module, pointer);
        const TypeId held = module.typeOf(root).element;
        return module[root].flags.global && held && module.types[module.types.withoutArrays(held)].decorations.block &&
               !isVolatile(module, load);
    }
    case spv::StorageClass::UniformConstant:
    case spv::StorageClass::PushConstant:
    case spv::StorageClass::Input: return !isVolatile(module, load);
    default: return false;
    }
}

Effects effectsOf(const Module& module, ValueId value) {
    const Op op = module[value].op;
    Effects effects = info(op).effects;
    if (op == Op::Load && readsConstantMemory(module, value)) {
        effects.reads = false;
    } else if (effects.reads && !effects.writes) {
        effects.writes = isVolatile(module, value);
    }
    if (module.typeOf(value).holdsImages && !effects.declares) {
        effects.boundToBlock = true;
        effects.speculatable = false;
    }
    if (groupOperationOf(module, value) == spv::GroupOperation::Reduce) {
        // A count of bits is no more uniform than its ballot.
        effects.uniformResult = info(op).typing == Typing::Combine;
        effects.varyingResult = false;
    }
    return effects;
}

} // namespace phiscope::ir
