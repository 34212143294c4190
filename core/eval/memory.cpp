#include "core/eval/memory.h"

#include "core/base/diagnostic.h"
#include "core/ir/printer.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace phiscope::eval {
namespace {

using ir::TypeKind;
using spv::StorageClass;

static_assert(std::endian::native == std::endian::little, "a number's bytes are copied from the start of its cell");

bool isArray(const ir::Type& type) {
    return type.kind == TypeKind::Array || type.kind == TypeKind::RuntimeArray;
}

/// An array of descriptors with no stated length ends with the last one that is given.
template <typename Resource>
std::uint64_t descriptorCount(const ir::Type& type, std::uint64_t stated, Slot slot,
                              const std::map<Slot, Resource>& given) {
    if (type.kind != TypeKind::RuntimeArray) {
        return type.kind == TypeKind::Array ? stated : 1;
    }
    std::uint64_t count = 1;
    for (const auto& [each, resource] : given) {
        count = each.set == slot.set && each.binding == slot.binding ? std::uint64_t{each.element} + 1 : count;
    }
    return count;
}

} // namespace

Memory::Memory(const ir::Module& module, const Layouts& layouts, Resources& resources)
    : module_(module), layouts_(layouts), resources_(resources), objects_(1) {
    for (Bytes& bytes : resources.addressed) {
        add({bytes});
    }
}

void Memory::reserve(std::uint64_t bytes) {
    reserved_ += bytes;
    if (reserved_ > maxRunBytes) {
        throw Error(fmt::format("the run needs more than the interpreter's limit of {} MiB", maxRunBytes >> 20U));
    }
}

Pointer Memory::add(Object object) {
    objects_.push_back(object);
    return {.object = static_cast<std::uint32_t>(objects_.size() - 1)};
}

Pointer Memory::allocate(ir::ValueId variable, std::uint64_t bytes) {
    reserve(bytes + sizeof(Object) + sizeof(Bytes));
    return add({owned_.emplace_back(bytes), variable});
}

Pointer Memory::declare(ir::ValueId variable) {
    const ir::Type& pointer = module_.typeOf(variable);
    if (pointer.kind != TypeKind::Pointer || !pointer.element) {
        throw Error("the interpreter cannot run a variable that has no type");
    }
    switch (pointer.storage) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Input:
    case StorageClass::Output: return allocate(variable, layouts_[pointer.element].bytes);
    default: return shared_.contains(variable) ? shared_[variable] : shared_[variable] = declareShared(variable);
    }
}

Pointer Memory::declareShared(ir::ValueId variable) {
    const ir::TypeId type = module_.typeOf(variable).element;
    const std::uint64_t bytes = layouts_[type].bytes;
    switch (module_.typeOf(variable).storage) {
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer: return bindBuffers(variable, type);
    case StorageClass::UniformConstant: return bindImages(variable, type);
    case StorageClass::PushConstant:
        return resources_.pushConstants.empty() ? allocate(variable, bytes) : add({resources_.pushConstants, variable});
    default: break;
    }
    if (!decorationOf(module_, module_.types[type].spirvId, spv::Decoration::Block)) {
        return allocate(variable, bytes);
    }
    // Nothing has run yet, so moving the blocks to a larger object loses nothing.
    if (workgroupBlocks_.object == 0) {
        workgroupBlocks_ = allocate(variable, bytes);
    } else if (bytes > bytesLeft(workgroupBlocks_)) {
        const Pointer larger = allocate(variable, bytes);
        objects_[workgroupBlocks_.object] = objects_[larger.object];
    }
    return workgroupBlocks_;
}

Slot Memory::slotOf(ir::ValueId variable) const {
    const auto number = [&](spv::Decoration kind) {
        return decorationOf(module_, module_.spirvIdOf(variable), kind).value_or(0);
    };
    return {number(spv::Decoration::DescriptorSet), number(spv::Decoration::Binding)};
}

Pointer Memory::bindBuffers(ir::ValueId variable, ir::TypeId type) {
    const auto bind = [&](Slot slot, ir::TypeId block) {
        const auto given = resources_.buffers.find(slot);
        return given != resources_.buffers.end() ? add({given->second, variable})
                                                 : allocate(variable, layouts_[block].bytes);
    };
    Slot slot = slotOf(variable);
    if (!isArray(module_.types[type])) {
        return bind(slot, type);
    }
    const std::uint64_t count = descriptorCount(module_.types[type], layouts_[type].count, slot, resources_.buffers);
    reserve(count * sizeof(Object));
    const Pointer array = add({.variable = variable, .descriptors = static_cast<std::uint32_t>(count)});
    for (; slot.element < count; ++slot.element) {
        bind(slot, module_.types[type].element);
    }
    return array;
}

Pointer Memory::bindImages(ir::ValueId variable, ir::TypeId type) {
    Slot slot = slotOf(variable);
    const std::uint64_t count = descriptorCount(module_.types[type], layouts_[type].count, slot, resources_.textures);
    reserve(count * sizeof(Object));
    const Pointer handles = allocate(variable, count * sizeof(Cell));
    for (; slot.element < count; ++slot.element) {
        Object image{.variable = variable};
        if (const auto given = resources_.textures.find(slot); given != resources_.textures.end()) {
            std::vector<Texel>& texels = given->second.texels;
            image.bytes = {reinterpret_cast<std::uint8_t*>(texels.data()), std::span(texels).size_bytes()};
            image.texture = &given->second;
        }
        const Cell handle = add(image).object;
        std::memcpy(bytesAt(handles.advancedBy(slot.element, sizeof(Cell)), sizeof(Cell)).data(), &handle,
                    sizeof(Cell));
    }
    return handles;
}

std::optional<Pointer> Memory::enterDescriptors(Pointer pointer, std::int64_t index) const {
    const std::uint32_t count = pointer.object < objects_.size() ? objects_[pointer.object].descriptors : 0;
    if (count == 0) {
        return std::nullopt;
    }
    return index >= 0 && index < count ? Pointer{0, pointer.object + 1 + static_cast<std::uint32_t>(index)}
                                       : Pointer{Pointer::outside, pointer.object};
}

const Memory::Object& Memory::objectAt(std::uint64_t number) const {
    if (number == 0 || number >= objects_.size()) {
        throw Error("the pointer or image is null, or points at no memory that the interpreter has");
    }
    return objects_[number];
}

std::uint64_t Memory::bytesLeft(Pointer pointer) const {
    const std::size_t size = objectAt(pointer.object).bytes.size();
    return size - std::min<std::size_t>(pointer.offset, size);
}

std::span<std::uint8_t> Memory::bytesAt(Pointer pointer, std::uint64_t count) const {
    const Object& object = objectAt(pointer.object);
    if (pointer.offset + count <= object.bytes.size()) {
        return object.bytes.subspan(pointer.offset, count);
    }
    const std::string name = object.variable ? ir::valueName(module_, object.variable) : "the addressed memory";
    throw Error(pointer.offset == Pointer::outside
                    ? fmt::format("an index into {} is out of range", name)
                    : fmt::format("byte {} of {} is out of range: it has {} bytes", pointer.offset + count - 1, name,
                                  object.bytes.size()));
}

Texture& Memory::texture(Cell image) const {
    const Object& object = objectAt(image);
    if (object.texture == nullptr) {
        const Slot slot = slotOf(object.variable);
        throw Error(fmt::format("no texture is given for {} at {}:{}", ir::valueName(module_, object.variable),
                                slot.set, slot.binding));
    }
    return *object.texture;
}

/// Calls `visit(cell number, its bytes)`. A cell that is not kept in memory is passed over.
template <typename Visit>
void Memory::forEachCell(Pointer pointer, ir::TypeId type, Visit visit) const {
    std::size_t first = 0;
    layouts_.forEachLeaf(pointer, type, [&](Pointer leaf, ir::TypeId leafType) {
        const Layouts::Layout& layout = layouts_[leafType];
        const std::uint64_t size = layout.shape ? layout.stride : sizeof(Cell);
        const std::uint64_t stride = layout.shape && leaf.laneStride != 0 ? leaf.laneStride : size;
        for (std::uint32_t cell = 0; cell < std::min(layout.cells, layout.bytes / size); ++cell) {
            visit(first + cell, bytesAt(leaf.advancedBy(cell, stride), size));
        }
        first += layout.cells;
    });
}

void Memory::load(Pointer pointer, ir::TypeId type, std::span<Cell> cells) const {
    std::ranges::fill(cells, 0);
    forEachCell(pointer, type, [&](std::size_t cell, std::span<const std::uint8_t> bytes) {
        std::memcpy(&cells[cell], bytes.data(), bytes.size());
    });
}

void Memory::store(Pointer pointer, ir::TypeId type, std::span<const Cell> cells) {
    forEachCell(pointer, type, [&](std::size_t cell, std::span<std::uint8_t> bytes) {
        std::memcpy(bytes.data(), &cells[cell], bytes.size());
    });
}

} // namespace phiscope::eval
