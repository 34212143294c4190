// Variables, pointers, loads and stores. A pointer is a base that the target chooses, and an offset in bytes.

#include "core/ir/effects.h"
#include "core/ir/printer.h"
#include "core/llvm/lower/context.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace phiscope::llvm {
namespace {

using ir::Op;
using ir::TypeKind;
using Object = ir::MemoryLayout::Object;

/// Variables start at a multiple of this, and one access moves no more.
constexpr std::uint32_t widestAccess = 16;
/// A smaller table is cheaper as selects between constants.
constexpr std::uint64_t smallestTable = 20;
/// A larger variable may stay in memory, where clearing it would cost what no driver spends.
constexpr std::uint64_t largestZeroed = 64;
constexpr std::uint64_t largestTable = std::uint64_t{1} << 20U;

std::uint32_t alignedAfter(std::uint32_t alignment, std::uint64_t step) {
    return std::uint32_t{1} << std::countr_zero(alignment | step);
}

bool isBlock(const ir::Type& type) {
    return type.decorations.block || type.decorations.bufferBlock;
}

/// None for a type that lies in memory and is not reached through a descriptor.
std::optional<DescriptorKind> descriptorKindOf(const Context& context, Space space, ir::TypeId type) {
    const ir::Type& element = context.module.types[context.module.types.withoutArrays(type)];
    if (space == Space::Buffer) {
        return isBlock(element) ? std::optional(DescriptorKind::Buffer) : std::nullopt;
    }
    if (space != Space::Descriptors) {
        return std::nullopt;
    }
    switch (element.kind) {
    case TypeKind::Image: return DescriptorKind::Image;
    case TypeKind::Sampler: return DescriptorKind::Sampler;
    case TypeKind::SampledImage: return DescriptorKind::ImageAndSampler;
    default: return std::nullopt;
    }
}

std::uint64_t descriptorsIn(const Context& context, ir::TypeId type) {
    std::uint64_t count = 1;
    for (; context.module.types[type].isArray(); type = context.module.types[type].element) {
        count = std::min(count * context.layout.count(type), ir::MemoryLayout::mostBytes);
    }
    return count;
}

ir::TypeId pointeeOf(const Context& context, ir::ValueId pointer) {
    const ir::Type& type = context.module.typeOf(pointer);
    if (type.kind != TypeKind::Pointer || !type.element) {
        throw NoLowering("the pointer has no type");
    }
    return type.element;
}

std::string whereItIs(const Context& context, const Variable& variable) {
    switch (variable.space) {
    case Space::Workgroup: return fmt::format("takes {} bytes of the workgroup's shared memory.", variable.bytes);
    case Space::PushConstant: return "is loaded through a pointer that the wave starts with in a scalar register.";
    case Space::Table:
        return fmt::format("only ever holds the same constants, so it becomes a table of {} bytes beside the code.",
                           variable.bytes);
    case Space::Buffer:
    case Space::Descriptors:
        return fmt::format("is reached through its descriptor, which is loaded from the table of set {} at binding {}.",
                           variable.set, variable.binding);
    default: break;
    }
    if (context.module.typeOf(variable.id).storage == spv::StorageClass::Output) {
        return fmt::format("is gathered in registers, and exported as {} when the shader ends.",
                           describeVarying(context, variable.id));
    }
    return fmt::format("gets {} bytes of the invocation's own memory, which LLVM moves to registers where it can.",
                       variable.bytes);
}

/// Remembers what tells whether a private variable is a table, and which outputs are written.
void noteStore(Context& context, const PointerFacts& facts, const Address& address, const Value& value) {
    if (address.space != Space::Private || !facts.variable) {
        return;
    }
    ArrayUse& use = context.arrayUses[facts.variable];
    if (context.module.typeOf(facts.variable).storage == spv::StorageClass::Output) {
        context.outputStores[facts.variable][address.offset.bits.value_or(Context::anyOffset)] = context.writer.site;
        use.varies = true;
    }
    use.varies = use.varies || !address.offset.bits || !value.bits || address.isVolatile;
    for (unsigned byte = 0; !use.varies && byte < value.type.bits / 8U; ++byte) {
        const auto stored = static_cast<std::uint8_t>(*value.bits >> (8 * byte));
        use.varies = use.bytes.try_emplace(*address.offset.bits + byte, stored).first->second != stored;
    }
}

/// Calls `visit(address, type)` for each run of cells that one access can move.
template <typename Visit>
void forEachRun(Context& context, const Address& start, const Object& object, Visit& visit) {
    const ir::Type& type = context.module.types[object.type];
    const std::uint64_t cells = context.cellCount(object.type);
    if (type.isAggregate()) {
        for (std::uint64_t index = 0; cells != 0 && index < context.layout.count(object.type); ++index) {
            forEachRun(context, start, context.layout.part(object, index), visit);
        }
        return;
    }
    const auto at = [&](std::uint64_t offset) {
        Address address = start;
        address.offset = start.offset + context.writer.word(object.offset + offset);
        address.alignment = alignedAfter(start.alignment, object.offset + offset);
        return address;
    };
    const std::vector<Type> types = context.cellTypes(object.type);
    if (type.kind != TypeKind::Vector) {
        const std::uint64_t stride = context.layout.bytes(object.type) / std::max<std::uint64_t>(cells, 1);
        for (std::size_t cell = 0; cell < types.size(); ++cell) {
            visit(at(cell * stride), types[cell], type);
        }
        return;
    }
    // LLVM keeps an indexed array in registers only if it is accessed a scalar at a time.
    const std::uint64_t stride = context.layout.stride(object.type, object.strides);
    const bool isWhole = start.space != Space::Private && start.space != Space::Table && types[0].bits == 8 * stride &&
                         types[0].bits >= 32;
    for (std::uint64_t lane = 0; lane < cells;) {
        const std::uint64_t count = isWhole ? std::min(cells - lane, widestAccess / stride) : 1;
        visit(at(lane * stride), types[0].times(count), type);
        lane += count;
    }
}

bool isPhysicalPointer(const ir::Type& type) {
    return type.kind == TypeKind::Pointer && type.storage == spv::StorageClass::PhysicalStorageBuffer;
}

/// A physical pointer is kept as one address, so its second cell is never in memory.
bool isOffsetOfAddress(Type cell, const ir::Type& leaf) {
    return isPhysicalPointer(leaf) && cell == i32;
}

void storeCells(Context& context, const Address& start, const PointerFacts& facts, ir::TypeId type,
                const Values& cells) {
    if (cells.size() != context.cellCount(type)) {
        throw NoLowering("what is stored does not fit the pointer");
    }
    if (start.space == Space::Private && facts.variable) {
        std::size_t& widest = context.arrayUses[facts.variable].widestCopy;
        widest =
            std::max<std::size_t>(widest, std::ranges::count_if(cells, [](const Value& cell) { return !cell.bits; }));
    }
    std::span<const Value> rest = cells;
    auto visit = [&](const Address& address, Type run, const ir::Type& leaf) {
        if (!isOffsetOfAddress(run, leaf)) {
            Value value = isPhysicalPointer(leaf) ? physicalAddress(rest) : vectorOf(rest.first(run.lanes));
            value = run == i1 ? resize(value, i8) : value;
            noteStore(context, facts, address, value);
            context.target.store(address, value);
        }
        rest = rest.subspan(run.lanes);
    };
    if (start.space != Space::Table) {
        forEachRun(context, start, {type, 0, facts.strides}, visit);
    }
}

Values loadCells(Context& context, const Address& start, const PointerFacts& facts, ir::TypeId type) {
    if (start.space == Space::Private && facts.variable && !start.offset.bits) {
        context.arrayUses[facts.variable].isIndexed = true;
    }
    Values cells;
    auto visit = [&](const Address& address, Type run, const ir::Type& leaf) {
        if (isOffsetOfAddress(run, leaf)) {
            cells.push_back(context.writer.word(0));
        } else if (run == i1) {
            cells.push_back(compare("ne", context.target.load(address, i8), 0));
        } else {
            std::ranges::move(lanesOf(context.target.load(address, run)), std::back_inserter(cells));
        }
    };
    forEachRun(context, start, {type, 0, facts.strides}, visit);
    return cells;
}

/// Shaders do add to variables that they never set. Drivers keep such code, where LLVM would drop all that follows.
void startAsZero(Context& context, const Value& base, ir::TypeId type) {
    auto visit = [&](const Address& address, Type run, const ir::Type& leaf) {
        if (leaf.kind != TypeKind::Pointer && run.kind != Type::Kind::Pointer) {
            context.target.store(address, context.writer.constant(run == i1 ? i8 : run, 0));
        }
    };
    forEachRun(context, {Space::Private, base, context.writer.word(0), widestAccess}, {type}, visit);
}

Held declareVariable(Context& context, ir::ValueId value) {
    const ir::Module& module = context.module;
    const ir::TypeId type = pointeeOf(context, value);
    const ir::Decorations& decorations = module.decorations(value);
    Variable variable{.id = value,
                      .name = plainName(ir::valueName(module, value)),
                      .space = context.spaceOf(module[value].type),
                      .bytes = context.layout.bytes(type),
                      .isBlock = isBlock(module.types[type]),
                      .set = decorations.set.value_or(0),
                      .binding = decorations.binding.value_or(0)};
    Held held{{context.writer.constant(context.target.baseType(variable.space), 0), context.writer.word(0)},
              {.variable = value, .alignment = widestAccess, .isCoherent = decorations.coherent}};
    const std::optional<DescriptorKind> kind = descriptorKindOf(context, variable.space, type);
    if (variable.space == Space::Input || variable.space == Space::Unknown ||
        (!kind && (variable.space == Space::Descriptors || variable.space == Space::Buffer))) {
        return held;
    }
    if (kind) {
        const ir::Type& element = module.types[module.types.withoutArrays(type)];
        variable.kind = *kind;
        variable.bytes = context.layout.bytes(module.types.withoutArrays(type));
        variable.descriptors = descriptorsIn(context, type);
        held.pointer.isReadOnly =
            decorations.nonWritable ||
            (module.typeOf(value).storage == spv::StorageClass::Uniform && !element.decorations.bufferBlock);
    }
    if (const auto table = context.tables.find(value);
        table != context.tables.end() && variable.bytes >= smallestTable && variable.bytes <= largestTable) {
        held.pointer.space = variable.space = Space::Table;
        variable.content.resize(variable.bytes);
        for (const auto& [offset, byte] : table->second.bytes) {
            if (offset < variable.bytes) {
                variable.content[offset] = byte;
            }
        }
    }
    context.note(value, whereItIs(context, variable), variable.space == Space::Table);
    context.writer.inPrologue([&] { held.cells[0] = context.target.declare(variable); });
    if (variable.space == Space::Private && !module.types[type].isArray() && variable.bytes <= largestZeroed) {
        context.writer.inPrologue([&] { startAsZero(context, held.cells[0], type); });
    }
    if (!module.operands(value).empty() && variable.space == Space::Private) {
        const Address start{variable.space, held.cells[0], held.cells[1], widestAccess};
        storeCells(context, start, held.pointer, type, context.operand(value, 0));
    }
    return held;
}

/// A 32-bit offset is cheapest, but a physical pointer can go further than that, and backwards.
void step(Context& context, Held& pointer, Space space, const Value& index, std::uint64_t stride, bool canBeNegative) {
    if (space == Space::Physical && (canBeNegative || index.type == i64)) {
        pointer.cells[0] = pointer.cells[0] + resize(index, i64, true) * context.writer.constant(i64, stride);
    } else {
        pointer.cells[1] = pointer.cells[1] + resize(index, i32, true) * context.writer.word(stride);
    }
    pointer.pointer.alignment = alignedAfter(pointer.pointer.alignment, index.bits.value_or(1) * stride);
}

std::uint64_t strideOfPointer(const Context& context, ir::ValueId pointer) {
    const std::uint64_t stated = context.layout.stride(context.module[pointer].type);
    return stated != 0 ? stated : std::max<std::uint64_t>(context.layout.bytes(pointeeOf(context, pointer)), 1);
}

Held lowerAccess(Context& context, ir::ValueId value) {
    const ir::Module& module = context.module;
    const ir::ValueId from = context.operandId(value, 0);
    const Space space = context.spaceOf(from);
    Held pointer = context[from];
    PointerFacts& facts = pointer.pointer;
    ir::TypeId type = pointeeOf(context, from);
    std::size_t at = 1;
    if (module[value].op == Op::PointerAccess) {
        const Value& count = context.operand(value, at++).at(0);
        if (const auto kind = descriptorKindOf(context, space, type)) {
            pointer.cells[0] = context.target.descriptorAt(pointer.cells[0], resize(count, i32, true), *kind);
        } else {
            step(context, pointer, space, count, strideOfPointer(context, from), true);
        }
    }
    for (; at < module.operands(value).size(); ++at) {
        const Value& index = context.operand(value, at).at(0);
        const ir::Type& whole = module.types[type];
        const auto kind = whole.isArray() ? descriptorKindOf(context, space, type) : std::nullopt;
        if (kind) {
            type = whole.element;
            const Value first = resize(index, i32) * context.writer.word(descriptorsIn(context, type));
            pointer.cells[0] = context.target.descriptorAt(pointer.cells[0], first, *kind);
        } else if (whole.kind == TypeKind::Struct && index.bits && *index.bits < whole.members.size()) {
            const Object member = context.layout.part({type}, *index.bits);
            const ir::Decorations& decorations = whole.memberInfo[*index.bits].decorations;
            step(context, pointer, space, context.writer.word(1), member.offset, false);
            facts.strides = member.strides;
            facts.isReadOnly = facts.isReadOnly || decorations.nonWritable;
            facts.isCoherent = facts.isCoherent || decorations.coherent;
            type = member.type;
        } else if (whole.isArray() || whole.kind == TypeKind::Matrix || whole.kind == TypeKind::Vector) {
            step(context, pointer, space, index, context.layout.stride(type, facts.strides), false);
            type = whole.element;
        } else {
            throw NoLowering(fmt::format("an index leads into a {}", whole.name));
        }
    }
    return pointer;
}

/// The address of a load or a store, with what its memory operands add.
Address accessedAddress(Context& context, ir::ValueId access) {
    Address address = addressOf(context, context.operandId(access, 0));
    const auto literals = context.module.literals(access);
    const auto has = [&](spv::MemoryAccessMask mask) {
        return !literals.empty() && (literals[0] & static_cast<spirv::Word>(mask)) != 0;
    };
    address.isVolatile = ir::isVolatile(context.module, access);
    address.isCoherent = address.isCoherent || address.isVolatile || has(spv::MemoryAccessMask::MakePointerAvailable) ||
                         has(spv::MemoryAccessMask::MakePointerVisible);
    if (has(spv::MemoryAccessMask::Aligned) && literals.size() > 1) {
        address.alignment = alignedAfter(widestAccess, literals[1]);
    }
    return address;
}

Held loadDescriptors(Context& context, ir::ValueId pointer, ir::TypeId type) {
    const std::optional<DescriptorKind> kind = descriptorKindOf(context, Space::Descriptors, type);
    if (!kind) {
        throw NoLowering(fmt::format("no descriptor is known for a {}", context.module.types[type].name));
    }
    Held held{.pointer = {.isCoherent = context[pointer].pointer.isCoherent}};
    for (std::uint32_t index = 0; held.cells.size() < context.cellCount(type); ++index) {
        const Value& first = context[pointer].cells.at(0);
        const Value descriptor =
            index == 0 ? first : context.target.descriptorAt(first, context.writer.word(index), *kind);
        held.cells.push_back(descriptor);
        if (*kind == DescriptorKind::ImageAndSampler) {
            held.cells.push_back(context.target.samplerOf(descriptor));
        }
    }
    return held;
}

Held lowerLoad(Context& context, ir::ValueId value) {
    const ir::ValueId pointer = context.operandId(value, 0);
    const ir::TypeId type = context.module[value].type;
    switch (context.spaceOf(pointer)) {
    case Space::Input: return {loadInput(context, pointer, {})};
    case Space::Descriptors: return loadDescriptors(context, pointer, type);
    default: return {loadCells(context, accessedAddress(context, value), context[pointer].pointer, type)};
    }
}

Held lowerStore(Context& context, ir::ValueId value) {
    const ir::ValueId stored = context.operandId(value, 1);
    context.escape(context[stored]);
    storeCells(context, accessedAddress(context, value), context[context.operandId(value, 0)].pointer,
               context.module[stored].type, context[stored].cells);
    return {};
}

Value runtimeArrayLength(Context& context, ir::ValueId value) {
    const ir::ValueId block = context.operandId(value, 0);
    const ir::TypeId type = pointeeOf(context, block);
    const auto literals = context.module.literals(value);
    if (context.spaceOf(block) != Space::Buffer || literals.empty() ||
        literals[0] >= context.module.types[type].members.size()) {
        throw NoLowering("the array is in no buffer");
    }
    const Object array = context.layout.part({type}, literals[0]);
    const Value start = context[block].cells.at(1) + context.writer.word(array.offset);
    const Value bytes = builtin("usub.sat", {context.target.bufferBytes(context[block].cells[0]), start});
    const Value stride = context.writer.word(std::max<std::uint64_t>(context.layout.stride(array.type), 1));
    return resize(binary("udiv", bytes, stride), context.scalarType(context.module[value].type));
}

Value comparePointers(Context& context, ir::ValueId value) {
    const ir::ValueId first = context.operandId(value, 0);
    const ir::ValueId second = context.operandId(value, 1);
    context.escape(context[first]);
    context.escape(context[second]);
    const bool isPhysical = context.spaceOf(first) == Space::Physical;
    const auto place = [&](ir::ValueId pointer) {
        return isPhysical ? physicalAddress(context[pointer].cells) : context[pointer].cells.at(1);
    };
    const Value a = place(first);
    const Value b = place(second);
    if (context.module[value].op == Op::PtrDiff) {
        const Value stride = context.writer.constant(a.type, strideOfPointer(context, first));
        return resize(binary("sdiv", a - b, stride), context.scalarType(context.module[value].type), true);
    }
    Value isSame = compare("eq", a, b);
    if (!isPhysical) {
        isSame = isSame & compare("eq", context[first].cells[0], context[second].cells[0]);
    }
    return context.module[value].op == Op::PtrEqual ? isSame : ~isSame;
}

} // namespace

Address addressOf(Context& context, ir::ValueId pointer) {
    const Space space = context.spaceOf(pointer);
    const Held& held = context[pointer];
    if (space == Space::Unknown || space == Space::Input || space == Space::Descriptors || space == Space::Texel) {
        const bool isOutput = context.module.typeOf(pointer).storage == spv::StorageClass::Output;
        throw NoLowering(isOutput ? "the outputs of this stage have none" : "this kind of memory has none");
    }
    return {space,
            held.cells.at(0),
            held.cells.at(1),
            held.pointer.alignment,
            held.pointer.isReadOnly,
            held.pointer.isCoherent};
}

Value physicalAddress(std::span<const Value> cells) {
    return cells[0] + resize(cells[1], i64);
}

Values physicalPointer(const Value& address) {
    return {address, address.writer->word(0)};
}

void clearWorkgroupMemory(Context& context) {
    Writer& writer = context.writer;
    bool clearedAny = false;
    for (const ir::ValueId global : context.module.globals()) {
        if (context.module[global].op != Op::Variable || context.module.operands(global).empty() ||
            context.module.typeOf(global).storage != spv::StorageClass::Workgroup) {
            continue;
        }
        Address address = addressOf(context, global);
        context.enter(global);
        const std::uint64_t bytes = context.layout.bytes(pointeeOf(context, global));
        const std::uint32_t size = alignedAfter(4, bytes);
        // Each invocation clears every so-manieth word.
        const Value start = localInvocationIndex(context) * writer.word(size);
        const Label before = writer.block();
        const Label test = writer.label("clear");
        const Label body = writer.label("clear.word");
        const Label after = writer.label("cleared");
        writer.branch(test);
        writer.start(test);
        const Phi offset = writer.phi(i32);
        writer.branch(compare("ult", offset.value, writer.word(bytes)), body, after);
        writer.start(body);
        address.offset = offset.value;
        address.alignment = size;
        context.target.store(address, writer.constant(Type::integer(8 * size), 0));
        writer.addSource(offset, start, before);
        writer.addSource(offset, offset.value + writer.word(size * context.stage.invocations()), body);
        writer.branch(test);
        writer.start(after);
        clearedAny = true;
    }
    if (clearedAny) {
        context.target.fence(spv::Scope::Workgroup, "release");
        context.target.barrier(spv::Scope::Workgroup);
        context.target.fence(spv::Scope::Workgroup, "acquire");
    }
}

std::optional<Held> lowerMemory(Context& context, ir::ValueId value) {
    switch (context.module[value].op) {
    case Op::Variable: return declareVariable(context, value);
    case Op::Access:
    case Op::PointerAccess: return lowerAccess(context, value);
    case Op::Load: return lowerLoad(context, value);
    case Op::Store: return lowerStore(context, value);
    case Op::ArrayLength: return Held{{runtimeArrayLength(context, value)}};
    case Op::PtrEqual:
    case Op::PtrNotEqual:
    case Op::PtrDiff: return Held{{comparePointers(context, value)}};
    default: return std::nullopt;
    }
}

} // namespace phiscope::llvm
