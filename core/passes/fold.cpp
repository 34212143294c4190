#include "core/passes/each_function.h"
#include "core/passes/simplify.h"
#include "core/passes/unreachable.h"
#include "core/ssa/function_walk.h"

#include <optional>

namespace phiscope::passes {
namespace {

using ir::Arm;
using ir::EdgeKind;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;
using trace::StepKind;

/// One round settles everything that flows forwards. Only news that goes round a back edge needs another, and a limit
/// keeps a chain of loops from costing a round each.
constexpr int mostRounds = 4;

class Folding {
public:
    Folding(ir::Builder& builder, trace::Recorder& recorder)
        : builder_(builder), module_(builder.module()), recorder_(recorder), simplifier_(builder) {}

    void run(NodeId function) {
        for (int round = 0; round < mostRounds; ++round) {
            const std::size_t before = builder_.changeCount();
            const std::vector<NodeId> decided = foldValues(ir::Cfg(module_, function));
            foldBranches(function, decided);
            const ir::Cfg cfg(module_, function);
            ssa::FunctionWalk(builder_, recorder_, cfg).removeTrivialPhis();
            unwrapLoops(cfg);
            if (builder_.changeCount() == before) {
                return;
            }
        }
    }

private:
    std::optional<bool> truthOf(NodeId construct) const {
        const ValueId condition = module_.condition(construct);
        return condition && module_[condition].op == Op::Constant ? std::optional(module_.constantBits(condition) != 0)
                                                                  : std::nullopt;
    }

    /// Folds in program order, following only the edges that a run can take, so that a constant which settles one
    /// branch goes on through the phis behind it to the next. Returns the constructs that are settled.
    std::vector<NodeId> foldValues(const ir::Cfg& cfg) {
        std::vector<NodeId> decided;
        std::vector<bool> isLive(cfg.blocks().size());
        isLive[0] = true;
        auto edge = cfg.edges().begin();
        for (const NodeId block : cfg.blocks()) {
            const bool live = isLive[cfg.numberOf(block)];
            for (const ValueId value : module_.instructions(live ? block : ir::Module::root())) {
                fold(value,
                     module_[value].op == Op::Phi ? onlyLiveSource(cfg, isLive, value) : simplifier_.simplify(value));
            }
            for (; edge != cfg.edges().end() && edge->from == block; ++edge) {
                const bool isIf = edge->kind == EdgeKind::Then || edge->kind == EdgeKind::Else;
                const NodeId construct = isIf ? module_[block].next : module_[block].parent;
                const bool takenWhen = isIf ? edge->kind == EdgeKind::Then : module_[construct].exitsWhen;
                const bool isNeverTaken = (isIf || edge->kind == EdgeKind::Exit) && truthOf(construct) == !takenWhen;
                if (live && isNeverTaken) {
                    decided.push_back(construct);
                } else if (live) {
                    isLive[cfg.numberOf(edge->to)] = true;
                }
            }
        }
        return decided;
    }

    Simpler onlyLiveSource(const ir::Cfg& cfg, const std::vector<bool>& isLive, ValueId phi) const {
        const ir::Cfg::Block here = cfg.numberOf(module_[phi].block);
        const auto sources = module_.operands(phi);
        ValueId only;
        bool hasDeadSource = false;
        for (std::uint32_t index = 0; index < sources.size(); ++index) {
            const ir::Cfg::Block from = cfg.numberOf(module_.phiPredecessor(phi, index));
            if (from < here && !isLive[from]) {
                hasDeadSource = true;
            } else if (from >= here || (only && only != sources[index])) {
                return {};
            } else {
                only = sources[index];
            }
        }
        return {hasDeadSource && !module_[phi].flags.nonUniform ? only : ValueId(),
                trace::FoldReason::ConstantCondition};
    }

    void fold(ValueId value, const Simpler& simpler) {
        if (simpler.value) {
            passNameOn(builder_, value, simpler.value);
            builder_.replace(value, simpler.value);
            recorder_.record({.kind = StepKind::Fold,
                              .reason = static_cast<std::uint8_t>(simpler.reason),
                              .isDecision = true,
                              .instruction = module_[value].origin,
                              .value = value,
                              .other = simpler.value});
        }
    }

    void recordBranch(NodeId construct, ValueId condition) {
        recorder_.record({.kind = StepKind::FoldBranch,
                          .isDecision = true,
                          .construct = module_[construct].from.construct,
                          .node = construct,
                          .value = condition});
    }

    void foldBranches(NodeId function, std::span<const NodeId> decided) {
        for (const NodeId construct : decided) {
            const ValueId condition = module_.condition(construct);
            if (module_[construct].kind == NodeKind::If) {
                builder_.dissolve(construct, truthOf(construct) == true ? Arm::Then : Arm::Else);
            } else {
                builder_.setCondition(construct, {});
            }
            if (construct == decided.back()) {
                removeUnreachableCode(builder_, function);
            }
            recordBranch(construct, condition);
        }
    }

    /// A loop that never goes round, and that is only left at its very end, is just its body.
    void unwrapLoops(const ir::Cfg& cfg) {
        std::vector<NodeId> idle;
        for (const NodeId block : cfg.blocks()) {
            const NodeId loop = module_[block].previous;
            if (!loop || module_[loop].kind != NodeKind::Loop) {
                continue;
            }
            const auto breaks = cfg.graph().predecessors(cfg.numberOf(block));
            if (!cfg.isReachable(module_[loop].firstIn(Arm::Continue)) && breaks.size() == 1 &&
                cfg.blocks()[breaks[0]] == module_[loop].lastIn(Arm::Body)) {
                idle.push_back(loop);
            }
        }
        // Outermost first, so that nothing moves twice.
        for (auto loop = idle.rbegin(); loop != idle.rend(); ++loop) {
            builder_.remove(module_.jumpOf(module_[*loop].lastIn(Arm::Body)));
            builder_.dissolve(*loop, Arm::Body);
            recordBranch(*loop, {});
        }
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    Simplifier simplifier_;
};

} // namespace

void foldConstants(ir::Builder& builder, trace::Recorder& recorder) {
    Folding pass(builder, recorder);
    forEachFunction(builder.module(), recorder, [&](NodeId function) { pass.run(function); });
}

} // namespace phiscope::passes
