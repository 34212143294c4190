#include "core/eval/recorder.h"

#include "core/base/diagnostic.h"
#include "core/ir/uses.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phiscope::eval {

using ir::Op;

Recorder::Recorder(Recording& recording, const Layouts& layouts)
    : recording_(recording), module_(recording.module()), layouts_(layouts), isInsideFormula_(module_.valueCount()),
      worst_(module_.valueCount()) {
    findFormulaInsides();
}

void Recorder::findFormulaInsides() {
    const std::vector<ir::NodeId> blocks = module_.blocksIn(ir::Module::root());
    for (const ir::NodeId block : blocks) {
        for (const ir::ValueId value : module_.instructions(block)) {
            isInsideFormula_[value.index] = module_[value].flags.expanded;
        }
    }
    for (const ir::NodeId block : blocks) {
        ir::forEachUse(module_, block, [&](const ir::Use& use) {
            if (use.value && (!use.user || module_[use.user].origin != module_[use.value].origin)) {
                isInsideFormula_[use.value.index] = false;
            }
        });
    }
}

void Recorder::add(Moment moment) {
    moment.depth = depth_;
    moment.block = block_;
    recording_.moments_.push_back(moment);
}

void Recorder::enter(ir::NodeId block, ir::NodeId from) {
    if (std::max<std::size_t>({now(), visits_, recording_.cells_.size() / maxLanes}) > Recording::maxMoments) {
        throw Error(fmt::format("the recording is full at {} steps: does a loop never end?", Recording::maxMoments));
    }
    block_ = block;
    std::vector<Recording::Visit>& visits = recording_.visits_[block.index];
    if (from && module_[from].function != module_[block].function) {
        from = {};
        ++depth_;
    }
    const bool repeats = from && !visits.empty() && from != module_[module_[block].parent].previous;
    visits.push_back({now(), visits_++, from, repeats ? visits.back().trip + 1 : 1});
    if (from) {
        recording_.edges_.try_emplace({from, block}, now());
    }
}

void Recorder::test(ir::NodeId construct, bool holds) {
    recording_.visits_[construct.index].push_back({.time = now()});
    add({.kind = Moment::Kind::Test, .construct = construct, .choice = holds});
}

void Recorder::begin(ir::ValueId instruction, std::uint32_t source) {
    recording_.runs_[instruction.index].push_back({.begun = now()});
    add({.isInsideFormula = isInsideFormula_[instruction.index], .value = instruction, .choice = source});
}

void Recorder::finish(ir::ValueId instruction, std::span<const Cell> cells) {
    Recording::Run& run = recording_.runs_[instruction.index].back();
    run.finished = now() - 1;
    const Worst own = keep(run, module_[shownValue(module_, instruction)].type, cells);
    const Moment& moment = recording_.moments_.back();
    const Worst given = worstOperand(moment);
    worst_[instruction.index] = moment.isInsideFormula ? given : own;
    if (!moment.isInsideFormula && own > (recording_.origins_.empty() ? Worst::Finite : given)) {
        recording_.origins_.push_back(run.finished);
    }
}

Recorder::Worst Recorder::worstOperand(const Moment& moment) const {
    const auto operands = module_.operands(moment.value);
    const Op op = module_[moment.value].op;
    if (op == Op::Phi) {
        return worst_[operands[moment.choice].index];
    }
    // What comes back from a call, or from the invocation's own memory, was seen on its way there.
    using enum spv::StorageClass;
    const spv::StorageClass storage = op == Op::Load ? module_.typeOf(operands[0]).storage : Max;
    if (op == Op::Call || storage == Function || storage == Private || storage == Output) {
        return Worst::NotANumber;
    }
    Worst worst = Worst::Finite;
    for (const ir::ValueId operand : operands) {
        worst = std::max(worst, worst_[operand.index]);
    }
    return worst;
}

void Recorder::bind(ir::ValueId value, std::span<const Cell> cells, ir::ValueId argument) {
    const Recording::Time time = std::max<Recording::Time>(now(), 1) - 1;
    keep(recording_.runs_[value.index].emplace_back(Recording::Run{time, time}), module_[value].type, cells);
    worst_[value.index] = argument ? worst_[argument.index] : Worst::Finite;
}

void Recorder::returnTo(ir::ValueId call) {
    --depth_;
    block_ = module_[call].block;
    add({.kind = Moment::Kind::Returned, .value = call});
}

void Recorder::end() {
    depth_ = 0;
    add({.kind = Moment::Kind::End});
}

const Recording::Kept& Recorder::keptOf(ir::TypeId type) {
    const auto [entry, isNew] = recording_.kept_.try_emplace(type);
    Recording::Kept& kept = entry->second;
    std::uint32_t cell = 0;
    const auto keepLeaf = [&](Pointer, ir::TypeId leaf) {
        if (layouts_[leaf].shape && kept.leaves.size() < Recording::maxLeaves) {
            kept.leaves.push_back({leaf, cell});
        } else if (layouts_[leaf].shape) {
            kept.isPartial = true;
        }
        cell += layouts_[leaf].cells;
    };
    if (isNew) {
        layouts_.forEachLeaf({}, type, keepLeaf);
    }
    return kept;
}

Recorder::Worst Recorder::keep(Recording::Run& run, ir::TypeId type, std::span<const Cell> cells) {
    run.firstCell = static_cast<std::uint32_t>(recording_.cells_.size());
    Worst worst = Worst::Finite;
    for (const Recording::Leaf& leaf : keptOf(type).leaves) {
        const Shape shape = layouts_[leaf.type].shape.value();
        for (const Cell cell : cells.subspan(leaf.firstCell, shape.lanes)) {
            recording_.cells_.push_back(cell);
            if (const double number = shape.kind == Kind::Float ? decodeFloat(cell, shape.width) : 0;
                !std::isfinite(number)) {
                worst = std::max(worst, std::isnan(number) ? Worst::NotANumber : Worst::Infinite);
            }
        }
    }
    run.isNonFinite = worst != Worst::Finite;
    return worst;
}

} // namespace phiscope::eval
