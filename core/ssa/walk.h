#pragma once

#include "core/base/flow_graph.h"
#include "core/trace/step.h"

namespace phiscope::ssa {

using Block = cf::FlowGraph::Block;

/// One thing that the walk does, at `block`, having come back from `asker`.
struct Visit {
    trace::StepKind kind = trace::StepKind::WalkFound;
    Block block = 0;
    Block asker = cf::FlowGraph::noBlock;
    ir::ValueId value;
    trace::UndefinedReason reason = trace::UndefinedReason::NeverSet;
};

/// What the walk needs of the program that it runs on, besides its graph. To the walk, values are only handles.
class WalkSubject {
public:
    virtual ~WalkSubject() = default;

    virtual ir::ValueId undefined() = 0;
    /// What a value has been replaced by, or itself.
    virtual ir::ValueId current(ir::ValueId value) const = 0;
    /// Whether a value is defined on every path to the start of a block.
    virtual bool dominates(ir::ValueId value, Block block) const = 0;
    virtual ir::ValueId makePhi(Block block) = 0;
    /// One source for each predecessor.
    virtual void fillPhi(ir::ValueId phi, Block block, std::span<const ir::ValueId> sources) = 0;
    virtual void dropPhi(ir::ValueId phi, ir::ValueId replacement) = 0;

    virtual void report(const Visit& visit) = 0;
    /// Reports a visit that holds all others until `close`.
    virtual void open(const Visit& visit) = 0;
    virtual void close() = 0;
};

/// Finds what one variable holds at a point by walking back through predecessors, placing phis where they disagree
/// (Braun et al., 2013). One walk serves any number of variables in turn, at no cost for the blocks it never visits.
class Walk {
public:
    Walk(const cf::FlowGraph& graph, WalkSubject& subject);

    /// No run that matters comes through these blocks unless they define the variable. It holds for all variables.
    void setBarriers(std::vector<bool> isBarrier);

    /// Starts on a variable. `definers` are the blocks that give it a value, in rising order.
    /// With `isUndefinedBefore`, nothing in front of the first of them is visited.
    void begin(std::span<const Block> definers, bool isUndefinedBefore = false);
    /// What a definer holds at its end. It must be told before a later block is asked about.
    void define(Block block, ir::ValueId value);

    ir::ValueId valueAtStart(Block block);
    ir::ValueId valueAtEnd(Block block, Block asker = cf::FlowGraph::noBlock);
    /// Fills the placeholders that cut cycles. Call it when every definer is told.
    void finish();

    /// The one value that a phi's sources come to, or none if it is needed. Sources equal to `phi` say nothing, and
    /// undef agrees with a value only if that dominates the join.
    static ir::ValueId agreement(WalkSubject& subject, Block join, std::span<const ir::ValueId> sources,
                                 ir::ValueId phi);

private:
    struct Known {
        std::uint32_t variable = 0;
        ir::ValueId atStart;
        ir::ValueId atEnd;
    };

    /// A block that waits for answers.
    struct Frame {
        Block block;
        Block asker;
        /// The one block that it asks, or none if it asks all its predecessors.
        Block only;
        std::size_t firstAnswer;
        ir::ValueId placeholder;
    };

    Known& known(Block block);
    void visitEnd(Block block, Block asker);
    void visitStart(Block block, Block asker);
    void answer(Visit visit);
    void ask(trace::StepKind kind, Frame frame);
    Block skipTarget(Block block) const;
    void conclude(const Frame& frame);
    ir::ValueId run();

    const cf::FlowGraph& graph_;
    WalkSubject& subject_;
    std::vector<bool> isBarrier_;
    /// By block, the nearest barrier that strictly dominates it, or the entry.
    std::vector<Block> barrierAbove_;

    std::uint32_t variable_ = 0;
    std::vector<Known> known_;
    std::vector<Block> definers_;
    bool isUndefinedBefore_ = false;
    std::vector<Frame> frames_;
    std::vector<ir::ValueId> answers_;
    std::vector<std::pair<Block, ir::ValueId>> placeholders_;
};

} // namespace phiscope::ssa
