#pragma once

#include "core/graph/rows.h"

namespace phiscope::graph {

/// A function's data flow, less what reads better inline: constants, variables, and the access chains of loads and
/// stores.
class DefUse {
public:
    /// What becomes one box: a value, the values of a folded formula, or the condition of a construct.
    struct Unit {
        std::vector<ir::ValueId> values;
        ir::NodeId construct;
        /// The access chains that are folded into it.
        std::vector<ir::ValueId> chains;
        /// The formula that it is an unfolded part of.
        spirv::InstructionId formula;
        /// Indices into `uses`.
        std::vector<std::uint32_t> inputs;
        std::vector<std::uint32_t> outputs;
    };

    /// One for each pair of units, whichever step of the stage it holds at.
    struct Use {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        ir::ValueId value;
        text::Ref user;
    };

    explicit DefUse(const IrSource& source);

    std::optional<std::uint32_t> unitOf(const text::Ref& ref) const;

    /// In program order.
    std::vector<Unit> units;
    std::vector<Use> uses;

private:
    void findChains(std::span<const ir::NodeId> blocks);
    void addUnits(ir::NodeId block, const Folds& folds);
    void addUnit(Unit unit);
    void addUsesBy(std::uint32_t unit, ir::ValueId user, std::unordered_set<std::uint32_t>& sources);
    void addUse(std::uint32_t unit, ir::ValueId value, const text::Ref& user,
                std::unordered_set<std::uint32_t>& sources);

    const StageIr& stage_;
    const ir::Module& module_;
    std::unordered_set<std::uint32_t> chains_;
    std::unordered_map<std::uint64_t, std::uint32_t> unitOf_;
};

} // namespace phiscope::graph
