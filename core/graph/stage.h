#pragma once

#include "core/ir/module.h"
#include "core/trace/history.h"

#include <optional>
#include <vector>

namespace phiscope::graph {

/// The steps for which one layout of a function holds: a phase, or the part of a pass between two changes to the
/// function's control flow. The last step stands alone, so that the finished graph has no gaps.
struct Stage {
    trace::StepId first;
    trace::StepId last;

    bool contains(trace::StepId step) const { return first <= step && step <= last; }
    friend bool operator==(Stage, Stage) = default;
};

/// `module` may be at any step.
Stage stageAround(const trace::History& history, const ir::Module& module, ir::NodeId function, trace::StepId step);

/// The step that opens all the work on one thing that `step` is part of, such as promoting one variable. The compact
/// form keeps one layout from there to the end of that work.
trace::StepId topicOf(const trace::History& history, trace::StepId step);
/// The last step of a topic.
trace::StepId endOfTopic(const trace::History& history, trace::StepId topic);
/// The part of a stage that leads from just before a topic to its end.
Stage narrowedTo(const trace::History& history, trace::StepId topic, Stage stage);

/// What a stage's layout must have room for.
struct StageIr {
    StageIr(const trace::History& history, const ir::Module& finished, Stage stage);

    /// The IR at its first step.
    const ir::Module& before() const { return before_ ? *before_ : all_; }
    /// The IR at its last step, but with the instructions that it removes still in their places.
    const ir::Module& all() const { return all_; }
    bool changes() const { return before_.has_value(); }
    /// Whether it takes an instruction out of its place, even if only to put it in another.
    bool removes(ir::ValueId value) const { return isRemoved_[value.index]; }

private:
    ir::Module all_;
    std::optional<ir::Module> before_;
    /// By value.
    std::vector<bool> isRemoved_;
};

} // namespace phiscope::graph
