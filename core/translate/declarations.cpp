#include "core/translate/declarations.h"

#include "core/ir/typing.h"
#include "core/spirv/debug_info.h"
#include "core/translate/instructions.h"

#include <algorithm>

namespace phiscope::translator {
namespace {

using ir::Op;
using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;

bool isScalar(const ir::Type& type) {
    return type.kind == TypeKind::Bool || type.kind == TypeKind::Int || type.kind == TypeKind::Float;
}

std::uint64_t scalarBits(const spirv::Instruction& instruction) {
    const bool isTrue =
        instruction.opcode() == spv::Op::OpConstantTrue || instruction.opcode() == spv::Op::OpSpecConstantTrue;
    return isTrue ? 1 : instruction.operand(0) | (std::uint64_t{instruction.operand(1)} << 32U);
}

ValueId wellTyped(Context& context, Op op, TypeId type, const Operands& operands) {
    const bool fits = ir::typingFault(context.module(), op, type, operands.values, operands.literals).empty();
    return fits ? context.builder.addGlobal(op, type, operands.values, operands.literals) : ValueId();
}

ValueId composite(Context& context, const spirv::Instruction& instruction, TypeId type) {
    const ir::Module& module = context.module();
    const Operands parts = gather(context, instruction);
    const auto isLane = [&](ValueId part) {
        return module[part].op == Op::Constant && module[part].type == context[type].element;
    };
    if (context[type].kind != TypeKind::Vector || parts.values.size() != context[type].count ||
        !std::ranges::all_of(parts.values, isLane)) {
        return context[type].kind == TypeKind::Opaque ? ValueId() : wellTyped(context, Op::Construct, type, parts);
    }
    std::vector<std::uint64_t> lanes;
    lanes.reserve(parts.values.size());
    for (const ValueId part : parts.values) {
        lanes.push_back(module.constantBits(part));
    }
    return context.builder.constant(type, lanes);
}

/// None for a declaration that the IR does not model.
ValueId modelled(Context& context, const spirv::Instruction& instruction, TypeId type) {
    ir::Builder& builder = context.builder;
    switch (instruction.opcode()) {
    case spv::Op::OpConstant:
    case spv::Op::OpConstantTrue:
    case spv::Op::OpConstantFalse:
        return isScalar(context[type]) ? builder.constant(type, {scalarBits(instruction)}) : ValueId();
    case spv::Op::OpSpecConstant:
    case spv::Op::OpSpecConstantTrue:
    case spv::Op::OpSpecConstantFalse: {
        const std::uint32_t width = context[type].width;
        const std::uint64_t bits =
            scalarBits(instruction) & (width % 64 == 0 ? UINT64_MAX : (std::uint64_t{1} << width) - 1);
        const std::array words = {static_cast<spirv::Word>(bits), static_cast<spirv::Word>(bits >> 32U)};
        return isScalar(context[type]) ? builder.addGlobal(Op::SpecConstant, type, {}, words) : ValueId();
    }
    case spv::Op::OpConstantComposite:
    case spv::Op::OpSpecConstantComposite: return composite(context, instruction, type);
    case spv::Op::OpConstantNull: return builder.zero(type);
    case spv::Op::OpUndef: return builder.undef(type);
    case spv::Op::OpSpecConstantOp: {
        const auto op = ir::opForOpcode(static_cast<spv::Op>(instruction.operand(0)));
        return op ? wellTyped(context, *op, type, gather(context, instruction, 1)) : ValueId();
    }
    case spv::Op::OpVariable:
        if (context[type].kind != TypeKind::Pointer) {
            context.fail("a variable's type must be a pointer");
        }
        return builder.addGlobal(Op::Variable, type, gather(context, instruction, 1).values);
    default: return {};
    }
}

/// A block with no instance name, whose members GLSL calls by their own names, goes by the name of its type.
std::string variableName(const Context& context, spirv::Id id, TypeId pointer) {
    const TypeId pointee = context[pointer].element;
    const bool isNamelessBlock = context.source.name(id).empty() && pointee &&
                                 context[pointee].kind == TypeKind::Struct &&
                                 !context.source.name(context[pointee].spirvId).empty();
    return isNamelessBlock ? context[pointee].name : context.nameOf(id);
}

} // namespace

void translateDeclaration(Context& context, spirv::InstructionId id) {
    const spirv::Instruction& instruction = context.source[id];
    if (spirv::isDebugInfo(context.source, instruction)) {
        return;
    }
    context.beginInstruction(id);
    if (instruction.opcode() == spv::Op::OpExtInstImport) {
        context.noteImport(instruction);
    }
    if (translateType(context, instruction) || instruction.type() == 0) {
        return;
    }
    ir::Builder& builder = context.builder;
    const TypeId type = context.type(instruction.type());
    ValueId value = modelled(context, instruction, type);
    if (!value) {
        value = builder.addGlobal(Op::Declared, type);
    }
    const ir::Instruction made = context.module()[value];
    const bool printsItself = made.op == Op::Constant || made.op == Op::Null || made.op == Op::Undef ||
                              (made.op == Op::Construct && instruction.opcode() == spv::Op::OpConstantComposite);
    // Equal constants are one value, so they have no decorations of their own.
    if (made.op == Op::Variable || made.op == Op::SpecConstant || made.op == Op::Declared) {
        builder.decorate(value, readDecorations(context.source, instruction.result()));
    }
    if (!printsItself && !made.name) {
        const bool isPointer = context[type].kind == TypeKind::Pointer;
        const spirv::Id result = instruction.result();
        builder.rename(
            value, isPointer ? ir::NameKind::Pointer : ir::NameKind::Path,
            builder.names().symbol(isPointer ? variableName(context, result, type) : context.nameOf(result)));
    }
    context.bind(instruction.result(), type, {value});
}

} // namespace phiscope::translator
