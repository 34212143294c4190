#include "core/spirv/debug_info.h"

namespace phiscope::spirv {

bool isDescriptiveSet(const Instruction& import) {
    if (import.opcode() != spv::Op::OpExtInstImport) {
        return false;
    }
    const std::string name = import.string(0);
    const bool acts = name == "NonSemantic.DebugPrintf" || name == "NonSemantic.DebugBreak";
    return (name.starts_with("NonSemantic.") && !acts) || name == "DebugInfo" || name == "OpenCL.DebugInfo.100";
}

bool isDebugInfo(const Module& module, const Instruction& instruction) {
    switch (instruction.opcode()) {
    case spv::Op::OpNop:
    case spv::Op::OpLine:
    case spv::Op::OpNoLine:
    case spv::Op::OpSource:
    case spv::Op::OpSourceContinued:
    case spv::Op::OpSourceExtension:
    case spv::Op::OpModuleProcessed: return true;
    default: {
        const Instruction* set = isExtInst(instruction.opcode()) ? module.find(instruction.operand(0)) : &instruction;
        return set != nullptr && isDescriptiveSet(*set);
    }
    }
}

} // namespace phiscope::spirv
