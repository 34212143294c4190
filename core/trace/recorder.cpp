#include "core/trace/recorder.h"

#include "core/ir/builder.h"

#include <tuple>
#include <utility>

namespace phiscope::trace {

bool Recorder::rehearse(const std::function<void()>& work) {
    const bool wasActive = std::exchange(active_, false);
    const auto counts = std::pair(history_.stepCount, history_.decisionCount);
    const auto restore = [&](bool forgets) {
        active_ = wasActive;
        if (forgets) {
            std::tie(history_.stepCount, history_.decisionCount) = counts;
        }
    };
    try {
        work();
    } catch (...) {
        restore(true);
        throw;
    }
    restore(wasActive);
    return !wasActive;
}

void Recorder::checkWork() const {
    if (history_.stepCount + builder_.module().valueCount() > workLimit_) {
        throw TooMuchWork{workLimit_};
    }
}

void Recorder::deliver(StepId id, Step step) {
    step.parent = open_.empty() ? StepId() : open_.back();
    step.editsEnd = static_cast<std::uint32_t>(history_.edits.size());
    builder_.markObserved();
    if (keepsSteps_) {
        history_.steps.push_back(step);
    }
    if (listener_ && !listener_(id, step)) {
        throw Stopped();
    }
}

} // namespace phiscope::trace
