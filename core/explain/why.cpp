#include "core/explain/why.h"

#include "core/explain/links.h"
#include "core/explain/phi_summary.h"
#include "core/explain/phrase.h"
#include "core/explain/sentence.h"
#include "core/explain/source_anchor.h"
#include "core/ir/printer.h"
#include "core/spirv/debug_info.h"
#include "core/spirv/embedded_source.h"
#include "core/trace/step_table.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace phiscope::report {
namespace {

using trace::StepId;
using trace::StepKind;

/// A value can take the place of thousands of loads, which say less and less about it.
constexpr std::size_t mostReplacedShown = 3;
constexpr std::size_t mostValuesShown = 16;

class Chain {
public:
    Chain(const Translation& translation, const spirv::Listing& listing)
        : translation_(translation), listing_(listing), source_(*translation.spirv), module_(translation.ir),
          history_(translation.history), lifetimes_(history_, module_) {}

    std::vector<Reason> of(const text::Ref& subject) {
        std::visit([&](auto id) { explain(id); }, subject);
        for (const auto& [step, kind] : steps_) {
            const std::vector<text::Ref> subjects = subjectsOf(history_[step]);
            reasons_.push_back({kind, step, subjects.empty() ? text::Ref() : subjects[0],
                                sentence(translation_, listing_, history_[step])});
        }
        reasons_.insert(reasons_.end(), conclusions_.begin(), conclusions_.end());
        return std::move(reasons_);
    }

private:
    Phrase phrase() const { return {translation_, listing_}; }
    bool hasHappened(StepId step) const { return step && step <= translation_.current; }
    void conclude(const text::Ref& ref, const text::StyledText& text, StepId step = {}) {
        conclusions_.push_back({Reason::Kind::Now, step, ref, text});
    }

    void addStep(StepId step, Reason::Kind kind = Reason::Kind::Step) {
        if (!hasHappened(step)) {
            return;
        }
        steps_[step] = std::max(steps_.try_emplace(step, kind).first->second, kind);
        for (StepId above = history_[step].parent; above; above = history_[above].parent) {
            if (trace::info(history_[above].kind).traits.givesContext) {
                steps_.try_emplace(above, Reason::Kind::Step);
            }
        }
    }

    template <typename Test>
    void addStepsWhere(Test test, std::size_t most = SIZE_MAX) {
        for (StepId step(0); hasHappened(step) && step.index < history_.steps.size() && most > 0; ++step.index) {
            if (test(history_[step])) {
                addStep(step);
                --most;
            }
        }
    }

    /// `place` has the line that it is about, if that is not the origin's.
    void addOrigin(spirv::InstructionId origin, spirv::InstructionId place = {}) {
        if (!origin || !reasons_.empty()) {
            return;
        }
        place = place ? place : sourceAnchorOf(source_, origin);
        place = place ? place : origin;
        if (const spirv::SourcePosition position = source_.sourcePosition(place); position.line != 0) {
            const spirv::Instruction* file = source_.find(position.file);
            Phrase line = phrase();
            line.add(fmt::format("{}:{}", file != nullptr ? file->string(0) : "line", position.line),
                     text::Style::String, place);
            const std::string text = spirv::sourceLineAt(source_, position);
            line.add(text.empty() ? text : "  " + text);

            reasons_.push_back({Reason::Kind::Source, {}, place, line});
        }
        reasons_.push_back({Reason::Kind::Instruction, {}, origin, listing_.line(origin)});
    }

    /// The step that took a node away, by itself or with a construct around it.
    StepId removalOf(ir::NodeId node) const {
        while (module_[node].parent) {
            node = module_[node].parent;
        }
        return lifetimes_[node].removed;
    }

    void explain(std::monostate /*nothing*/) {}

    void explain(ir::ValueId value) {
        const ir::Instruction instruction = module_[value];
        const StepId made = lifetimes_[value].made;
        addOrigin(instruction.origin, sourceAnchorOf(translation_, value));
        if (made && !hasHappened(made)) {
            return conclude(value,
                            phrase() << value << fmt::format(" does not exist yet: step {} makes it.", made.index + 1),
                            made);
        }
        addStep(made);
        if (instruction.op == ir::Op::Phi && made) {
            addStep(walkOf(history_, lifetimes_, value));
        }
        addStepsWhere(
            [&](const trace::Step& step) {
                const bool settles = step.kind == StepKind::WalkPlacePhi || step.kind == StepKind::FillSource;
                const bool handles = step.kind == StepKind::Translate || step.kind == StepKind::KeepVariable ||
                                     step.kind == StepKind::KeepCall || step.kind == StepKind::PromoteVariable;
                return step.value == value && (settles || (handles && step.instruction == instruction.origin));
            },
            mostValuesShown);
        addStepsWhere(
            [&](const trace::Step& step) {
                return step.other == value && (step.kind == StepKind::RemoveStore ||
                                               module_[step.value ? step.value : value].replacement == value);
            },
            mostReplacedShown);
        followReplacements(value);
    }

    void followReplacements(ir::ValueId value) {
        ir::ValueId last = value;
        for (; module_[last].replacement; last = module_[last].replacement) {
            addStep(lifetimes_[last].removed, Reason::Kind::Removal);
        }
        Phrase now = phrase();
        if (module_.isPresent(last)) {
            if (last != value) {
                now << "It is gone, and in its place is ";
            }
            const bool isConstant = module_[last].flags.global && !module_[last].name;
            now << (isConstant ? ir::printOperand(module_, last) : ir::printInstruction(module_, last));
            if (module_[last].block) {
                now << " in " << module_[last].block;
            }
            conclude(last, now);
            if (last == value && module_[value].op == ir::Op::Phi) {
                addArrivals(value);
            }
            return;
        }
        addStep(module_[last].block ? removalOf(module_[last].block) : lifetimes_[last].removed, Reason::Kind::Removal);
        now << "It is gone";
        conclude(value, module_[value].op == ir::Op::Variable ? now << versionsOf(value)
                                                              : now << ", and nothing is in its place.");
    }

    /// Says what chooses among a phi's sources.
    void addArrivals(ir::ValueId phi) {
        const std::size_t count = std::min<std::size_t>(module_.operands(phi).size(), mostValuesShown);
        for (std::uint32_t edge = 0; edge < count; ++edge) {
            if (const PhiSource source = phiSource(module_, phi, edge); !source.condition.empty()) {
                conclude(source.predecessor, phrase() << "From " << source.predecessor << ", " << source.condition
                                                      << ": " << source.expression);
            }
        }
    }

    /// The steps of the other leaves of an OpPhi are like those of the first, so only what became of them is told.
    void addOtherLeaves(ir::ValueId first) {
        std::size_t count = 1;
        for (ir::ValueId leaf(first.index + 1); leaf.index < module_.valueCount() && count < mostValuesShown &&
                                                module_[leaf].origin == module_[first].origin;
             ++leaf.index, ++count) {
            const ir::ValueId last = module_.resolve(leaf);
            if (!hasHappened(lifetimes_[leaf].made)) {
                return;
            }
            Phrase now = phrase();
            if (!module_.isPresent(last)) {
                now << leaf << " is gone.";
            } else if (last != leaf) {
                now << leaf << " gave way to " << last << ".";
            } else {
                now << ir::printInstruction(module_, leaf);
            }
            conclude(last, now);
        }
    }

    /// What is left of a promoted variable: the values that bear its name.
    text::StyledText versionsOf(ir::ValueId variable) const {
        const std::string_view name = module_.names[module_.names[module_[variable].name].symbol];
        const spirv::FunctionId function = functionOf(translation_, variable);
        Phrase list = phrase();
        std::size_t count = 0;
        for (ir::ValueId value(0); value.index < module_.valueCount(); ++value.index) {
            const ir::NameId own = module_[value].name;
            if (!own || module_.names[own].kind != ir::NameKind::Version || !module_.isPresent(value)) {
                continue;
            }
            const std::string_view path = module_.names[module_.names[own].symbol];
            const bool isPart = path.starts_with(name) && path.find_first_of(".[", name.size()) == name.size();
            if ((path == name || isPart) && functionOf(translation_, value) == function && count++ < mostValuesShown) {
                list << (count == 1 ? ". Its values are " : ", ") << value;
            }
        }
        return list << (count > mostValuesShown ? fmt::format(" and {} more.", count - mostValuesShown) : ".");
    }

    void explain(ir::NodeId id) {
        const ir::Node node = module_[id];
        const StepId made = lifetimes_[id].made;
        if (node.from.ends) {
            addOrigin(source_[node.from.ends].first);
        } else if (made) {
            addOrigin(history_[made].instruction);
        }
        if (made && !hasHappened(made)) {
            return conclude(id, phrase() << id << fmt::format(" does not exist yet: step {} makes it.", made.index + 1),
                            made);
        }
        if (node.from.construct) {
            addStep(translation_.tree[node.from.construct].step);
        }
        addStep(made);
        if (const ir::ValueId jump = node.kind == ir::NodeKind::Block ? module_.jumpOf(id) : ir::ValueId()) {
            addStep(lifetimes_[jump].made);
        }
        Phrase now = phrase();
        now << id;
        if (!module_.isPresent(id)) {
            addStep(removalOf(id), Reason::Kind::Removal);
            return conclude(id, now << " is gone.");
        }
        const std::string role =
            node.kind == ir::NodeKind::Block ? ir::blockRole(module_, id) : ir::constructReason(module_, id);
        now << (role.empty() ? "" : " (" + role + ")");
        if (node.from.ends) {
            now << " ends " << node.from.ends << ".";
        } else if (node.kind == ir::NodeKind::Block) {
            now << " is in no SPIR-V block. Translation made it, since each list starts and ends with a block and each "
                   "construct stands between two.";
        } else {
            now << (node.from.purpose == ir::Purpose::Written ? " is the module's own." : " was made by translation.");
        }
        conclude(id, now);
    }

    void explain(cf::BranchId id) {
        const cf::Branch& branch = translation_.tree[id];
        addOrigin(source_[branch.from].terminator);
        addStep(branch.step);
        addStepsWhere([&](const trace::Step& step) { return step.kind == StepKind::Jump && step.branch() == id; });
    }

    void explain(cf::NodeId id) {
        const cf::Node& node = translation_.tree[id];
        if (node.block) {
            const spirv::Block& header = source_[node.block];
            addOrigin(node.kind == cf::NodeKind::Block || !header.merge ? header.first : header.merge);
        }
        addStep(node.step);
        addStepsWhere(
            [&](const trace::Step& step) {
                return step.construct == id && step.kind != StepKind::CloseConstruct && step.kind != StepKind::Jump &&
                       step.kind != StepKind::ClassifyBranch;
            },
            mostValuesShown);
    }

    void explain(spirv::InstructionId id) {
        addOrigin(id);
        const spirv::BlockId block = source_.blockOf(id);
        ir::ValueId result;
        addStepsWhere([&](const trace::Step& step) {
            const trace::StepInfo& row = trace::info(step.kind);
            const bool buildsIr = row.family == trace::Family::Overview || row.family == trace::Family::Structure ||
                                  row.family == trace::Family::Translation;
            const bool isItsOwn = step.instruction == id && (buildsIr || step.kind == StepKind::RemoveStore);
            if (isItsOwn && row.traits.givesResult && step.value) {
                result = step.value;
            }
            return (isItsOwn && step.kind != StepKind::ExpandPart && step.kind != StepKind::CloseConstruct) ||
                   (step.kind == StepKind::SkipUnreachable && step.block() == block);
        });
        const auto globals = module_.globals();
        if (const auto global = std::ranges::find(globals, id, [&](ir::ValueId each) { return module_[each].origin; });
            !result && !block && global != globals.end()) {
            result = *global;
        }
        if (result) {
            explain(result);
            if (source_[id].opcode() == spv::Op::OpPhi) {
                addOtherLeaves(result);
            }
        } else if (steps_.empty()) {
            conclude(id, phrase() << (spirv::isDebugInfo(source_, source_[id])
                                          ? "It only describes the shader, so it gives names and lines and no IR."
                                      : block ? "It has not been translated."
                                              : "It belongs to the module, and becomes no instruction of the IR."));
        }
    }

    const Translation& translation_;
    const spirv::Listing& listing_;
    const spirv::Module& source_;
    const ir::Module& module_;
    const trace::History& history_;
    const trace::Lifetimes lifetimes_;
    std::vector<Reason> reasons_;
    std::map<StepId, Reason::Kind> steps_;
    std::vector<Reason> conclusions_;
};

} // namespace

std::vector<Reason> why(const Translation& translation, const spirv::Listing& listing, const text::Ref& subject) {
    return Chain(translation, listing).of(subject);
}

std::vector<text::Ref> findByName(const Translation& translation, const spirv::Listing& listing, std::string_view name,
                                  spirv::FunctionId function) {
    const ir::Module& module = translation.ir;
    std::vector<text::Ref> found;
    const auto offer = [&](const text::Ref& ref) {
        const spirv::FunctionId home = functionOf(translation, ref);
        if (!function || !home || home == function) {
            found.push_back(ref);
        }
    };
    const auto offerSpirv = [&](std::string_view spelt) {
        for (spirv::Id id = 1; id < translation.spirv->idBound(); ++id) {
            if (translation.spirv->definition(id) &&
                (listing.idName(id) == spelt || listing.idName(id, spirv::IdSpelling::Numbers) == spelt ||
                 spirv::demangle(translation.spirv->name(id)) == spelt.substr(1))) {
                offer(translation.spirv->definition(id));
            }
        }
    };
    if (name.empty() || name == "%") {
        return found;
    }
    offerSpirv(name.starts_with('%') ? std::string(name) : fmt::format("%{}", name));
    if (!found.empty()) {
        return found;
    }
    for (ir::ValueId value(0); value.index < module.valueCount(); ++value.index) {
        const bool isAnonymous =
            module[value].flags.global ? !module[value].name : module.typeOf(value).kind == ir::TypeKind::Void;
        if (!isAnonymous && ir::valueName(module, value) == name) {
            offer(value);
        }
    }
    for (ir::NodeId node(0); node.index < module.nodeCount(); ++node.index) {
        if (module[node].kind == ir::NodeKind::Block && ir::blockName(module, node) == name) {
            offer(node);
        }
    }

    return found;
}

} // namespace phiscope::report
