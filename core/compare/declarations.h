#pragma once

#include "core/compare/hash.h"
#include "core/ir/module.h"
#include "core/spirv/listing.h"

#include <optional>

// What a module declares, in terms that do not depend on its ids or names.

namespace phiscope::compare {

/// A part of the interface: an entry point, a mode, a specialization constant, a variable or a field of a block.
struct Item {
    enum class Group : std::uint8_t { EntryPoint, SpecConstant, Input, Output, PushConstant, Descriptor };

    Group group{};
    /// Otherwise it only gives a name to a part of a variable.
    bool isListed = true;
    /// Within the group. It follows from the key.
    std::array<std::uint64_t, 3> order{};
    /// Where the pipeline finds it.
    Hash key = 0;
    /// Its type, decorations and value.
    Hash detail = 0;
    /// `set 0, binding 1`
    std::string where;
    std::string type;
    std::string name;
    std::string notes;
    spirv::InstructionId origin;
    /// The variable that a field is in.
    std::uint32_t parent = none;
    std::uint32_t lanes = 1;
    /// Of a block, or of a struct or an array in one.
    std::uint64_t bytes = 0;
    /// Of a matrix in a block.
    std::optional<bool> isRowMajor;
    bool isInvariant = false;

    /// Items that have the same stand for each other.
    auto position() const { return std::tuple(group, order, key); }
};

class Declarations {
public:
    /// `functionKeys` gives each function the number that it shares with its counterpart.
    Declarations(const ir::Module& module, std::span<const std::uint32_t> functionKeys);

    /// The same for a signed and an unsigned number, since ops say what is signed; and for an image whatever its
    /// format, with or without a sampler.
    Hash hashOfType(ir::TypeId type) const { return type ? types_[type.index] : 0; }
    Hash hashOfDeclaration(spirv::Id id) const { return id < declared_.size() ? declared_[id] : 0; }
    /// Of those that can change what a shader computes, less those that places are made from.
    Hash hashOfDecorations(spirv::Id id, spirv::Word member = spirv::Decoration::noMember) const;

    /// A decoration's first operand, or zero if it has none.
    std::optional<spirv::Word> decoration(spirv::Id id, spv::Decoration kind,
                                          spirv::Word member = spirv::Decoration::noMember) const;
    /// Adds the decorations that `hashOfDecorations` takes to an item's notes and detail.
    void describe(Item& item, spirv::Id id, spirv::Word member = spirv::Decoration::noMember) const;
    /// Gives an input or an output its location or built-in. Returns false if it has neither.
    bool locate(Item& item, spirv::Id id, spirv::Word member = spirv::Decoration::noMember) const;

    /// Returns its index, or that of an item with the same key and detail.
    std::uint32_t intern(Item item);
    /// Entry points, modes and specialization constants come first. The others are added as the code reaches them.
    const std::vector<Item>& items() const { return items_; }
    std::size_t standingItems() const { return standingItems_; }

private:
    void hashDeclarations();
    void hashTypes();
    void listEntryPoints(std::span<const std::uint32_t> functionKeys);
    void listMode(Item entry, spirv::InstructionId id);
    void listSpecConstants();

    const ir::Module& module_;
    const spirv::Module& source_;
    spirv::Listing listing_;
    std::vector<Hash> declared_;
    std::vector<Hash> types_;
    std::vector<Item> items_;
    std::size_t standingItems_ = 0;
    std::unordered_map<Hash, std::uint32_t> itemByHash_;
};

} // namespace phiscope::compare
