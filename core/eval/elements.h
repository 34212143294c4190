#pragma once

#include "core/eval/memory.h"

namespace phiscope::eval {

/// The parts of objects by the names that a programmer gives them.
class Elements {
public:
    /// A scalar, vector, pointer or image.
    struct Element {
        std::string path;
        ir::TypeId type;
        /// Into no object: only the place inside it.
        Pointer pointer;
    };

    /// The runtime array at the end of a buffer.
    struct Tail {
        std::string path;
        std::uint64_t offset = 0;
        std::uint64_t stride = 1;
        /// As many as fit.
        std::uint64_t length = 0;
    };

    Elements(const ir::Module& module, const Layouts& layouts);

    /// That of the variable, or for a block without one that of its type.
    std::string nameOf(const Memory::Contents& object) const;
    /// `s[128]`, `lights[2].colour.g`, `picture(3, 4)`
    std::string pathAt(const Memory::Contents& object, std::uint64_t offset) const;
    std::optional<Tail> tailOf(const Memory::Contents& object) const;

    std::uint64_t countIn(const Memory::Contents& object) const;
    /// They are numbered in the order of their declarations.
    Element numbered(const Memory::Contents& object, std::uint64_t number) const;
    /// The reverse. None if no element has the path.
    std::optional<std::uint64_t> numberOf(const Memory::Contents& object, std::string_view path) const;

private:
    /// Empty for a block without a name, whose members go by their own.
    std::string prefixOf(const Memory::Contents& object) const;

    const ir::Module& module_;
    const Layouts& layouts_;
    /// By type, without those of a runtime array.
    std::vector<std::uint64_t> counts_;
};

} // namespace phiscope::eval
