#include "core/course/phase.h"

#include "core/course/read.h"
#include "core/passes/context.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::course {

passes::Definition phaseFor(const Topic& topic, Conclusion conclude) {
    const auto run = [topic, conclude = std::move(conclude)](passes::Context& context) {
        const ir::Module& module = context.module();
        const Numbering numbering(module);
        std::vector<Study> studies;
        context.forEachFunction([&](ir::NodeId node) {
            const spirv::FunctionId function(module[node].number);
            if (function.index >= module.source().functions().size()) {
                return;
            }
            try {
                studies.push_back(study(readProgram(module.source(), function, numbering), topic, &context.recorder()));
            } catch (const Error& error) {
                context.narrate({fmt::format("The algorithm leaves this function out: {}.", error.what())});
            }
        });
        if (conclude) {
            conclude(context, std::move(studies));
        }
    };
    return {nameOf(topic), std::string(info(topic.algorithm).help), run};
}

const trace::Phase* studyPhaseOf(const trace::History& history) {
    const auto found = std::ranges::find_if(history.phases, [](const trace::Phase& phase) {
        return phase.kind == trace::PhaseKind::Tool && findTopic(phase.name);
    });
    return found == history.phases.end() || history.steps.empty() ? nullptr : &*found;
}

std::optional<Sitting> sittingOf(const trace::History& history, spirv::FunctionId function) {
    const trace::Phase* phase = studyPhaseOf(history);
    if (phase == nullptr) {
        return std::nullopt;
    }
    for (const trace::StepId step : history.children(phase->first)) {
        if (history[step].kind == trace::StepKind::Function && history[step].function() == function) {
            return Sitting{topicNamed(phase->name), step, history.lastInside(step)};
        }
    }
    return std::nullopt;
}

std::pair<trace::StepId, trace::StepId> sceneAround(const trace::History& history, const Sitting& sitting,
                                                    trace::StepId step) {
    trace::StepId first = std::min(step, sitting.last);
    trace::StepId last = first;
    while (first > sitting.start && history[first].reason == 0) {
        --first.index;
    }
    while (last < sitting.last && history.steps[last.index + 1].reason == 0) {
        ++last.index;
    }
    return {first, last == sitting.last ? history.lastStep() : last};
}

Study studyOf(const Sitting& sitting, const ir::Module& finished, spirv::FunctionId function) {
    return study(readProgram(finished.source(), function, Numbering(finished)), sitting.topic);
}

} // namespace phiscope::course
