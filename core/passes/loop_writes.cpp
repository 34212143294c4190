#include "core/passes/loop_writes.h"

#include "core/ir/effects.h"

#include <algorithm>

namespace phiscope::passes {

using ir::ValueId;

LoopWrites::LoopWrites(const ir::Module& module, const ir::Cfg& cfg) : module_(module) {
    for (const ir::NodeId block : cfg.blocks()) {
        for (const ValueId value : module.instructions(block)) {
            if (ir::effectsOf(module, value).writes) {
                const Region region =
                    module[value].op == ir::Op::Store ? regionOf(module.operands(value)[0]) : Region();
                writes_[region].push_back({cfg.numberOf(block), value});
            }
        }
    }
}

LoopWrites::Region LoopWrites::regionOf(ValueId pointer) const {
    using enum spv::StorageClass;
    const ValueId root = ir::rootOf(module_, pointer);
    if (module_[root].op != ir::Op::Variable) {
        return {};
    }
    switch (const spv::StorageClass storage = module_.typeOf(root).storage) {
    case Function:
    case Private: return {storage, root};
    case Uniform:
    case StorageBuffer: return {StorageBuffer, {}};
    case Workgroup:
    case Output: return {storage, {}};
    default: return {};
    }
}

bool LoopWrites::canFollow(ValueId load) const {
    const ValueId pointer = module_.operands(load)[0];
    const auto literals = module_.literals(load);
    const auto harmless = static_cast<spirv::Word>(spv::MemoryAccessMask::Aligned) |
                          static_cast<spirv::Word>(spv::MemoryAccessMask::Nontemporal);
    if (regionOf(pointer) == Region() || (!literals.empty() && (literals[0] & ~harmless) != 0)) {
        return false;
    }
    const ValueId variable = ir::rootOf(module_, pointer);
    const ir::TypeId held = module_.typeOf(variable).element;
    return held && !module_.decorations(variable).coherent &&
           std::ranges::none_of(module_.types[module_.types.withoutArrays(held)].memberInfo,
                                [](const ir::Member& member) { return member.decorations.coherent; });
}

ValueId LoopWrites::clobberOf(ValueId load, LoopRange loop) const {
    for (const Region& region : {regionOf(module_.operands(load)[0]), Region()}) {
        const auto known = writes_.find(region);
        if (known == writes_.end()) {
            continue;
        }
        const auto first = std::ranges::lower_bound(known->second, loop.first, {}, &Write::block);
        if (first != known->second.end() && first->block <= loop.last) {
            return first->instruction;
        }
    }
    return {};
}

} // namespace phiscope::passes
