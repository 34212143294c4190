#pragma once

#include "core/ir/uses.h"

#include <functional>
#include <optional>

namespace phiscope::analysis {

enum class DivergenceReason : std::uint8_t {
    /// It reads an input that each invocation has its own of.
    Input,
    /// It reads a private or local variable, or an output.
    OwnMemory,
    /// An atomic, a derivative or the like.
    Operation,
    /// A parameter, a call or a carried instruction, which the analysis does not look into.
    Unknown,
    /// An operand or a condition is divergent.
    Operand,
    /// A phi behind a divergent construct.
    Join,
    /// It uses a value from a loop that invocations leave on different trips.
    LoopExit,
    /// A loop with a break or a continue under a divergent if.
    Jump,
};

struct DivergenceCause {
    DivergenceReason reason = DivergenceReason::Unknown;
    /// The divergent operand or condition to blame, if there is one.
    ir::ValueId value;
    /// The construct to blame, for a join, a loop exit or a jump.
    ir::NodeId construct;
};

/// What an instruction or a parameter is, whatever its operands are.
struct DivergenceSeed {
    /// It is divergent for this reason.
    std::optional<DivergenceReason> reason;
    /// It is the same in all, as the sum over a subgroup is.
    bool isUniform = false;
};

/// The seeds for the invocations of one subgroup, where what is not known counts as divergent.
DivergenceSeed seedInSubgroup(const ir::Module& module, ir::ValueId value);

/// Which values and branches can differ between the invocations that run together. What is not divergent is sure to be
/// the same in all of them, and could live in a scalar register. The IR must be whole.
class Divergence {
public:
    using Seeds = std::function<DivergenceSeed(const ir::Module&, ir::ValueId)>;

    explicit Divergence(const ir::Module& module);
    /// For another set of invocations than a subgroup, or with other assumptions.
    Divergence(const ir::Module& module, Seeds seeds);
    /// Knows nothing until `add` is called, as `Liveness::ofNothing`.
    static Divergence ofNothing(const ir::Module& module);
    void add(const ir::Module& module, const ir::Cfg& cfg, const ir::Uses& uses);

    /// None for what is uniform.
    std::optional<DivergenceCause> of(ir::ValueId value) const {
        return value.index < values_.size() ? values_[value.index] : std::nullopt;
    }
    /// An if whose lists can both run, or a loop that can be left on different trips.
    std::optional<DivergenceCause> of(ir::NodeId construct) const {
        return construct.index < nodes_.size() ? nodes_[construct.index] : std::nullopt;
    }

private:
    friend class DivergenceFinder;

    Divergence() = default;

    Seeds seeds_ = seedInSubgroup;
    std::vector<std::optional<DivergenceCause>> values_;
    std::vector<std::optional<DivergenceCause>> nodes_;
};

} // namespace phiscope::analysis
