#include "core/trace/history.h"

#include "core/ir/module.h"
#include "core/trace/step_table.h"

#include <algorithm>

namespace phiscope::trace {
namespace {

template <typename Test>
StepId search(const History& history, StepId from, Direction direction, Test test) {
    for (StepId at = history.stepInto(from, direction); at; at = history.stepInto(at, direction)) {
        if (test(history[at])) {
            return at;
        }
    }
    return {};
}

} // namespace

std::span<const ir::Edit> History::editsOf(StepId id) const {
    const std::uint32_t begin = id.index == 0 ? 0 : steps[id.index - 1].editsEnd;
    return std::span(edits).subspan(begin, (*this)[id].editsEnd - begin);
}

const Phase& History::phaseOf(StepId id) const {
    return *std::prev(std::ranges::upper_bound(phases, id, {}, &Phase::first));
}

spirv::FunctionId History::functionOf(StepId id) const {
    while (id && (*this)[id].kind != StepKind::Function) {
        id = (*this)[id].parent;
    }
    return id ? (*this)[id].function() : spirv::FunctionId();
}

StepId History::lastInside(StepId id) const {
    if ((*this)[id].kind == StepKind::Phase) {
        return std::min(phaseOf(id).last, lastStep());
    }
    // What a step opens follows it without a gap, and everything later has a parent before it or none.
    const StepId outside =
        search(*this, id, Direction::Forward, [&](const Step& step) { return !step.parent || step.parent < id; });
    return outside ? StepId(outside.index - 1) : lastStep();
}

std::vector<StepId> History::children(StepId id) const {
    std::vector<StepId> found;
    for (std::uint32_t index = id.index + 1, last = lastInside(id).index; index <= last; ++index) {
        if (steps[index].parent == id) {
            found.emplace_back(index);
        }
    }
    return found;
}

StepId History::stepInto(StepId from, Direction direction) const {
    if (direction == Direction::Forward) {
        return from.index + 1 < steps.size() ? StepId(from.index + 1) : StepId();
    }
    return from.index > 0 ? StepId(from.index - 1) : StepId();
}

StepId History::stepOver(StepId from, Direction direction) const {
    if (direction == Direction::Forward) {
        return stepInto(lastInside(from), direction);
    }
    const StepId parent = (*this)[from].parent;
    StepId at = stepInto(from, direction);
    while (at && at != parent && (*this)[at].parent != parent) {
        at = (*this)[at].parent;
    }
    return at;
}

StepId History::stepOut(StepId from, Direction direction) const {
    const StepId parent = (*this)[from].parent;
    return parent && direction == Direction::Forward ? stepOver(parent, direction) : parent;
}

StepId History::nextDecision(StepId from, Direction direction) const {
    return search(*this, from, direction, [](const Step& step) { return step.isDecision; });
}

StepId History::nextPhi(StepId from, Direction direction) const {
    return search(*this, from, direction, startsPhi);
}

void History::seek(ir::Module& module, StepId from, StepId to) const {
    std::uint32_t at = (*this)[from].editsEnd;
    const std::uint32_t goal = (*this)[to].editsEnd;
    while (at < goal) {
        module.apply(edits[at++]);
    }
    while (at > goal) {
        module.revert(edits[--at]);
    }
}

Lifetimes::Lifetimes(const History& history, const ir::Module& module)
    : values_(module.valueCount()), nodes_(module.nodeCount()) {
    for (StepId step(0); step.index < history.steps.size(); ++step.index) {
        // Something that moves is removed and inserted again, and lives on.
        const auto enter = [&](Span& span) { span = {span.made ? span.made : step, {}}; };
        for (const ir::Edit& edit : history.editsOf(step)) {
            switch (edit.kind) {
            case ir::EditKind::InsertValue: enter(values_[edit.target]); break;
            case ir::EditKind::InsertNode: enter(nodes_[edit.target]); break;
            case ir::EditKind::RemoveValue: values_[edit.target].removed = step; break;
            case ir::EditKind::RemoveNode: nodes_[edit.target].removed = step; break;
            default: break;
            }
        }
    }
}

} // namespace phiscope::trace
