#pragma once

#include "core/analysis/divergence.h"

#include <set>

namespace phiscope::lint {

/// Where something that starts at some values reaches: through operands, phis and variables, and to the blocks that
/// run or not because of it. That something is divergence, or a guess.
class Spread {
public:
    /// When a variable that is no value yet passes it on to its loads. A constant that it starts with is no store.
    enum class Memory : std::uint8_t { IfAllStoresHaveIt, IfAnyStoreHasIt };

    Spread(const ir::Module& module, const analysis::Divergence::Seeds& seeds, Memory memory);

    bool reaches(ir::ValueId value) const { return values_.of(value).has_value(); }
    /// The if or loop because of which only some get to a block, or none.
    ir::NodeId controlOf(ir::NodeId block) const { return control_[block.index]; }
    /// The same for a discard on the way there.
    ir::NodeId discardBefore(ir::NodeId block) const { return discards_[block.index]; }

    /// The condition of the source that a construct comes down to.
    ir::ValueId conditionOf(ir::NodeId construct) const;
    /// The value at which it started, for one that it reaches.
    ir::ValueId startOf(ir::ValueId value) const;

private:
    bool addVariables(Memory memory);
    void findControl(ir::NodeId function);
    void passControlToCallees();

    const ir::Module& module_;
    std::set<ir::ValueId> variables_;
    analysis::Divergence values_;
    std::vector<ir::NodeId> control_;
    std::vector<ir::NodeId> discards_;
    /// By node, why only some of those that enter it come out at its end: they leave the loop's body, the function or
    /// the shader.
    std::vector<ir::NodeId> leavesBody_;
    std::vector<ir::NodeId> leavesFunction_;
    std::vector<ir::NodeId> leavesShader_;
};

} // namespace phiscope::lint
