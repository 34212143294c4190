#pragma once

#include "core/eval/interpreter.h"
#include "core/eval/layout.h"

#include <deque>

namespace phiscope::eval {

/// Every variable, buffer and texture of a run, each an object with its own bounds.
class Memory {
public:
    Memory(const ir::Module& module, const Layouts& layouts, Resources& resources);

    /// Counts bytes against `maxRunBytes`, before they are allocated.
    void reserve(std::uint64_t bytes);

    /// A new object for a variable of one invocation, and for the others the one that all invocations share.
    Pointer declare(ir::ValueId variable);
    /// For a pointer to a whole array of buffers, the buffer at an index. None for any other pointer.
    std::optional<Pointer> enterDescriptors(Pointer pointer, std::int64_t index) const;

    void load(Pointer pointer, ir::TypeId type, std::span<Cell> cells) const;
    void store(Pointer pointer, ir::TypeId type, std::span<const Cell> cells);
    /// How many there are from the pointer to the end of its object.
    std::uint64_t bytesLeft(Pointer pointer) const;

    /// What an object is, for those who tell the user of it.
    struct Contents {
        /// Empty for an array of buffers, each of which is an object.
        std::span<const std::uint8_t> bytes;
        /// None for addressed memory, which has no type either.
        ir::ValueId variable;
        spv::StorageClass storage = spv::StorageClass::PhysicalStorageBuffer;
        /// Of the bytes. None for texels, whose storage is Image.
        ir::TypeId type;
        /// Its index, if it is one of an array of buffers or images.
        std::optional<std::uint32_t> element;
        const Texture* texture = nullptr;
    };
    Contents contentsOf(std::uint32_t object) const;
    /// They are numbered from 1, up to and without this.
    std::uint32_t objectCount() const { return static_cast<std::uint32_t>(objects_.size()); }

    /// Makes zero all that does not outlive a workgroup, so that the next can have the same objects.
    void clearVariables();

    /// An image's cell is the number of the object that holds its texels.
    Texture& texture(Cell image) const;

private:
    struct Object {
        std::span<std::uint8_t> bytes;
        ir::ValueId variable;
        Texture* texture = nullptr;
        /// For an array of buffers, how many there are. They are the objects that follow.
        std::uint32_t descriptors = 0;
        std::optional<std::uint32_t> element;
    };

    Pointer add(Object object);
    Pointer allocate(ir::ValueId variable, std::uint64_t bytes);
    Pointer declareShared(ir::ValueId variable);
    Pointer bindBuffers(ir::ValueId variable, ir::TypeId type);
    Pointer bindImages(ir::ValueId variable, ir::TypeId type);
    Slot slotOf(ir::ValueId variable) const;
    const Object& objectAt(std::uint64_t number) const;
    [[noreturn]] void throwOutOfRange(Pointer pointer, std::uint64_t end) const;

    const ir::Module& module_;
    const Layouts& layouts_;
    Resources& resources_;
    std::vector<Object> objects_;
    std::deque<Bytes> owned_;
    std::map<ir::ValueId, Pointer> shared_;
    /// Workgroup variables that are blocks all start at the same byte.
    Pointer workgroupBlocks_;
    std::uint64_t reserved_ = 0;
};

} // namespace phiscope::eval
