#include "core/compare/proof/symbolic_run.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace phiscope::compare {
namespace {

using ir::NodeId;
using ir::Op;
using ir::ValueId;

constexpr std::uint32_t deepestConstruct = 200;
constexpr std::uint32_t mostUnrolledTrips = 64;

/// A path as it leaves a block.
struct Flow {
    Path path;
    /// None where the phis that it comes to are already set.
    NodeId from;
    /// The jump with which it ends the invocation, if it does.
    Op ending = Op::Return;
};

using Flows = std::vector<Flow>;

class SymbolicRun {
public:
    SymbolicRun(const Subject& subject, LoopAssumptions& assumptions, Expressions& expressions, Algebra& algebra,
                Budget& budget)
        : subject_(subject), module_(subject.module), assumptions_(assumptions), expressions_(expressions),
          conditions_(expressions.conditions), budget_(budget), values_(subject, expressions, algebra, budget) {}

    Behaviour run() {
        const Flows fallingOff =
            runList(subject_.entry.function, ir::Arm::Body, {{{Condition::Always, values_.initialCells()}}});
        endings_.insert(endings_.end(), fallingOff.begin(), fallingOff.end());
        behaviour_.alwaysEnds = reachedBy(endings_) == Condition::Always;
        if (!behaviour_.alwaysEnds) {
            return std::move(behaviour_);
        }
        const auto atTheEnd = [&](const auto& valueIn) {
            std::vector<Case> cases;
            for (const Flow& flow : endings_) {
                cases.push_back({flow.path.reached, valueIn(flow)});
            }
            return expressions_.choose(cases);
        };
        behaviour_.memory = atTheEnd([&](const Flow& flow) {
            const Expression memory = expressions_.given(flow.path.cells[memoryCell], flow.path.reached);
            return flow.ending == Op::Return ? memory : expressions_.opaque(hashOf(flow.ending), noNumber, {memory});
        });
        for (const OutputCell& output : subject_.storage.outputs()) {
            const Expression unwritten = values_.undefined(subject_.storage.cellShapes()[output.cell]);
            const Expression value = atTheEnd(
                [&](const Flow& flow) { return flow.ending == Op::Return ? flow.path.cells[output.cell] : unwritten; });
            if (value != unwritten &&
                !behaviour_.outputs.try_emplace(output.place, Behaviour::Output{value, output.isInvariant}).second) {
                throw NoProof();
            }
        }
        return std::move(behaviour_);
    }

private:
    struct Jumps {
        Flows breaks;
        Flows continues;
    };

    Condition reachedBy(const Flows& flows) {
        Condition reached = Condition::Never;
        for (const Flow& flow : flows) {
            reached = conditions_.either(reached, flow.path.reached);
        }
        return reached;
    }

    Flows runList(NodeId parent, ir::Arm arm, Flows flows) {
        if (++nesting_ > deepestConstruct) {
            throw NoProof();
        }
        for (const NodeId node : module_.children(parent, arm)) {
            if (flows.empty()) {
                break;
            }
            if (module_[node].kind == ir::NodeKind::Block) {
                flows = runBlock(node, std::move(flows));
            } else if (module_[node].kind == ir::NodeKind::If) {
                flows = runIf(node, flows.front());
            } else {
                flows = runLoop(node, std::move(flows.front()));
            }
        }
        --nesting_;
        return flows;
    }

    Path join(Flows& flows) {
        if (flows.size() == 1) {
            return std::move(flows.front().path);
        }
        Path path{reachedBy(flows), flows.front().path.cells};
        budget_.spend(flows.size() * path.cells.size() / 8);
        std::vector<Case> cases(flows.size());
        for (std::size_t cell = 0; cell < path.cells.size(); ++cell) {
            std::ranges::transform(flows, cases.begin(),
                                   [&](const Flow& flow) { return Case{flow.path.reached, flow.path.cells[cell]}; });
            path.cells[cell] = expressions_.choose(cases);
        }
        return path;
    }

    Scalars sourceOf(ValueId phi, const Flow& flow) {
        for (std::uint32_t at = 0; at < module_.operands(phi).size(); ++at) {
            if (module_.phiPredecessor(phi, at) == flow.from) {
                return values_.read(module_.operands(phi)[at], flow.path.reached);
            }
        }
        throw NoProof();
    }

    std::vector<ValueId> phisOf(NodeId block) const {
        std::vector<ValueId> phis;
        for (const ValueId value : module_.instructions(block)) {
            if (module_[value].op == Op::Phi) {
                phis.push_back(value);
            }
        }
        return phis;
    }

    Scalars valueOfPhi(ValueId phi, const Flows& flows) {
        std::vector<Scalars> sources;
        for (const Flow& flow : flows) {
            sources.push_back(sourceOf(phi, flow));
        }
        Scalars scalars;
        std::vector<Case> cases(flows.size());
        for (std::size_t lane = 0; lane < sources.front().size(); ++lane) {
            for (std::size_t at = 0; at < flows.size(); ++at) {
                cases[at] = {flows[at].path.reached, sources[at].at(lane)};
            }
            scalars.push_back(expressions_.choose(cases));
        }
        return scalars;
    }

    /// All at once, since in a loop's header one may read another's old value.
    void definePhis(NodeId block, const Flows& flows) {
        const std::vector<ValueId> phis = phisOf(block);
        std::vector<Scalars> values;
        std::ranges::transform(phis, std::back_inserter(values), [&](ValueId phi) { return valueOfPhi(phi, flows); });
        for (std::size_t at = 0; at < phis.size(); ++at) {
            values_.define(phis[at], std::move(values[at]));
        }
    }

    Flows runBlock(NodeId block, Flows flows) {
        if (flows.front().from) {
            definePhis(block, flows);
        }
        Flow flow{join(flows), block};
        Flows onward;
        Flows* target = &onward;
        for (const ValueId value : module_.instructions(block)) {
            const Op op = module_[value].op;
            if (op == Op::Break || op == Op::Continue) {
                target = op == Op::Break ? &jumps_.back().breaks : &jumps_.back().continues;
            } else if (ir::isJump(op)) {
                if (op == Op::CarriedExit) {
                    values_.execute(value, flow.path);
                }
                flow.ending = op;
                target = &endings_;
            } else if (op != Op::Phi) {
                values_.execute(value, flow.path);
            }
        }
        target->push_back(std::move(flow));
        return onward;
    }

    /// Empty if it cannot go that way.
    Flows branch(const Flow& flow, Condition test) {
        const Condition reached = conditions_.both(flow.path.reached, test);
        if (reached == Condition::Never) {
            return {};
        }
        budget_.spend(flow.path.cells.size() / 8);
        return {{{reached, flow.path.cells}, flow.from}};
    }

    Condition testOf(NodeId construct, const Flow& flow) {
        return expressions_.conditionOf(values_.read(module_.condition(construct), flow.path.reached).at(0));
    }

    Flows runIf(NodeId construct, const Flow& flow) {
        const Condition test = testOf(construct, flow);
        Flows flows = runList(construct, ir::Arm::Then, branch(flow, test));
        std::ranges::move(runList(construct, ir::Arm::Else, branch(flow, conditions_.opposite(test))),
                          std::back_inserter(flows));
        return flows;
    }

    /// One trip. Gives the path that goes round, if one does, and leaves the others in `jumps_`.
    Flows runTrip(NodeId loop, Flows entries) {
        Flows flows = runList(loop, ir::Arm::Body, std::move(entries));
        std::ranges::move(std::exchange(jumps_.back().continues, {}), std::back_inserter(flows));
        flows = runList(loop, ir::Arm::Continue, std::move(flows));
        if (flows.empty() || !module_[loop].condition) {
            return flows;
        }
        const Condition test = testOf(loop, flows.front());
        const Condition exits = module_[loop].exitsWhen ? test : conditions_.opposite(test);
        std::ranges::move(branch(flows.front(), exits), std::back_inserter(jumps_.back().breaks));
        return branch(flows.front(), conditions_.opposite(exits));
    }

    /// Returns false unless all breaks are in one trip, the last: a value only keeps what its latest trip gave it.
    bool runEachTrip(NodeId loop, Flow entry, std::uint32_t mostTrips) {
        Flows round{std::move(entry)};
        for (std::uint32_t trip = 0; trip < mostTrips && !round.empty() && jumps_.back().breaks.empty(); ++trip) {
            round = runTrip(loop, std::move(round));
        }
        return round.empty();
    }

    Flows runLoop(NodeId loop, Flow entry) {
        jumps_.emplace_back();
        const Hash key = hashOf(loop.index);
        const bool hasPhis = !phisOf(module_[loop].firstIn(ir::Arm::Body)).empty();
        if (assumptions_.changing.contains(key) || (hasPhis && !assumptions_.unrolls)) {
            runRepeatingLoop(loop, std::move(entry));
        } else if (!runEachTrip(loop, std::move(entry), assumptions_.unrolls ? mostUnrolledTrips : 1)) {
            assumptions_.changing.insert(key);
        }
        Flows breaks = std::move(jumps_.back().breaks);
        jumps_.pop_back();
        return breaks;
    }

    Expression carried(Hash key, Expression first) {
        return expressions_.make({ExpressionNode::Kind::Carried,
                                  expressions_[first].shape,
                                  assumptions_.classes[key],
                                  {first},
                                  {},
                                  values_.loop->exit.depth});
    }

    void runRepeatingLoop(NodeId loop, Flow entry) {
        const std::vector<ValueId> phis = phisOf(module_[loop].firstIn(ir::Arm::Body));
        const std::size_t earlierEndings = endings_.size();
        LoopVisit& visit =
            visits_.emplace_back(LoopVisit{values_.loop, {values_.loop != nullptr ? values_.loop->exit.depth + 1 : 1}});
        values_.loop = &visit;
        for (const ValueId phi : phis) {
            Scalars scalars = sourceOf(phi, entry);
            for (std::size_t lane = 0; lane < scalars.size(); ++lane) {
                scalars[lane] = carried(hashOf(Op::Phi, phi.index, lane), scalars[lane]);
            }
            values_.define(phi, std::move(scalars));
        }
        Path start = std::move(entry.path);
        budget_.spend(start.cells.size());
        for (std::size_t cell = 0; cell < start.cells.size(); ++cell) {
            if (const Hash key = hashOf(loop.index, cell); assumptions_.changing.contains(key)) {
                start.cells[cell] = carried(key, expressions_.given(start.cells[cell], start.reached));
            }
        }

        const Flows round = runTrip(loop, {Flow{start, {}}});
        if (!round.empty()) {
            noteRecurrences(loop, phis, start, round.front());
        }
        visit.exit.isLast = conditions_.opposite(conditions_.given(reachedBy(round), start.reached));
        visit.hasEnded = true;
        values_.loop = visit.outer;
        leave(visit.exit, start.reached, jumps_.back().breaks, 0);
        leave(visit.exit, start.reached, endings_, earlierEndings);
    }

    void noteRecurrences(NodeId loop, std::span<const ValueId> phis, const Path& start, const Flow& round) {
        for (const ValueId phi : phis) {
            const Scalars current = values_.read(phi, Condition::Always);
            const Scalars next = sourceOf(phi, round);
            for (std::size_t lane = 0; lane < current.size(); ++lane) {
                behaviour_.recurrences.push_back({hashOf(Op::Phi, phi.index, lane), current[lane], next.at(lane)});
            }
        }
        for (std::size_t cell = 0; cell < start.cells.size(); ++cell) {
            const Hash key = hashOf(loop.index, cell);
            const Expression next = expressions_.given(round.path.cells[cell], round.path.reached);
            if (assumptions_.changing.contains(key)) {
                behaviour_.recurrences.push_back({key, start.cells[cell], next});
            } else if (next != expressions_.given(start.cells[cell], round.path.reached)) {
                assumptions_.changing.insert(key);
            }
        }
    }

    /// Restates the flows from `first` on, which leave a loop, in terms of its last trip.
    void leave(LoopExit& exit, Condition entered, Flows& flows, std::size_t first) {
        for (Flow& flow : std::span(flows).subspan(first)) {
            budget_.spend(flow.path.cells.size() / 8);
            for (Expression& cell : flow.path.cells) {
                cell = expressions_.after(exit, expressions_.given(cell, flow.path.reached));
            }
            flow.path.reached =
                conditions_.both(entered, expressions_.after(exit, conditions_.given(flow.path.reached, entered)));
        }
        const auto isImpossible = [](const Flow& flow) { return flow.path.reached == Condition::Never; };
        flows.erase(std::remove_if(flows.begin() + static_cast<std::ptrdiff_t>(first), flows.end(), isImpossible),
                    flows.end());
    }

    const Subject& subject_;
    const ir::Module& module_;
    LoopAssumptions& assumptions_;
    Expressions& expressions_;
    Conditions& conditions_;
    Budget& budget_;
    SymbolicValues values_;
    std::deque<LoopVisit> visits_;
    /// For each loop that the run is in.
    std::deque<Jumps> jumps_;
    Flows endings_;
    Behaviour behaviour_;
    std::uint32_t nesting_ = 0;
};

} // namespace

Behaviour runSymbolically(const Subject& subject, LoopAssumptions& assumptions, Expressions& expressions,
                          Algebra& algebra, Budget& budget) {
    return SymbolicRun(subject, assumptions, expressions, algebra, budget).run();
}

} // namespace phiscope::compare
