#pragma once

#include "core/base/ids.h"
#include "core/gpu/job/job.h"

// What an entry point takes and gives, in the terms that a pipeline is built from.

namespace phiscope::gpu {

/// A scalar, vector or matrix in a block. A matrix is described as it acts on a column vector, so one that the shader
/// multiplies from the other side is transposed here.
struct Field {
    /// As the source would spell it: `lights[2].colour`.
    std::string path;
    Scalar scalar;
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    std::uint32_t offset = 0;
    std::uint32_t rowStride = 0;
    std::uint32_t columnStride = 0;
    /// Its index in the innermost array around it.
    std::optional<std::uint32_t> element;
    /// For an address: an index into the interface's pointees.
    std::uint32_t pointee = 0;
    /// For an integer that picks a descriptor: how many choices it has. Otherwise zero.
    std::uint32_t choices = 0;
    /// Its rows are the columns of its type.
    bool isTransposed = false;

    [[nodiscard]] std::uint32_t count() const { return rows * columns; }
    /// Components are counted column by column.
    [[nodiscard]] std::uint32_t offsetOf(std::uint32_t component) const {
        return offset + component % rows * rowStride + component / rows * columnStride;
    }
    [[nodiscard]] std::string type() const { return typeName(scalar, rows, columns); }
};

/// An array of a block that is in no other array, or a field that is in none.
struct Series {
    std::string path;
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    std::uint32_t count = 1;
    /// With paths and offsets from the start of an element.
    std::vector<Field> element;
    bool isArray = false;
    /// It is as long as its buffer has room for.
    bool isOpen = false;
};

struct Layout {
    /// Elements of arrays past this many fields get no guess, and start as zero.
    static constexpr std::size_t maxFields = 16384;

    std::vector<Field> fields;
    std::uint32_t size = 0;
    /// The outermost arrays in full, however long they are.
    std::vector<Series> arrays;
};

/// Tells resources apart in every build of a shader. A slot is not enough: DXC puts several kinds in one.
struct ResourceKey {
    Slot slot;
    DescriptorKind kind{};
    ImageShape shape;
    Format format;

    auto operator<=>(const ResourceKey&) const = default;
};

struct Resource {
    ResourceKey key;
    std::string name;
    spirv::Id variable = 0;
    std::uint32_t count = 1;
    Layout layout;
    /// Sampled with a depth comparison.
    bool compared = false;
    /// Declared as a depth image.
    bool holdsDepth = false;
    bool writable = false;
    std::uint32_t attachmentIndex = 0;
};

/// Memory that the shader reaches through a buffer address: `count` objects, `stride` bytes apart.
struct Pointee {
    std::string name;
    Layout layout;
    std::uint32_t count = 1;
    std::uint32_t stride = 0;
};

/// A scalar or vector that goes into or out of a stage.
struct Varying {
    std::string name;
    /// Built-ins are numbered from `firstBuiltIn`.
    std::uint32_t location = 0;
    std::uint32_t component = 0;
    Scalar scalar;
    std::uint32_t count = 1;
    spirv::Id variable = 0;
    /// The access chain from the variable, and the type that it reaches.
    std::vector<std::uint32_t> indices;
    spirv::Id type = 0;
    /// As in Field.
    std::uint32_t choices = 0;

    static constexpr std::uint32_t firstBuiltIn = 1U << 16U;
    [[nodiscard]] bool isBuiltIn() const { return location >= firstBuiltIn; }
};

struct SpecConstant {
    std::uint32_t id = 0;
    std::string name;
    Scalar scalar;
    double value = 0;
};

/// Only what the entry point really uses.
struct Interface {
    Stage stage{};
    std::vector<Resource> resources;
    std::optional<Layout> pushConstants;
    spirv::Id pushConstantVariable = 0;
    std::vector<Pointee> pointees;
    std::vector<SpecConstant> specConstants;
    std::vector<Varying> inputs;
    std::vector<Varying> outputs;
    Extent workgroup;
    bool knowsItsWorkgroup = false;
    bool fetchesTexels = false;
    bool writesDepth = false;
    /// It is that of two shaders together.
    bool servesTwo = false;
};

/// How many elements an array of no stated length gets at least, unless the user gives it.
constexpr std::uint32_t runtimeArrayLength = 256;

} // namespace phiscope::gpu
