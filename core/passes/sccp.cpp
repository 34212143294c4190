// Wegman and Zadeck, "Constant Propagation with Conditional Branches" (1991).

#include "core/ir/uses.h"
#include "core/passes/each_function.h"
#include "core/passes/further_passes.h"
#include "core/passes/lattice.h"
#include "core/passes/unreachable.h"
#include "core/ssa/function_walk.h"
#include "core/trace/state_writer.h"

#include <algorithm>
#include <queue>

namespace phiscope::passes {
namespace {

using ir::EdgeKind;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;
using trace::Weight;

/// Lowers the values of one function to their fixed point. Each edge is followed once and each value lowered at most
/// twice, and a phi meets only the source that has news, so the time is linear.
class Propagation {
public:
    Propagation(const ir::Module& module, trace::Recorder& recorder, Lattice& lattice, const ir::Cfg& cfg)
        : module_(module), recorder_(recorder), lattice_(lattice), cfg_(cfg), uses_(module, cfg),
          isVisited_(cfg.blocks().size()), edges_(cfg.edges().size()), useIsQueued_(uses_.all().size()),
          shownLattice_(recorder, "Lattice", {"value", "state"}),
          shownEdges_(recorder, "Executable edges", {"from", "to"}),
          shownFlowWork_(recorder, "Flow worklist", {"from", "to"}),
          shownSsaWork_(recorder, "SSA worklist", {"lowered", "used by"}) {}

    /// Returns, by its number, whether a run can get to each block.
    std::vector<bool> run() {
        showStart();
        visitBlock(cfg_.blocks().front());
        while (!flowWork_.empty() || !ssaWork_.empty()) {
            if (!flowWork_.empty()) {
                followEdge(take(flowWork_, shownFlowWork_));
            } else {
                revisit(take(ssaWork_, shownSsaWork_));
            }
        }
        recorder_.narrate({"Both worklists are empty, so this is the fixed point. What is still ⊤ never runs."});
        return isVisited_;
    }

private:
    enum class EdgeState : std::uint8_t { Unseen, Queued, Executable };

    static std::size_t take(std::queue<std::size_t>& work, trace::StateWriter& shown) {
        const std::size_t first = work.front();
        work.pop();
        shown.erase(first);
        return first;
    }

    void showStart() {
        if (shownLattice_.isKept()) {
            for (const NodeId block : cfg_.blocks()) {
                for (const ValueId value : module_.instructions(block)) {
                    if (lattice_.tracks(value)) {
                        shownLattice_.set(value.index, {value, lattice_[value].word()});
                    }
                }
            }
        }
        recorder_.narrate({"Every value starts at ⊤, for no evidence yet, and can drop to a constant and then to ⊥, "
                           "for varying. Only ",
                           cfg_.blocks().front(), " is known to run."});
    }

    std::span<const ir::CfgEdge> edgesFrom(NodeId block) const {
        const auto sourceOf = [&](const ir::CfgEdge& edge) { return cfg_.numberOf(edge.from); };
        return std::ranges::equal_range(cfg_.edges(), cfg_.numberOf(block), {}, sourceOf);
    }

    std::size_t indexOf(const ir::CfgEdge& edge) const { return static_cast<std::size_t>(&edge - cfg_.edges().data()); }

    void followEdge(std::size_t index) {
        const ir::CfgEdge& edge = cfg_.edges()[index];
        edges_[index] = EdgeState::Executable;
        shownEdges_.set(index, {edge.from, edge.to});
        const bool isFirst = !isVisited_[cfg_.numberOf(edge.to)];
        const auto predecessors = cfg_.graph().predecessors(cfg_.numberOf(edge.to));
        recorder_.narrate({"The edge from ", edge.from, " to ", edge.to, " is executable",
                           isFirst ? ", and the first into that block, which is now evaluated."
                                   : ". That block was evaluated before, so only its phis can learn something."},
                          predecessors.size() > 1 ? Weight::Decision : Weight::Minor, {.node = edge.to});
        const auto source = std::ranges::lower_bound(predecessors, cfg_.numberOf(edge.from)) - predecessors.begin();
        for (ValueId phi = module_[edge.to].firstValue; phi && module_[phi].op == Op::Phi; phi = module_[phi].next) {
            meetSource(phi, static_cast<std::uint32_t>(source));
        }
        if (isFirst) {
            visitBlock(edge.to);
        }
    }

    void visitBlock(NodeId block) {
        for (const ValueId value : module_.instructions(block)) {
            if (module_[value].op != Op::Phi) {
                visitInstruction(value);
            }
        }
        isVisited_[cfg_.numberOf(block)] = true;
        visitBranch(block);
    }

    void revisit(std::size_t index) {
        const ir::Use& use = uses_.all()[index];
        useIsQueued_[index] = false;
        const trace::StepId before = recorder_.upcoming();
        if (!use.user) {
            visitBranch(use.block);
        } else if (module_[use.user].op == Op::Phi) {
            meetSource(use.user, use.operand);
        } else {
            visitInstruction(use.user);
        }
        if (recorder_.upcoming() == before) {
            recorder_.narrate({"That ", use.value, " dropped changes nothing for ", userOf(use), "."}, Weight::Minor);
        }
    }

    static trace::Word userOf(const ir::Use& use) { return use.user ? trace::Word(use.user) : use.construct; }

    void visitInstruction(ValueId value) {
        if (lattice_[value].isBottom()) {
            return;
        }
        const Lattice::Finding finding = lattice_.evaluate(value);
        lower(value, finding.value, finding.reason);
    }

    void meetSource(ValueId phi, std::uint32_t index) {
        const LatticeValue known = lattice_[phi];
        if (known.isBottom() || index >= module_.operands(phi).size()) {
            return;
        }
        const LatticeValue arriving = lattice_[module_.operands(phi)[index]];
        trace::Words reason = {arriving.word(), " arrives from ", module_.phiPredecessor(phi, index)};
        if (arriving.constant && known.constant) {
            reason.insert(reason.end(), {", and two different constants meet in ⊥"});
        } else if (arriving.constant) {
            reason.insert(reason.end(), {", and no other edge into the block is executable so far"});
        }
        lower(phi, arriving, reason);
    }

    void lower(ValueId value, LatticeValue found, const trace::Words& reason) {
        const LatticeValue before = lattice_[value];
        const LatticeValue after = meet(before, found);
        if (after == before) {
            return;
        }
        lattice_.set(value, after);
        shownLattice_.set(value.index, {value, after.word()});
        for (const ir::Use& use : uses_.of(value)) {
            const auto index = static_cast<std::size_t>(&use - uses_.all().data());
            if (!useIsQueued_[index] && wasEvaluated(use)) {
                useIsQueued_[index] = true;
                ssaWork_.push(index);
                shownSsaWork_.set(index, {value, userOf(use)});
            }
        }
        trace::Words sentence = {value, " drops from ", before.word(), " to ", after.word(), ", because "};
        sentence.insert(sentence.end(), reason.begin(), reason.end());
        sentence.emplace_back(".");
        recorder_.narrate(std::move(sentence), Weight::Decision, {.node = module_[value].block});
    }

    /// Whether the user has drawn on the value, and could still drop. Any other sees the news when its turn comes.
    bool wasEvaluated(const ir::Use& use) const {
        if (!use.user) {
            return isVisited_[cfg_.numberOf(use.block)];
        }
        if (!lattice_[use.user].constant) {
            return false;
        }
        return module_[use.user].op != Op::Phi ||
               std::ranges::any_of(edgesFrom(use.block), [&](const ir::CfgEdge& edge) {
                   return edge.to == module_[use.user].block && edges_[indexOf(edge)] == EdgeState::Executable;
               });
    }

    /// Returns whether the edge is new.
    bool queue(const ir::CfgEdge& edge) {
        const std::size_t index = indexOf(edge);
        if (edges_[index] != EdgeState::Unseen) {
            return false;
        }
        edges_[index] = EdgeState::Queued;
        flowWork_.push(index);
        shownFlowWork_.set(index, {edge.from, edge.to});
        return true;
    }

    void visitBranch(NodeId block) {
        const std::span<const ir::CfgEdge> edges = edgesFrom(block);
        if (edges.size() == 1) {
            queue(edges[0]);
        }
        if (edges.size() != 2) {
            return;
        }
        const bool isIf = edges[0].kind == EdgeKind::Then;
        const NodeId construct = isIf ? module_[block].next : module_[block].parent;
        const ValueId condition = module_.condition(construct);
        const trace::Step about{.node = construct};
        if (const ValueId truth = lattice_[condition].constant) {
            // The first edge leads into the then list, or back to the loop's header.
            const bool firstIsTakenWhen = isIf || !module_[construct].exitsWhen;
            const ir::CfgEdge& taken = edges[(module_.constantBits(truth) != 0) == firstIsTakenWhen ? 0 : 1];
            if (queue(taken)) {
                recorder_.narrate({block, " branches on ", condition, ", which is ", truth,
                                   " so far, so only its edge to ", taken.to, " joins the worklist."},
                                  Weight::Decision, about);
            }
            return;
        }
        const bool firstIsNew = queue(edges[0]);
        if (queue(edges[1]) || firstIsNew) {
            recorder_.narrate({block, " branches on ", condition, ", which is ⊥, so it can go to both ", edges[0].to,
                               " and ", edges[1].to, "."},
                              Weight::Decision, about);
        }
    }

    const ir::Module& module_;
    trace::Recorder& recorder_;
    Lattice& lattice_;
    const ir::Cfg& cfg_;
    const ir::Uses uses_;
    std::vector<bool> isVisited_;
    std::vector<EdgeState> edges_;
    std::vector<bool> useIsQueued_;
    /// Of indices into the graph's edges, and into the uses.
    std::queue<std::size_t> flowWork_;
    std::queue<std::size_t> ssaWork_;
    trace::StateWriter shownLattice_;
    trace::StateWriter shownEdges_;
    trace::StateWriter shownFlowWork_;
    trace::StateWriter shownSsaWork_;
};

void putConstantsIn(ir::Builder& builder, trace::Recorder& recorder, const Lattice& lattice, NodeId block) {
    for (const ValueId value : builder.module().instructions(block)) {
        if (const ValueId constant = lattice[value].constant) {
            builder.replace(value, constant);
            recorder.narrate({value, " is always ", constant, ", which takes its place."}, Weight::Decision,
                             {.node = block});
        }
    }
}

/// The if or the loop whose condition is read at the end of a block, if that is a constant.
NodeId settledAt(const ir::Module& module, NodeId block) {
    const NodeId construct = module[block].next ? module[block].next : module[block].parent;
    const ValueId condition = module.condition(construct);
    const bool isSettled =
        condition && module[condition].op == Op::Constant && ir::blockOfCondition(module, construct) == block;
    return isSettled ? construct : NodeId();
}

trace::Words removeUntakenEdge(ir::Builder& builder, NodeId construct) {
    const ir::Module& module = builder.module();
    const ir::Node node = module[construct];
    const bool truth = module.constantBits(module.condition(construct)) != 0;
    if (node.kind == NodeKind::If) {
        builder.dissolve(construct, truth ? ir::Arm::Then : ir::Arm::Else);
        return {"The edge from ",
                node.previous,
                " to ",
                node.firstIn(truth ? ir::Arm::Else : ir::Arm::Then),
                " never became executable, so the if gives way to its ",
                truth ? "then" : "else",
                " list."};
    }
    if (truth == node.exitsWhen) {
        return {"The back edge of ", construct, " never became executable. It stays, since a loop must have one."};
    }
    builder.setCondition(construct, {});
    return {"The test at the end of ", construct, " never leaves it, so the test goes."};
}

void propagateIn(ir::Builder& builder, trace::Recorder& recorder, Lattice& lattice, NodeId function) {
    const ir::Module& module = builder.module();
    const ir::Cfg cfg(module, function);
    const std::vector<bool> runs = Propagation(module, recorder, lattice, cfg).run();
    std::vector<NodeId> settled;
    for (const NodeId block : cfg.blocks()) {
        if (!runs[cfg.numberOf(block)]) {
            continue;
        }
        putConstantsIn(builder, recorder, lattice, block);
        if (const NodeId construct = settledAt(module, block)) {
            settled.push_back(construct);
        }
    }
    if (settled.empty()) {
        return;
    }
    // Outermost first, so that nothing moves twice.
    for (const NodeId construct : settled) {
        trace::Words sentence = removeUntakenEdge(builder, construct);
        if (construct == settled.back()) {
            removeUnreachableCode(builder, function);
        }
        recorder.narrate(std::move(sentence), Weight::Decision, {.construct = module[construct].from.construct});
    }
    const ir::Cfg pruned(module, function);
    ssa::FunctionWalk(builder, recorder, pruned).removeTrivialPhis();
}

} // namespace

void propagateConstants(ir::Builder& builder, trace::Recorder& recorder) {
    Lattice lattice(builder);
    forEachFunction(builder.module(), recorder,
                    [&](NodeId function) { propagateIn(builder, recorder, lattice, function); });
}

} // namespace phiscope::passes
