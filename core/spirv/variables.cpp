#include "core/spirv/variables.h"

#include "core/spirv/debug_info.h"

namespace phiscope::spirv {

std::vector<LocalVariable> localVariablesOf(const Module& module, FunctionId function) {
    using spv::Op;
    struct Pointer {
        std::size_t variable;
        bool isToPart;
    };
    std::vector<LocalVariable> variables;
    std::unordered_map<Id, Pointer> pointers;
    for (InstructionId id = module[function].first; id <= module[function].last; ++id.index) {
        const Instruction& instruction = module[id];
        const Op opcode = instruction.opcode();
        const BlockId block = module.blockOf(id);
        if (!block || isDebugInfo(module, instruction)) {
            continue;
        }
        if (opcode == Op::OpVariable) {
            pointers[instruction.result()] = {variables.size(), false};
            variables.push_back({id, {}});
            if (instruction.operand(1) != 0) {
                variables.back().accesses.push_back({id, block, false, true});
            }
            continue;
        }
        for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
            const auto found = instruction.operandKinds()[at] == WordKind::Id ? pointers.find(instruction.operand(at))
                                                                              : pointers.end();
            if (found == pointers.end()) {
                continue;
            }
            const Pointer pointer = found->second;
            if (opcode == Op::OpAccessChain || opcode == Op::OpInBoundsAccessChain || opcode == Op::OpCopyObject) {
                pointers[instruction.result()] = {pointer.variable, pointer.isToPart || opcode != Op::OpCopyObject};
                continue;
            }
            const bool onlyWrites = (opcode == Op::OpStore || opcode == Op::OpCopyMemory) && at == 0;
            const bool onlyReads = opcode == Op::OpLoad || (opcode == Op::OpCopyMemory && at == 1);
            std::vector<VariableAccess>& accesses = variables[pointer.variable].accesses;
            if (accesses.empty() || accesses.back().instruction != id) {
                accesses.push_back({id, block});
            }
            accesses.back().reads |= !onlyWrites || pointer.isToPart;
            accesses.back().writes |= !onlyReads;
        }
    }
    return variables;
}

} // namespace phiscope::spirv
