// Descriptors, buffers and the other kinds of memory.

#include "core/base/diagnostic.h"
#include "core/llvm/amdgpu/amdgpu.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::llvm {
namespace {

constexpr Type globalPointer = Type::pointer(1);
constexpr Type sharedPointer = Type::pointer(3);
constexpr Type constantPointer = Type::pointer(4);
constexpr Type scratchPointer = Type::pointer(5);
constexpr Type bufferPointer = Type::pointer(7);
constexpr Type descriptorPointer = Type::pointer(8);

constexpr std::uint32_t imageDescriptorBytes = 32;
/// The room that an array of descriptors with no stated length gets.
constexpr std::uint64_t unsizedDescriptors = 4096;
/// Higher sets share the table of this one, since a wave starts with only so many scalar registers.
constexpr std::uint32_t lastTable = 7;

std::uint32_t descriptorBytes(DescriptorKind kind) {
    switch (kind) {
    case DescriptorKind::Image: return imageDescriptorBytes;
    case DescriptorKind::ImageAndSampler: return imageDescriptorBytes + 16;
    default: return 16;
    }
}

std::string syncScope(spv::Scope scope) {
    switch (scope) {
    case spv::Scope::Invocation:
    case spv::Scope::Subgroup: return R"(syncscope("wavefront") )";
    case spv::Scope::Workgroup: return R"(syncscope("workgroup") )";
    default: return R"(syncscope("agent") )";
    }
}

/// Through such a pointer, LLVM can reuse loads and drop dead stores, which it cannot with the intrinsics.
Value pointerIntoBuffer(const Address& address) {
    const Value buffer =
        address.base.writer->add(descriptorPointer, fmt::format("load {}, {}, align 16, !invariant.load !5",
                                                                descriptorPointer.text(), address.base.typed()));
    return advance(convert("addrspacecast", buffer, bufferPointer), address.offset);
}

/// The intrinsics of buffers move 64-bit numbers as pairs of words.
Type movedAs(Type type) {
    return type.kind != Type::Kind::Pointer && type.bits == 64 ? i32.times(std::size_t{2} * type.lanes) : type;
}

} // namespace

Type AmdgpuTarget::baseType(Space space) const {
    switch (space) {
    case Space::Private: return scratchPointer;
    case Space::Workgroup: return sharedPointer;
    case Space::Table: return constantPointer;
    case Space::Physical: return i64;
    case Space::Buffer:
    case Space::PushConstant:
    case Space::Descriptors: return tablePointer;
    default: return i32;
    }
}

Value AmdgpuTarget::declare(const Variable& variable) {
    const std::string global = fmt::format("@{}_{}", variable.name, ++globalsMade_);
    switch (variable.space) {
    case Space::Private:
        return writer.add(scratchPointer,
                          fmt::format("alloca [{} x i32], align 16, addrspace(5)", (variable.bytes + 3) / 4));
    case Space::Workgroup:
        if (variable.isBlock) {
            sharedBlockBytes_ = std::max({sharedBlockBytes_, variable.bytes, std::uint64_t{1}});
            return writer.named(sharedPointer, "@shared");
        }
        writer.declare(
            fmt::format("{} = internal addrspace(3) global [{} x i8] undef, align 16", global, variable.bytes));
        return writer.named(sharedPointer, global);
    case Space::Table:
        writer.declare(fmt::format("{} = internal unnamed_addr addrspace(4) constant {}, align 16", global,
                                   byteArray(variable.content)));
        return writer.named(constantPointer, global);
    case Space::PushConstant: return scalarArgument(tablePointer, "push");
    case Space::Buffer:
    case Space::Descriptors: break;
    default: throw NoLowering("this kind of memory has no variables");
    }
    const std::uint32_t table = std::min(variable.set, lastTable);
    const auto [offset, isNew] = descriptorOffsets_.try_emplace(
        {variable.set, variable.binding, static_cast<std::uint32_t>(variable.kind)}, tableBytes_[table]);
    if (isNew) {
        const std::uint64_t count = variable.descriptors == 0 ? unsizedDescriptors : variable.descriptors;
        tableBytes_[table] += count * descriptorBytes(variable.kind);
    }
    return advance(scalarArgument(tablePointer, fmt::format("set{}", table)), writer.word(offset->second));
}

Value AmdgpuTarget::descriptorAt(const Value& first, const Value& index, DescriptorKind kind) {
    // Without the capability, every lane promises the same index. With it, LLVM loops over the descriptors of a wave
    // wherever it cannot prove that there is only one.
    const bool canVary = !index.bits && allowsNonUniform_;
    const Value uniform = index.bits || canVary ? index : readFirstLane(index);
    Value pointer = advance(first, uniform * writer.word(descriptorBytes(kind)));
    if (canVary || varyingDescriptors_.contains(first.text)) {
        varyingDescriptors_.insert(pointer.text);
    }
    return pointer;
}

Value AmdgpuTarget::samplerOf(const Value& descriptor) {
    return advance(descriptor, writer.word(imageDescriptorBytes));
}

Value AmdgpuTarget::descriptor(const Value& pointer, unsigned words) {
    const Type type = i32.times(words);
    return writer.add(type, fmt::format("load {}, {}, align 16, !invariant.load !5", type.text(), pointer.typed()));
}

Value AmdgpuTarget::pointerTo(const Address& address) {
    if (address.space == Space::Physical) {
        return advance(convert("inttoptr", address.base, globalPointer), resize(address.offset, i64));
    }
    if (address.space == Space::Buffer) {
        // A buffer's descriptor starts with its address, in 48 bits.
        const Values words = lanesOf(descriptor(address.base, 4));
        const Value start = fromWords(Values{words[0], words[1] & 0xFFFF}, i64);
        return advance(convert("inttoptr", start, globalPointer), resize(address.offset, i64));
    }
    if (address.space != Space::Private || address.offset.bits || address.alignment < 4) {
        return advance(address.base, address.offset);
    }
    // LLVM keeps an array in registers only if it is indexed by its elements.
    const Value index = binary("lshr exact", address.offset, writer.word(2));
    return writer.add(scratchPointer,
                      fmt::format("getelementptr inbounds i32, {}, {}", address.base.typed(), index.typed()));
}

Value AmdgpuTarget::cachePolicy(bool isCoherent, bool isVolatile, bool isLoad) {
    constexpr std::uint32_t passesFirstCache = 1;
    constexpr std::uint32_t passesSecondCache = 4;
    constexpr std::uint32_t deviceScope = 16;
    std::uint32_t policy = isVolatile ? 1U << 31U : 0;
    if (isCoherent && generation() == Generation::Rdna4) {
        policy |= deviceScope;
    } else if (isCoherent) {
        policy |= passesFirstCache | (isLoad && generation() == Generation::Rdna2 ? passesSecondCache : 0);
    }
    return writer.word(policy);
}

Value AmdgpuTarget::load(const Address& address, Type type) {
    if (address.space == Space::PushConstant) {
        return writer.add(type, fmt::format("load {}, {}, align {}, !invariant.load !5", type.text(),
                                            pointerTo(address).typed(), address.alignment));
    }
    if (address.space != Space::Buffer) {
        const bool skipsCache = address.isCoherent && address.space == Space::Physical;
        return loadAt(pointerTo(address), type, address.alignment, address.isVolatile || skipsCache);
    }
    const Type moved = movedAs(type);
    // LLVM turns a scalar load into a vector load where the offset differs between lanes.
    if (address.isReadOnly && !address.isCoherent && moved.bits == 32 &&
        !varyingDescriptors_.contains(address.base.text)) {
        const Value buffer = descriptor(address.base, 4);
        return bitcast(
            writer.intrinsic(moved, "amdgcn.s.buffer.load", {buffer, address.offset, writer.word(0)}, {moved}), type);
    }
    if (!address.isCoherent && moved.bits == 32) {
        return bitcast(loadAt(pointerIntoBuffer(address), moved, std::max(address.alignment, 4U)), type);
    }
    const Value buffer = descriptor(address.base, 4);
    const Value policy = cachePolicy(address.isCoherent, address.isVolatile, true);
    return bitcast(
        writer.intrinsic(moved, "amdgcn.raw.buffer.load", {buffer, address.offset, writer.word(0), policy}, {moved}),
        type);
}

void AmdgpuTarget::store(const Address& address, const Value& value) {
    if (address.space != Space::Buffer) {
        storeAt(pointerTo(address), value, address.alignment, address.isVolatile);
        return;
    }
    const Value moved = bitcast(value, movedAs(value.type));
    if (!address.isCoherent && moved.type.bits == 32) {
        storeAt(pointerIntoBuffer(address), moved, std::max(address.alignment, 4U));
        return;
    }
    writer.intrinsic(none, "amdgcn.raw.buffer.store",
                     {moved, descriptor(address.base, 4), address.offset, writer.word(0),
                      cachePolicy(address.isCoherent, address.isVolatile, false)},
                     {moved.type});
}

std::string_view AmdgpuTarget::atomicName(std::string_view operation) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> renamed = {
        {{"xchg", "swap"}, {"cmpxchg", "cmpswap"}, {"min", "smin"}, {"max", "smax"}}};
    for (const auto& [from, to] : renamed) {
        if (operation == from) {
            return to;
        }
    }
    return operation;
}

Value AmdgpuTarget::atomic(const Address& address, const Atomic& atomic) {
    const bool isFloatMath = atomic.operation.starts_with('f');
    const bool chipHasIt =
        atomic.value.type == f32 && (atomic.operation != "fadd" || generation() != Generation::Rdna2);
    // Through a plain pointer, LLVM makes a loop of compare-and-swap for what the chip lacks.
    if (address.space != Space::Buffer || (isFloatMath && !chipHasIt) || atomic.value.type.bits < 32) {
        return atomicAt(pointerTo(address), atomic, syncScope(atomic.scope));
    }
    Values arguments{isFloatMath ? atomic.value : asInteger(atomic.value)};
    if (atomic.expected) {
        arguments.push_back(*atomic.expected);
    }
    arguments.insert(arguments.end(), {descriptor(address.base, 4), address.offset, writer.word(0), writer.word(0)});
    const Type type = arguments[0].type;
    const std::string name = fmt::format("amdgcn.raw.buffer.atomic.{}", atomicName(atomic.operation));
    return bitcast(writer.intrinsic(type, name, arguments, {type}), atomic.value.type);
}

Value AmdgpuTarget::bufferBytes(const Value& base) {
    return laneOf(descriptor(base, 4), 2);
}

void AmdgpuTarget::fence(spv::Scope scope, std::string_view ordering) {
    writer.add(none, fmt::format("fence {}{}", syncScope(scope), ordering));
}

void AmdgpuTarget::barrier(spv::Scope scope) {
    writer.intrinsic(none, scope == spv::Scope::Subgroup ? "amdgcn.wave.barrier" : "amdgcn.s.barrier", {});
}

} // namespace phiscope::llvm
