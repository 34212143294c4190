#include "core/eval/layout.h"

#include "core/spirv/module.h"

#include <algorithm>
#include <utility>

namespace phiscope::eval {
namespace {

using ir::TypeKind;
using spv::Decoration;

std::uint64_t capped(std::uint64_t size) {
    return std::min(size, std::uint64_t{1} << 31U);
}

Layouts::Layout repeat(const Layouts::Layout& element, std::uint64_t count, std::uint64_t stride) {
    return {.cells = std::max<std::uint64_t>(capped(count * element.cells), 1),
            .bytes = capped(count * stride),
            .count = count,
            .stride = stride};
}

} // namespace

Pointer Pointer::advancedBy(std::int64_t count, std::uint64_t stride) const {
    Pointer moved = *this;
    std::int64_t distance = 0;
    if (offset == outside || __builtin_mul_overflow(count, stride, &distance) ||
        __builtin_add_overflow(offset, distance, &moved.offset)) {
        moved.offset = outside;
    }
    return moved;
}

std::array<Cell, 2> Pointer::cells() const {
    return {Cell{object} << 32U | offset, Cell{laneStride} << 32U | columnStride};
}

Pointer Pointer::fromCells(Cell address, Cell strides) {
    const auto half = [](Cell cell, unsigned shift) { return static_cast<std::uint32_t>(cell >> shift); };
    return {half(address, 0), half(address, 32), half(strides, 0), half(strides, 32)};
}

std::optional<std::uint32_t> decorationOf(const ir::Module& module, spirv::Id id, Decoration kind, spirv::Word member) {
    const spirv::Decoration* found = id != 0 ? module.source().findDecoration(id, kind, member) : nullptr;
    if (found == nullptr) {
        return std::nullopt;
    }
    return found->operands.empty() ? 0 : found->operands[0];
}

Layouts::Layouts(const ir::Module& module, const std::map<ir::ValueId, Numbers>& constants)
    : module_(module), layouts_(module.types.size()) {
    // A type's parts are declared before it.
    for (std::size_t index = 0; index < layouts_.size(); ++index) {
        layouts_[index] = layOut(ir::TypeId(index), constants);
    }
}

Layouts::Layout Layouts::layOut(ir::TypeId id, const std::map<ir::ValueId, Numbers>& constants) const {
    const ir::Type& type = module_.types[id];
    if (const auto shape = shapeOf(module_.types, id)) {
        const std::uint64_t laneBytes = std::max(shape->width / 8, 1);
        return {shape, shape->lanes, shape->lanes * laneBytes, type.kind == TypeKind::Vector ? type.count : 0,
                laneBytes};
    }
    const auto stride = decorationOf(module_, type.spirvId, Decoration::ArrayStride);
    switch (type.kind) {
    case TypeKind::Matrix:
    case TypeKind::Array:
    case TypeKind::RuntimeArray: {
        const auto length = constants.find(type.length);
        const std::uint64_t count = length != constants.end() ? length->second.asUnsigned() : type.count;
        const Layout& element = (*this)[type.element];
        return repeat(element, capped(count), stride ? *stride : element.bytes);
    }
    case TypeKind::Struct: return layOutStruct(type);
    case TypeKind::Pointer: {
        const bool physical = type.storage == spv::StorageClass::PhysicalStorageBuffer;
        return {.cells = 2, .bytes = (physical ? 1 : 2) * sizeof(Cell), .stride = stride.value_or(0)};
    }
    default: return {};
    }
}

Layouts::Layout Layouts::layOutStruct(const ir::Type& type) const {
    Layout layout{.cells = 0, .bytes = 0, .count = type.members.size()};
    for (spirv::Word index = 0; index < type.members.size(); ++index) {
        const auto decoration = [&](Decoration kind) { return decorationOf(module_, type.spirvId, kind, index); };
        const Layout& part = (*this)[type.members[index]];
        const auto offset = decoration(Decoration::Offset);
        Member member{layout.cells, offset ? *offset : layout.bytes};
        std::uint64_t bytes = part.bytes;
        if (const auto matrixStride = decoration(Decoration::MatrixStride)) {
            const bool byRows = decoration(Decoration::RowMajor).has_value();
            (byRows ? member.laneStride : member.columnStride) = *matrixStride;
            if (const ir::Type& matrix = module_.types[type.members[index]]; matrix.kind == TypeKind::Matrix) {
                bytes = *matrixStride * (byRows ? (*this)[matrix.element].count : part.count);
            }
        }
        layout.members.push_back(member);
        layout.cells = capped(layout.cells + part.cells);
        layout.bytes = capped(std::max(layout.bytes, member.offset + bytes));
    }
    layout.cells = std::max<std::uint64_t>(layout.cells, 1);
    return layout;
}

Pointer Layouts::enter(Pointer pointer, ir::TypeId& whole, std::int64_t index) const {
    const ir::Type& type = module_.types[whole];
    const Layout& layout = (*this)[whole];
    const bool inside = type.kind == TypeKind::RuntimeArray || static_cast<std::uint64_t>(index) < layout.count;
    if (type.kind == TypeKind::Struct && inside) {
        const Member& member = layout.members[index];
        whole = type.members[index];
        return Pointer{pointer.offset, pointer.object, member.columnStride, member.laneStride}.advancedBy(
            1, member.offset);
    }
    if (!type.element || type.kind == TypeKind::Pointer) {
        throw Error("an index leads into a type that has no such part");
    }
    whole = type.element;
    std::uint64_t stride = layout.stride;
    if (type.kind == TypeKind::Matrix && pointer.laneStride != 0) {
        stride = (*this)[whole].stride;
    } else if (type.kind == TypeKind::Matrix && pointer.columnStride != 0) {
        stride = pointer.columnStride;
    } else if (type.kind == TypeKind::Vector && pointer.laneStride != 0) {
        stride = pointer.laneStride;
    }
    return inside && index >= 0 ? pointer.advancedBy(index, stride) : Pointer{Pointer::outside, pointer.object};
}

std::uint64_t Layouts::firstCell(ir::TypeId whole, std::span<const spirv::Word> path) const {
    std::uint64_t cell = 0;
    for (const spirv::Word index : path) {
        const Layout& layout = (*this)[whole];
        if (index >= layout.count) {
            throw Error("an index leads past the end of a value");
        }
        whole = module_.types[whole].part(index);
        cell += layout.members.empty() ? index * (*this)[whole].cells : layout.members[index].firstCell;
    }
    return cell;
}

bool Layouts::hasParts(ir::TypeId type) const {
    return module_.types[type].isAggregate() && (*this)[type].count != 0;
}

void Layouts::forEachLeaf(Pointer pointer, ir::TypeId type,
                          const std::function<void(Pointer, ir::TypeId)>& visit) const {
    struct Open {
        Pointer pointer;
        ir::TypeId type;
        std::int64_t next = 0;
    };
    std::vector<Open> open;
    while (true) {
        if (hasParts(type)) {
            open.push_back({pointer, type});
        } else {
            visit(pointer, type);
        }
        while (!open.empty() && std::cmp_equal(open.back().next, (*this)[open.back().type].count)) {
            open.pop_back();
        }
        if (open.empty()) {
            return;
        }
        type = open.back().type;
        pointer = enter(open.back().pointer, type, open.back().next++);
    }
}

} // namespace phiscope::eval
