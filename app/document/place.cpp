#include "app/document/place.h"

#include "core/spirv/counterpart.h"

#include <algorithm>

namespace phiscope::app {
namespace {

using spirv::InstructionId;

class Carrier {
public:
    Carrier(const views::Workspace& workspace, const spirv::Module& module, const views::Translated* translated)
        : workspace_(workspace), before_(*workspace.module()), after_(module), translated_(translated) {}

    views::Workspace::Place carry() const {
        const trace::StepId step =
            workspace_.hasTranslation() && translated_ != nullptr ? carryStep() : trace::StepId();
        return {carry(workspace_.function()), step, carrySelection()};
    }

private:
    template <typename Id>
    Id carry(Id id) const {
        return spirv::counterpartOf(id, before_, after_);
    }

    /// To the step of the same kind about the same instruction, or else to one as far into its phase.
    trace::StepId carryStep() const {
        const trace::History& old = workspace_.history();
        const trace::History& now = translated_->translation.history;
        const trace::StepId current = workspace_.step();
        const trace::Phase& oldPhase = old.phaseOf(current);
        // The passes may have changed too, and one may run more than once.
        auto repeats = std::ranges::count(old.phases.data(), &oldPhase, oldPhase.name, &trace::Phase::name);
        const auto same = std::ranges::find_if(
            now.phases, [&](const trace::Phase& each) { return each.name == oldPhase.name && repeats-- == 0; });
        if (current == old.lastStep() || same == now.phases.end()) {
            return now.lastStep();
        }
        const trace::Phase& phase = *same;
        const auto isLike = [&](const trace::Step& step, InstructionId instruction) {
            return step.kind == old[current].kind && step.instruction == instruction;
        };
        auto earlier = std::count_if(&old[oldPhase.first], &old[current],
                                     [&](const trace::Step& step) { return isLike(step, old[current].instruction); });
        const InstructionId instruction = carry(old[current].instruction);
        trace::StepId found(std::min(phase.first.index + (current.index - oldPhase.first.index), phase.last.index));
        for (trace::StepId at = phase.first; at <= phase.last && earlier >= 0; ++at.index) {
            if (isLike(now[at], instruction)) {
                found = at;
                --earlier;
            }
        }
        return current == oldPhase.last ? phase.last : found;
    }

    text::Ref carrySelection() const {
        const text::Ref& selection = workspace_.selection();
        const InstructionId origin = workspace_.relatives().first<InstructionId>();
        const InstructionId instruction = carry(origin);
        if (!instruction || translated_ == nullptr || !workspace_.hasTranslation()) {
            return instruction ? text::Ref(instruction) : text::Ref();
        }
        // One instruction may have several forms of a kind, as a variable has many phis.
        const auto formsOf = [&](const Translation& translation, const report::Links& links, const text::Ref& source) {
            const report::Relatives relatives = links.relatives(translation, {&source, 1});
            std::vector<text::Ref> forms;
            std::ranges::copy_if(relatives.all(), std::back_inserter(forms),
                                 [&](const text::Ref& ref) { return ref.index() == selection.index(); });
            return forms;
        };
        const std::vector<text::Ref> old = formsOf(workspace_.translation(), workspace_.links(), origin);
        const std::vector<text::Ref> now = formsOf(translated_->translation, translated_->links, instruction);
        const auto position = static_cast<std::size_t>(std::ranges::find(old, selection) - old.begin());
        return position < old.size() && !now.empty() ? now[std::min(position, now.size() - 1)] : text::Ref(instruction);
    }

    const views::Workspace& workspace_;
    const spirv::Module& before_;
    const spirv::Module& after_;
    const views::Translated* translated_;
};

} // namespace

views::Workspace::Place carryPlaceOver(const views::Workspace& workspace, const spirv::Module& module,
                                       const views::Translated* translated) {
    return workspace.module() ? Carrier(workspace, module, translated).carry() : views::Workspace::Place();
}

} // namespace phiscope::app
