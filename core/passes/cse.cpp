#include "core/ir/cfg.h"
#include "core/passes/each_function.h"
#include "core/trace/state_writer.h"

#include <algorithm>
#include <unordered_set>

namespace phiscope::passes {
namespace {

using ir::NodeId;
using ir::ValueId;

/// Hashes and compares instructions by what they compute.
class SameComputation {
public:
    explicit SameComputation(const ir::Module& module) : module_(&module) {}

    std::size_t operator()(ValueId value) const {
        std::uint64_t hash = static_cast<std::uint64_t>((*module_)[value].op);
        const auto mix = [&](std::uint32_t word) { hash = (hash ^ word) * 0x9E3779B97F4A7C15U + (hash >> 32U); };
        mix((*module_)[value].type.index);
        for (std::uint32_t index = 0; index < module_->operands(value).size(); ++index) {
            mix(operand(value, index).index);
        }
        for (const spirv::Word literal : module_->literals(value)) {
            mix(literal);
        }
        return hash;
    }

    bool operator()(ValueId first, ValueId second) const {
        const ir::Instruction a = (*module_)[first];
        const ir::Instruction b = (*module_)[second];
        const std::uint32_t count = module_->operands(first).size();
        bool isSame = a.op == b.op && a.type == b.type && a.flags.exact == b.flags.exact &&
                      a.flags.relaxed == b.flags.relaxed && a.flags.nonUniform == b.flags.nonUniform &&
                      count == module_->operands(second).size() &&
                      std::ranges::equal(module_->literals(first), module_->literals(second));
        for (std::uint32_t index = 0; isSame && index < count; ++index) {
            isSame = operand(first, index) == operand(second, index);
        }
        return isSame;
    }

private:
    ValueId operand(ValueId value, std::uint32_t index) const {
        const auto operands = module_->operands(value);
        const bool swaps = ir::info((*module_)[value].op).effects.commutes && operands[1] < operands[0];
        return operands[swaps ? 1 - index : index];
    }

    const ir::Module* module_;
};

void reuseIn(ir::Builder& builder, trace::Recorder& recorder, NodeId function) {
    const ir::Module& module = builder.module();
    const ir::Cfg cfg(module, function);
    // The latest of each computation. One that does not reach its repeat gives way to it.
    std::unordered_set<ValueId, SameComputation, SameComputation> known(cfg.blocks().size(), SameComputation(module),
                                                                        SameComputation(module));
    trace::StateWriter shown(recorder, "Values computed so far", {"computation", "in"});
    for (const NodeId block : cfg.blocks()) {
        for (const ValueId value : module.instructions(block)) {
            const ir::Effects effects = ir::effectsOf(module, value);
            // A decoration such as a rounding mode is part of the meaning.
            if (!effects.isPure() || module[value].flags.decorated || module[value].flags.ownFastMath) {
                continue;
            }
            const auto [earlier, isNew] = known.insert(value);
            if (isNew) {
                shown.set(value.index, {trace::InFull{value}, block});
                continue;
            }
            const NodeId home = module[*earlier].block;
            if (effects.boundToBlock ? home != block : !cfg.dominates(home, block)) {
                shown.erase(earlier->index);
                shown.set(value.index, {trace::InFull{value}, block});
                known.erase(earlier);
                known.insert(value);
                continue;
            }
            passNameOn(builder, value, *earlier);
            builder.replace(value, *earlier);
            recorder.record({.kind = trace::StepKind::Reuse,
                             .isDecision = true,
                             .instruction = module[value].origin,
                             .node = block,
                             .value = value,
                             .other = *earlier});
        }
    }
}

} // namespace

void reuseCommonValues(ir::Builder& builder, trace::Recorder& recorder) {
    forEachFunction(builder.module(), recorder, [&](NodeId function) { reuseIn(builder, recorder, function); });
}

} // namespace phiscope::passes
