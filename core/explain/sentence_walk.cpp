#include "core/explain/sentence_parts.h"
#include "core/explain/sentence_pattern.h"
#include "core/ir/printer.h"

#include <algorithm>

namespace phiscope::report {
namespace {

using ir::NodeId;
using trace::StepKind;

constexpr std::size_t mostNamed = 6;

/// The block, and what a reader should know of it: `b7, which was made for the break in case 2`.
void describeBlock(Phrase& say, const Translation& translation, NodeId block) {
    const ir::Module& module = translation.ir;
    const ir::Node node = module[block];
    const std::string role = ir::blockRole(module, block);
    say << block;
    if (const ir::ValueId jump = module.jumpOf(block); jump && !node.from.ends) {
        say << ", which was made for the " << ir::opName(module, jump);
        say << (role.empty() ? "" : " (" + role + ")");
    } else if (!role.empty()) {
        say << " (" << role << ")";
    }
}

template <typename Item, typename Tell>
void list(Phrase& say, const std::vector<Item>& items, Tell tell) {
    const std::size_t named = items.size() > mostNamed ? mostNamed - 1 : items.size();
    for (std::size_t index = 0; index < named; ++index) {
        say << (index == 0 ? "" : index + 1 == items.size() ? " and " : ", ");
        tell(items[index]);
    }
    if (named < items.size()) {
        say << " and " << Count{items.size() - named, "other"};
    }
}

/// The blocks that a step goes on to ask. Only history knows them.
std::vector<NodeId> askedBy(const trace::History& history, const trace::Step& step) {
    std::vector<NodeId> asked;
    const bool isRecorded = !history.steps.empty() && std::less_equal()(history.steps.data(), &step) &&
                            std::less_equal()(&step, &history.steps.back());
    for (const trace::StepId child :
         isRecorded ? history.children(trace::StepId(&step - history.steps.data())) : std::vector<trace::StepId>()) {
        if (history[child].kind != StepKind::WalkAgree && history[child].kind != StepKind::WalkPlacePhi) {
            asked.push_back(history[child].node);
        }
    }
    return asked;
}

void tellQuestion(Phrase& say, const Translation& translation, const trace::Step& step) {
    const ir::SymbolId variable = step.symbol();
    const std::vector<NodeId> asked = askedBy(translation.history, step);
    if (step.value) {
        say << "Every store is known now, so the placeholder " << step.value << " in " << step.node << " can be filled";
    } else {
        say << variable << " has no value " << (step.asker ? "at the end of " : "at the start of ");
        describeBlock(say, translation, step.node);
    }
    say << (step.kind == StepKind::WalkSkip
                ? ". Nothing sets it on the way there, so the walk skips back to a dominator"
            : step.kind == StepKind::WalkThrough ? ". Asking its only predecessor"
                                                 : ". Asking its predecessors");
    say << (asked.empty() ? "" : step.kind == StepKind::WalkAsk ? " " : ", ");
    list(say, asked, [&](NodeId block) { say << block; });
    say << ".";
}

void tellPlacement(Phrase& say, const Translation& translation, const trace::Step& step) {
    const ir::Module& module = translation.ir;
    say << "The predecessors of ";
    describeBlock(say, translation, step.node);
    say << " disagree on " << step.symbol();
    std::vector<std::uint32_t> sources(module.operands(step.value).size());
    std::ranges::generate(sources, [next = 0U]() mutable { return next++; });
    say << (sources.empty() ? "" : ": ");
    list(say, sources, [&](std::uint32_t index) {
        say << module.operands(step.value)[index] << " from " << module.phiPredecessor(step.value, index);
    });
    say << ". So it needs the phi " << step.value << ".";
}

void tellUndefined(Phrase& say, const Translation& translation, const trace::Step& step) {
    switch (static_cast<trace::UndefinedReason>(step.reason)) {
    case trace::UndefinedReason::NeverSet:
        say << "The walk is back at the entry, and nothing has set " << step.symbol() << ": it is undef.";
        break;
    case trace::UndefinedReason::NotAParent:
        say << step.node << " ends " << translation.ir[step.node].from.ends
            << ", which the phi does not name. No run comes this way, so the answer is undef.";
        break;
    case trace::UndefinedReason::BeforeDefinition:
        say << step.node << " lies before the definition of " << step.symbol()
            << ". No run that needs it comes this way, so the answer is undef.";
        break;
    }
}

} // namespace

void tellWalk(Phrase& say, const Translation& translation, const trace::Step& step) {
    const ir::SymbolId variable = step.symbol();
    switch (step.kind) {
    case StepKind::ResolvePhi:
        say << "Filling " << step.value << " in " << step.node
            << ((*translation.spirv)[step.instruction].opcode() == spv::Op::OpPhi
                    ? ". Its OpPhi names SPIR-V blocks, so each predecessor is followed back until it ends one of them."
                    : ". Each predecessor is followed back to the branch that chose an entry.");
        break;
    case StepKind::WalkFound:
        describeBlock(say, translation, step.node);
        say << " has the answer: " << variable << " is " << step.value << " at its end.";
        break;
    case StepKind::WalkUndefined: tellUndefined(say, translation, step); break;
    case StepKind::WalkThrough:
    case StepKind::WalkSkip:
    case StepKind::WalkAsk: tellQuestion(say, translation, step); break;
    case StepKind::WalkPlacePhi: tellPlacement(say, translation, step); break;
    case StepKind::Rebuild:
        say << step.value << " is out of reach in " << step.node << ", and a " << translation.ir.typeOf(step.value).name
            << " cannot flow through a phi. It is made again there as " << step.other << ".";
        break;
    default: tellFromTable(say, translation, step, trace::Family::Walk);
    }
}

} // namespace phiscope::report
