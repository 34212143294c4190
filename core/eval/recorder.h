#pragma once

#include "core/eval/layout.h"
#include "core/eval/recording.h"

namespace phiscope::eval {

/// Writes what an invocation tells it into a Recording. It throws Error when that is full.
class Recorder {
public:
    Recorder(Recording& recording, const Layouts& layouts);

    void enter(ir::NodeId block, ir::NodeId from);
    void test(ir::NodeId construct, bool holds);
    /// `source` is the one that a phi takes.
    void begin(ir::ValueId instruction, std::uint32_t source = 0);
    /// `cells` are those of its `shownValue`.
    void finish(ir::ValueId instruction, std::span<const Cell> cells);
    /// A parameter or a global gets its value, which takes no moment.
    void bind(ir::ValueId value, std::span<const Cell> cells, ir::ValueId argument = {});
    void returnTo(ir::ValueId call);
    void end();

private:
    enum class Worst : std::uint8_t { Finite, Infinite, NotANumber };

    Recording::Time now() const { return static_cast<Recording::Time>(recording_.moments_.size()); }
    void add(Moment moment);
    void findFormulaInsides();
    const Recording::Kept& keptOf(ir::TypeId type);
    Worst keep(Recording::Run& run, ir::TypeId type, std::span<const Cell> cells);
    Worst worstOperand(const Moment& moment) const;

    Recording& recording_;
    const ir::Module& module_;
    const Layouts& layouts_;
    std::vector<bool> isInsideFormula_;
    /// By value: the worst that it holds, or inside a formula the worst that went into it.
    std::vector<Worst> worst_;
    ir::NodeId block_;
    std::uint32_t depth_ = 0;
    std::uint32_t visits_ = 0;
};

} // namespace phiscope::eval
