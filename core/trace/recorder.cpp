#include "core/trace/recorder.h"

#include "core/base/diagnostic.h"
#include "core/ir/builder.h"
#include "core/spirv/module.h"

#include <tuple>
#include <utility>

namespace phiscope::trace {
namespace {

void takeSubject(Step& step, const ir::Module& module, const text::Ref& ref) {
    if (const auto* value = std::get_if<ir::ValueId>(&ref)) {
        if (value->index >= module.valueCount()) {
            throw Error("a sentence names a value that the module does not have");
        }
        if (!step.value) {
            step.value = *value;
        } else if (!step.other && *value != step.value) {
            step.other = *value;
        }
    } else if (const auto* node = std::get_if<ir::NodeId>(&ref)) {
        if (node->index >= module.nodeCount() || *node == ir::Module::root()) {
            throw Error("a sentence names a node that is no block, construct or function of the module");
        }
        step.node = step.node ? step.node : *node;
    } else if (const auto* instruction = std::get_if<spirv::InstructionId>(&ref)) {
        if (!module.hasSource() || instruction->index >= module.source().instructions().size()) {
            throw Error("a sentence names an instruction that the module does not have");
        }
        step.instruction = step.instruction ? step.instruction : *instruction;
    }
}

} // namespace

StepId Recorder::narrate(Words sentence, Weight weight, Step about) {
    const ir::Module& module = builder_.module();
    for (const Word& word : sentence) {
        takeSubject(about, module, refOf(word));
    }
    if (!about.instruction && about.value) {
        about.instruction = module[about.value].origin;
    }
    about.kind = StepKind::Rewrite;
    about.isDecision = weight == Weight::Decision;
    if (!keepsSteps_) {
        history_.narrations.clear();
    }
    about.detail = static_cast<std::uint32_t>(history_.narrations.size());
    if (active_) {
        history_.narrations.push_back(std::move(sentence));
    }
    return record(about);
}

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
