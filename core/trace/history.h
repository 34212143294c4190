#pragma once

#include "core/ir/edit.h"
#include "core/trace/state.h"
#include "core/trace/step.h"

#include <span>
#include <string>
#include <vector>

namespace phiscope::ir {
class Module;
}

namespace phiscope::trace {

enum class PhaseKind : std::uint8_t {
    Read,
    Structure,
    Translate,
    Resolve,
    Pass,
    /// One of `Options::tools`.
    Tool,
    Backend,
};

struct Phase {
    /// For people: `read`, `structure`, `translate`, `resolve`, the name of a pass or a tool, or `backend`.
    std::string name;
    StepId first;
    StepId last;
    bool changedIr = false;
    /// Whether the IR is whole at its end, so that it can be emitted and run. It is from `resolve` on.
    bool leavesIrWhole = false;
    PhaseKind kind = PhaseKind::Pass;
    /// What it is for, in one line.
    std::string help;
    /// It failed, and its last step undoes all that it did.
    bool wasRolledBack = false;
};

enum class Direction : std::uint8_t { Forward, Backward };

/// Every step of a translation and the edits they made. `steps` and `edits` are empty unless history was asked for.
struct History {
    std::vector<Step> steps;
    std::vector<ir::Edit> edits;
    std::vector<Phase> phases;
    /// Counted even without history.
    std::uint32_t stepCount = 0;
    std::uint32_t decisionCount = 0;
    /// The sentences of the steps that bring their own. Without history, only the one that an observer is being shown.
    std::vector<Words> narrations;
    /// In the order in which they were begun.
    std::vector<StateTable> states;

    const Step& operator[](StepId id) const { return steps[id.index]; }
    StepId lastStep() const { return StepId(steps.size() - 1); }
    std::span<const ir::Edit> editsOf(StepId id) const;
    const Phase& phaseOf(StepId id) const;
    /// The function that a step works on, if it works on one.
    spirv::FunctionId functionOf(StepId id) const;
    /// The last step that a step opens, or itself.
    StepId lastInside(StepId id) const;
    std::vector<StepId> children(StepId id) const;

    // Each gives none if there is nowhere to go.
    StepId stepInto(StepId from, Direction direction) const;
    StepId stepOver(StepId from, Direction direction) const;
    StepId stepOut(StepId from, Direction direction) const;
    StepId nextDecision(StepId from, Direction direction) const;
    /// The next step that places a phi or starts to resolve one.
    StepId nextPhi(StepId from, Direction direction) const;

    /// Moves a module from one step to another, in time that grows with the edits between them.
    void seek(ir::Module& module, StepId from, StepId to) const;
};

/// The steps at which each value and node came and went, worked out from the edits.
class Lifetimes {
public:
    Lifetimes(const History& history, const ir::Module& module);

    struct Span {
        /// None for globals and parameters.
        StepId made;
        /// None for what stays to the end.
        StepId removed;
    };
    Span operator[](ir::ValueId value) const { return values_[value.index]; }
    Span operator[](ir::NodeId node) const { return nodes_[node.index]; }

private:
    std::vector<Span> values_;
    std::vector<Span> nodes_;
};

} // namespace phiscope::trace
