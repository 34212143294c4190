#pragma once

#include "core/eval/numbers.h"
#include "core/ir/module.h"

#include <functional>

namespace phiscope::ir {
class MemoryLayout;
}

namespace phiscope::eval {

/// A value is a run of cells: one for each number or image, and two for each pointer.
using Cell = std::uint64_t;

struct Pointer {
    /// Where an index outside its array leads. Making such a pointer is allowed, and using it is not.
    static constexpr std::uint32_t outside = UINT32_MAX;

    std::uint32_t offset = 0;
    /// Zero for null.
    std::uint32_t object = 0;
    /// The struct that holds a matrix says how it lies, so a pointer has to take that along. Zero means packed.
    std::uint32_t columnStride = 0;
    std::uint32_t laneStride = 0;

    Pointer advancedBy(std::int64_t count, std::uint64_t stride) const;
    /// The first cell is the address, which is all that a physical pointer keeps in memory.
    std::array<Cell, 2> cells() const { return {Cell{object} << 32U | offset, Cell{laneStride} << 32U | columnStride}; }
    static Pointer fromCells(Cell address, Cell strides) {
        const auto half = [](Cell cell, unsigned shift) { return static_cast<std::uint32_t>(cell >> shift); };
        return {half(address, 0), half(address, 32), half(strides, 0), half(strides, 32)};
    }

    /// A pointer that is `outside` has no use for strides, and keeps in their place which index led it there.
    static Pointer strayed(std::uint32_t object, std::int64_t index, std::uint32_t length) {
        return {outside, object, static_cast<std::uint32_t>(index), length};
    }
    std::int32_t strayIndex() const { return static_cast<std::int32_t>(columnStride); }
    /// Zero if it is not known.
    std::uint32_t strayLength() const { return laneStride; }
};

/// How each type lies in cells and in memory. Memory is as ir::MemoryLayout says.
class Layouts {
public:
    struct Member {
        std::uint64_t firstCell = 0;
        std::uint64_t offset = 0;
        std::uint32_t columnStride = 0;
        std::uint32_t laneStride = 0;
    };

    /// Sizes stop growing far above what a run may allocate, so they never overflow.
    struct Layout {
        std::optional<Shape> shape;
        std::uint64_t cells = 1;
        std::uint64_t bytes = sizeof(Cell);
        /// Lanes, columns, elements or members. A runtime array has none.
        std::uint64_t count = 0;
        /// Between the lanes or elements; for a pointer, between the things that it can step through.
        std::uint64_t stride = 0;
        std::vector<Member> members;
    };

    Layouts(const ir::Module& module, const std::map<ir::ValueId, Numbers>& constants);

    const Layout& operator[](ir::TypeId type) const { return layouts_[type.index]; }

    /// Steps from a pointer to a `whole` to one of its parts, and changes `whole` to that part's type.
    Pointer enter(Pointer pointer, ir::TypeId& whole, std::int64_t index) const;
    /// Where the part at a path of indices starts among the cells of the whole.
    std::uint64_t firstCell(ir::TypeId whole, std::span<const spirv::Word> path) const;
    /// Visits the scalars, vectors, pointers and images in the order of their cells.
    void forEachLeaf(Pointer pointer, ir::TypeId type, const std::function<void(Pointer, ir::TypeId)>& visit) const;

private:
    Layout layOut(ir::TypeId id, const ir::MemoryLayout& memory) const;
    bool hasParts(ir::TypeId type) const;

    const ir::Module& module_;
    std::vector<Layout> layouts_;
};

/// A decoration's first operand, or zero for one that has none.
std::optional<std::uint32_t> decorationOf(const ir::Module& module, spirv::Id id, spv::Decoration kind,
                                          spirv::Word member = UINT32_MAX);

} // namespace phiscope::eval
