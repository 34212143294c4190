#include "core/explain/statistics.h"

#include "core/ir/printer.h"

namespace phiscope::report {

Statistics statisticsOf(const Translation& translation) {
    const ir::Module& module = translation.ir;
    const spirv::Module& source = *translation.spirv;
    Statistics counted{.instructions = source.instructions().size(),
                       .steps = translation.history.stepCount,
                       .decisions = translation.history.decisionCount};
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        for (const ir::ValueId value : module.instructions(block)) {
            counted.phis += module[value].op == ir::Op::Phi ? 1 : 0;
            if (ir::isCarried(module[value].op)) {
                const spirv::Instruction& origin = source[module[value].origin];
                const spirv::Instruction* set =
                    spirv::isExtInst(origin.opcode()) ? source.find(origin.operand(0)) : nullptr;
                ++counted.carried[ir::opName(module, value) + (set != nullptr ? " " + set->string(0) : "")];
            }
        }
    }
    return counted;
}

} // namespace phiscope::report
