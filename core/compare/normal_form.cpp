#include "core/compare/normal_form.h"

#include "core/ir/builder.h"
#include "core/passes/each_function.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

using ir::Op;
using ir::ValueId;

/// None if an index names no part.
ir::TypeId pointeeOf(const ir::Module& module, std::span<const ValueId> chain) {
    ir::TypeId type = module.typeOf(chain[0]).element;
    for (std::size_t at = 1; type && at < chain.size(); ++at) {
        const ir::Type& whole = module.types[type];
        const bool namesMember =
            module[chain[at]].op == Op::Constant && module.constantBits(chain[at]) < whole.members.size();
        type = namesMember ? whole.members[module.constantBits(chain[at])] : whole.element;
    }
    return type;
}

void widen(ir::Builder& builder, ValueId load) {
    const ir::Module& module = builder.module();
    const ValueId pointer = module.operands(load)[0];
    std::vector<ValueId> chain = module.operands(pointer).toVector();
    const auto isConstant = [&](ValueId index) { return module[index].op == Op::Constant; };
    if (module[pointer].op != Op::Access || module[pointer].flags.nonUniform || !isConstant(chain.back()) ||
        std::all_of(chain.begin() + 1, chain.end(), isConstant)) {
        return;
    }
    const std::uint64_t lane = module.constantBits(chain.back());
    chain.pop_back();
    const ir::TypeId vector = pointeeOf(module, chain);
    if (!vector || module.types[vector].kind != ir::TypeKind::Vector || lane >= module.types.lanes(vector) ||
        module.types.scalarOf(vector) != module[load].type) {
        return;
    }
    builder.moveBefore(load);
    builder.inheritFrom(load);
    const ValueId place =
        builder.add(Op::Access, builder.types().pointer(module.typeOf(pointer).storage, vector), chain);
    builder.replace(load,
                    builder.infer(Op::Extract, {builder.infer(Op::Load, {place})}, {static_cast<spirv::Word>(lane)}));
}

void unfuse(ir::Builder& builder, ValueId fma) {
    const std::vector<ValueId> operands = builder.module().operands(fma).toVector();
    builder.moveBefore(fma);
    builder.inheritFrom(fma);
    const ValueId sum = builder.infer(Op::FAdd, {builder.infer(Op::FMul, {operands[0], operands[1]}), operands[2]});
    builder.rename(sum, builder.module()[fma].name);
    builder.replace(fma, sum);
}

} // namespace

ir::Module inNormalForm(ir::Module module) {
    ir::Builder builder(module);
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        for (const ValueId value : module.instructions(block)) {
            if (module[value].op == Op::Load && module.literals(value).empty() && !module[value].flags.decorated &&
                passes::readsConstantMemory(module, value)) {
                widen(builder, value);
            } else if (module[value].op == Op::Fma && !module[value].flags.exact && !module[value].flags.decorated) {
                unfuse(builder, value);
            }
        }
    }
    return module;
}

} // namespace phiscope::compare
