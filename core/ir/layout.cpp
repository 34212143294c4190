#include "core/ir/layout.h"

#include <algorithm>

namespace phiscope::ir {
namespace {

constexpr std::uint64_t handleBytes = 8;

std::uint64_t cappedBytes(std::uint64_t size) {
    return std::min(size, MemoryLayout::mostBytes);
}

std::uint64_t countOf(const Module& module, const Type& type, const MemoryLayout::LengthOf& lengthOf) {
    if (!type.length || module[type.length].op == Op::Constant) {
        return type.count;
    }
    if (lengthOf) {
        return lengthOf(type.length).value_or(0);
    }
    return module[type.length].op == Op::SpecConstant ? module.constantBits(type.length) : 0;
}

} // namespace

MemoryLayout::MemoryLayout(const Module& module, const LengthOf& lengthOf) : types_(&module.types) {
    sizes_.reserve(types_->size());
    // A type's parts are declared before it.
    for (TypeId id(0); id.index < types_->size(); ++id.index) {
        const Type& type = (*types_)[id];
        sizes_.push_back(measure(type, cappedBytes(countOf(module, type, lengthOf))));
    }
}

MemoryLayout::Size MemoryLayout::measure(const Type& type, std::uint64_t count) const {
    switch (type.kind) {
    case TypeKind::Bool: return {.bytes = 1, .stride = 1};
    case TypeKind::Int:
    case TypeKind::Float: return {.bytes = type.width / 8, .stride = type.width / 8};
    case TypeKind::Vector:
    case TypeKind::Matrix:
    case TypeKind::Array:
    case TypeKind::RuntimeArray: {
        const std::optional<std::uint32_t> stated = type.decorations.arrayStride;
        const std::uint64_t step = stated && type.isArray() ? *stated : bytes(type.element);
        return {.bytes = cappedBytes(count * step), .count = count, .stride = step};
    }
    case TypeKind::Struct: return measureStruct(type);
    case TypeKind::Pointer: {
        const bool isPhysical = type.storage == spv::StorageClass::PhysicalStorageBuffer;
        return {.bytes = isPhysical ? handleBytes : 2 * handleBytes,
                .stride = type.decorations.arrayStride.value_or(0)};
    }
    default: return {.bytes = handleBytes};
    }
}

MemoryLayout::Size MemoryLayout::measureStruct(const Type& type) const {
    Size size{.count = type.members.size()};
    for (std::size_t index = 0; index < type.members.size(); ++index) {
        const Decorations& stated = type.memberInfo[index].decorations;
        Object member{.type = type.members[index], .offset = stated.offset ? *stated.offset : size.bytes};
        std::uint64_t length = bytes(member.type);
        if (stated.matrixStride) {
            (stated.rowMajor ? member.strides.lane : member.strides.column) = *stated.matrixStride;
            if (const Type& matrix = (*types_)[member.type]; matrix.kind == TypeKind::Matrix) {
                length = *stated.matrixStride * count(stated.rowMajor ? matrix.element : member.type);
            }
        }
        size.members.push_back(member);
        size.bytes = cappedBytes(std::max(size.bytes, member.offset + length));
    }
    return size;
}

std::uint64_t MemoryLayout::stride(TypeId type, MatrixStrides strides) const {
    const Type& whole = (*types_)[type];
    if (whole.kind == TypeKind::Matrix && strides.lane != 0) {
        // The columns of a row-major matrix are one number apart.
        return sizes_[whole.element.index].stride;
    }
    if (whole.kind == TypeKind::Matrix && strides.column != 0) {
        return strides.column;
    }
    return whole.kind == TypeKind::Vector && strides.lane != 0 ? strides.lane : sizes_[type.index].stride;
}

MemoryLayout::Object MemoryLayout::part(const Object& whole, std::uint64_t index) const {
    const Type& type = (*types_)[whole.type];
    if (type.kind == TypeKind::Struct) {
        Object member = sizes_[whole.type.index].members[index];
        member.offset += whole.offset;
        return member;
    }
    return {type.element, whole.offset + index * stride(whole.type, whole.strides), whole.strides};
}

} // namespace phiscope::ir
