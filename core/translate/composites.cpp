// Instructions on aggregates that are split only shuffle leaves, and mostly make no IR at all.

#include "core/translate/instructions.h"

#include <algorithm>

namespace phiscope::translator {
namespace {

using ir::Op;
using ir::TypeId;
using ir::ValueId;

/// The leaves that a path of indices picks, and what is left of the path if it goes on into one of them.
struct Part {
    TypeId type;
    std::uint32_t firstLeaf = 0;
    std::span<const spirv::Word> rest;
};

Part locate(const Context& context, TypeId whole, std::span<const spirv::Word> path) {
    Part part{whole, 0, path};
    for (; !part.rest.empty() && context[part.type].splits; part.rest = part.rest.subspan(1)) {
        if (part.rest[0] >= context[part.type].count) {
            context.fail("an index is past the end of " + context[part.type].name);
        }
        part.firstLeaf += context.module().types.firstLeafOfPart(part.type, part.rest[0]);
        part.type = context[part.type].part(part.rest[0]);
    }
    return part;
}

Value extract(Context& context, const spirv::Instruction& instruction, TypeId type) {
    const Part part = locate(context, context.typeOfValue(instruction.operand(0)), instruction.operands().subspan(1));
    const Leaves leaves = context.leaves(instruction.operand(0));
    if (!part.rest.empty()) {
        return {context.addDirect(Op::Extract, type, {leaves[part.firstLeaf]}, part.rest)};
    }
    const auto first = leaves.begin() + part.firstLeaf;
    return {.leaves = {first, first + context[part.type].leaves}};
}

Value insert(Context& context, const spirv::Instruction& instruction) {
    const spirv::Id object = instruction.operand(0);
    const Part part = locate(context, context.typeOfValue(instruction.operand(1)), instruction.operands().subspan(2));
    Leaves leaves = context.leaves(instruction.operand(1));
    if (!part.rest.empty()) {
        ValueId& leaf = leaves[part.firstLeaf];
        leaf = context.addDirect(Op::Insert, part.type, {context.value(object), leaf}, part.rest);
    } else if (context.typeOfValue(object) == part.type) {
        std::ranges::copy(context.leaves(object), leaves.begin() + part.firstLeaf);
    } else {
        context.fail("the object is not of the type of the part that it replaces");
    }
    return {.leaves = std::move(leaves)};
}

Value construct(Context& context, const spirv::Instruction& instruction) {
    Value value;
    for (const spirv::Id part : instruction.operands()) {
        std::ranges::copy(context.leaves(part), std::back_inserter(value.leaves));
    }
    return value;
}

/// OpCompositeConstructReplicateEXT, which older headers have no name for.
constexpr auto constructReplicate = static_cast<spv::Op>(4463);

/// None for a type whose parts the IR cannot list.
std::optional<Value> replicate(Context& context, const spirv::Instruction& instruction, TypeId type) {
    if (!context[type].splits && context[type].kind != ir::TypeKind::Vector) {
        return std::nullopt;
    }
    const Leaves part = context.leaves(instruction.operand(0));
    Leaves leaves;
    for (std::uint32_t count = 0; count < context[type].count; ++count) {
        std::ranges::copy(part, std::back_inserter(leaves));
    }
    return context[type].splits ? Value{.leaves = std::move(leaves)}
                                : Value{context.addDirect(Op::Construct, type, leaves)};
}

Value select(Context& context, const spirv::Instruction& instruction) {
    const ValueId condition = context.value(instruction.operand(0));
    Leaves leaves = context.leaves(instruction.operand(1));
    const Leaves others = context.leaves(instruction.operand(2));
    if (leaves.size() != others.size()) {
        context.fail("the two sides are not of one type");
    }
    for (std::size_t index = 0; index < leaves.size(); ++index) {
        leaves[index] = context.builder.infer(Op::Select, {condition, leaves[index], others[index]});
    }
    return {.leaves = std::move(leaves)};
}

/// Both types have the same leaves, unless a leaf is itself an aggregate that stays whole.
Value copyLogical(Context& context, const spirv::Instruction& instruction, TypeId type) {
    Leaves leaves = context.leaves(instruction.operand(0));
    const auto wanted = context.module().types.leavesOf(type);
    for (std::size_t index = 0; index < std::min(leaves.size(), wanted.size()); ++index) {
        if (context.builder.typeOf(leaves[index]) != wanted[index].type) {
            leaves[index] = context.builder.add(Op::CopyLogical, wanted[index].type, {leaves[index]});
        }
    }
    return {.leaves = std::move(leaves)};
}

/// NonUniform belongs to a result, so a result that is just an old value under a new id needs a copy to carry it.
Value keepingNonUniform(Context& context, Value value) {
    for (ValueId& leaf : value.leaves) {
        if (context.builder.context.flags.nonUniform && !context.module()[leaf].flags.nonUniform) {
            leaf = context.builder.infer(Op::Copy, {leaf});
        }
    }
    return value;
}

} // namespace

std::optional<Value> translateComposite(Context& context, const spirv::Instruction& instruction) {
    if (instruction.type() == 0) {
        return std::nullopt;
    }
    const TypeId type = context.type(instruction.type());
    const bool splits = context[type].splits;
    if (instruction.opcode() == constructReplicate) {
        const std::optional<Value> value = replicate(context, instruction, type);
        return value && splits ? keepingNonUniform(context, *value) : value;
    }
    switch (instruction.opcode()) {
    case spv::Op::OpUndef: return Value{context.builder.undef(type)};
    case spv::Op::OpCompositeExtract: return keepingNonUniform(context, extract(context, instruction, type));
    case spv::Op::OpCompositeInsert: return keepingNonUniform(context, insert(context, instruction));
    case spv::Op::OpCompositeConstruct:
        return splits ? std::optional(keepingNonUniform(context, construct(context, instruction))) : std::nullopt;
    case spv::Op::OpSelect: return splits ? std::optional(select(context, instruction)) : std::nullopt;
    case spv::Op::OpCopyLogical:
        return splits ? std::optional(keepingNonUniform(context, copyLogical(context, instruction, type)))
                      : std::nullopt;
    case spv::Op::OpCopyObject:
        // A copy would hide a pointer from `promote`, and could part a sampled image from its use.
        if (splits || context[type].phiRule == ir::PhiRule::Forbidden) {
            return keepingNonUniform(context, {.leaves = context.leaves(instruction.operand(0))});
        }
        return std::nullopt;
    default: return std::nullopt;
    }
}

} // namespace phiscope::translator
