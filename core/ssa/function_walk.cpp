#include "core/ssa/function_walk.h"

namespace phiscope::ssa {

using ir::ValueId;

void FunctionWalk::setVariable(ir::TypeId type, ir::SymbolId symbol) {
    type_ = type;
    symbol_ = symbol;
}

ValueId FunctionWalk::undefined() {
    if (type_.index >= undefined_.size()) {
        undefined_.resize(type_.index + 1);
    }
    if (!undefined_[type_.index]) {
        undefined_[type_.index] = builder_.undef(type_);
    }
    return undefined_[type_.index];
}

bool FunctionWalk::dominates(ValueId value, Block block) const {
    const ir::NodeId home = builder_.module()[value].block;
    return !home || (cfg_.numberOf(home) != block && cfg_.graph().dominates(cfg_.numberOf(home), block));
}

ValueId FunctionWalk::makePhi(Block block) {
    const ValueId phi = builder_.addPhi(cfg_.blocks()[block], type_);
    if (symbol_) {
        builder_.rename(phi, ir::NameKind::Version, symbol_);
    }
    return phi;
}

void FunctionWalk::fillPhi(ValueId phi, Block block, std::span<const ValueId> sources) {
    builder_.setPredecessors(phi, cfg_.predecessors(cfg_.blocks()[block]));
    for (std::uint32_t index = 0; index < sources.size(); ++index) {
        builder_.setOperand(phi, index, sources[index]);
    }
}

trace::Step FunctionWalk::stepOf(const Visit& visit) const {
    return {.kind = visit.kind,
            .reason = static_cast<std::uint8_t>(visit.reason),
            .isDecision = visit.kind == trace::StepKind::WalkPlacePhi,
            .instruction = builder_.context.origin,
            .node = cfg_.blocks()[visit.block],
            .asker = visit.asker != cf::FlowGraph::noBlock ? cfg_.blocks()[visit.asker] : ir::NodeId(),
            .value = visit.value,
            .detail = symbol_.index};
}

bool FunctionWalk::removeIfTrivial(ValueId phi) {
    const ir::Module& module = builder_.module();
    const ir::Instruction instruction = module[phi];
    const auto sources = module.operands(phi);
    sources_.assign(sources.begin(), sources.end());
    type_ = instruction.type;
    const ValueId only = Walk::agreement(*this, cfg_.numberOf(instruction.block), sources_, phi);
    // A phi that is marked NonUniform is the only thing to say so.
    if (!only || (instruction.flags.nonUniform && !module[only].flags.nonUniform && !module[only].flags.global)) {
        return false;
    }
    builder_.replace(phi, only);
    recorder_.record({.kind = trace::StepKind::RemoveTrivialPhi,
                      .instruction = instruction.origin,
                      .node = instruction.block,
                      .value = phi,
                      .other = only});
    return true;
}

void FunctionWalk::removeTrivialPhis() {
    const ir::Module& module = builder_.module();
    std::vector<ValueId> phis;
    for (const ir::NodeId block : cfg_.blocks()) {
        for (ValueId value = module[block].firstValue; value && module[value].op == ir::Op::Phi;
             value = module[value].next) {
            phis.push_back(value);
        }
    }
    // In program order only a back edge can bring news, so there are few rounds.
    while (std::erase_if(phis, [&](ValueId phi) { return removeIfTrivial(phi); }) != 0) {
    }
}

} // namespace phiscope::ssa
