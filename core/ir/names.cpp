#include "core/ir/names.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::ir {

SymbolId Names::symbol(std::string_view text) {
    // A name is printed inside a line, so it may not break one.
    std::string oneLine(text);
    std::ranges::replace_if(oneLine, [](unsigned char character) { return character < ' '; }, ' ');
    const auto [known, isNew] = symbols_.try_emplace(oneLine, texts_.size());
    if (isNew) {
        texts_.push_back(std::move(oneLine));
    }
    return known->second;
}

NameId Names::next(NameKind kind, SymbolId symbol, NodeId function) {
    const auto countIn = [&](NodeId scope) { return (std::uint64_t{scope.index} << 32U) | symbol.index; };
    const auto [counts, isNew] = counts_.try_emplace(countIn(function));
    if (isNew && function) {
        // A local that shadows a global must not share its name.
        if (const auto global = counts_.find(countIn(NodeId())); global != counts_.end()) {
            counts->second = global->second;
        }
    }
    names_.push_back({kind, symbol, ++counts->second.at(static_cast<std::size_t>(kind))});
    return NameId(names_.size() - 1);
}

NameId Names::forSpirvId(spirv::Id id) {
    names_.push_back({NameKind::SpirvId, {}, id});
    return NameId(names_.size() - 1);
}

std::string Names::spell(NameId id) const {
    const Name name = (*this)[id];
    if (name.kind == NameKind::SpirvId) {
        return fmt::format("%{}", name.number);
    }
    if (name.kind == NameKind::Version) {
        return fmt::format("{}.{}", (*this)[name.symbol], name.number);
    }
    return fmt::format("{}{}{}", name.kind == NameKind::Pointer ? "&" : "", (*this)[name.symbol],
                       name.number > 1 ? fmt::format("#{}", name.number) : "");
}

bool Names::isTelling(SymbolId id) const {
    const std::string_view text = (*this)[id];
    return !text.empty() && !text.starts_with('%') && text != "param" && !text.starts_with("param.var.");
}

SymbolId Names::stem(NameId id) {
    if (!id) {
        return {};
    }
    const Name name = (*this)[id];
    if (name.kind != NameKind::SpirvId) {
        return name.symbol;
    }
    symbolOfId_.resize(std::max<std::size_t>(symbolOfId_.size(), name.number + 1));
    if (!symbolOfId_[name.number]) {
        symbolOfId_[name.number] = SymbolId(texts_.size());
        texts_.push_back(spell(id));
    }
    return symbolOfId_[name.number];
}

} // namespace phiscope::ir
