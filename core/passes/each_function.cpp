#include "core/passes/each_function.h"

#include "core/spirv/module.h"

#include <algorithm>

namespace phiscope::passes {
namespace {

/// Whether the variable that a pointer leads into has a decoration, on itself, its block or a member of that.
bool isDecorated(const ir::Module& module, ir::ValueId pointer, spv::Decoration kind) {
    while (module[pointer].op == ir::Op::Access) {
        pointer = module.operands(pointer)[0];
    }
    if (!module.hasSource() || !module[pointer].flags.global) {
        return false;
    }
    ir::TypeId block = module.typeOf(pointer).element;
    while (block && (module.types[block].kind == ir::TypeKind::Array ||
                     module.types[block].kind == ir::TypeKind::RuntimeArray)) {
        block = module.types[block].element;
    }
    const auto has = [&](spirv::Id id) {
        const auto decorations = module.source().decorations(id);
        return std::ranges::find(decorations, kind, &spirv::Decoration::kind) != decorations.end();
    };
    return has(module.spirvIdOf(pointer)) || (block && has(module.types[block].spirvId));
}

} // namespace

bool isVolatile(const ir::Module& module, ir::ValueId access) {
    const ir::Op op = module[access].op;
    const auto literals = module.literals(access);
    const spirv::Word mask = literals.empty() ? 0 : literals[0];
    if (op != ir::Op::Load && op != ir::Op::Store) {
        return (mask & static_cast<spirv::Word>(spv::ImageOperandsMask::VolatileTexel)) != 0;
    }
    if ((mask & static_cast<spirv::Word>(spv::MemoryAccessMask::Volatile)) != 0) {
        return true;
    }
    const ir::ValueId pointer = module.operands(access)[0];
    return module.typeOf(pointer).storage != spv::StorageClass::Function &&
           isDecorated(module, pointer, spv::Decoration::Volatile);
}

bool readsConstantMemory(const ir::Module& module, ir::ValueId load) {
    const ir::ValueId pointer = module.operands(load)[0];
    const spv::StorageClass storage = module.typeOf(pointer).storage;
    // Before SPIR-V 1.3, storage buffers were Uniform too, with BufferBlock in place of Block.
    const bool isConstant = storage == spv::StorageClass::Uniform
                                ? isDecorated(module, pointer, spv::Decoration::Block)
                                : storage == spv::StorageClass::UniformConstant ||
                                      storage == spv::StorageClass::PushConstant || storage == spv::StorageClass::Input;
    return isConstant && !isVolatile(module, load);
}

void passNameOn(ir::Builder& builder, ir::ValueId from, ir::ValueId to) {
    const ir::Module& module = builder.module();
    const ir::NameId offered = module[from].name;
    const ir::NameId own = module[to].name;
    if (module[to].block && offered && (!own || (module.names.isTelling(offered) && !module.names.isTelling(own)))) {
        builder.rename(to, offered);
    }
}

} // namespace phiscope::passes
