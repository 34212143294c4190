#pragma once

#include "core/ir/module.h"
#include "core/trace/history.h"

#include <optional>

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

/// What a stage's layout must have room for.
struct StageIr {
    StageIr(const trace::History& history, const ir::Module& finished, Stage stage);

    /// The IR at its first step.
    const ir::Module& before() const { return before_ ? *before_ : all_; }
    /// The IR at its last step, but with the instructions that it removes still in their places.
    const ir::Module& all() const { return all_; }
    bool changes() const { return before_.has_value(); }

private:
    ir::Module all_;
    std::optional<ir::Module> before_;
};

} // namespace phiscope::graph
