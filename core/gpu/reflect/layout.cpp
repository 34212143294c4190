#include "core/gpu/reflect/layout.h"

#include "core/gpu/reflect/contents.h"
#include "core/gpu/reflect/names.h"

#include <fmt/format.h>

#include <map>

namespace phiscope::gpu {
namespace {

using ir::TypeKind;

constexpr int deepestNesting = 64;
constexpr std::uint32_t untypedWords = 1024;
// Room for pointer arithmetic and for lists, whose nodes each point at the next.
constexpr std::uint32_t pointeeBytes = 4096;

std::string join(const std::string& path, std::string_view member) {
    return path.empty() || member.empty() ? path + std::string(member) : fmt::format("{}.{}", path, member);
}

} // namespace

Layout LayoutReader::read(ir::TypeId type) {
    Layout layout;
    const std::uint64_t end = add({.object = {type}}, layout);
    if (end > maxBlockBytes) {
        throw CannotRun(
            fmt::format("a block needs {} MiB, and the preview allows {}", end >> 20U, maxBlockBytes >> 20U));
    }
    layout.size = std::max<std::uint32_t>(static_cast<std::uint32_t>(end + 3) / 4 * 4, 4);
    return layout;
}

std::uint64_t LayoutReader::add(const Part& part, Layout& layout) {
    if (const auto vector = declared_.vectorOf(part.object.type)) {
        return addVector(part, *vector, layout);
    }
    const ir::Type& type = declared_[part.object.type];
    if (type.kind == TypeKind::Matrix) {
        return addField(matrixField(part.object, usage_.rowVectors), part, layout);
    }
    if (type.kind == TypeKind::Pointer) {
        const std::uint32_t pointee = pointeeIndex(type.element ? part.object.type : ir::TypeId());
        return addField({.scalar = {Numeric::Address, 64}, .pointee = pointee}, part, layout);
    }
    if (++depth_ > deepestNesting) {
        throw CannotRun(fmt::format("a block's types nest more than {} deep", deepestNesting));
    }
    std::uint64_t end = part.object.offset;
    if (type.kind == TypeKind::Struct) {
        end = addStruct(part, layout);
    } else if (type.isArray()) {
        end = addArray(part, layout);
    }
    --depth_;
    return end;
}

std::uint64_t LayoutReader::addVector(const Part& part, VectorType vector, Layout& layout) {
    const bool wide = vector.scalar.bits * vector.count == 64 && vector.scalar.isInteger();
    const auto cast = usage_.addressCasts.find(vector.count);
    if (wide && cast != usage_.addressCasts.end() &&
        !Name(part.path).matches("size|count|offset|extent|resolution|dim")) {
        const std::uint32_t pointee = pointeeIndex(declared_.module().types.withSpirvId(cast->second));
        return addField({.scalar = {Numeric::Address, 64}, .pointee = pointee}, part, layout);
    }
    const auto stride = static_cast<std::uint32_t>(vector.scalar.size());
    return addField({.scalar = vector.scalar, .rows = vector.count, .rowStride = stride}, part, layout);
}

std::uint64_t LayoutReader::addStruct(const Part& part, Layout& layout) {
    const ir::MemoryLayout& memory = declared_.memory();
    const ir::Type& type = declared_[part.object.type];
    const std::string_view typeName = declared_.nameOf(part.object.type);
    // Slang stores a matrix as a struct of one array of vectors, and wraps arrays likewise.
    if (typeName.starts_with("_MatrixStorage") && type.count == 1) {
        const ir::Type& vectors = declared_[type.members[0]];
        if (vectors.isArray() && vectors.count >= 1 && vectors.count <= 4 && declared_.vectorOf(vectors.element)) {
            const bool isTransposed = (typeName.find("ColMajor") != std::string_view::npos) != usage_.rowVectors;
            return addField(matrixField(memory.part(part.object, 0), isTransposed), part, layout);
        }
    }
    std::uint64_t end = part.object.offset;
    for (std::uint32_t member = 0; member < type.count; ++member) {
        std::string name = type.memberInfo[member].name;
        if (type.count == 1 && (name.empty() || typeName.starts_with("_Array"))) {
            name.clear();
        } else if (name.empty()) {
            name = fmt::format("_{}", member);
        }
        const Part inner{memory.part(part.object, member), join(part.path, name), part.element,
                         usage_.choicesOf(type.spirvId, member)};
        end = std::max(end, add(inner, layout));
    }
    return end;
}

std::uint64_t LayoutReader::addArray(const Part& part, Layout& layout) {
    const ir::MemoryLayout& memory = declared_.memory();
    const ir::Type& type = declared_[part.object.type];
    const bool isOpen = type.kind == TypeKind::RuntimeArray;
    const std::uint64_t start = part.object.offset;
    const std::uint64_t stride = memory.stride(part.object.type);
    auto count = static_cast<std::uint32_t>(memory.count(part.object.type));
    if (count == 0) {
        const auto fitting = static_cast<std::uint32_t>((1U << 20U) / std::max<std::uint64_t>(stride, 1));
        count = std::clamp(fitting, 1U, runtimeArrayLength);
    }
    if (!part.element && start <= maxBlockBytes) {
        Layout element;
        add({.object = {type.element, 0, part.object.strides}, .element = 0}, element);
        layout.arrays.push_back({part.path, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(stride),
                                 count, std::move(element.fields), true, isOpen});
    }
    std::uint64_t elementSize = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::size_t before = layout.fields.size();
        const Part inner{memory.part(part.object, index), fmt::format("{}[{}]", part.path, index), index, part.choices};
        elementSize = add(inner, layout) - inner.object.offset;
        if (layout.fields.size() == before) {
            break;
        }
    }
    // A runtime array's length is counted in whole strides.
    return start + (count - 1) * stride + (isOpen ? std::max(stride, elementSize) : elementSize);
}

Field LayoutReader::matrixField(const ir::MemoryLayout::Object& columns, bool isTransposed) const {
    const ir::MemoryLayout& memory = declared_.memory();
    const ir::Type& type = declared_[columns.type];
    const VectorType column = declared_.vectorOf(type.element).value();
    Field field{.scalar = column.scalar,
                .rows = column.count,
                .columns = type.count,
                .rowStride = static_cast<std::uint32_t>(memory.stride(type.element, columns.strides)),
                .columnStride = static_cast<std::uint32_t>(memory.stride(columns.type, columns.strides)),
                .isTransposed = isTransposed};
    if (isTransposed) {
        std::swap(field.rows, field.columns);
        std::swap(field.rowStride, field.columnStride);
    }
    return field;
}

std::uint64_t LayoutReader::addField(Field field, const Part& part, Layout& layout) {
    const std::uint64_t end = part.object.offset + std::uint64_t{field.rows - 1} * field.rowStride +
                              std::uint64_t{field.columns - 1} * field.columnStride + field.scalar.size();
    // What follows a long array must not be crowded out by it.
    const std::size_t mostFields = Layout::maxFields * (part.element ? 1 : 2);
    if (layout.fields.size() < mostFields && end <= maxBlockBytes) {
        field.choices = field.scalar.isInteger() ? part.choices : 0;
        field.path = part.path;
        field.offset = static_cast<std::uint32_t>(part.object.offset);
        field.element = part.element;
        layout.fields.push_back(std::move(field));
    }
    return end;
}

std::uint32_t LayoutReader::pointeeIndex(ir::TypeId pointer) {
    const auto index = static_cast<std::size_t>(std::ranges::find(pointerTypes_, pointer) - pointerTypes_.begin());
    if (index == pointerTypes_.size()) {
        pointerTypes_.push_back(pointer);
    }
    return static_cast<std::uint32_t>(index);
}

Pointee LayoutReader::readPointee(ir::TypeId pointer) {
    const ir::TypeId type = pointer ? declared_[pointer].element : ir::TypeId();
    if (!type) {
        return {"memory", {{{.scalar = {Numeric::Uint, 32}}}, 4}, untypedWords, 4};
    }
    Pointee pointee{std::string(declared_.nameOf(type)), read(type)};
    if (pointee.name.empty()) {
        pointee.name = fmt::format("%{}", declared_[type].spirvId);
    }
    const std::optional<std::uint32_t> stride = declared_[pointer].decorations.arrayStride;
    pointee.stride = std::max(stride.value_or((pointee.layout.size + 15) / 16 * 16), pointee.layout.size);
    pointee.count = std::max(pointeeBytes / pointee.stride, 1U);
    return pointee;
}

std::vector<Pointee> LayoutReader::readPointees() {
    std::vector<Pointee> pointees;
    // Reading one may find more.
    while (pointees.size() < pointerTypes_.size()) {
        pointees.push_back(readPointee(pointerTypes_[pointees.size()]));
    }
    return pointees;
}

void shiftPointees(Interface& interface, std::uint32_t by) {
    const auto shift = [&](Layout& layout) {
        for (Field& field : layout.fields) {
            field.pointee += by;
        }
    };
    std::ranges::for_each(interface.resources, shift, &Resource::layout);
    std::ranges::for_each(interface.pointees, shift, &Pointee::layout);
    if (interface.pushConstants) {
        shift(*interface.pushConstants);
    }
}

void mergeLayout(Layout& into, const Layout& other) {
    std::map<std::size_t, std::size_t> startByEnd;
    for (const Field& field : into.fields) {
        startByEnd[endOf(field)] = field.offset;
    }
    for (const Field& field : other.fields) {
        const auto next = startByEnd.upper_bound(field.offset);
        if (next == startByEnd.end() || next->second >= endOf(field)) {
            into.fields.push_back(field);
        }
    }
    into.arrays.insert(into.arrays.end(), other.arrays.begin(), other.arrays.end());
    into.size = std::max(into.size, other.size);
}

} // namespace phiscope::gpu
