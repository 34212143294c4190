#pragma once

#include "core/ir/builder.h"
#include "core/trace/recorder.h"

namespace phiscope::translator {

/// Builds ifs and loops in program order, and lets a jump leave any number of loops at once.
/// The IR's own jumps reach only the innermost loop, so a farther exit breaks out of each loop on its way. Behind
/// such a loop a flag, which is a phi of true and false, tells it from the loop's own breaks and sends it on.
class Nesting {
public:
    /// An open loop, counted from the outermost.
    using Level = std::uint32_t;

    struct Exit {
        Level loop = 0;
        /// Break or Continue.
        ir::Op jump = ir::Op::Break;
        /// For the reader: `continue`, `return`, `switch break`.
        std::string_view name;
    };

    Nesting(ir::Builder& builder, trace::Recorder& recorder) : builder_(builder), recorder_(recorder) {}

    /// Whether a run can get to the cursor.
    bool isLive() const { return isLive_; }
    Level nextLevel() const { return static_cast<Level>(loops_.size()); }
    bool isInLoop() const { return !loops_.empty(); }

    ir::NodeId beginIf(ir::ValueId condition, ir::Provenance from, ir::Items<spirv::Word> control = {});
    void beginElse();
    void endIf();

    ir::NodeId beginLoop(ir::Provenance from, ir::Items<spirv::Word> control = {});
    void beginContinue();
    void endLoop(ir::ValueId exitCondition = {}, bool exitsWhen = true);
    /// Ends a loop that never goes round.
    void endOneTrip();

    ir::ValueId leave(const Exit& exit);
    /// Adds a jump that leaves the function.
    ir::ValueId end(ir::Op jump, ir::Items<ir::ValueId> operands = {}, ir::Items<spirv::Word> literals = {});

private:
    struct Break {
        ir::NodeId block;
        Exit exit;
    };

    struct Loop {
        ir::NodeId node;
        std::vector<Break> breaks;
        bool isContinued = false;
    };

    void passOn(const Loop& loop);
    ir::ValueId makeFlag(const Loop& loop, ir::NodeId behind, const Exit& exit);

    ir::Builder& builder_;
    trace::Recorder& recorder_;
    bool isLive_ = true;
    /// For each if in its else list, whether its then list runs off its end.
    std::vector<bool> thenIsLive_;
    std::vector<Loop> loops_;
};

} // namespace phiscope::translator
