#include "core/passes/copy_trips.h"

#include "core/ir/printer.h"
#include "core/passes/block_phis.h"
#include "core/passes/known_result.h"
#include "core/translate/nesting.h"

#include <algorithm>
#include <fmt/format.h>
#include <unordered_map>

namespace phiscope::passes {
namespace {

using ir::Arm;
using ir::NodeId;
using ir::NodeKind;
using ir::Op;
using ir::RowKind;
using ir::ValueId;

/// The copies are built in front of the loop, which goes last of all. Blocks that follow each other become one.
class TripCopier {
public:
    TripCopier(ir::Builder& builder, trace::Recorder& recorder, const UnrollPlan& plan,
               std::vector<ssa::PendingPhi>& pending)
        : builder_(builder), module_(builder.module()), plan_(plan), loop_(module_[plan.loop]), pending_(pending),
          nesting_(builder, recorder), headerPhis_(phisOf(module_, loop_.firstIn(Arm::Body))),
          exitPhis_(phisOf(module_, loop_.next)), arriving_(exitPhis_.size() + plan.outliving.size()) {}

    void run() {
        builder_.moveToEnd(loop_.previous);
        if (plan_.leavesEarly) {
            beginOneTrip("an unrolled loop");
        }
        for (std::size_t trip = 0; trip <= plan_.end.rounds; ++trip) {
            copyTrip(trip);
        }
        if (plan_.leavesEarly) {
            endOneTrip();
        }
        leadValuesOut();
        builder_.remove(plan_.loop);
    }

private:
    using Sources = std::vector<std::pair<NodeId, ValueId>>;

    ValueId copyOf(ValueId original) const {
        const auto copy = values_.find(original.index);
        return copy != values_.end() ? copy->second : original;
    }

    std::vector<ValueId> copiesOfOperands(ValueId original) const {
        std::vector<ValueId> operands = module_.operands(original).toVector();
        std::ranges::transform(operands, operands.begin(), [&](ValueId operand) { return copyOf(operand); });
        return operands;
    }

    void beginOneTrip(std::string_view leftEarly) {
        nesting_.beginLoop({.purpose = ir::Purpose::IfBreak,
                            .construct = loop_.from.construct,
                            .detail = builder_.names().symbol(leftEarly)});
        isInBlock_ = false;
    }

    void endOneTrip() {
        builder_.context.flags = {};
        nesting_.endOneTrip();
        isInBlock_ = false;
    }

    void copyTrip(std::size_t trip) {
        isLastTrip_ = trip == plan_.end.rounds;
        blocks_.clear();
        const bool endsInBody = isLastTrip_ && plan_.end.test != plan_.loop;
        const bool wrapsBody = plan_.hasContinue && !endsInBody;
        if (wrapsBody) {
            beginOneTrip("a trip");
        }
        ir::Provenance from = module_[loop_.firstIn(Arm::Body)].from;
        from.detail = builder_.names().symbol(endsInBody ? "the last test" : fmt::format("trip {}", trip + 1));
        builder_.startBlock(from);
        isInBlock_ = true;
        bindHeaderPhis(trip);
        copyList(plan_.loop, Arm::Body);
        if (wrapsBody) {
            endOneTrip();
        }
        if (!endsInBody) {
            copyList(plan_.loop, Arm::Continue);
            copyBackEdgeTest();
        }
        for (const ValueId phi : openPhis_) {
            pending_.push_back({copyOf(phi), sourcesOf(phi)});
        }
        openPhis_.clear();
    }

    /// All at once, since one may be another's source.
    void bindHeaderPhis(std::size_t trip) {
        std::vector<ValueId> sources;
        sources.reserve(headerPhis_.size());
        for (const ValueId phi : headerPhis_) {
            sources.push_back(copyOf(module_.operands(phi)[trip == 0 ? 0 : 1]));
        }
        for (std::size_t index = 0; index < sources.size(); ++index) {
            forward(headerPhis_[index], sources[index]);
        }
    }

    void forward(ValueId phi, ValueId source) {
        // A phi that is marked NonUniform may be the only thing to say so.
        if (module_[phi].flags.nonUniform && !module_[source].flags.nonUniform && !module_[source].flags.global) {
            builder_.inheritFrom(phi);
            source = builder_.infer(Op::Copy, {source});
        }
        values_[phi.index] = source;
    }

    /// Of the test that ends the loop, only the arm that this trip takes is copied.
    void copyList(NodeId construct, Arm arm) {
        for (const NodeId node : module_.children(construct, arm)) {
            if (node != plan_.end.test || !(isLastTrip_ || plan_.end.isExact)) {
                copyNode(node);
                continue;
            }
            const bool truth = isLastTrip_ == plan_.end.leavesWhen;
            const Arm taken = truth ? Arm::Then : Arm::Else;
            lastBreak_ = isLastTrip_ ? module_.jumpOf(module_[node].lastIn(taken)) : ValueId();
            copyList(node, taken);
            if (isLastTrip_) {
                return;
            }
        }
    }

    void copyNode(NodeId top) {
        for (const ir::Row& row : ir::outline(module_, top)) {
            if (row.kind == RowKind::BlockLabel) {
                enterBlock(row.node);
            } else if (row.kind == RowKind::Instruction) {
                copyInstruction(row.value);
            } else {
                copyBracket(row);
                isInBlock_ = false;
            }
        }
    }

    void enterBlock(NodeId original) {
        if (!nesting_.isLive()) {
            return;
        }
        blocks_[original.index] = isInBlock_ ? builder_.block() : builder_.startBlock(module_[original].from);
        isInBlock_ = true;
    }

    void copyBracket(const ir::Row& row) {
        const ir::Node node = module_[row.node];
        const ValueId condition = copyOf(module_.condition(row.node));
        const bool isIf = node.kind == NodeKind::If;
        if (row.kind == RowKind::Open && isIf) {
            nesting_.beginIf(condition, node.from, module_.control(row.node).toVector());
        } else if (row.kind == RowKind::Open) {
            nesting_.beginLoop(node.from, module_.control(row.node).toVector());
        } else if (row.kind == RowKind::SecondArm) {
            isIf ? nesting_.beginElse() : nesting_.beginContinue();
        } else {
            isIf ? nesting_.endIf() : nesting_.endLoop(condition, node.exitsWhen);
        }
    }

    void copyInstruction(ValueId original) {
        const ir::Instruction instruction = module_[original];
        builder_.context = {instruction.origin, instruction.flags};
        if (instruction.op == Op::Phi) {
            return copyPhi(original);
        }
        if (ir::isJump(instruction.op)) {
            return copyJump(original);
        }
        const std::vector<ValueId> operands = copiesOfOperands(original);
        // The counter is a constant in each copy, and so is what follows from it.
        ValueId copy = constantResult(builder_, original, operands);
        if (!copy) {
            copy = builder_.add(instruction.op, instruction.type, operands, module_.literals(original).toVector());
            builder_.nameLike(copy, original);
        }
        values_[original.index] = copy;
    }

    /// Those from the blocks that this trip has copied so far.
    Sources sourcesOf(ValueId phi) const {
        Sources sources;
        for (std::uint32_t index = 0; index < module_.operands(phi).size(); ++index) {
            if (const auto block = blocks_.find(module_.phiPredecessor(phi, index).index); block != blocks_.end()) {
                sources.emplace_back(block->second, copyOf(module_.operands(phi)[index]));
            }
        }
        return sources;
    }

    void copyPhi(ValueId phi) {
        const NodeId block = module_[phi].block;
        if (block == loop_.firstIn(Arm::Body)) {
            return;
        }
        // Its block may have become one with its only predecessor.
        if (module_.operands(phi).size() == 1) {
            return forward(phi, copyOf(module_.operands(phi)[0]));
        }
        const ValueId copy = builder_.addPhi(builder_.block(), module_[phi].type);
        builder_.nameLike(copy, phi);
        values_[phi.index] = copy;
        openPhis_.push_back(phi);
    }

    void copyJump(ValueId jump) {
        const ir::Instruction instruction = module_[jump];
        if (instruction.op != Op::Break && instruction.op != Op::Continue) {
            nesting_.end(instruction.op, copiesOfOperands(jump), module_.literals(jump).toVector());
        } else if (module_.innermostLoop(instruction.block) != plan_.loop) {
            nesting_.leave({nesting_.nextLevel() - 1, instruction.op});
        } else if (instruction.op == Op::Continue) {
            nesting_.leave({nesting_.nextLevel() - 1, Op::Break, "continue"});
        } else {
            noteExitFrom(instruction.block);
            if (jump != lastBreak_) {
                nesting_.leave({0, Op::Break, "break"});
            }
        }
    }

    void copyBackEdgeTest() {
        const NodeId latch = loop_.lastIn(Arm::Continue);
        const bool isTheEnd = plan_.end.test == plan_.loop;
        if (isTheEnd && isLastTrip_) {
            return noteExitFrom(latch);
        }
        if (!loop_.condition || (isTheEnd && plan_.end.isExact)) {
            return;
        }
        builder_.context.flags = {};
        nesting_.beginIf(copyOf(module_.condition(plan_.loop)), {.construct = loop_.from.construct});
        for (const bool truth : {true, false}) {
            if (truth == loop_.exitsWhen) {
                noteExitFrom(latch);
                nesting_.leave({0, Op::Break, "break"});
            }
            truth ? nesting_.beginElse() : nesting_.endIf();
        }
        builder_.block();
    }

    /// The cursor's block leaves the loop as `original` did.
    void noteExitFrom(NodeId original) {
        const NodeId block = builder_.block();
        auto sources = arriving_.begin();
        for (const ValueId phi : exitPhis_) {
            (sources++)->emplace_back(block, copyOf(module_.operands(phi)[exitNumberOf(original)]));
        }
        for (const ValueId value : plan_.outliving) {
            (sources++)->emplace_back(block, copyOf(value));
        }
    }

    /// Which source of the phis behind the loop belongs to a block.
    std::uint32_t exitNumberOf(NodeId original) {
        if (exitNumbers_.empty()) {
            for (std::uint32_t index = 0; index < module_.operands(exitPhis_[0]).size(); ++index) {
                exitNumbers_[module_.phiPredecessor(exitPhis_[0], index).index] = index;
            }
        }
        return exitNumbers_.at(original.index);
    }

    void leadValuesOut() {
        auto sources = arriving_.begin();
        for (const ValueId phi : exitPhis_) {
            builder_.setPredecessors(phi, {});
            pending_.push_back({phi, std::move(*sources++)});
        }
        for (const ValueId value : plan_.outliving) {
            Sources& arrived = *sources++;
            ValueId outside = arrived[0].second;
            if (arrived.size() > 1) {
                builder_.inheritFrom(value);
                builder_.context.flags.expanded = false;
                outside = builder_.addPhi(loop_.next, module_[value].type);
                builder_.nameLike(outside, value);
                pending_.push_back({outside, std::move(arrived)});
            }
            builder_.replace(value, outside);
        }
    }

    ir::Builder& builder_;
    const ir::Module& module_;
    const UnrollPlan& plan_;
    const ir::Node loop_;
    std::vector<ssa::PendingPhi>& pending_;
    translator::Nesting nesting_;
    const std::vector<ValueId> headerPhis_;
    const std::vector<ValueId> exitPhis_;
    std::unordered_map<std::uint32_t, std::uint32_t> exitNumbers_;
    /// For each of `exitPhis_` and then each value that outlives the loop, what it is at each exit of the copies.
    std::vector<Sources> arriving_;

    /// By the index of an original: the latest copy of a value, and the block in which this trip's copy of one ends.
    std::unordered_map<std::uint32_t, ValueId> values_;
    std::unordered_map<std::uint32_t, NodeId> blocks_;
    /// The originals whose copies in this trip have no sources yet.
    std::vector<ValueId> openPhis_;
    /// The break of the last test, from which the copy just runs on.
    ValueId lastBreak_;
    bool isLastTrip_ = false;
    bool isInBlock_ = false;
};

} // namespace

void copyTrips(ir::Builder& builder, trace::Recorder& recorder, const UnrollPlan& plan,
               std::vector<ssa::PendingPhi>& pending) {
    TripCopier(builder, recorder, plan, pending).run();
}

} // namespace phiscope::passes
