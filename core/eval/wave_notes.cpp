// What a wave tells the recording of one lane, the recording of all, and the count of lanes at work.

#include "core/eval/activity.h"
#include "core/eval/recorder.h"
#include "core/eval/wave.h"
#include "core/eval/wave_recorder.h"

#include <algorithm>

namespace phiscope::eval {
namespace {

using Idle = WaveRecording::Idle;

Idle idleBehindLoop(ir::Purpose purpose) {
    switch (purpose) {
    case ir::Purpose::Switch: return Idle::LeftSwitch;
    case ir::Purpose::Return: return Idle::Returned;
    case ir::Purpose::IfBreak:
    case ir::Purpose::Fallthrough: return Idle::OtherArm;
    default: return Idle::LeftLoop;
    }
}

} // namespace

Recorder* Wave::activeRecorder() const {
    return recorder_ != nullptr && mask_[recorded_.value()] ? recorder_ : nullptr;
}

void Wave::noteLanes() {
    if (waveRecorder_ == nullptr) {
        return;
    }
    WaveRecording::Lanes states{.active = mask_};
    const auto add = [&](Idle why, ir::NodeId construct, const Mask& lanes) {
        if (lanes.any()) {
            states.waiting.push_back({lanes, why, construct});
        }
    };
    for (const Open& open : open_) {
        const ir::Node node = module_[open.node];
        if (node.kind == ir::NodeKind::If) {
            const bool isCase = node.from.purpose == ir::Purpose::Case;
            add(isCase ? Idle::OtherCase : Idle::OtherArm, open.node, open.waiting | open.leaving);
        } else if (node.kind == ir::NodeKind::Loop) {
            add(Idle::Continued, open.node, open.waiting);
            add(idleBehindLoop(node.from.purpose), open.node, open.leaving);
        } else {
            add(Idle::Returned, open.node, open.leaving);
        }
    }
    for (std::uint32_t lane = 0; lane < invocations_.size(); ++lane) {
        states.helpers[lane] = lanes_[lane].isHelper();
    }
    waveRecorder_->setLanes(std::move(states));
}

void Wave::noteEntry(ir::NodeId block) {
    if (Recorder* recorder = activeRecorder()) {
        recorder->enter(block, lastBlocks_[recorded_.value()]);
    }
    noteLanes();
    if (waveRecorder_ != nullptr) {
        waveRecorder_->enter(block, lastBlocks_);
    }
}

void Wave::noteMoment(Moment moment) {
    ++moments_;
    if (waveRecorder_ != nullptr) {
        moment.depth = depth_;
        moment.block = block_;
        waveRecorder_->add(moment);
    }
}

/// `sources` are by lane, for a phi.
void Wave::noteInstruction(std::span<const std::uint32_t> sources) {
    if (Recorder* recorder = activeRecorder()) {
        recorder->begin(current_, sources.empty() ? 0 : sources[recorded_.value()]);
    }
    noteMoment({.value = current_});
    if (Activity* activity = machine_.options.activity) {
        const auto works = [&](std::uint32_t lane) { return !lanes_[lane].isHelper(); };
        const Share share{static_cast<std::uint64_t>(std::ranges::count_if(active_, works)), size_};
        activity->instructions[current_.index] += share;
        activity->waves[activityIndex_] += share;
    }
}

void Wave::noteResult(std::span<const std::uint32_t> sources) {
    if (!recorded_) {
        return;
    }
    const Cells shown = code_.cellsOf(shownValue(module_, current_));
    if (Recorder* recorder = activeRecorder()) {
        recorder->finish(current_, lanes_[*recorded_].cellsOf(shown));
    }
    for (std::size_t at = 0; waveRecorder_ != nullptr && at < active_.size(); ++at) {
        const std::uint32_t lane = active_[at];
        waveRecorder_->keep(sources.empty() ? 0 : sources[lane], lanes_[lane].cellsOf(shown));
    }
}

void Wave::noteTest(ir::NodeId construct, const Mask& holds) {
    if (Recorder* recorder = activeRecorder()) {
        recorder->test(construct, holds[recorded_.value()]);
    }
    noteMoment({.kind = Moment::Kind::Test, .construct = construct});
    if (waveRecorder_ != nullptr) {
        waveRecorder_->test(holds);
    }
}

void Wave::noteArguments(const ir::Function& callee) {
    Recorder* const recorder = activeRecorder();
    for (std::size_t at = 0; recorder != nullptr && at < callee.parameters.size(); ++at) {
        const ir::ValueId parameter = callee.parameters[at];
        recorder->bind(parameter, lanes_[recorded_.value()].cellsOf(code_.cellsOf(parameter)),
                       module_.operands(current_)[at + 1]);
    }
}

void Wave::noteReturn() {
    if (Recorder* recorder = activeRecorder()) {
        recorder->returnTo(current_);
    }
    noteLanes();
    noteMoment({.kind = Moment::Kind::Returned, .value = current_});
    noteResult();
}

void Wave::noteWrite(std::uint32_t lane, Pointer pointer, ir::TypeId type) {
    if (lanes_[lane].mayWriteThrough(pointer)) {
        machine_.waveRecorder->write(occurrenceIn(lane), waveRecorder_ != nullptr, pointer, type);
    }
}

} // namespace phiscope::eval
