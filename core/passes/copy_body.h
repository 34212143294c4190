#pragma once

#include "core/ssa/resolve.h"
#include "core/translate/nesting.h"

namespace phiscope::passes {

/// Copies the bodies of functions to the places where they are called.
class BodyCopier {
public:
    BodyCopier(ir::Builder& builder, trace::Recorder& recorder)
        : builder_(builder), module_(builder.module()), recorder_(recorder) {}

    /// Replaces a call. The phis of the copy are left empty and added to `pending`, since the jumps that stand for
    /// returns give their blocks new predecessors. Returns the one-trip loop around the copy, if it needs one.
    ir::NodeId replaceCall(ir::ValueId call, std::vector<ssa::PendingPhi>& pending);

private:
    void bindArguments(ir::ValueId call, const ir::Function& callee);
    void copyVariables(const ir::Function& callee, ir::NodeId caller);
    void copyStructure(const ir::Function& callee, translator::Nesting& nesting, bool returnsBreak);
    void copyJump(ir::ValueId jump, translator::Nesting& nesting, bool returnsBreak);
    ir::ValueId copy(ir::ValueId original);
    std::vector<ir::ValueId> copiesOfOperands(ir::ValueId original) const;
    ir::ValueId copyOf(ir::ValueId original) const;

    ir::Builder& builder_;
    const ir::Module& module_;
    trace::Recorder& recorder_;

    /// By the index of a value or a block of the callee.
    std::vector<ir::ValueId> values_;
    std::vector<ir::NodeId> blocks_;
    std::vector<ir::ValueId> phis_;
    /// Each block that returns, and what it returns.
    std::vector<std::pair<ir::NodeId, ir::ValueId>> returns_;
};

} // namespace phiscope::passes
