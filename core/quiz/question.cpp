#include "core/quiz/question.h"

#include "core/explain/phrase.h"
#include "core/explain/sentence.h"
#include "core/ir/cfg.h"
#include "core/ir/printer.h"
#include "core/quiz/course_questions.h"
#include "core/quiz/lattice_questions.h"
#include "core/quiz/objections.h"
#include "core/quiz/predictions.h"
#include "core/trace/step_table.h"

#include <algorithm>

namespace phiscope::report {
namespace {

using trace::History;
using trace::Step;
using trace::StepId;
using trace::StepKind;
using Kind = Question::Kind;

constexpr std::size_t mostChoices = 7;

/// The steps under one that give a block a phi for the first time.
std::vector<StepId> placementsIn(const History& history, StepId read) {
    std::vector<StepId> placements;
    for (StepId at = read, last = history.lastInside(read); at <= last; ++at.index) {
        if (history[at].kind == StepKind::WalkPlaceholder || history[at].kind == StepKind::WalkPlacePhi) {
            placements.push_back(at);
        }
    }
    return placements;
}

/// Whether a step follows one edge into a phi back to a value that is there already.
bool fillsSource(const History& history, StepId id) {
    const Step& step = history[id];
    if (!trace::info(step.kind).traits.looksBack || !step.asker || !step.parent) {
        return false;
    }
    const Step& parent = history[step.parent];
    const bool isForPhi =
        parent.kind == StepKind::ResolvePhi ||
        (parent.kind == StepKind::WalkAsk && history[history.lastInside(step.parent)].kind == StepKind::WalkPlacePhi);
    return isForPhi && history[history.lastInside(id)].value && placementsIn(history, id).empty();
}

std::optional<Kind> kindOf(const Translation& translation, StepId id) {
    const Step& step = translation.history[id];
    if (step.kind == StepKind::ClassifyBranch) {
        const cf::Branch& branch = translation.tree[step.branch()];
        const bool isWorthAsking = branch.to && !branch.firstEntry && branch.kind != cf::BranchKind::Plain;
        return isWorthAsking ? std::optional(Kind::Branch) : std::nullopt;
    }
    if (step.kind == StepKind::ReadVariable) {
        return placementsIn(translation.history, id).empty() ? std::nullopt : std::optional(Kind::PhiBlock);
    }
    return fillsSource(translation.history, id) ? std::optional(Kind::Source) : std::nullopt;
}

void askBranch(Prompt& prompt, const Translation& translation, const spirv::Listing& listing, StepId subject) {
    Phrase say(translation, listing);
    using enum cf::BranchKind;
    const cf::Branch& branch = translation.tree[translation.history[subject].branch()];
    prompt.from = (*translation.spirv)[branch.from].first;
    prompt.to = (*translation.spirv)[branch.to].first;
    say << branch.from << " branches to " << branch.to << ". What kind of branch is that?";
    prompt.text = say;
    for (const cf::BranchKind kind : {Plain, Merge, IfBreak, SwitchBreak, Fallthrough, LoopBreak, Continue, BackEdge}) {
        Choice choice{.text = text::StyledText().add(cf::nameOf(kind))};
        if (kind == branch.kind) {
            choice.provedAt = subject;
        } else {
            Phrase why(translation, listing);
            objectToKind(why, translation.tree, branch, kind);
            choice.why = why;
        }
        prompt.choices.push_back(std::move(choice));
    }
}

void askBlock(Prompt& prompt, const Translation& translation, const spirv::Listing& listing, StepId subject) {
    Phrase say(translation, listing);
    const History& history = translation.history;
    const ir::Module& module = translation.ir;
    const Step& read = history[subject];
    const std::vector<StepId> placements = placementsIn(history, subject);
    prompt.from = read.node;
    say << read.node << " reads " << read.symbol() << " before it stores to it. "
        << (placements.size() > 1 ? "Click one of the blocks that get" : "Click the block that gets")
        << " a new phi for that read.";
    prompt.text = say;
    // Every right block is offered. The wrong ones are the joins and the neighbours nearest to the read or to a right
    // one, which would stand out if it were the only join, or the only block from far away.
    const ir::Cfg cfg(module, module[read.node].function);
    std::vector<ir::NodeId> blocks(cfg.blocks().begin(), cfg.blocks().end());
    const auto distance = [&](ir::NodeId block) {
        const auto gapTo = [&](ir::NodeId other) {
            return std::max(cfg.numberOf(block), cfg.numberOf(other)) -
                   std::min(cfg.numberOf(block), cfg.numberOf(other));
        };
        const auto gap = std::min(gapTo(read.node), gapTo(history[placements.front()].node));
        return cfg.graph().predecessors(cfg.numberOf(block)).size() > 1 ? gap : 4 * gap;
    };
    std::ranges::stable_sort(blocks, {}, distance);
    blocks.resize(std::min(blocks.size(), mostChoices));
    std::ranges::transform(placements, std::back_inserter(blocks), [&](StepId at) { return history[at].node; });
    std::ranges::sort(blocks);
    blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
    for (const ir::NodeId block : blocks) {
        const std::string role = ir::blockRole(module, block);
        Choice choice{.ref = block};
        choice.text.add(ir::blockName(module, block), text::Style::Block, block);
        choice.text.add(role.empty() ? "" : " " + role, text::Style::Comment);
        const auto placed = std::ranges::find(placements, block, [&](StepId at) { return history[at].node; });
        if (placed != placements.end()) {
            // Its sources are later questions, so the proof stops where the predecessors are about to be asked.
            choice.provedAt = history[*placed].kind == StepKind::WalkPlacePhi ? history[*placed].parent : *placed;
        } else {
            Phrase why(translation, listing);
            objectToBlock(why, translation, cfg, subject, block);
            choice.why = why;
        }
        prompt.choices.push_back(std::move(choice));
    }
}

void askSource(Prompt& prompt, const Translation& translation, const spirv::Listing& listing, StepId subject) {
    Phrase say(translation, listing);
    const History& history = translation.history;
    const ir::Module& module = translation.ir;
    const Step& visit = history[subject];
    const StepId proof = history.lastInside(subject);
    prompt.from = visit.node;
    prompt.to = visit.asker;
    say << "Which value does " << visit.symbol() << " have on the edge from " << visit.node << " to " << visit.asker
        << "?";
    prompt.text = say;
    std::vector<ir::ValueId> values{module.resolve(history[proof].value)};
    const ir::ValueId answer = values.front();
    const auto offer = [&](ir::ValueId value) {
        value = module.resolve(value);
        if (value && values.size() < mostChoices && module[value].type == module[answer].type &&
            (module[value].flags.global || module.isPresent(value)) && std::ranges::count(values, value) == 0) {
            values.push_back(value);
        }
    };
    // The wrong choices are what the same variable holds elsewhere.
    const StepId whole = wholeAround(history, subject);
    for (StepId at = whole, last = history.lastInside(whole); at <= last; ++at.index) {
        if (const Step& step = history[at]; step.symbol() == visit.symbol()) {
            offer(step.kind == StepKind::RemoveStore                   ? step.other
                  : step.isWalk() || step.kind == StepKind::ResolvePhi ? step.value
                                                                       : ir::ValueId());
        }
    }
    std::ranges::sort(values);
    const ir::Cfg cfg(module, module[visit.node].function);
    for (const ir::ValueId value : values) {
        Choice choice{ir::printOperand(module, value), value, value == answer ? proof : StepId()};
        if (const text::StyledText written = ir::printExpression(module, value); written.text() != choice.text.text()) {
            choice.text.add(" = ").add(written);
        }
        if (value != answer) {
            Phrase why(translation, listing);
            objectToValue(why, translation, cfg, subject, value);
            choice.why = why;
        }
        prompt.choices.push_back(std::move(choice));
    }
}

std::optional<Question> nextOfTranslating(const Translation& translation, StepId after, std::optional<Kind> only) {
    const History& history = translation.history;
    for (StepId at(after ? after.index + 1 : 1); at.index < history.steps.size(); ++at.index) {
        const std::optional<Kind> kind = kindOf(translation, at);
        if (!kind || (only && kind != only)) {
            continue;
        }
        StepId outer = at;
        while (outer && history[outer].kind != StepKind::RepairUse) {
            outer = history[outer].parent;
        }
        // A repair leads one value along, so there is nothing to choose among.
        if (!outer) {
            return Question{*kind, at, kind == Kind::PhiBlock ? at : StepId(at.index - 1)};
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Question> nextQuestion(const Translation& translation, StepId after, std::optional<Kind> only) {
    std::optional<Question> first = nextOfTranslating(translation, after, only);
    // `sccp` may run before `promote` as well as after it.
    if (const auto drop = !only || only == Kind::Lattice ? nextLatticeQuestion(translation, after) : std::nullopt;
        drop && (!first || drop->subject < first->subject)) {
        first = drop;
    }
    if (!first && (!only || quiz::infoOf(*only).algorithm)) {
        first = nextCourseQuestion(translation, after, only);
    }
    return first;
}

Prompt promptFor(const Translation& translation, const spirv::Listing& listing, const Question& question) {
    Prompt prompt;
    switch (question.kind) {
    case Kind::Branch: askBranch(prompt, translation, listing, question.subject); break;
    case Kind::PhiBlock: askBlock(prompt, translation, listing, question.subject); break;
    case Kind::Source: askSource(prompt, translation, listing, question.subject); break;
    case Kind::Lattice: return latticePrompt(translation, listing, question);
    default: return coursePrompt(translation, listing, question);
    }
    return prompt;
}

text::StyledText explain(const Translation& translation, const spirv::Listing& listing, const Question& question,
                         const Choice& choice) {
    const History& history = translation.history;
    Phrase say(translation, listing);
    if (question.kind == Kind::Source && question.subject != choice.provedAt) {
        say << sentence(translation, listing, history[question.subject]) << " ";
    }
    say << sentence(translation, listing, history[choice.provedAt]);
    if (question.kind == Kind::PhiBlock && history[choice.provedAt].kind == StepKind::WalkAsk) {
        say << " They will disagree, so it gets a phi.";
    }
    return say;
}

} // namespace phiscope::report
