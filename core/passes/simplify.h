#pragma once

#include "core/eval/numbers.h"
#include "core/ir/builder.h"
#include "core/trace/step.h"

namespace phiscope::passes {

struct Simpler {
    /// None if there is nothing simpler.
    ir::ValueId value;
    trace::FoldReason reason = trace::FoldReason::Constant;
};

/// The rules of `fold` for single instructions. None changes what any run computes, NaN and signed zero included.
class Simplifier {
public:
    explicit Simplifier(ir::Builder& builder);

    /// What can take an instruction's place. It may add an instruction in front of it for that.
    Simpler simplify(ir::ValueId value);

private:
    ir::ValueId evaluate(ir::ValueId value);
    ir::ValueId constantAggregate(ir::ValueId construct);
    ir::ValueId part(ir::ValueId extract);
    ir::ValueId lane(ir::ValueId vector, std::uint32_t index);
    ir::ValueId reassembled(ir::ValueId construct) const;
    ir::ValueId identity(ir::ValueId value);
    ir::ValueId floatIdentity(ir::ValueId value) const;
    bool isEveryLane(ir::ValueId value, std::uint64_t bits) const;

    ir::Builder& builder_;
    const ir::Module& module_;
    /// The module asks for a rounding or a treatment of denormals that is not the one evaluation has.
    bool hasFloatControls_ = false;
};

} // namespace phiscope::passes
