#include "core/exports/page/stale_slots.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace phiscope::exports::page {
namespace {

/// Each operand takes at least a span for itself and one for its comma.
constexpr std::size_t nearOperands = mostWatchedSpans / 2;

} // namespace

text::StyledText watchedPartOf(const text::StyledText& line) {
    if (line.spans().size() <= mostWatchedSpans) {
        return line;
    }
    text::StyledText start;
    for (const text::Span& span : std::span(line.spans()).first(mostWatchedSpans)) {
        start.add(line.textOf(span), span.style, span.ref);
    }
    return start.add("…", text::Style::Comment);
}

bool StaleSlots::Watched::operator<(const Watched& other) const {
    return std::tie(ref, part, predecessor) < std::tie(other.ref, other.part, other.predecessor);
}

void StaleSlots::watch(std::size_t slot, const text::Ref& ref) {
    if (std::holds_alternative<ir::ValueId>(ref) || std::holds_alternative<ir::NodeId>(ref)) {
        watchers_[{ref, Part::NearOperands}].push_back(slot);
    }
}

void StaleSlots::watchNames(std::size_t slot, const text::StyledText& line) {
    for (const text::Span& span : line.spans()) {
        if (std::holds_alternative<ir::ValueId>(span.ref)) {
            watch(slot, span.ref);
        }
    }
}

void StaleSlots::watchFarOperands(std::size_t slot, ir::ValueId value) {
    watchers_[{value, Part::FarOperands}].push_back(slot);
}

void StaleSlots::watchSource(std::size_t slot, ir::ValueId phi, ir::NodeId predecessor) {
    watchers_[{phi, Part::Itself}].push_back(slot);
    watchers_[{phi, Part::Source, predecessor}].push_back(slot);
}

void StaleSlots::spoil(const Watched& watched) {
    if (const auto entry = watchers_.extract(watched)) {
        stale_.insert(stale_.end(), entry.mapped().begin(), entry.mapped().end());
    }
}

void StaleSlots::spoilWhole(const text::Ref& ref) {
    spoil({ref, Part::Itself});
    spoil({ref, Part::NearOperands});
}

void StaleSlots::touch(const ir::Module& module, const ir::Edit& edit) {
    using enum ir::EditKind;
    const ir::ValueId value(edit.target);
    const ir::NodeId node(edit.target);
    switch (edit.kind) {
    case SetOperand:
        spoil({value, edit.slot < nearOperands ? Part::NearOperands : Part::FarOperands});
        if (module[value].op == ir::Op::Phi && edit.slot < module.operands(value).size()) {
            spoil({value, Part::Source, module.phiPredecessor(value, edit.slot)});
        }
        break;
    case SetReplacement:
        spoilWhole(value);
        // If it had a replacement before, its users go by that one's name.
        spoilWhole(module.resolve(ir::ValueId(edit.before)));
        break;
    case InsertValue:
    case RemoveValue:
    case SetName:
    case SetPayload: spoilWhole(value); break;
    case InsertNode:
    case RemoveNode:
    case SetCondition: spoilWhole(node); break;
    }
}

std::vector<std::size_t> StaleSlots::take() {
    std::ranges::sort(stale_);
    stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
    return std::exchange(stale_, {});
}

} // namespace phiscope::exports::page
