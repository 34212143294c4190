#include "core/quiz/objections.h"

#include <algorithm>

namespace phiscope::report {

using trace::History;
using trace::Step;
using trace::StepId;
using trace::StepKind;

namespace {

cf::NodeId innermost(const cf::Tree& tree, const cf::Branch& branch, cf::NodeKind kind) {
    cf::NodeId at = branch.list;
    while (at && tree[at].kind != kind) {
        at = tree[at].parent;
    }
    return at;
}

/// Tells where a branch of the chosen kind would go: to `target`, which is the `role` of the innermost such construct.
void tellTarget(Phrase& say, const cf::Branch& branch, cf::NodeId construct, std::string_view role,
                spirv::BlockId target) {
    if (!target) {
        say << " But " << construct << " has no " << role << " of its own.";
    } else if (target == branch.to) {
        say << " " << target << " is that of " << construct << ", but it is named first for another reason.";
    } else {
        say << " That of " << construct << " is " << target << ", not " << branch.to << ".";
    }
}

void objectToLeavingIf(Phrase& say, const cf::Tree& tree, const cf::Branch& branch, cf::BranchKind chosen) {
    say << (chosen == cf::BranchKind::Merge ? "A merge goes to an if's merge block, from the end of one of its lists."
                                            : "An if-break goes to an if's merge block, and skips the rest of a list.");
    if (branch.kind == cf::BranchKind::Merge) {
        say << " Nothing is left to skip after " << branch.from << ".";
    } else if (branch.kind == cf::BranchKind::IfBreak) {
        say << " But running off the end of the list that " << branch.from << " is in would not lead to " << branch.to
            << ".";
    } else if (const cf::NodeId around = innermost(tree, branch, cf::NodeKind::If)) {
        tellTarget(say, branch, around, "merge block", tree[around].merge);
    } else {
        say << " But " << branch.from << " is in no if.";
    }
}

void objectToLeavingSwitch(Phrase& say, const cf::Tree& tree, const cf::Branch& branch, cf::BranchKind chosen) {
    const bool isBreak = chosen == cf::BranchKind::SwitchBreak;
    say << (isBreak ? "A switch break goes to a switch's merge block."
                    : "A fallthrough goes from one case to another.");
    const cf::NodeId around = innermost(tree, branch, cf::NodeKind::Switch);
    if (!around) {
        say << " But " << branch.from << " is in no switch.";
    } else if (isBreak) {
        tellTarget(say, branch, around, "merge block", tree[around].merge);
    } else {
        say << " No other case of " << around << " starts at " << branch.to << ".";
    }
}

void objectToLoopEdge(Phrase& say, const cf::Tree& tree, const cf::Branch& branch, cf::BranchKind chosen) {
    const cf::NodeId loop = innermost(tree, branch, cf::NodeKind::Loop);
    const auto tell = [&](std::string_view name, std::string_view role, spirv::BlockId target) {
        say << name << " goes to a loop's " << role << ".";
        if (loop) {
            tellTarget(say, branch, loop, role, target);
        } else {
            say << " But " << branch.from << " is in no loop.";
        }
    };
    const cf::Node none;
    const cf::Node& around = loop ? tree[loop] : none;
    if (chosen == cf::BranchKind::LoopBreak) {
        tell("A loop break", "merge block", around.merge);
    } else if (chosen == cf::BranchKind::BackEdge) {
        tell("A back edge", "header", around.block);
    } else {
        tell("A continue", "continue target", loop ? tree[around.children[1]].block : spirv::BlockId());
    }
}

/// Whether a path leads from `from` to `to` through none of `stops`. Its two ends may be among them.
bool leadsTo(const ir::Cfg& cfg, ir::NodeId from, ir::NodeId to, std::span<const ir::NodeId> stops = {}) {
    std::vector<bool> isClosed(cfg.blocks().size());
    for (const ir::NodeId stop : stops) {
        isClosed[cfg.numberOf(stop)] = true;
    }
    std::vector<ir::Cfg::Block> pending{cfg.numberOf(to)};
    while (from != to && !pending.empty()) {
        const ir::Cfg::Block block = pending.back();
        pending.pop_back();
        for (const ir::Cfg::Block predecessor : cfg.graph().predecessors(block)) {
            if (predecessor == cfg.numberOf(from)) {
                return true;
            }
            if (!isClosed[predecessor]) {
                isClosed[predecessor] = true;
                pending.push_back(predecessor);
            }
        }
    }
    return from == to;
}

/// The last step from `first` to `last` that fits, or null.
template <typename Fits>
const Step* lastStepThat(const History& history, StepId first, StepId last, const Fits& fits) {
    for (std::uint32_t at = last.index + 1; at-- > first.index;) {
        if (fits(history[StepId(at)])) {
            return &history[StepId(at)];
        }
    }
    return nullptr;
}

/// For a join that has no phi for the variable yet.
void objectToJoin(Phrase& say, const Translation& translation, const ir::Cfg& cfg, StepId read, ir::NodeId chosen) {
    const History& history = translation.history;
    const ir::NodeId reader = history[read].node;
    const ir::SymbolId variable = history[read].symbol();
    const auto visitOf = [&](StepKind kind) {
        return lastStepThat(history, read, history.lastInside(read),
                            [&](const Step& step) { return step.kind == kind && step.node == chosen; });
    };
    if (visitOf(StepKind::WalkAgree) != nullptr || visitOf(StepKind::WalkRemembered) != nullptr) {
        say << "Paths do meet at " << chosen << ", but they all bring the same value of " << variable << ".";
        return;
    }
    if (!leadsTo(cfg, chosen, reader)) {
        say << "No path leads from " << chosen << " to " << reader << ", so what it holds cannot matter to this read.";
        return;
    }
    if (chosen != reader && visitOf(StepKind::WalkFound) != nullptr) {
        say << chosen << " stores to " << variable << " itself. The walk takes that value, and does not ask what "
            << "arrived there.";
        return;
    }
    std::vector<ir::NodeId> answering;
    for (StepId at = read, last = history.lastInside(read); at <= last; ++at.index) {
        const StepKind kind = history[at].kind;
        if (kind == StepKind::WalkFound || kind == StepKind::WalkRemembered || kind == StepKind::WalkPlaceholder) {
            answering.push_back(history[at].node);
        }
    }
    const bool answersAtOnce = history.lastInside(read).index == read.index + 1;
    if (!answersAtOnce && leadsTo(cfg, chosen, reader, answering)) {
        say << "Paths do meet at " << chosen << ", but nothing stores to " << variable
            << " after they part, so they all bring the same value.";
    } else {
        say << "On every path back from " << reader << ", the walk has its answer before it gets to " << chosen << ".";
    }
}

void objectToOpPhiValue(Phrase& say, const Translation& translation, StepId whole, const Step& visit,
                        ir::ValueId chosen) {
    const History& history = translation.history;
    const ir::Module& module = translation.ir;
    const Step* found = lastStepThat(history, whole, history.lastInside(whole), [&](const Step& step) {
        return step.kind == StepKind::WalkFound && module.resolve(step.value) == chosen;
    });
    if (found != nullptr && module[found->node].from.ends) {
        say << chosen << " is the value for a run that comes from " << module[found->node].from.ends
            << ", which ends in " << found->node << ". This edge is not that one.";
    } else if (chosen == history[whole].value) {
        say << chosen << " is the phi that is being filled, and its OpPhi does not name itself for this edge.";
    } else {
        say << "The OpPhi does not name " << chosen << " for the block that a run through " << visit.node
            << " comes from.";
    }
}

} // namespace

StepId wholeAround(const History& history, StepId step) {
    while (history[step].kind != StepKind::PromoteVariable && history[step].kind != StepKind::ResolvePhi) {
        step = history[step].parent;
    }
    return step;
}

void objectToKind(Phrase& say, const cf::Tree& tree, const cf::Branch& branch, cf::BranchKind chosen) {
    using enum cf::BranchKind;
    switch (chosen) {
    case Merge:
    case IfBreak: objectToLeavingIf(say, tree, branch, chosen); break;
    case SwitchBreak:
    case Fallthrough: objectToLeavingSwitch(say, tree, branch, chosen); break;
    case LoopBreak:
    case Continue:
    case BackEdge: objectToLoopEdge(say, tree, branch, chosen); break;
    default:
        say << "A plain branch goes to a block that no construct around it names. One of those around " << branch.from
            << " does name " << branch.to << ".";
    }
}

void objectToBlock(Phrase& say, const Translation& translation, const ir::Cfg& cfg, StepId read, ir::NodeId chosen) {
    const History& history = translation.history;
    const ir::SymbolId variable = history[read].symbol();
    const std::vector<ir::NodeId> predecessors = cfg.predecessors(chosen);
    const Step* earlier = lastStepThat(history, wholeAround(history, read), read, [&](const Step& step) {
        return (step.kind == StepKind::WalkPlacePhi || step.kind == StepKind::WalkPlaceholder) && step.node == chosen &&
               step.symbol() == variable;
    });
    if (!cfg.isReachable(chosen)) {
        say << "No run gets to " << chosen << ".";
    } else if (predecessors.empty()) {
        say << chosen << " is the entry. No edge leads into it, so a phi would have nothing to choose between.";
    } else if (predecessors.size() == 1) {
        say << chosen << " has one predecessor, " << predecessors.front()
            << ", so a phi would have nothing to choose between.";
    } else if (earlier != nullptr) {
        say << chosen << " has its phi already: an earlier read made " << earlier->value << ".";
    } else {
        objectToJoin(say, translation, cfg, read, chosen);
    }
}

void objectToValue(Phrase& say, const Translation& translation, const ir::Cfg& cfg, StepId visit, ir::ValueId chosen) {
    const History& history = translation.history;
    const ir::Module& module = translation.ir;
    const StepId whole = wholeAround(history, visit);
    const ir::NodeId from = history[visit].node;
    const ir::SymbolId variable = history[visit].symbol();
    if (history[whole].kind == StepKind::ResolvePhi) {
        objectToOpPhiValue(say, translation, whole, history[visit], chosen);
        return;
    }
    // A constant may be stored in several blocks. One that every path goes through says the most.
    ir::NodeId home;
    for (StepId at = whole, last = history.lastInside(whole); at <= last; ++at.index) {
        const Step& step = history[at];
        const bool stores = step.kind == StepKind::RemoveStore && module.resolve(step.other) == chosen;
        const bool places =
            (step.kind == StepKind::WalkPlacePhi || step.kind == StepKind::WalkPlaceholder) && step.value == chosen;
        if ((stores || places) && step.symbol() == variable && (!home || cfg.dominates(step.node, from))) {
            home = step.node;
        }
    }
    if (!home) {
        say << "It would be " << chosen << " only if nothing set " << variable << " on any path to the end of " << from
            << ", and something does.";
        return;
    }
    say << variable << " becomes " << chosen << " in " << home;
    if (cfg.dominates(home, from)) {
        say << ", but does not stay so. A later store or phi takes its place before the end of " << from << ".";
    } else if (leadsTo(cfg, home, from)) {
        say << ", but a run can get to " << from << " without going through there.";
    } else {
        say << ", but no path leads from there to " << from << ".";
    }
}

} // namespace phiscope::report
