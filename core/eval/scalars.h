#pragma once

#include "core/eval/layout.h"

#include <algorithm>

namespace phiscope::eval {

/// Calls `visit(cell number, offset, size)` for each number, pointer or image of what lies at a pointer, with its
/// place in the pointer's object. A cell that is not kept in memory is passed over.
template <typename Visit>
void forEachScalar(const Layouts& layouts, Pointer pointer, ir::TypeId type, Visit visit) {
    std::size_t first = 0;
    const auto visitLeaf = [&](Pointer leaf, ir::TypeId leafType) {
        const Layouts::Layout& layout = layouts[leafType];
        const std::uint64_t size = layout.shape ? layout.stride : sizeof(Cell);
        const std::uint64_t stride = layout.shape && leaf.laneStride != 0 ? leaf.laneStride : size;
        const std::uint64_t kept = layout.shape ? layout.cells : std::min(layout.cells, layout.bytes / sizeof(Cell));
        for (std::uint32_t cell = 0; cell < kept; ++cell) {
            visit(first + cell, leaf.offset + cell * stride, size);
        }
        first += layout.cells;
    };
    if (layouts[type].shape) {
        visitLeaf(pointer, type);
    } else {
        layouts.forEachLeaf(pointer, type, visitLeaf);
    }
}

} // namespace phiscope::eval
