#pragma once

#include "core/ir/module.h"

#include <functional>

namespace phiscope::ir {

/// How a matrix lies. The struct that holds it says so, not its type, so a pointer has to take this along into arrays
/// of matrices and into columns. Zero means packed.
struct MatrixStrides {
    /// Between the columns of a column-major matrix.
    std::uint32_t column = 0;
    /// Between the lanes of a column of a row-major one.
    std::uint32_t lane = 0;

    friend bool operator==(MatrixStrides, MatrixStrides) = default;
};

/// Where each part of each type lies in memory: as its decorations say, and packed where it has none. A bool takes a
/// byte, a physical pointer or an image 8, and any other pointer 16.
class MemoryLayout {
public:
    /// Sizes stop growing here, so that they never overflow.
    static constexpr std::uint64_t mostBytes = std::uint64_t{1} << 31U;

    /// Something in memory.
    struct Object {
        TypeId type;
        /// From wherever the caller counts.
        std::uint64_t offset = 0;
        MatrixStrides strides;
    };

    /// The value of a global that sizes an array and depends on specialization; none if it is not known.
    using LengthOf = std::function<std::optional<std::uint64_t>(ValueId)>;

    /// Knows the types that the module has now. Without `lengthOf`, a specialization constant has its default, and
    /// an array that is sized by an expression of them has no elements.
    explicit MemoryLayout(const Module& module, const LengthOf& lengthOf = {});

    /// Up to its last member or the end of its last stride. A runtime array takes none.
    std::uint64_t bytes(TypeId type) const { return sizes_[type.index].bytes; }
    /// Its lanes, columns, elements or members. A runtime array has none.
    std::uint64_t count(TypeId type) const { return sizes_[type.index].count; }
    /// Between the lanes, columns or elements of an object, which for a scalar is its size. For a pointer, it is
    /// between the things that it can step through, or zero.
    std::uint64_t stride(TypeId type, MatrixStrides strides = {}) const;
    /// A lane, column, element or member. Only a member's index has to be in range.
    Object part(const Object& whole, std::uint64_t index) const;

private:
    struct Size {
        std::uint64_t bytes = 0;
        std::uint64_t count = 0;
        std::uint64_t stride = 0;
        /// Counted from the start of the struct.
        std::vector<Object> members;
    };

    Size measure(const Type& type, std::uint64_t count) const;
    Size measureStruct(const Type& type) const;

    const Types* types_;
    std::vector<Size> sizes_;
};

} // namespace phiscope::ir
