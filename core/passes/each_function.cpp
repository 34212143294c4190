#include "core/passes/each_function.h"

#include "core/spirv/module.h"

#include <algorithm>

namespace phiscope::passes {

trace::Step functionStep(const ir::Module& module, ir::NodeId function) {
    return {.kind = trace::StepKind::Function,
            .instruction = module[module.functionOf(function).value].origin,
            .node = function,
            .detail = module[function].number};
}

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
    ir::ValueId pointer = module.operands(access)[0];
    if (module.typeOf(pointer).storage == spv::StorageClass::Function || !module.hasSource()) {
        return false;
    }
    while (module[pointer].op == ir::Op::Access) {
        pointer = module.operands(pointer)[0];
    }
    const auto saysVolatile = [&](spirv::Id id) {
        const auto decorations = module.source().decorations(id);
        return std::ranges::find(decorations, spv::Decoration::Volatile, &spirv::Decoration::kind) != decorations.end();
    };
    const ir::TypeId pointee = module.typeOf(pointer).element;
    return saysVolatile(module.spirvIdOf(pointer)) || (pointee && saysVolatile(module.types[pointee].spirvId));
}

} // namespace phiscope::passes
