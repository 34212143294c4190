#include "core/graph/stage.h"

#include <algorithm>

namespace phiscope::graph {
namespace {

bool changesFlow(const ir::Edit& edit, const ir::Module& module, ir::NodeId function) {
    switch (edit.kind) {
    case ir::EditKind::InsertNode:
    case ir::EditKind::RemoveNode:
        return ir::NodeId(edit.target) == function || module[ir::NodeId(edit.target)].function == function;
    case ir::EditKind::InsertValue:
    case ir::EditKind::RemoveValue:
        return ir::isJump(module[ir::ValueId(edit.target)].op) && module[ir::NodeId(edit.slot)].function == function;
    default: return false;
    }
}

void applyKeepingValues(ir::Module& module, const ir::Edit& edit) {
    const ir::ValueId value(edit.target);
    if (edit.kind == ir::EditKind::RemoveValue && !ir::isJump(module[value].op)) {
        return;
    }
    if (edit.kind == ir::EditKind::InsertValue && module[value].block) {
        module.revert(edit);
    }
    module.apply(edit);
}

bool isHeading(const trace::Step& step) {
    return step.kind == trace::StepKind::Phase || step.kind == trace::StepKind::Function;
}

} // namespace

trace::StepId topicOf(const trace::History& history, trace::StepId step) {
    while (history[step].parent && !isHeading(history[history[step].parent])) {
        step = history[step].parent;
    }
    return step;
}

trace::StepId endOfTopic(const trace::History& history, trace::StepId topic) {
    return isHeading(history[topic]) ? topic : history.lastInside(topic);
}

Stage narrowedTo(const trace::History& history, trace::StepId topic, Stage stage) {
    const trace::StepId before(std::max(topic.index, 1U) - 1);
    return {std::clamp(before, stage.first, stage.last),
            std::clamp(endOfTopic(history, topic), stage.first, stage.last)};
}

Stage stageAround(const trace::History& history, const ir::Module& module, ir::NodeId function, trace::StepId step) {
    if (step == history.lastStep()) {
        return {step, step};
    }
    const trace::Phase& phase = history.phaseOf(step);
    const Stage whole{phase.first, std::min(phase.last, trace::StepId(history.lastStep().index - 1))};
    // Until the IR is whole, control flow is only added to, and that can be revealed.
    if (!phase.changedIr || !phase.leavesIrWhole) {
        return whole;
    }
    const auto startsStage = [&](std::uint32_t at) {
        return std::ranges::any_of(history.editsOf(trace::StepId(at)),
                                   [&](const ir::Edit& edit) { return changesFlow(edit, module, function); });
    };
    Stage stage{step, step};
    while (stage.first > whole.first && !startsStage(stage.first.index)) {
        --stage.first.index;
    }
    while (stage.last < whole.last && !startsStage(stage.last.index + 1)) {
        ++stage.last.index;
    }
    return stage;
}

StageIr::StageIr(const trace::History& history, const ir::Module& finished, Stage stage)
    : all_(finished), isRemoved_(finished.valueCount()) {
    history.seek(all_, history.lastStep(), stage.first);
    const std::uint32_t firstEdit = history[stage.first].editsEnd;
    const auto edits = std::span(history.edits).subspan(firstEdit, history[stage.last].editsEnd - firstEdit);
    if (!edits.empty()) {
        before_ = all_;
    }
    for (const ir::Edit& edit : edits) {
        applyKeepingValues(all_, edit);
        if (edit.kind == ir::EditKind::RemoveValue) {
            isRemoved_[edit.target] = true;
        }
    }
}

} // namespace phiscope::graph
