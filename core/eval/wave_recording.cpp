#include "core/eval/wave_recording.h"

#include "core/eval/value_text.h"

#include <algorithm>

namespace phiscope::eval {
namespace {

std::optional<WaveRecording::Time> latestOf(std::span<const WaveRecording::Time> times, WaveRecording::Time time) {
    const auto after = std::ranges::upper_bound(times, time);
    return after == times.begin() ? std::nullopt : std::optional(*std::prev(after));
}

} // namespace

WaveRecording::WaveRecording(const ir::Module& module)
    : module_(&module), runs_(module.valueCount()), tests_(module.nodeCount()), visits_(module.nodeCount()) {}

WaveRecording::Lanes::Waiting WaveRecording::idlenessOf(std::uint32_t lane, const Lanes& lanes) const {
    if (lanes.active[lane]) {
        return {};
    }
    for (const Lanes::Waiting& waiting : lanes.waiting) {
        if (waiting.lanes[lane]) {
            return waiting;
        }
    }
    if (lane >= invocations_.size()) {
        return {.why = Idle::Unused};
    }
    return {.why = lanes.helpers[lane] ? Idle::Discarded : Idle::Returned};
}

std::optional<WaveRecording::Time> WaveRecording::lastTime(ir::ValueId instruction, Time time) const {
    return latestOf(timesOf(instruction), time);
}

std::optional<WaveRecording::Time> WaveRecording::lastTime(ir::NodeId construct, Time time) const {
    return latestOf(timesOf(construct), time);
}

const WaveRecording::Visit* WaveRecording::lastVisit(ir::NodeId block, Time time) const {
    const std::vector<Visit>& visits = visits_[block.index];
    const auto after = std::ranges::upper_bound(visits, time, {}, &Visit::time);
    return after == visits.begin() ? nullptr : &*std::prev(after);
}

bool WaveRecording::isCurrent(ir::NodeId block, Time time) const {
    const Visit* visit = lastVisit(block, time);
    if (visit == nullptr) {
        return false;
    }
    for (ir::NodeId around = module()[block].parent; around != ir::Module::root(); around = module()[around].parent) {
        const ir::Node node = module()[around];
        if (node.kind != ir::NodeKind::If && lastVisit(node.firstIn(ir::Arm::Body), time)->order > visit->order) {
            return false;
        }
    }
    return true;
}

bool WaveRecording::hasChoice(const Moment& moment) const {
    return moment.kind == Moment::Kind::Test || (moment.value && module()[moment.value].op == ir::Op::Phi);
}

std::span<const Cell> WaveRecording::cellsOf(Time time, std::uint32_t lane) const {
    const Details& details = details_[time];
    const Mask& active = lanes_[details.lanes].active;
    if (!active[lane]) {
        return {};
    }
    const std::size_t first = details.firstCell + (active & lanesBelow(lane)).count() * details.cellsPerLane;
    return std::span(cells_).subspan(first, details.cellsPerLane);
}

std::string WaveRecording::textOf(Time time, std::uint32_t lane, Recording::Digits digits) const {
    const Moment& moment = moments_[time];
    const std::span<const Cell> cells = cellsOf(time, lane);
    if (cells.empty() || !moment.value) {
        return {};
    }
    const ir::TypeId type = module()[shownValue(module(), moment.value)].type;
    return valueText(module(), *layouts_, type, cells.subspan(hasChoice(moment) ? 1 : 0), digits);
}

std::optional<std::uint32_t> WaveRecording::choiceOf(Time time, std::uint32_t lane) const {
    const std::span<const Cell> cells = cellsOf(time, lane);
    if (cells.empty() || !hasChoice(moments_[time])) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(cells[0]);
}

WaveRecording::Time WaveRecording::timeOfLaneTime(Recording::Time laneTime) const {
    const auto found = std::ranges::lower_bound(details_, laneTime, {}, &Details::laneTime);
    return static_cast<Time>(std::min<std::size_t>(found - details_.begin(), details_.size() - 1));
}

std::string_view nameOf(WaveRecording::Idle why) {
    using enum WaveRecording::Idle;
    switch (why) {
    case No: return "at work";
    case OtherArm: return "in the other arm";
    case OtherCase: return "in another case";
    case Continued: return "waits for the next trip";
    case LeftLoop: return "left the loop";
    case LeftSwitch: return "left the switch";
    case Returned: return "returned";
    case Discarded: return "discarded";
    case Unused: return "unused";
    }
    return {};
}

} // namespace phiscope::eval
