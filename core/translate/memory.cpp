// Variables, access chains, loads and stores. Local memory is accessed a leaf at a time, so that `promote` meets only
// leaves. Other memory is accessed whole, as the module does it, since its layout and its ordering may matter.

#include "core/ir/paths.h"
#include "core/spirv/branches.h"
#include "core/translate/instructions.h"

#include <fmt/format.h>

namespace phiscope::translator {
namespace {

using ir::NameKind;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;
using Mask = spv::MemoryAccessMask;

/// A chain of chains would otherwise have names that grow with its length.
constexpr std::size_t longestPath = 80;

constexpr spirv::Word bit(Mask mask) {
    return static_cast<spirv::Word>(mask);
}

/// One set of memory operands.
struct MemoryAccess {
    spirv::Word mask = 0;
    spirv::Word alignment = 0;
    spirv::Id availableScope = 0;
    spirv::Id visibleScope = 0;
    /// The operand word after it.
    std::size_t end = 0;
};

constexpr spirv::Word knownBits = bit(Mask::Volatile) | bit(Mask::Aligned) | bit(Mask::Nontemporal) |
                                  bit(Mask::MakePointerAvailable) | bit(Mask::MakePointerVisible) |
                                  bit(Mask::NonPrivatePointer);

MemoryAccess readAccess(const spirv::Instruction& instruction, std::size_t at) {
    MemoryAccess access{.mask = instruction.operand(at++)};
    const auto take = [&](Mask mask) { return (access.mask & bit(mask)) != 0 ? instruction.operand(at++) : 0; };
    access.alignment = take(Mask::Aligned);
    access.availableScope = take(Mask::MakePointerAvailable);
    access.visibleScope = take(Mask::MakePointerVisible);
    access.end = at;
    return access;
}

/// Only a store makes its pointer available, and only a load makes it visible.
Operands withAccess(Context& context, Op op, std::vector<ValueId> values, const MemoryAccess& access) {
    Operands operands{std::move(values)};
    const spirv::Word mask = access.mask & ~bit(op == Op::Load ? Mask::MakePointerAvailable : Mask::MakePointerVisible);
    if (mask != 0) {
        operands.literals.push_back(mask);
    }
    if ((mask & bit(Mask::Aligned)) != 0) {
        operands.literals.push_back(access.alignment);
    }
    if (const spirv::Id scope = op == Op::Load ? access.visibleScope : access.availableScope; scope != 0) {
        operands.values.push_back(context.value(scope));
    }
    return operands;
}

std::string pathOf(Context& context, ValueId pointer) {
    return std::string(context.module().names[context.builder.names().stem(context.module()[pointer].name)]);
}

const ir::Type& pointerType(Context& context, ValueId pointer) {
    const ir::Type& type = context.module().typeOf(pointer);
    if (type.kind != TypeKind::Pointer) {
        context.fail(fmt::format("a pointer is needed here, not a {}", type.name));
    }
    return type;
}

bool goesByLeaves(Context& context, ValueId pointer, TypeId type, const MemoryAccess& access) {
    const ir::Type& through = pointerType(context, pointer);
    if (!context[type].splits || through.element != type) {
        return false;
    }
    // A matrix that the module may only store cannot be taken apart or put together as a value.
    return context[type].phiRule == ir::PhiRule::Forbidden ||
           (through.storage == spv::StorageClass::Function && (access.mask & bit(Mask::Volatile)) == 0);
}

/// Local memory needs none of the memory operands. The alignment of a whole does not hold for its parts.
MemoryAccess accessToLeaves(Context& context, ValueId pointer, MemoryAccess access) {
    if (pointerType(context, pointer).storage == spv::StorageClass::Function) {
        return {.mask = access.mask & bit(Mask::Volatile)};
    }
    access.mask &= ~bit(Mask::Aligned);
    return access;
}

Leaves leafPointers(Context& context, ValueId pointer, TypeId type) {
    ir::Builder& builder = context.builder;
    const auto paths = ir::leafPaths(context.module(), pathOf(context, pointer), type);
    Leaves pointers;
    for (const ir::Types::Leaf& leaf : builder.types().leavesOf(type)) {
        Leaves operands{pointer};
        for (const spirv::Word index : leaf.path) {
            operands.push_back(builder.index(index));
        }
        const ValueId access = builder.add(
            Op::Access, builder.types().pointer(pointerType(context, pointer).storage, leaf.type), operands);
        builder.rename(access, NameKind::Pointer, builder.names().symbol(paths[pointers.size()]));
        pointers.push_back(access);
    }
    return pointers;
}

Value load(Context& context, ValueId pointer, TypeId type, const MemoryAccess& access) {
    const ir::Module& module = context.module();
    const auto named = [&](ValueId loaded) {
        const ir::NameId name = module[module.operands(loaded)[0]].name;
        if (name && module.names[name].kind == NameKind::Pointer) {
            context.builder.rename(loaded, NameKind::Path, module.names[name].symbol);
        }
        return loaded;
    };
    if (!goesByLeaves(context, pointer, type, access)) {
        if (access.mask == 0) {
            return {named(context.addDirect(Op::Load, type, {pointer}))};
        }
        const Operands operands = withAccess(context, Op::Load, {pointer}, access);
        return {named(context.addDirect(Op::Load, type, operands.values, operands.literals))};
    }
    Leaves leaves = leafPointers(context, pointer, type);
    for (ValueId& leaf : leaves) {
        const Operands operands = withAccess(context, Op::Load, {leaf}, accessToLeaves(context, pointer, access));
        leaf = named(context.builder.infer(Op::Load, operands.values, operands.literals));
    }
    return {.leaves = std::move(leaves)};
}

/// Returns the last store.
Value store(Context& context, ValueId pointer, TypeId type, Value value, const MemoryAccess& access) {
    if (!goesByLeaves(context, pointer, type, access)) {
        const ValueId whole = value.whole ? value.whole : context.join(type, value.leaves);
        const Operands operands = withAccess(context, Op::Store, {pointer, whole}, access);
        return {context.builder.infer(Op::Store, operands.values, operands.literals)};
    }
    const Leaves leaves = value.leaves.empty() ? context.split(value.whole) : std::move(value.leaves);
    const Leaves pointers = leafPointers(context, pointer, type);
    ValueId last;
    for (std::size_t index = 0; index < leaves.size(); ++index) {
        const Operands operands =
            withAccess(context, Op::Store, {pointers[index], leaves[index]}, accessToLeaves(context, pointer, access));
        last = context.builder.infer(Op::Store, operands.values, operands.literals);
    }
    return {last};
}

Value store(Context& context, ValueId pointer, spirv::Id object, const MemoryAccess& access) {
    const TypeId type = context.typeOfValue(object);
    const bool byLeaves = goesByLeaves(context, pointer, type, access);
    return store(context, pointer, type,
                 byLeaves ? Value{.leaves = context.leaves(object)} : Value{context.value(object)}, access);
}

std::optional<Value> copyMemory(Context& context, const spirv::Instruction& instruction) {
    const ValueId target = context.value(instruction.operand(0));
    const ValueId source = context.value(instruction.operand(1));
    const MemoryAccess writing = readAccess(instruction, 2);
    const MemoryAccess reading =
        writing.end < instruction.operands().size() ? readAccess(instruction, writing.end) : writing;
    const TypeId type = pointerType(context, source).element ? pointerType(context, source).element
                                                             : pointerType(context, target).element;
    if (!type || context[type].phiRule == ir::PhiRule::Forbidden || ((writing.mask | reading.mask) & ~knownBits) != 0) {
        return std::nullopt;
    }
    return store(context, target, type, load(context, source, type, reading), writing);
}

Value variable(Context& context, const spirv::Instruction& instruction) {
    const ValueId pointer = context.addDirect(Op::Variable, context.type(instruction.type()), {});
    if (pointerType(context, pointer).storage != spv::StorageClass::Function ||
        !pointerType(context, pointer).element) {
        context.fail("a variable in a function must point at a type in Function storage");
    }
    context.builder.rename(pointer, NameKind::Pointer,
                           context.builder.names().symbol(context.nameOf(instruction.result())));
    if (const spirv::Id initializer = instruction.operand(1); initializer != 0) {
        store(context, pointer, initializer, {});
    }
    return {pointer};
}

std::string chainPath(Context& context, std::span<const ValueId> operands) {
    const ir::Module& module = context.module();
    const ir::Instruction base = module[operands[0]];
    const bool isNamelessBlock =
        base.op == Op::Variable && base.flags.global && context.source.name(module.spirvIdOf(operands[0])).empty();
    std::string path = pathOf(context, operands[0]);
    TypeId type = context[base.type].element;
    for (const ValueId index : operands.subspan(1)) {
        if (!type || path.size() > longestPath) {
            break;
        }
        const ir::Type& whole = context[type];
        if (module[index].op != Op::Constant) {
            const ir::NameId name = module[index].name;
            const bool isTelling = module.names.isTelling(name);
            path +=
                fmt::format("[{}]", isTelling ? module.names[module.names[name].symbol].substr(0, longestPath) : "");
            type = whole.element;
            continue;
        }
        const auto number = static_cast<std::uint32_t>(module.constantBits(index));
        const bool startsAfresh = isNamelessBlock && type == context[base.type].element &&
                                  number < whole.memberInfo.size() && !whole.memberInfo[number].name.empty();
        path = ir::partPath(module, startsAfresh ? "" : path, type, number);
        type = whole.kind != TypeKind::Struct || number < whole.count ? whole.part(number) : TypeId();
    }
    return path;
}

/// The passes follow a chain back to its variable at every load and store.
void checkChainLength(const Context& context, ValueId base) {
    const ir::Module& module = context.module();
    for (std::uint32_t links = 1; module[base].op == Op::Access; base = module.operands(base)[0]) {
        if (++links > spirv::maxNesting) {
            context.fail(fmt::format("access chains nest deeper than the limit of {} levels", spirv::maxNesting));
        }
    }
}

Value accessChain(Context& context, const spirv::Instruction& instruction) {
    const Operands operands = gather(context, instruction);
    checkChainLength(context, operands.values[0]);
    const ValueId pointer = context.addDirect(Op::Access, context.type(instruction.type()), operands.values);
    if (context.module()[operands.values[0]].name) {
        context.builder.rename(pointer, NameKind::Pointer,
                               context.builder.names().symbol(chainPath(context, operands.values)));
    }
    return {pointer};
}

} // namespace

std::optional<Value> translateMemory(Context& context, const spirv::Instruction& instruction) {
    const auto isKnown = [&](std::size_t at) { return (instruction.operand(at) & ~knownBits) == 0; };
    switch (instruction.opcode()) {
    case spv::Op::OpVariable: return variable(context, instruction);
    case spv::Op::OpLoad:
        return isKnown(1) ? std::optional(load(context, context.value(instruction.operand(0)),
                                               context.type(instruction.type()), readAccess(instruction, 1)))
                          : std::nullopt;
    case spv::Op::OpStore:
        return isKnown(2) ? std::optional(store(context, context.value(instruction.operand(0)), instruction.operand(1),
                                                readAccess(instruction, 2)))
                          : std::nullopt;
    case spv::Op::OpCopyMemory: return copyMemory(context, instruction);
    // Being in bounds is only a promise, so it can be dropped.
    case spv::Op::OpAccessChain:
    case spv::Op::OpInBoundsAccessChain: return accessChain(context, instruction);
    case spv::Op::OpInBoundsPtrAccessChain:
        return Value{context.addDirect(Op::PointerAccess, context.type(instruction.type()),
                                       gather(context, instruction).values)};
    default: return std::nullopt;
    }
}

} // namespace phiscope::translator
