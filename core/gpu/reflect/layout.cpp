#include "core/gpu/reflect/layout.h"

#include "core/gpu/reflect/contents.h"
#include "core/gpu/reflect/names.h"
#include "core/gpu/reflect/types.h"

#include <fmt/format.h>

#include <map>

namespace phiscope::gpu {
namespace {

using enum spv::Op;

constexpr int deepestNesting = 64;
constexpr std::uint32_t untypedWords = 1024;
// Room for pointer arithmetic and for lists, whose nodes each point at the next.
constexpr std::uint32_t pointeeBytes = 4096;

std::string join(const std::string& path, std::string_view member) {
    return path.empty() || member.empty() ? path + std::string(member) : fmt::format("{}.{}", path, member);
}

} // namespace

Layout LayoutReader::read(spirv::Id type) {
    Layout layout;
    const std::uint64_t end = add(type, {}, layout);
    if (end > maxBlockBytes) {
        throw CannotRun(
            fmt::format("a block needs {} MiB, and the preview allows {}", end >> 20U, maxBlockBytes >> 20U));
    }
    layout.size = std::max<std::uint32_t>(static_cast<std::uint32_t>(end + 3) / 4 * 4, 4);
    return layout;
}

std::uint64_t LayoutReader::add(spirv::Id type, const Place& place, Layout& layout) {
    if (const auto vector = vectorType(module_, type)) {
        const bool wide = vector->scalar.bits * vector->count == 64 && vector->scalar.isInteger();
        const auto cast = usage_.addressCasts.find(vector->count);
        if (wide && cast != usage_.addressCasts.end() &&
            !Name(place.path).matches("size|count|offset|extent|resolution|dim")) {
            return addField({.scalar = {Numeric::Address, 64}, .pointee = pointeeIndex(cast->second)}, place, layout);
        }
        const auto stride = static_cast<std::uint32_t>(vector->scalar.size());
        return addField({.scalar = vector->scalar, .rows = vector->count, .rowStride = stride}, place, layout);
    }
    const spirv::Instruction& definition = definitionOf(module_, type);
    if (definition.opcode() == OpTypeMatrix) {
        return addMatrix(definition.operand(0), definition.operand(1), place, layout);
    }
    if (definition.opcode() == OpTypePointer || definition.opcode() == spirv::newer::typeUntypedPointer) {
        const std::uint32_t pointee = pointeeIndex(definition.opcode() == OpTypePointer ? type : 0);
        return addField({.scalar = {Numeric::Address, 64}, .pointee = pointee}, place, layout);
    }
    if (++depth_ > deepestNesting) {
        throw CannotRun(fmt::format("a block's types nest more than {} deep", deepestNesting));
    }
    std::uint64_t end = place.offset;
    if (definition.opcode() == OpTypeStruct) {
        end = addStruct(definition, place, layout);
    } else if (definition.opcode() == OpTypeArray || definition.opcode() == OpTypeRuntimeArray) {
        end = addArray(definition, place, layout);
    }
    --depth_;
    return end;
}

std::uint64_t LayoutReader::addStruct(const spirv::Instruction& type, const Place& place, Layout& layout) {
    const spirv::Id id = type.result();
    const std::string_view typeName = module_.name(id);
    // Slang stores a matrix as a struct of one array of vectors, and wraps arrays likewise.
    if (typeName.starts_with("_MatrixStorage") && type.operands().size() == 1) {
        const spirv::Id vectors = type.operand(0);
        const auto count = elementCount(module_, vectors);
        const auto stride = decorationValue(module_, vectors, spv::Decoration::ArrayStride);
        const auto vector =
            count && stride ? vectorType(module_, definitionOf(module_, vectors).operand(0)) : std::nullopt;
        if (vector && *count <= 4) {
            const auto size = static_cast<std::uint32_t>(vector->scalar.size());
            Field field{.scalar = vector->scalar,
                        .rows = vector->count,
                        .columns = *count,
                        .rowStride = size,
                        .columnStride = *stride};
            if ((typeName.find("ColMajor") != std::string_view::npos) != usage_.rowVectors) {
                std::swap(field.rows, field.columns);
                std::swap(field.rowStride, field.columnStride);
                field.isTransposed = true;
            }
            return addField(field, place, layout);
        }
    }
    std::uint64_t end = place.offset;
    for (spirv::Word member = 0; member < type.operands().size(); ++member) {
        std::string name(module_.memberName(id, member));
        if (type.operands().size() == 1 && (name.empty() || typeName.starts_with("_Array"))) {
            name.clear();
        } else if (name.empty()) {
            name = fmt::format("_{}", member);
        }
        const Place inner{join(place.path, name),
                          place.offset + decorationValue(module_, id, spv::Decoration::Offset, member).value_or(0),
                          place.element,
                          decorationValue(module_, id, spv::Decoration::MatrixStride, member).value_or(0),
                          module_.findDecoration(id, spv::Decoration::RowMajor, member) != nullptr,
                          usage_.choicesOf(id, member)};
        end = std::max(end, add(type.operand(member), inner, layout));
    }
    return end;
}

std::uint64_t LayoutReader::addArray(const spirv::Instruction& type, Place place, Layout& layout) {
    const std::uint64_t stride = decorationValue(module_, type.result(), spv::Decoration::ArrayStride).value_or(4);
    const auto fitting = static_cast<std::uint32_t>((1U << 20U) / std::max<std::uint64_t>(stride, 1));
    const std::uint32_t count =
        elementCount(module_, type.result()).value_or(std::clamp(fitting, 1U, runtimeArrayLength));
    const std::string path = place.path;
    const std::uint64_t start = place.offset;
    if (!place.element && start <= maxBlockBytes) {
        Layout element;
        add(type.operand(0), {{}, 0, 0, place.matrixStride, place.rowMajor}, element);
        layout.arrays.push_back({path, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(stride), count,
                                 std::move(element.fields), true, type.opcode() == OpTypeRuntimeArray});
    }
    std::uint64_t elementSize = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::size_t before = layout.fields.size();
        place.path = fmt::format("{}[{}]", path, index);
        place.offset = start + index * stride;
        place.element = index;
        elementSize = add(type.operand(0), place, layout) - place.offset;
        if (layout.fields.size() == before) {
            break;
        }
    }
    // A runtime array's length is counted in whole strides.
    return start + (count - 1) * stride +
           (type.opcode() == OpTypeRuntimeArray ? std::max(stride, elementSize) : elementSize);
}

std::uint64_t LayoutReader::addMatrix(spirv::Id columnType, std::uint32_t columns, const Place& place,
                                      Layout& layout) const {
    const VectorType column = vectorType(module_, columnType).value();
    const auto size = static_cast<std::uint32_t>(column.scalar.size());
    Field field{.scalar = column.scalar,
                .rows = column.count,
                .columns = columns,
                .rowStride = size,
                .columnStride = place.matrixStride != 0 ? place.matrixStride : size * column.count};
    if (place.rowMajor) {
        std::swap(field.rowStride, field.columnStride);
    }
    if (usage_.rowVectors) {
        std::swap(field.rows, field.columns);
        std::swap(field.rowStride, field.columnStride);
        field.isTransposed = true;
    }
    return addField(field, place, layout);
}

std::uint64_t LayoutReader::addField(Field field, const Place& place, Layout& layout) {
    const std::uint64_t end = place.offset + std::uint64_t{field.rows - 1} * field.rowStride +
                              std::uint64_t{field.columns - 1} * field.columnStride + field.scalar.size();
    // What follows a long array must not be crowded out by it.
    const std::size_t mostFields = Layout::maxFields * (place.element ? 1 : 2);
    if (layout.fields.size() < mostFields && end <= maxBlockBytes) {
        field.choices = field.scalar.isInteger() ? place.choices : 0;
        field.path = place.path;
        field.offset = static_cast<std::uint32_t>(place.offset);
        field.element = place.element;
        layout.fields.push_back(std::move(field));
    }
    return end;
}

std::uint32_t LayoutReader::pointeeIndex(spirv::Id pointerType) {
    const auto index = static_cast<std::size_t>(std::ranges::find(pointerTypes_, pointerType) - pointerTypes_.begin());
    if (index == pointerTypes_.size()) {
        pointerTypes_.push_back(pointerType);
    }
    return static_cast<std::uint32_t>(index);
}

Pointee LayoutReader::readPointee(spirv::Id pointerType) {
    if (pointerType == 0) {
        return {"memory", {{{.scalar = {Numeric::Uint, 32}}}, 4}, untypedWords, 4};
    }
    const spirv::Id type = definitionOf(module_, pointerType).operand(1);
    Pointee pointee{std::string(module_.name(type)), read(type)};
    if (pointee.name.empty()) {
        pointee.name = fmt::format("%{}", type);
    }
    const auto stride = decorationValue(module_, pointerType, spv::Decoration::ArrayStride);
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
