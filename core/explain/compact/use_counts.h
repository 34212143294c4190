#pragma once

#include "core/ir/module.h"

#include <optional>
#include <span>
#include <vector>

namespace phiscope::compact {

/// Of an instruction, in program order.
using Position = Handle<struct PositionTag>;

/// Where the instructions of some blocks stand, and how often the text would name each.
class UseCounts {
public:
    UseCounts(const ir::Module& module, std::span<const ir::NodeId> blocks);

    std::size_t size() const { return counts_.size(); }
    /// None for a constant, a global, a parameter, and whatever else is not in the blocks.
    Position positionOf(ir::ValueId value) const {
        return value.index < positions_.size() ? positions_[value.index] : Position();
    }
    /// How often its own block names it. None if something needs it to keep its name: a phi, another block, or a use
    /// that comes too early.
    std::optional<int> localUsesOf(ir::ValueId value) const {
        const Position position = positionOf(value);
        return position && !counts_[position.index].isPinned ? std::optional(counts_[position.index].uses)
                                                             : std::nullopt;
    }

    void add(ir::ValueId value, int uses);
    void pin(ir::ValueId value);

private:
    struct Count {
        int uses = 0;
        bool isPinned = false;
    };

    std::vector<Position> positions_;
    std::vector<Count> counts_;
};

/// Whether it is named after a variable of the shader's. The names of loads and of parts only repeat their paths.
bool hasAuthorsName(const ir::Module& module, ir::ValueId value);

} // namespace phiscope::compact
