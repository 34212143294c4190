#include "core/exports/page/phi_sources.h"

#include "core/explain/phi_summary.h"
#include "core/explain/ref_text.h"
#include "core/ir/printer.h"

namespace phiscope::exports::page {

PhiSources::PhiSources(const Subject& subject, spirv::FunctionId only, LineTable& lines)
    : subject_(subject), only_(only), lines_(lines) {
    for (ir::ValueId value(0); value.index < subject.translation.ir.valueCount(); ++value.index) {
        notice(value);
    }
}

void PhiSources::notice(ir::ValueId value) {
    const ir::Module& module = subject_.translation.ir;
    if (module[value].op != ir::Op::Phi || !module.isPresent(value) ||
        (only_ && report::functionOf(subject_.translation, value) != only_)) {
        return;
    }
    std::vector<std::size_t>& slots = slotsOf_[value];
    while (slots.size() < module.operands(value).size()) {
        sources_.push_back({value, static_cast<std::uint32_t>(slots.size())});
        slots.push_back(sources_.size() - 1);
    }
    for (const std::size_t slot : slots) {
        stale_.markStale(slot);
    }
}

void PhiSources::print(std::size_t slot) {
    const Translation& translation = subject_.translation;
    const ir::Module& module = translation.ir;
    Source& kept = sources_[slot];
    if (!module.isPresent(kept.phi) || kept.index >= module.operands(kept.phi).size()) {
        kept.line.set(translation.current, Timeline::absent);
        return;
    }
    const report::PhiSource source = report::phiSource(module, kept.phi, kept.index);
    text::StyledText line;
    line.add(ir::blockName(module, source.predecessor), text::Style::Block, source.predecessor);
    line.add(source.condition.empty() ? "" : ", ").add(source.condition).add(": ").add(source.expression);
    stale_.watchSource(slot, kept.phi, source.predecessor);
    if (source.value != kept.phi) {
        stale_.watch(slot, source.value);
    }
    stale_.watchNames(slot, line);
    kept.line.set(translation.current, lines_.add(line));
}

void PhiSources::visit(std::span<const ir::Edit> edits, bool isMilestone) {
    for (const ir::Edit& edit : edits) {
        stale_.touch(subject_.translation.ir, edit);
        if (edit.kind == ir::EditKind::InsertValue || edit.kind == ir::EditKind::SetPayload) {
            notice(ir::ValueId(edit.target));
        }
    }
    // When a source arrives also hangs on the constructs around it, which are not watched.
    for (std::size_t slot = 0; isMilestone && slot < sources_.size(); ++slot) {
        stale_.markStale(slot);
    }
    for (const std::size_t slot : stale_.take()) {
        print(slot);
    }
}

Json PhiSources::json() const {
    const trace::History& history = subject_.translation.history;
    Records phis{"ref", "walkFirst", "walkLast", "sources"};
    for (const auto& [phi, slots] : slotsOf_) {
        Json sources = Json::array();
        for (const std::size_t slot : slots) {
            sources.push_back(sources_[slot].line.json());
        }
        const trace::StepId walk = report::walkOf(history, subject_.lifetimes, phi);
        phis.add({report::exportId(phi), numberOf(walk), walk ? numberOf(history.lastInside(walk)) : 0, sources});
    }
    return phis.json();
}

} // namespace phiscope::exports::page
