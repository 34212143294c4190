
#include "core/translate/function.h"

namespace phiscope::translator {

void resolveFunction(Context& context, spirv::FunctionId function, const Unresolved& unresolved) {
    const spirv::Module& source = context.source;
    context.beginFunction(function);
    std::vector<ssa::PendingPhi> pending;
    for (const auto& [entry, selector] : unresolved.selectors) {
        pending.push_back(selector);
    }
    for (const auto& [id, phis] : unresolved.phis) {
        context.beginInstruction(id);
        const std::size_t first = pending.size();
        for (const ir::ValueId phi : phis) {
            pending.push_back({phi});
        }
        const auto operands = source[id].operands();
        for (std::size_t at = 0; at + 1 < operands.size(); at += 2) {
            const spirv::BlockId parent = source.blockLabelled(operands[at + 1]);
            if (!parent || source[parent].function != function) {
                context.fail("the parent " + context.nameOf(operands[at + 1]) + " is not a block of this function");
            }
            const ir::NodeId block = unresolved.blocks[parent.index - source[function].firstBlock.index];
            if (!block) {
                continue;
            }
            if (context.typeOfValue(operands[at]) != context.type(source[id].type())) {
                context.fail("the source " + context.nameOf(operands[at]) + " is not of the phi's type");
            }
            // Splitting a specialization constant's aggregate takes instructions, which belong in the parent.
            context.builder.moveToEnd(block);
            const Leaves leaves = context.leaves(operands[at]);
            for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
                pending[first + leaf].parents.emplace_back(block, leaves[leaf]);
            }
        }
    }
    ssa::resolveFunction(context.builder, context.recorder, context.module().functions()[function.index].node, pending);
}

} // namespace phiscope::translator
