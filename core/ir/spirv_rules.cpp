#include "core/ir/spirv_rules.h"

#include "core/ir/carried.h"
#include "core/ir/effects.h"
#include "core/ir/operand_role.h"
#include "core/ir/printer.h"
#include "core/ir/subgroup.h"
#include "core/spirv/module.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::ir {
namespace {

bool stemsFrom(const Module& module, ValueId value, spv::Op opcode) {
    const spirv::InstructionId origin = module[value].origin;
    return origin && module.source()[origin].opcode() == opcode;
}

/// Where the indices of an access chain lead.
struct ChainEnd {
    /// None past an untyped pointer or an opaque type.
    TypeId type;
    bool entersMatrix = false;
    bool picksNoMember = false;
};

ChainEnd followChain(const Module& module, ValueId chain) {
    const auto operands = module.operands(chain);
    ChainEnd end{module.typeOf(operands[0]).element};
    const std::uint32_t firstIndex = module[chain].op == Op::PointerAccess ? 2 : 1;
    for (std::uint32_t at = firstIndex; at < operands.size() && end.type; ++at) {
        const Type& whole = module.types[end.type];
        const ValueId index = operands[at];
        end.entersMatrix = end.entersMatrix || whole.kind == TypeKind::Matrix;
        if (whole.kind != TypeKind::Struct) {
            end.type = whole.element;
        } else if (module[index].op == Op::Constant && module.constantBits(index) < whole.members.size()) {
            end.type = whole.members[module.constantBits(index)];
        } else {
            return {.picksNoMember = true};
        }
    }
    return end;
}

bool pointsIntoMatrix(const Module& module, ValueId pointer) {
    if (const TypeId pointee = module.typeOf(pointer).element;
        pointee && module.types[module.types.withoutArrays(pointee)].kind == TypeKind::Matrix) {
        return true;
    }
    for (; module[pointer].op == Op::Access; pointer = module.operands(pointer)[0]) {
        if (followChain(module, pointer).entersMatrix) {
            return true;
        }
    }
    return false;
}

std::string brokenByChoice(const Module& module, ValueId choice) {
    const bool isPhi = module[choice].op == Op::Phi;
    // Extensions and implied capabilities allow more than the IR knows of, so the input's own choices stand.
    if (stemsFrom(module, choice, isPhi ? spv::Op::OpPhi : spv::Op::OpSelect)) {
        return {};
    }
    const Type& type = module.typeOf(choice);
    if (type.holdsImages) {
        return "chooses between images or samplers";
    }
    if (type.kind == TypeKind::Pointer && type.phiRule == PhiRule::Forbidden) {
        return "chooses between logical pointers, which the module's capabilities do not allow";
    }
    if (isPhi && type.phiRule == PhiRule::Widened) {
        return "holds a narrow number, which the module may only load, store and convert";
    }
    if (type.kind == TypeKind::Pointer && !module.target.declares(spv::Capability::Addresses)) {
        for (const ValueId source : module.operands(choice)) {
            if (pointsIntoMatrix(module, source)) {
                return "chooses a pointer into a matrix";
            }
        }
    }
    return {};
}

std::string brokenByCall(const Module& module, ValueId call) {
    const std::vector<ValueId> operands = module.operands(call).toVector();
    if (module[operands[0]].op != Op::Function) {
        return "calls what is no function";
    }
    const Function& callee = module.calleeOf(call);
    const auto arguments = std::span(operands).subspan(1);
    const auto typeOf = [&](ValueId value) { return module[value].type; };
    if (callee.returnType != typeOf(call) || !std::ranges::equal(arguments, callee.parameters, {}, typeOf, typeOf)) {
        return fmt::format("does not fit the parameters and the result of {}", callee.name);
    }
    if (std::ranges::find(module.entryPoints, callee.node, &EntryPoint::function) != module.entryPoints.end()) {
        return "calls an entry point";
    }
    for (const ValueId argument : arguments) {
        const spv::StorageClass storage = module.typeOf(argument).storage;
        const bool mustBeWhole = storage == spv::StorageClass::Function || storage == spv::StorageClass::Private;
        if (mustBeWhole && module[argument].op == Op::Access && isLogicalPointer(module, typeOf(argument))) {
            return fmt::format("passes {}, which is only part of a variable", valueName(module, argument));
        }
    }
    return {};
}

std::string brokenByOperands(const Module& module, ValueId value) {
    const Instruction instruction = module[value];
    const auto operands = module.operands(value);
    for (std::uint32_t index = 0; index < operands.size(); ++index) {
        const ValueId operand = operands[index];
        const NodeId home = module[operand].block;
        if (!home) {
            continue;
        }
        if (home != instruction.block && module.typeOf(operand).holdsImages && effectsOf(module, operand).isPure() &&
            !module.target.declares(spv::Capability::BindlessTextureNV)) {
            return fmt::format("uses the image or sampler {} outside its block", valueName(module, operand));
        }
        if (roleOfOperand(instruction.op, index) != OperandRole::Value &&
            module.target.declares(spv::Capability::Shader)) {
            return "has a scope or memory semantics that is no constant";
        }
    }
    if (const ValueId size = clusterSizeOf(module, value); size && !module[size].flags.global) {
        return "has a cluster size that is no constant";
    }
    return {};
}

std::string brokenByOp(const Module& module, ValueId value) {
    const Instruction instruction = module[value];
    const NodeId function = module[instruction.block].function;
    if (isLocalVariable(module, value) && instruction.block != module[function].firstIn(Arm::Body)) {
        return "is not in the first block of its function";
    }
    switch (instruction.op) {
    case Op::Phi:
    case Op::Select: return brokenByChoice(module, value);
    case Op::Call: return brokenByCall(module, value);
    case Op::Access:
    case Op::PointerAccess: {
        const ChainEnd end = followChain(module, value);
        const Type& result = module.types[instruction.type];
        if (end.picksNoMember) {
            return "indexes a struct by what is no constant, or past its members";
        }
        const bool fits = (!end.type || end.type == result.element) &&
                          result.storage == module.typeOf(module.operands(value)[0]).storage;
        return fits ? "" : "does not give a pointer to what its indices lead to";
    }
    case Op::Return: {
        const TypeId wanted = module.functionOf(function).returnType;
        const auto operands = module.operands(value);
        const bool fits =
            operands.empty() ? module.types[wanted].kind == TypeKind::Void : module[operands[0]].type == wanted;
        return fits ? "" : "does not give its function's result type";
    }
    default: return {};
    }
}

} // namespace

std::string brokenSpirvRule(const Module& module, ValueId value) {
    std::string fault = brokenByOp(module, value);
    // A phi uses its sources in its predecessors.
    return fault.empty() && module[value].op != Op::Phi ? brokenByOperands(module, value) : fault;
}

} // namespace phiscope::ir
