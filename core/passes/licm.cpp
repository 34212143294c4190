#include "core/passes/each_function.h"
#include "core/passes/further_passes.h"
#include "core/passes/loop_writes.h"
#include "core/passes/speculation.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace phiscope::passes {
namespace {

using ir::Arm;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::ValueId;

/// Finds what runs whenever its loop is entered, so that to run it in front of the loop is no speculation.
class SureToRun {
public:
    explicit SureToRun(const ir::Module& module)
        : module_(module), mayNotFinish_(module.nodeCount()), valueIsSure_(module.valueCount()),
          endIsSure_(module.nodeCount()) {}

    void survey(NodeId function) {
        std::vector<NodeId> nodes;
        for (NodeId node = function; node; node = module_.nextInOrder(node, function)) {
            nodes.push_back(node);
        }
        for (const NodeId node : nodes | std::views::reverse) {
            bool mayNotFinish = mayNotFinish_[node.index] || module_[node].kind == NodeKind::Loop;
            for (const ValueId value : module_.instructions(node)) {
                mayNotFinish = mayNotFinish || mayNotGoOn(value);
            }
            if (mayNotFinish) {
                mayNotFinish_[node.index] = true;
                mayNotFinish_[module_[node].parent.index] = true;
            }
        }
    }

    /// Follows the first trip as far as its way is certain. It enters no inner loop, so no block is followed twice.
    void followFirstTrip(NodeId loop) {
        NodeId node = module_[loop].firstIn(Arm::Body);
        while (node && module_[node].kind != NodeKind::Loop) {
            if (module_[node].kind == NodeKind::Block) {
                node = runThrough(node) ? successorOf(node) : NodeId();
            } else if (const auto truth = TripCondition(module_, loop, module_.condition(node)).truth()) {
                node = module_[node].firstIn(*truth ? Arm::Then : Arm::Else);
            } else {
                node = mayNotFinish_[node.index] ? NodeId() : module_[node].next;
            }
        }
    }

    bool holdsFor(ValueId value) const { return valueIsSure_[value.index]; }
    bool holdsForEndOf(NodeId block) const { return endIsSure_[block.index]; }

private:
    bool mayNotGoOn(ValueId value) const {
        const Op op = module_[value].op;
        return ir::isJump(op) || ir::isCarried(op) || op == Op::Call || op == Op::Demote;
    }

    /// Returns whether a run is sure to get to the block's end.
    bool runThrough(NodeId block) {
        for (const ValueId value : module_.instructions(block)) {
            if (mayNotGoOn(value)) {
                return false;
            }
            valueIsSure_[value.index] = true;
        }
        endIsSure_[block.index] = true;
        return true;
    }

    /// None at the back edge.
    NodeId successorOf(NodeId block) const {
        const ir::Node node = module_[block];
        if (node.next) {
            return node.next;
        }
        if (module_[node.parent].kind == NodeKind::If) {
            return module_[node.parent].next;
        }
        return node.arm == Arm::Body ? module_[node.parent].firstIn(Arm::Continue) : NodeId();
    }

    const ir::Module& module_;
    /// By node: a run that enters it may not come out at its end.
    std::vector<bool> mayNotFinish_;
    std::vector<bool> valueIsSure_;
    std::vector<bool> endIsSure_;
};

/// Goes through one function in program order, and moves each instruction once, out of all the loops that it can leave.
class Hoisting {
public:
    Hoisting(ir::Builder& builder, trace::Recorder& recorder, SureToRun& sure, NodeId function)
        : builder_(builder), module_(builder.module()), recorder_(recorder), sure_(sure), cfg_(module_, function),
          writes_(module_, cfg_) {}

    void run() {
        for (const NodeId block : cfg_.blocks()) {
            const NodeId parent = module_[block].parent;
            if (module_[parent].firstIn(Arm::Body) == block && goesRound(module_, cfg_, parent)) {
                enter(parent);
            }
            if (loops_.empty()) {
                continue;
            }
            for (const ValueId value : module_.instructions(block)) {
                consider(value);
            }
            if (loops_.back().range.last == cfg_.numberOf(block)) {
                leave();
            }
        }
    }

private:
    /// An index into `loops_`. What goes to a level goes in front of that loop; at `loops_.size()` it stays.
    using Level = std::size_t;

    struct OpenLoop {
        NodeId node;
        LoopRange range;
        /// The outermost loop that is never entered without entering this one.
        Level sureFrom = 0;
        bool hasInvariant = false;
    };

    /// How far out an instruction may go, and what stops it there.
    struct Bound {
        Level level = 0;
        trace::Words reason;
    };

    void enter(NodeId loop) {
        const bool isSure = !loops_.empty() && sure_.holdsForEndOf(module_[loop].previous);
        loops_.push_back({loop, rangeOf(module_, cfg_, loop), isSure ? loops_.back().sureFrom : loops_.size()});
        sure_.followFirstTrip(loop);
    }

    void leave() {
        if (!loops_.back().hasInvariant) {
            recorder_.narrate({"Nothing moves out of ", loops_.back().node,
                               ": each of its own instructions depends on a value that is made in it."});
        }
        loops_.pop_back();
    }

    /// The outermost level for which a test holds. It must hold for every loop inside that one too.
    template <typename Test>
    Level outermostWhere(Test holds) const {
        return static_cast<Level>(std::ranges::partition_point(loops_, std::not_fn(holds)) - loops_.begin());
    }

    Level invariantFrom(ValueId value) const {
        ir::Cfg::Block latest = 0;
        for (const ValueId operand : module_.operands(value)) {
            if (const NodeId home = module_[operand].block) {
                latest = std::max(latest, cfg_.numberOf(home));
            }
        }
        return outermostWhere([&](const OpenLoop& loop) { return latest < loop.range.first; });
    }

    Bound boundByMemory(ValueId load) const {
        if (!writes_.canFollow(load)) {
            return {loops_.size(), {"its memory may change in ways that this function does not show"}};
        }
        const Level level = outermostWhere([&](const OpenLoop& loop) { return !writes_.clobberOf(load, loop.range); });
        if (level == 0) {
            return {};
        }
        return {level, {trace::InFull{writes_.clobberOf(load, loops_[level - 1].range)}, " may change what it reads"}};
    }

    Bound boundByEffects(ValueId value) const {
        if (const auto reason = whyPinned(module_, value)) {
            return {loops_.size(), {std::string(*reason)}};
        }
        Bound bound = ir::effectsOf(module_, value).reads ? boundByMemory(value) : Bound();
        const Level sureFrom = sure_.holdsFor(value) ? loops_.back().sureFrom : loops_.size();
        if (const auto risk = whyNotSpeculated(module_, value); risk && sureFrom > bound.level) {
            bound = {sureFrom, {"the loop may end without running it, and ", std::string(*risk)}};
        }
        return bound;
    }

    void consider(ValueId value) {
        const ir::Effects effects = ir::info(module_[value].op).effects;
        if (effects.declares || effects.jumps) {
            return;
        }
        const Level invariant = invariantFrom(value);
        if (invariant == loops_.size()) {
            return;
        }
        loops_.back().hasInvariant = true;
        const Bound bound = boundByEffects(value);
        const Level level = std::max(invariant, bound.level);
        trace::Words sentence = {trace::InFull{value}};
        if (level < loops_.size()) {
            const NodeId front = module_[loops_[level].node].previous;
            builder_.moveToEnd(front);
            builder_.move(value);
            sentence.insert(sentence.end(), {" is the same on every trip of ", loops_[level].node,
                                             ", so it moves in front of it, to ", front, "."});
        }
        if (level > invariant) {
            sentence.insert(sentence.end(), {level < loops_.size() ? " It stays in " : " stays in ",
                                             loops_[level - 1].node, " though its operands do not change, because "});
            sentence.insert(sentence.end(), bound.reason.begin(), bound.reason.end());
            sentence.emplace_back(".");
        }
        recorder_.narrate(std::move(sentence), trace::Weight::Decision, {.node = module_[value].block});
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;
    SureToRun& sure_;
    const ir::Cfg cfg_;
    const LoopWrites writes_;
    /// Those around the block at hand that go round, outermost first.
    std::vector<OpenLoop> loops_;
};

} // namespace

void hoistInvariants(ir::Builder& builder, trace::Recorder& recorder) {
    SureToRun sure(builder.module());
    forEachFunction(builder.module(), recorder, [&](NodeId function) {
        sure.survey(function);
        Hoisting(builder, recorder, sure, function).run();
    });
}

} // namespace phiscope::passes
