#pragma once

#include "core/gpu/reflect/interface.h"
#include "core/gpu/reflect/usage.h"

namespace phiscope::gpu {

/// A larger block is refused.
constexpr std::uint32_t maxBlockBytes = 64U << 20U;

/// Flattens blocks into fields, and collects what their addresses point at.
class LayoutReader {
public:
    LayoutReader(const spirv::Module& module, const Usage& usage) : module_(module), usage_(usage) {}

    Layout read(spirv::Id type);

    /// Call once, after the last `read`.
    std::vector<Pointee> readPointees();

private:
    struct Place {
        std::string path;
        std::uint64_t offset = 0;
        std::optional<std::uint32_t> element;
        std::uint32_t matrixStride = 0;
        bool rowMajor = false;
        std::uint32_t choices = 0;
    };

    /// These return the offset at which the object ends.
    std::uint64_t add(spirv::Id type, const Place& place, Layout& layout);
    std::uint64_t addStruct(const spirv::Instruction& type, const Place& place, Layout& layout);
    std::uint64_t addArray(const spirv::Instruction& type, Place place, Layout& layout);
    std::uint64_t addMatrix(spirv::Id columnType, std::uint32_t columns, const Place& place, Layout& layout) const;
    static std::uint64_t addField(Field field, const Place& place, Layout& layout);
    std::uint32_t pointeeIndex(spirv::Id pointerType);
    Pointee readPointee(spirv::Id pointerType);

    const spirv::Module& module_;
    const Usage& usage_;
    int depth_ = 0;
    /// Zero stands for memory of no known type.
    std::vector<spirv::Id> pointerTypes_;
};

/// Numbers an interface's pointees after those of another.
void shiftPointees(Interface& interface, std::uint32_t by);

/// Adds the fields of another view of the same memory, where they overlap none of the first.
void mergeLayout(Layout& into, const Layout& other);

} // namespace phiscope::gpu
