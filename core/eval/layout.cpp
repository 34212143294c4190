#include "core/eval/layout.h"

#include "core/ir/layout.h"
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

} // namespace

Pointer Pointer::advancedBy(std::int64_t count, std::uint64_t stride) const {
    Pointer moved = *this;
    std::int64_t distance = 0;
    if (offset == outside) {
        return moved;
    }
    if (__builtin_mul_overflow(count, stride, &distance) || __builtin_add_overflow(offset, distance, &moved.offset)) {
        return strayed(object, count, 0);
    }
    return moved;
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
    const ir::MemoryLayout memory(module, [&](ir::ValueId length) {
        const auto found = constants.find(length);
        return found != constants.end() ? std::optional(found->second.asUnsigned()) : std::nullopt;
    });
    // A type's parts are declared before it.
    for (std::size_t index = 0; index < layouts_.size(); ++index) {
        layouts_[index] = layOut(ir::TypeId(index), memory);
    }
}

Layouts::Layout Layouts::layOut(ir::TypeId id, const ir::MemoryLayout& memory) const {
    const ir::Type& type = module_.types[id];
    Layout layout{.shape = shapeOf(module_.types, id), .bytes = memory.bytes(id), .stride = memory.stride(id)};
    if (layout.shape) {
        layout.cells = layout.shape->lanes;
        layout.count = type.kind == TypeKind::Vector ? type.count : 0;
    } else if (type.kind == TypeKind::Pointer) {
        layout.cells = 2;
    } else if (type.kind == TypeKind::Struct) {
        layout.cells = 0;
        layout.count = type.members.size();
        for (std::size_t index = 0; index < type.members.size(); ++index) {
            const ir::MemoryLayout::Object member = memory.part({id}, index);
            layout.members.push_back({layout.cells, member.offset, member.strides.column, member.strides.lane});
            layout.cells = capped(layout.cells + (*this)[member.type].cells);
        }
    } else if (type.kind == TypeKind::Matrix || type.isArray()) {
        layout.count = capped(memory.count(id));
        layout.cells = capped(layout.count * (*this)[type.element].cells);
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
