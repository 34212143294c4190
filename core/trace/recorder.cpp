#include "core/trace/recorder.h"

#include "core/ir/builder.h"

namespace phiscope::trace {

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
