#include "core/compare/normal_form.h"

#include "core/compare/hash.h"
#include "core/ir/builder.h"
#include "core/ir/effects.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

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

/// Takes an image and the image with its sampler for one thing. The builder would refuse, and rightly so for IR that is
/// to be run or emitted; this is only compared.
void identify(ir::Module& module, ValueId value, ValueId with) {
    const ir::Instruction replaced = module[value];
    module.apply({ir::EditKind::SetReplacement, value.index, 0, ValueId::noIndex, with.index});
    module.apply({ir::EditKind::RemoveValue, value.index, replaced.block.index, 0, replaced.previous.index});
}

using Binding = std::pair<std::uint32_t, std::uint32_t>;

/// The variable that an image or a sampler is loaded from, if it is.
ValueId variableBehind(const ir::Module& module, ValueId value) {
    const ValueId root = module[value].op == Op::Load ? ir::rootOf(module, module.operands(value)[0]) : ValueId();
    return root && module[root].op == Op::Variable && module.decorations(root).binding ? root : ValueId();
}

Binding bindingOf(const ir::Module& module, ValueId variable) {
    return {module.decorations(variable).set.value_or(0), module.decorations(variable).binding.value_or(none)};
}

} // namespace

ir::Module inNormalForm(ir::Module module) {
    ir::Builder builder(module);
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        for (const ValueId value : module.instructions(block)) {
            if (module[value].op == Op::Load && tellingLiterals(module, value).empty() &&
                !module[value].flags.decorated && ir::readsConstantMemory(module, value)) {
                widen(builder, value);
            } else if (module[value].op == Op::Image && !module[value].flags.nonUniform) {
                const ValueId sampled = module.operands(value)[0];
                identify(module, value, module[sampled].op == Op::SampledImage ? module.operands(sampled)[0] : sampled);
            }
        }
    }
    return module;
}

bool combineSamplersLike(ir::Module& module, const ir::Module& other) {
    std::set<Binding> combined;
    for (const ValueId global : other.globals()) {
        const ir::TypeId held = other[global].op == Op::Variable ? other.typeOf(global).element : ir::TypeId();
        if (held && other.types[other.types.withoutArrays(held)].kind == ir::TypeKind::SampledImage) {
            combined.insert(bindingOf(other, global));
        }
    }
    // By image, where it is combined with a sampler.
    std::map<ValueId, std::vector<ValueId>> uses;
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        for (const ValueId value : module.instructions(block)) {
            const ValueId image =
                module[value].op == Op::SampledImage ? variableBehind(module, module.operands(value)[0]) : ValueId();
            if (image && combined.contains(bindingOf(module, image))) {
                uses[image].push_back(value);
            }
        }
    }
    bool hasCombined = false;
    const auto samplerOf = [&](ValueId use) { return variableBehind(module, module.operands(use)[1]); };
    for (const auto& [image, its] : uses) {
        const ValueId sampler = samplerOf(its.front());
        const bool isOneSampler = sampler && !module.types[module.typeOf(sampler).element].isArray();
        if (isOneSampler && std::cmp_equal(std::ranges::count(its, sampler, samplerOf), its.size())) {
            std::ranges::for_each(its, [&](ValueId use) { identify(module, use, module.operands(use)[0]); });
            hasCombined = true;
        }
    }
    return hasCombined;
}

std::vector<spirv::Word> tellingLiterals(const ir::Module& module, ValueId value) {
    const Op op = module[value].op;
    const bool takesImage = !module.operands(value).empty() && module.operands(value)[0] &&
                            module[module.operands(value)[0]].type &&
                            module.typeOf(module.operands(value)[0]).holdsImages;
    const bool hasMask = op == Op::Load || op == Op::Store ||
                         (takesImage && ir::info(op).typing == ir::Typing::Given && !ir::isCarried(op));
    const std::vector<spirv::Word> literals = module.literals(value).toVector();
    return hasMask && literals == std::vector<spirv::Word>{0} ? std::vector<spirv::Word>() : literals;
}

} // namespace phiscope::compare
