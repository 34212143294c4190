#pragma once

#include "core/course/study.h"
#include "core/passes/definition.h"
#include "core/trace/history.h"

// An algorithm as a phase of a translation, which gives it the timeline, the breakpoints, the slides and the dumps.

namespace phiscope::course {

/// For `Options::tools`. It changes nothing in the IR. `conclude` may add steps after those of the last function, and
/// gets the studies of all that could be read.
using Conclusion = std::function<void(passes::Context& context, std::vector<Study> studies)>;
passes::Definition phaseFor(const Topic& topic, Conclusion conclude = {});

/// Where in a history an algorithm works on one function.
struct Sitting {
    Topic topic;
    /// The step at which its time is zero, and the last of its own.
    trace::StepId start;
    trace::StepId last;

    trace::StepId stepAt(Time time) const { return trace::StepId(start.index + time); }
    bool operator==(const Sitting&) const = default;
};

/// The algorithm of a history, and its phase. Null if there is none.
const trace::Phase* studyPhaseOf(const trace::History& history);
std::optional<Sitting> sittingOf(const trace::History& history, spirv::FunctionId function);

/// The first and last of the steps around one that share a layout. The last scene lasts to the end of the history.
std::pair<trace::StepId, trace::StepId> sceneAround(const trace::History& history, const Sitting& sitting,
                                                    trace::StepId step);

/// Works out again what the steps of a sitting tell of. Throws Error as `readProgram` does.
Study studyOf(const Sitting& sitting, const ir::Module& finished, spirv::FunctionId function);

} // namespace phiscope::course
