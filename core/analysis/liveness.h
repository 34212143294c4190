#pragma once

#include "core/ir/uses.h"

namespace phiscope::analysis {

/// How many 32-bit registers a value of a type takes. Logical pointers, images and samplers take none.
std::uint32_t registersFor(const ir::Types& types, ir::TypeId type);

/// Where each value is live, and how many registers that takes. The IR must be whole.
class Liveness {
public:
    explicit Liveness(const ir::Module& module);
    /// Knows nothing until `add` is called, which lets several analyses share a function's graph and uses.
    static Liveness ofNothing(const ir::Module& module);
    void add(const ir::Module& module, const ir::Cfg& cfg, const ir::Uses& uses);

    /// The registers that are in use just after an instruction, for the values that are needed later.
    std::uint32_t pressureAfter(ir::ValueId value) const {
        return value.index < values_.size() ? values_[value.index].pressure : 0;
    }
    /// The same at the start of a block, before its phis.
    std::uint32_t pressureAtStart(ir::NodeId block) const {
        return block.index < blocks_.size() ? blocks_[block.index] : 0;
    }

    /// The last point in program order at which a value is live. From its definition to there is its live range,
    /// which may have holes in lists that do not lead to a use.
    struct RangeEnd {
        /// None for a value that nothing uses.
        ir::NodeId block;
        /// None if it lives to the end of that block.
        ir::ValueId lastUser;
    };
    RangeEnd endOf(ir::ValueId value) const {
        return value.index < values_.size() ? values_[value.index].end : RangeEnd();
    }

private:
    friend class LivenessFinder;

    Liveness() = default;

    struct ValueFacts {
        std::uint32_t pressure = 0;
        RangeEnd end;
    };

    std::vector<ValueFacts> values_;
    std::vector<std::uint32_t> blocks_;
    /// In registers, by type.
    std::vector<std::uint32_t> sizes_;
};

} // namespace phiscope::analysis
