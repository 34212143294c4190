#include "core/exports/line_table.h"

#include "core/report/ref_text.h"

#include <nlohmann/json.hpp>

namespace phiscope::exports {

std::uint32_t LineTable::add(const text::StyledText& text, const text::Ref& ref, std::uint32_t depth) {
    nlohmann::json line = {report::exportId(ref), depth};
    for (const text::Span& span : text.spans()) {
        line.push_back(text.textOf(span));
        line.push_back(static_cast<int>(span.style));
        line.push_back(report::exportId(span.ref));
    }
    const auto [known, isNew] =
        numbers_.try_emplace(line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), numbers_.size());
    if (isNew) {
        json_.append(json_.empty() ? "" : ",\n").append(known->first);
    }
    return known->second;
}

std::uint32_t LineCache::remember(std::size_t slot, const text::StyledText& text, const text::Ref& ref,
                                  std::uint32_t depth) {
    slots_.resize(std::max(slots_.size(), slot + 1));
    slots_[slot] = {table_.add(text, ref, depth), depth, true};
    const auto mention = [&](const text::Ref& named) {
        if (const auto* value = std::get_if<ir::ValueId>(&named)) {
            mentions_[value->index].push_back(slot);
        }
    };
    mention(ref);
    for (const text::Span& span : text.spans()) {
        mention(span.ref);
    }
    if (std::holds_alternative<ir::NodeId>(ref)) {
        ofNodes_.push_back(slot);
    }
    return slots_[slot].line;
}

void LineCache::touch(std::span<const ir::Edit> edits) {
    const auto spoil = [&](std::vector<std::size_t>& slots) {
        for (const std::size_t slot : std::exchange(slots, {})) {
            slots_[slot].isFresh = false;
        }
    };
    for (const ir::Edit& edit : edits) {
        using enum ir::EditKind;
        if (edit.kind == InsertNode || edit.kind == RemoveNode || edit.kind == SetCondition) {
            spoil(ofNodes_);
        } else {
            spoil(mentions_[edit.target]);
        }
    }
}

} // namespace phiscope::exports
