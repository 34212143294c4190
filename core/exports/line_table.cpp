#include "core/exports/line_table.h"

#include "core/explain/ref_text.h"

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
    mentions_[ref].push_back(slot);
    for (const text::Span& span : text.spans()) {
        if (std::holds_alternative<ir::ValueId>(span.ref)) {
            mentions_[span.ref].push_back(slot);
        }
    }
    return slots_[slot].line;
}

void LineCache::touch(const ir::Module& module, std::span<const ir::Edit> edits) {
    const auto spoil = [&](const text::Ref& ref) {
        for (const std::size_t slot : std::exchange(mentions_[ref], {})) {
            slots_[slot].isFresh = false;
        }
    };
    for (const ir::Edit& edit : edits) {
        using enum ir::EditKind;
        const bool movesNode = edit.kind == InsertNode || edit.kind == RemoveNode;
        spoil(movesNode || edit.kind == SetCondition ? text::Ref(ir::NodeId(edit.target)) : ir::ValueId(edit.target));
        // A block's role comes from what stands before it.
        if (const ir::NodeId before(edit.after); movesNode) {
            spoil(module[ir::NodeId(edit.target)].next);
            spoil(before ? module[before].next
                         : module[ir::NodeId(edit.slot)].firstIn(static_cast<ir::Arm>(edit.before)));
        }
    }
}

} // namespace phiscope::exports
