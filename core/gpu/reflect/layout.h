#pragma once

#include "core/gpu/reflect/declarations.h"
#include "core/gpu/reflect/interface.h"
#include "core/gpu/reflect/usage.h"

namespace phiscope::gpu {

/// A larger block is refused.
constexpr std::uint32_t maxBlockBytes = 64U << 20U;

/// Flattens blocks into fields, and collects what their addresses point at.
class LayoutReader {
public:
    LayoutReader(const Declarations& declared, const Usage& usage) : declared_(declared), usage_(usage) {}

    Layout read(ir::TypeId type);

    /// Call once, after the last `read`.
    std::vector<Pointee> readPointees();

private:
    /// A part of a block, on the way down to its fields.
    struct Part {
        ir::MemoryLayout::Object object;
        std::string path;
        std::optional<std::uint32_t> element;
        std::uint32_t choices = 0;
    };

    /// These return the offset at which the part ends.
    std::uint64_t add(const Part& part, Layout& layout);
    std::uint64_t addVector(const Part& part, VectorType vector, Layout& layout);
    std::uint64_t addStruct(const Part& part, Layout& layout);
    std::uint64_t addArray(const Part& part, Layout& layout);
    static std::uint64_t addField(Field field, const Part& part, Layout& layout);
    /// For a matrix, or an array of vectors that stands for one.
    [[nodiscard]] Field matrixField(const ir::MemoryLayout::Object& columns, bool isTransposed) const;
    std::uint32_t pointeeIndex(ir::TypeId pointer);
    Pointee readPointee(ir::TypeId pointer);

    const Declarations& declared_;
    const Usage& usage_;
    int depth_ = 0;
    /// None stands for memory of no known type.
    std::vector<ir::TypeId> pointerTypes_;
};

/// Numbers an interface's pointees after those of another.
void shiftPointees(Interface& interface, std::uint32_t by);

/// Adds the fields of another view of the same memory, where they overlap none of the first.
void mergeLayout(Layout& into, const Layout& other);

} // namespace phiscope::gpu
