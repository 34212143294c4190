#include "core/eval/recording.h"

#include "core/eval/value_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::eval {
namespace {

/// The last item whose time is not after `time`, or null.
template <typename Item>
const Item* latest(const std::vector<Item>& items, Recording::Time time, Recording::Time Item::* member) {
    const auto after = std::ranges::upper_bound(items, time, {}, member);
    return after == items.begin() ? nullptr : &*std::prev(after);
}

} // namespace

ir::ValueId shownValue(const ir::Module& module, ir::ValueId instruction) {
    const auto operands = module.operands(instruction);
    switch (module[instruction].op) {
    case ir::Op::Store: return operands[1];
    case ir::Op::ImageWrite: return operands[2];
    case ir::Op::Return: return operands.empty() ? instruction : operands[0];
    default: return instruction;
    }
}

Recording::Recording(const ir::Module& module)
    : module_(&module), runs_(module.valueCount()), visits_(module.nodeCount()) {}

std::vector<Recording::Time> Recording::timesOf(ir::ValueId value) const {
    std::vector<Time> times(runs_[value.index].size());
    std::ranges::transform(runs_[value.index], times.begin(),
                           [](const Run& run) { return run.finished != UINT32_MAX ? run.finished : run.begun; });
    return times;
}

std::vector<Recording::Time> Recording::timesOf(ir::NodeId node) const {
    std::vector<Time> times(visits_[node.index].size());
    std::ranges::transform(visits_[node.index], times.begin(), &Visit::time);
    // A run that was stopped may have entered a block and done nothing there.
    std::erase(times, moments_.size());
    return times;
}

const Recording::Run* Recording::lastRun(ir::ValueId value, Time time) const {
    return latest(runs_[value.index], time, &Run::begun);
}

std::optional<Recording::Time> Recording::lastTime(ir::ValueId value, Time time) const {
    const Run* run = lastRun(value, time);
    return run != nullptr ? std::optional(run->begun) : std::nullopt;
}

const Recording::Visit* Recording::lastVisit(ir::NodeId node, Time time) const {
    return latest(visits_[node.index], time, &Visit::time);
}

Recording::Reach Recording::reachOf(ir::NodeId block, Time time) const {
    const Visit* visit = lastVisit(block, time);
    if (visit == nullptr) {
        return Reach::NotYet;
    }
    for (ir::NodeId around = module()[block].parent; around != ir::Module::root(); around = module()[around].parent) {
        const ir::Node node = module()[around];
        if (node.kind != ir::NodeKind::If && lastVisit(node.firstIn(ir::Arm::Body), time)->order > visit->order) {
            return Reach::Earlier;
        }
    }
    return Reach::Current;
}

Recording::Reach Recording::reachOf(ir::ValueId value, Time time) const {
    const Run* run = lastRun(value, time);
    const ir::NodeId block = module()[value].block;
    if (run == nullptr || !block) {
        return run == nullptr ? Reach::NotYet : Reach::Current;
    }
    return run->begun < lastVisit(block, time)->time ? Reach::Earlier : reachOf(block, time);
}

Recording::Trips Recording::tripsOf(ir::NodeId loop, Time time) const {
    const ir::NodeId header = module()[loop].firstIn(ir::Arm::Body);
    const Visit* now = lastVisit(header, time);
    if (now == nullptr) {
        return {};
    }
    const std::vector<Visit>& all = visits_[header.index];
    const auto isSameRun = [&](const Visit& later) { return later.trip == now->trip + (&later - now); };
    return {now->trip, std::prev(std::partition_point(now, all.data() + all.size(), isSameRun))->trip};
}

std::string Recording::textOf(ir::ValueId value, Time time, Digits digits) const {
    const Run* run = lastRun(value, time);
    if (run == nullptr || run->finished > time) {
        return {};
    }
    const ir::Types& types = module().types;
    const ir::TypeId type = module()[shownValue(module(), value)].type;
    const Kept& kept = kept_.at(type);
    std::vector<std::string> leaves;
    std::uint32_t cell = run->firstCell;
    for (const Leaf& leaf : kept.leaves) {
        leaves.push_back(leafText(types, leaf.type, std::span(cells_).subspan(cell), digits));
        cell += types.lanes(leaf.type);
    }
    const std::string joined = fmt::format("{}{}", fmt::join(leaves, ", "), kept.isPartial ? ", …" : "");
    return types[type].isAggregate() && !leaves.empty() ? "{" + joined + "}" : joined;
}

std::optional<Numbers> Recording::numbersOf(ir::ValueId value, Time time) const {
    const Run* run = lastRun(value, time);
    const std::optional<Shape> shape = shapeOf(module().types, module()[shownValue(module(), value)].type);
    if (run == nullptr || run->finished > time || !shape) {
        return std::nullopt;
    }
    Numbers numbers{*shape};
    std::copy_n(&cells_[run->firstCell], shape->lanes, numbers.bits.begin());
    return numbers;
}

bool Recording::isNonFinite(ir::ValueId value, Time time) const {
    const Run* run = lastRun(value, time);
    return run != nullptr && run->finished <= time && run->isNonFinite;
}

} // namespace phiscope::eval
