#include "app/document/place.h"

#include "core/spirv/debug_info.h"

#include <algorithm>

namespace phiscope::app {
namespace {

using spirv::FunctionId;
using spirv::InstructionId;

/// How many instructions on each side of one are compared, to tell it from others like it.
constexpr std::size_t contextLength = 24;

/// An instruction without its ids, which any edit renumbers.
struct Likeness {
    InstructionId instruction;
    std::size_t hash = 0;
};

/// Of a function, or with none of what comes before all functions.
std::vector<Likeness> likenessesOf(const spirv::Module& module, FunctionId function) {
    const std::size_t globals =
        module.functions().empty() ? module.instructions().size() : module.functions()[0].first.index;
    const std::size_t end = function ? module[function].last.index + 1 : globals;
    std::vector<Likeness> found;
    for (InstructionId id = function ? module[function].first : InstructionId(0); id.index < end; ++id.index) {
        const spirv::Instruction& instruction = module[id];
        if (spirv::isDebugInfo(module, instruction)) {
            continue;
        }
        const bool isAccess = instruction.opcode() == spv::Op::OpLoad || instruction.opcode() == spv::Op::OpStore;
        const std::string_view name = module.name(isAccess ? instruction.operand(0) : instruction.result());
        found.push_back(
            {id, std::hash<std::string_view>()(name) * 31 + static_cast<std::size_t>(instruction.opcode())});
    }
    return found;
}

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
    /// By name, or for one that has none by position.
    FunctionId carry(FunctionId function) const {
        if (!function) {
            return {};
        }
        const auto baseName = [](const spirv::Module& module, const spirv::Function& own) {
            return module.name(own.id).substr(0, module.name(own.id).find('('));
        };
        const auto functions = after_.functions();
        const std::string_view name = before_.name(before_[function].id);
        auto found =
            std::ranges::find(functions, name, [&](const spirv::Function& own) { return after_.name(own.id); });
        if (found == functions.end()) {
            found = std::ranges::find(functions, baseName(before_, before_[function]),
                                      [&](const spirv::Function& own) { return baseName(after_, own); });
        }
        if (name.empty() || found == functions.end()) {
            return functions.size() == before_.functions().size() ? function : FunctionId();
        }
        return FunctionId(static_cast<std::size_t>(found - functions.begin()));
    }

    /// To the like instruction whose neighbours agree longest, and among equals to the nearest.
    InstructionId carry(InstructionId instruction) const {
        const FunctionId function = instruction ? before_.functionOf(instruction) : FunctionId();
        if (!instruction || (function && !carry(function))) {
            return {};
        }
        const std::vector<Likeness> old = likenessesOf(before_, function);
        const std::vector<Likeness> now = likenessesOf(after_, carry(function));
        const auto own = static_cast<std::size_t>(
            std::ranges::lower_bound(old, instruction, {}, &Likeness::instruction) - old.begin());
        InstructionId best;
        std::pair<std::size_t, std::ptrdiff_t> bestScore;
        for (std::size_t at = 0; at < now.size() && own < old.size(); ++at) {
            std::size_t ahead = 0;
            while (ahead < contextLength && at + ahead < now.size() && own + ahead < old.size() &&
                   now[at + ahead].hash == old[own + ahead].hash) {
                ++ahead;
            }
            std::size_t behind = 0;
            while (ahead > 0 && behind < std::min({contextLength, at, own}) &&
                   now[at - behind - 1].hash == old[own - behind - 1].hash) {
                ++behind;
            }
            const std::pair score(ahead + behind, -std::abs(static_cast<std::ptrdiff_t>(at - own)));
            if (ahead > 0 && score > bestScore) {
                best = now[at].instruction;
                bestScore = score;
            }
        }
        return best;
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
