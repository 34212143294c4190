#include "core/eval/memory.h"

#include "core/base/diagnostic.h"
#include "core/eval/scalars.h"
#include "core/ir/printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace phiscope::eval {
namespace {

using ir::TypeKind;
using spv::StorageClass;

static_assert(std::endian::native == std::endian::little, "a number's bytes are copied from the start of its cell");

/// Nearly every number is a word, and a copy of a size that the compiler knows is one instruction.
void copyNumber(void* to, const void* from, std::size_t size) {
    if (size == sizeof(std::uint32_t)) {
        std::memcpy(to, from, sizeof(std::uint32_t));
    } else {
        std::memcpy(to, from, size);
    }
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
    if (!module_.types[type].decorations.block) {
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
    const ir::Decorations& decorations = module_.decorations(variable);
    return {decorations.set.value_or(0), decorations.binding.value_or(0)};
}

Pointer Memory::bindBuffers(ir::ValueId variable, ir::TypeId type) {
    const auto bind = [&](Slot slot, ir::TypeId block) {
        const auto given = resources_.buffers.find(slot);
        return given != resources_.buffers.end() ? add({given->second, variable})
                                                 : allocate(variable, layouts_[block].bytes);
    };
    Slot slot = slotOf(variable);
    if (!module_.types[type].isArray()) {
        return bind(slot, type);
    }
    const std::uint64_t count = descriptorCount(module_.types[type], layouts_[type].count, slot, resources_.buffers);
    reserve(count * sizeof(Object));
    const Pointer array = add({.variable = variable, .descriptors = static_cast<std::uint32_t>(count)});
    for (; slot.element < count; ++slot.element) {
        const Pointer element = bind(slot, module_.types[type].element);
        objects_[element.object].element = slot.element;
    }
    return array;
}

Pointer Memory::bindImages(ir::ValueId variable, ir::TypeId type) {
    Slot slot = slotOf(variable);
    const std::uint64_t count =
        std::max(descriptorCount(module_.types[type], layouts_[type].count, slot, resources_.textures),
                 descriptorCount(module_.types[type], layouts_[type].count, slot, resources_.sameTextures));
    reserve(count * sizeof(Object));
    const Pointer handles = allocate(variable, count * sizeof(Cell));
    for (; slot.element < count; ++slot.element) {
        Object image{.variable = variable};
        if (module_.types[type].isArray()) {
            image.element = slot.element;
        }
        const auto same = resources_.sameTextures.find(slot);
        const auto given = resources_.textures.find(same != resources_.sameTextures.end() ? same->second : slot);
        if (given != resources_.textures.end()) {
            std::vector<Texel>& texels = given->second.texels;
            image.bytes = {reinterpret_cast<std::uint8_t*>(texels.data()), std::span(texels).size_bytes()};
            image.texture = &given->second;
        }
        const Cell handle = add(image).object;
        std::memcpy(&objects_[handles.object].bytes[slot.element * sizeof(Cell)], &handle, sizeof(Cell));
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

void Memory::throwOutOfRange(Pointer pointer, std::uint64_t end) const {
    const Object& object = objectAt(pointer.object);
    const std::string name = object.variable ? ir::valueName(module_, object.variable) : "the addressed memory";
    throw Error(pointer.offset == Pointer::outside ? fmt::format("an index into {} is out of range", name)
                                                   : fmt::format("byte {} of {} is out of range: it has {} bytes",
                                                                 end - 1, name, object.bytes.size()));
}

Memory::Contents Memory::contentsOf(std::uint32_t number) const {
    const Object& object = objectAt(number);
    Contents contents{.bytes = object.bytes, .variable = object.variable, .element = object.element};
    if (object.texture != nullptr) {
        contents.storage = StorageClass::Image;
        contents.texture = object.texture;
    } else if (object.variable) {
        const ir::Type& pointer = module_.typeOf(object.variable);
        contents.storage = pointer.storage;
        contents.type = object.element ? module_.types[pointer.element].element : pointer.element;
    }
    return contents;
}

void Memory::clearVariables() {
    using enum spv::StorageClass;
    for (const Object& object : objects_) {
        const StorageClass storage = object.variable ? module_.typeOf(object.variable).storage : Max;
        if (storage == Function || storage == Private || storage == Output || storage == Workgroup) {
            std::ranges::fill(object.bytes, 0);
        }
    }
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

void Memory::load(Pointer pointer, ir::TypeId type, std::span<Cell> cells) const {
    const std::span<const std::uint8_t> bytes = objectAt(pointer.object).bytes;
    if (!layouts_[type].shape) {
        std::ranges::fill(cells, 0);
    }
    forEachScalar(layouts_, pointer, type, [&](std::size_t cell, std::uint64_t offset, std::uint64_t size) {
        if (offset + size > bytes.size()) {
            throwOutOfRange(pointer, offset + size);
        }
        cells[cell] = 0;
        copyNumber(&cells[cell], &bytes[offset], size);
    });
}

void Memory::store(Pointer pointer, ir::TypeId type, std::span<const Cell> cells) {
    const std::span<std::uint8_t> bytes = objectAt(pointer.object).bytes;
    forEachScalar(layouts_, pointer, type, [&](std::size_t cell, std::uint64_t offset, std::uint64_t size) {
        if (offset + size > bytes.size()) {
            throwOutOfRange(pointer, offset + size);
        }
        copyNumber(&bytes[offset], &cells[cell], size);
    });
}

} // namespace phiscope::eval
