#pragma once

#include "core/ir/builder.h"
#include "core/ir/cfg.h"
#include "core/ssa/walk.h"
#include "core/trace/recorder.h"

namespace phiscope::ssa {

/// The walk on one IR function: it makes real phis with the builder, and each visit is a step.
/// The function's blocks must stay as they are while it lives.
class FunctionWalk final : private WalkSubject {
public:
    FunctionWalk(ir::Builder& builder, trace::Recorder& recorder, const ir::Cfg& cfg)
        : builder_(builder), recorder_(recorder), cfg_(cfg), walk_(cfg.graph(), *this) {}

    /// Says what the next phis are of. They inherit the builder's context, and are versions of `symbol`.
    void setVariable(ir::TypeId type, ir::SymbolId symbol);
    Walk* operator->() { return &walk_; }

    /// Removes every phi of the function whose sources agree, until none does.
    void removeTrivialPhis();

private:
    ir::ValueId undefined() override;
    ir::ValueId current(ir::ValueId value) const override { return builder_.module().resolve(value); }
    bool dominates(ir::ValueId value, Block block) const override;
    ir::ValueId makePhi(Block block) override;
    void fillPhi(ir::ValueId phi, Block block, std::span<const ir::ValueId> sources) override;
    void dropPhi(ir::ValueId phi, ir::ValueId replacement) override { builder_.replace(phi, replacement); }
    void report(const Visit& visit) override { recorder_.record(stepOf(visit)); }
    void open(const Visit& visit) override { recorder_.open(stepOf(visit)); }
    void close() override { recorder_.close(); }

    trace::Step stepOf(const Visit& visit) const;
    bool removeIfTrivial(ir::ValueId phi);

    ir::Builder& builder_;
    trace::Recorder& recorder_;
    const ir::Cfg& cfg_;
    Walk walk_;
    ir::TypeId type_;
    ir::SymbolId symbol_;
    /// By type, since asking the builder for a constant is a search.
    std::vector<ir::ValueId> undefined_;
    std::vector<ir::ValueId> sources_;
};

} // namespace phiscope::ssa
