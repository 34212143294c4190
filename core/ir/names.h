#pragma once

#include "core/base/ids.h"

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace phiscope::ir {

enum class NameKind : std::uint8_t {
    /// A value that a variable held: `sum.3`.
    Version,
    /// What was loaded from a path, or what the module calls a value: `ubo.camPos`, then `ubo.camPos#2`.
    Path,
    /// A pointer to a path: `&ubo.camPos`.
    Pointer,
    /// Nothing better than its SPIR-V id: `%42`.
    SpirvId,
};

struct Name {
    NameKind kind = NameKind::SpirvId;
    SymbolId symbol;
    /// The version, the repeat or the SPIR-V id.
    std::uint32_t number = 0;
};

/// The names of a module's values, each unique in its function.
class Names {
public:
    SymbolId symbol(std::string_view text);
    /// Empty for no symbol.
    std::string_view operator[](SymbolId id) const { return id ? std::string_view(texts_[id.index]) : ""; }
    Name operator[](NameId id) const { return names_[id.index]; }

    /// The next name of its kind for a symbol. Module-level values pass no function.
    NameId next(NameKind kind, SymbolId symbol, NodeId function);
    NameId forSpirvId(spirv::Id id);
    std::string spell(NameId id) const;
    /// Whether a name says more than a number does. Compilers pass arguments through variables of their own, whose
    /// names do not.
    bool isTelling(NameId id) const { return id && isTelling((*this)[id].symbol); }
    bool isTelling(SymbolId id) const;
    /// What a name is about, without its version, repeat or `&`: `sum`, `ubo.camPos`, `%42`.
    SymbolId stem(NameId id);

private:
    std::vector<std::string> texts_;
    std::unordered_map<std::string, SymbolId> symbols_;
    /// Inlining asks for one of these for nearly every value, which would swamp `symbols_`.
    std::vector<SymbolId> symbolOfId_;
    std::vector<Name> names_;
    std::unordered_map<std::uint64_t, std::array<std::uint32_t, 3>> counts_;
};

} // namespace phiscope::ir
