#include "core/translate/instructions.h"

#include "core/ir/subgroup.h"
#include "core/ir/typing.h"
#include "core/spirv/debug_info.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::translator {
namespace {

using ir::Op;
using ir::TypeId;
using ir::ValueId;
using spirv::WordKind;
using trace::StepKind;

/// In front of an extended instruction's own operands stand its set and its number.
constexpr std::size_t extendedPrefix = 2;

Value translateCall(Context& context, const spirv::Instruction& instruction, TypeId type) {
    const ir::Module& module = context.module();
    const Operands operands = gather(context, instruction);
    if (module[operands.values[0]].op != Op::Function) {
        context.fail("what is called is not a function");
    }
    const ValueId call = context.addDirect(Op::Call, type, operands.values);
    const ir::Function& callee = module.calleeOf(call);
    const auto typeOf = [&](ValueId value) { return module[value].type; };
    if (callee.returnType != type ||
        !std::ranges::equal(std::span(operands.values).subspan(1), callee.parameters, {}, typeOf, typeOf)) {
        context.fail(fmt::format("the call does not fit the parameters and the result of {}", callee.name));
    }
    return {call};
}

const Formula* formulaFor(Context& context, const spirv::Instruction& instruction, TypeId type) {
    if (context[type].kind == ir::TypeKind::Opaque) {
        return nullptr;
    }
    if (instruction.opcode() != spv::Op::OpExtInst) {
        return formulaForOpcode(instruction.opcode());
    }
    return context.isGlsl(instruction.operand(0)) ? formulaForGlsl(instruction.operand(1)) : nullptr;
}

void expand(Context& context, spirv::InstructionId id, const Formula& formula, TypeId type) {
    const spirv::Instruction& instruction = context.source[id];
    std::vector<Leaves> operands;
    for (const spirv::Id operand :
         instruction.operands().subspan(instruction.opcode() == spv::Op::OpExtInst ? extendedPrefix : 0)) {
        operands.push_back(context.leaves(operand));
    }
    ir::Builder& builder = context.builder;
    const trace::OpenStep step(context.recorder,
                               {.kind = StepKind::Expand, .instruction = id, .node = builder.block()});
    builder.context.flags.expanded = true;
    builder.onAdded = [&](ValueId part) {
        context.recorder.record(
            {.kind = StepKind::ExpandPart, .instruction = id, .node = builder.block(), .value = part});
    };
    Leaves result = formula.build(builder, type, operands);
    builder.onAdded = nullptr;
    const ValueId first = result.empty() ? ValueId() : result[0];
    context.bind(instruction.result(), type, {.leaves = std::move(result)});
    context.recorder.record({.kind = StepKind::Translate, .instruction = id, .node = builder.block(), .value = first});
}

/// None for one of another scope or with partitions, which the IR does not model.
std::optional<Value> translateScoped(Context& context, const spirv::Instruction& instruction, Op op, TypeId type) {
    const ir::Module& module = context.module();
    const ValueId scope = context.value(instruction.operand(0));
    if (module[scope].op != Op::Constant ||
        module.constantBits(scope) != static_cast<spirv::Word>(spv::Scope::Subgroup)) {
        return std::nullopt;
    }
    const Operands operands = gather(context, instruction, 1);
    if (!ir::typingFault(module, op, type, operands.values, operands.literals).empty()) {
        return std::nullopt;
    }
    return Value{context.addDirect(op, type, operands.values, operands.literals)};
}

std::optional<Value> translateByTable(Context& context, const spirv::Instruction& instruction, TypeId type) {
    const bool isGlsl = instruction.opcode() == spv::Op::OpExtInst && context.isGlsl(instruction.operand(0));
    auto op = isGlsl ? ir::opForGlsl(instruction.operand(1)) : ir::opForOpcode(instruction.opcode());
    if (!op) {
        op = ir::opForOlderOpcode(instruction.opcode());
    } else if (ir::info(*op).encoding.isScoped) {
        return translateScoped(context, instruction, *op, type);
    }
    if (!op) {
        return std::nullopt;
    }
    if (ir::isJump(*op)) {
        context.fail("instructions follow this one in its block, which it should end");
    }
    // The op keeps its literals in one place, so one whose words alternate more than that is carried.
    const auto kinds = instruction.operandKinds().subspan(isGlsl ? extendedPrefix : 0);
    const auto isId = [](WordKind kind) { return kind == WordKind::Id; };
    const auto trailingIds = std::find_if(std::ranges::find_if_not(kinds, isId), kinds.end(), isId);
    if (!std::all_of(trailingIds, kinds.end(), isId)) {
        return std::nullopt;
    }
    const Operands operands = gather(context, instruction, isGlsl ? extendedPrefix : 0);
    return Value{context.addDirect(*op, type, operands.values, operands.literals)};
}

std::optional<Value> translateModelled(Context& context, const spirv::Instruction& instruction, TypeId type) {
    if (instruction.opcode() == spv::Op::OpFunctionCall) {
        return translateCall(context, instruction, type);
    }
    if (auto value = translateMemory(context, instruction)) {
        return value;
    }
    if (auto value = translateComposite(context, instruction)) {
        return value;
    }
    return translateByTable(context, instruction, type);
}

} // namespace

Operands gather(Context& context, const spirv::Instruction& instruction, std::size_t first) {
    Operands gathered;
    const auto words = instruction.operands();
    const auto kinds = instruction.operandKinds();
    gathered.values.reserve(words.size());
    for (std::size_t at = first; at < words.size(); ++at) {
        if (kinds[at] == WordKind::Id) {
            gathered.values.push_back(context.value(words[at]));
        } else {
            gathered.literals.push_back(words[at]);
        }
    }
    return gathered;
}

Operands gatherCarried(Context& context, const spirv::Instruction& instruction) {
    Operands carried{gather(context, instruction).values,
                     {static_cast<spirv::Word>(instruction.opcode()), spirv::Word{instruction.type() != 0},
                      spirv::Word{instruction.result() != 0}}};
    for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
        const bool isId = instruction.operandKinds()[at] == WordKind::Id;
        carried.literals.insert(carried.literals.end(), {spirv::Word{isId}, isId ? 0 : instruction.operands()[at]});
    }
    return carried;
}

void translateInstruction(Context& context, spirv::InstructionId id) {
    const spirv::Instruction& instruction = context.source[id];
    if (spirv::isDebugInfo(context.source, instruction)) {
        return;
    }
    context.beginInstruction(id);
    const TypeId type = context.resultType(instruction);
    if (const Formula* formula = formulaFor(context, instruction, type)) {
        return expand(context, id, *formula, type);
    }
    std::optional<Value> value = translateModelled(context, instruction, type);
    const bool isCarried = !value;
    if (isCarried) {
        const Operands operands = gatherCarried(context, instruction);
        value = {context.addDirect(Op::Carried, type, operands.values, operands.literals)};
    }
    const ValueId shown = value->whole || value->leaves.empty() ? value->whole : value->leaves[0];
    if (instruction.result() != 0) {
        context.bind(instruction.result(), type, std::move(*value));
    }
    context.recorder.record({.kind = isCarried ? StepKind::Carry : StepKind::Translate,
                             .isDecision = isCarried,
                             .instruction = id,
                             .node = context.builder.block(),
                             .value = shown});
}

} // namespace phiscope::translator
