#include "core/spirv/main_function.h"

#include "core/spirv/program_kind.h"

namespace phiscope::spirv {

FunctionId mainFunctionOf(const Module& module) {
    const auto functionWithId = [&](Id id) {
        return module.definition(id) ? module.functionOf(module.definition(id)) : FunctionId();
    };
    const FunctionId entry =
        module.entryPoints().empty() ? FunctionId() : functionWithId(module.entryPoints().front().function);
    if (!entry) {
        return module.functions().empty() ? FunctionId() : FunctionId(0);
    }
    const Function& outer = module[entry];
    std::vector<FunctionId> callees;
    for (auto at = outer.first.index; outer.blockCount == 1 && at <= outer.last.index; ++at) {
        const Instruction& instruction = module[InstructionId(at)];
        if (instruction.opcode() == spv::Op::OpFunctionCall) {
            callees.push_back(functionWithId(instruction.operand(0)));
        }
    }
    const bool wraps = callees.size() == 1 && callees[0] &&
                       (module[callees[0]].blockCount > 1 || programKindOf(module) == ProgramKind::BareFunction);
    return wraps ? callees[0] : entry;
}

} // namespace phiscope::spirv
