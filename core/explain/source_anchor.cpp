#include "core/explain/source_anchor.h"

#include "core/spirv/debug_info.h"

namespace phiscope::report {
namespace {

using spirv::InstructionId;

bool mentions(const spirv::Instruction& instruction, spirv::Id id) {
    const std::span<const spirv::Word> operands = instruction.operands();
    for (std::size_t at = 0; at < operands.size(); ++at) {
        if (operands[at] == id && instruction.operandKinds()[at] == spirv::WordKind::Id) {
            return true;
        }
    }
    return false;
}

InstructionId anchorOfConstruct(const Translation& translation, cf::NodeId construct) {
    for (; construct; construct = translation.tree[construct].parent) {
        if (const cf::Node& node = translation.tree[construct]; node.block) {
            const spirv::Block& header = (*translation.spirv)[node.block];
            const bool startsThere = node.kind == cf::NodeKind::Block || node.kind == cf::NodeKind::Case;
            return startsThere ? sourceAnchorOf(*translation.spirv, header.first) : header.terminator;
        }
    }
    return {};
}

/// What translation made up belongs to the construct that it was made for.
InstructionId anchorOfNode(const Translation& translation, ir::NodeId node) {
    for (; node; node = translation.ir[node].parent) {
        const ir::Provenance from = translation.ir[node].from;
        if (from.ends) {
            return sourceAnchorOf(*translation.spirv, (*translation.spirv)[from.ends].first);
        }
        if (from.construct) {
            return anchorOfConstruct(translation, from.construct);
        }
    }
    return {};
}

} // namespace

bool hasOwnLine(const spirv::Module& module, InstructionId instruction) {
    const spv::Op opcode = module[instruction].opcode();
    return opcode != spv::Op::OpLabel && (opcode != spv::Op::OpVariable || !module.blockOf(instruction));
}

InstructionId sourceAnchorOf(const spirv::Module& module, InstructionId instruction) {
    if (!instruction || hasOwnLine(module, instruction)) {
        return instruction;
    }
    const spirv::FunctionId function = module.functionOf(instruction);
    const bool isLabel = module[instruction].opcode() == spv::Op::OpLabel;
    for (InstructionId at = instruction; function && at <= module[function].last; ++at.index) {
        const bool isAboutIt = isLabel || mentions(module[at], module[instruction].result());
        if (isAboutIt && hasOwnLine(module, at) && !spirv::isDebugInfo(module, module[at])) {
            return at;
        }
    }
    return {};
}

InstructionId sourceAnchorOf(const Translation& translation, const text::Ref& ref) {
    const spirv::Module& module = *translation.spirv;
    if (const auto* instruction = std::get_if<InstructionId>(&ref)) {
        return sourceAnchorOf(module, *instruction);
    }
    if (const auto* construct = std::get_if<cf::NodeId>(&ref)) {
        return anchorOfConstruct(translation, *construct);
    }
    if (const auto* branch = std::get_if<cf::BranchId>(&ref)) {
        return module[translation.tree[*branch].from].terminator;
    }
    if (const auto* node = std::get_if<ir::NodeId>(&ref)) {
        return anchorOfNode(translation, *node);
    }
    if (const auto* id = std::get_if<ir::ValueId>(&ref)) {
        const ir::Instruction value = translation.ir[*id];
        const bool isMadeUpPhi = value.op == ir::Op::Phi && !(value.origin && hasOwnLine(module, value.origin));
        return isMadeUpPhi && value.block ? anchorOfNode(translation, value.block)
                                          : sourceAnchorOf(module, value.origin);
    }
    return {};
}

InstructionId sourceAnchorOf(const Translation& translation, const trace::Step& step) {
    if (step.isWalk() && step.node) {
        return anchorOfNode(translation, step.node);
    }
    const spirv::Module& module = *translation.spirv;
    if (step.instruction && hasOwnLine(module, step.instruction)) {
        return step.instruction;
    }
    if (step.value && translation.ir[step.value].op == ir::Op::Phi) {
        return sourceAnchorOf(translation, step.value);
    }
    if (step.instruction) {
        return sourceAnchorOf(module, step.instruction);
    }
    if (step.node) {
        return anchorOfNode(translation, step.node);
    }
    return anchorOfConstruct(translation, step.construct);
}

} // namespace phiscope::report
