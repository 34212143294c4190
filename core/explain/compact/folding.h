#pragma once

#include "core/explain/compact/formula_matcher.h"
#include "core/explain/compact/use_counts.h"
#include "core/text/styled_text.h"

#include <vector>

namespace phiscope::compact {

/// Which values are written inside their users, and which keep a row. It takes time linear in the instructions, and
/// works on a function that is half built.
///
/// A value folds if it has one use, later in its own block, and the line has room. What writes, what carries a name of
/// the author's and what a phi takes never folds, and what reads memory does not fold past what may write that memory.
/// A path that means the same all through its block, such as `ubo.color`, folds into each of several users.
class Folding {
public:
    /// Of a function, or with `Module::root()` of all. Lines are kept to about `columns` characters.
    Folding(const ir::Module& module, ir::NodeId node, int columns);

    bool hasRow(ir::ValueId value) const { return roleOf(value) == Role::Row; }
    /// Whether its users write it out in place of its name.
    bool isFolded(ir::ValueId value) const { return roleOf(value) == Role::Folded; }
    /// The value in whose row it is written first, or the construct in whose condition.
    text::Ref rowOf(ir::ValueId value) const;
    /// The instructions that a value's text stands for: itself, and then all that is folded into it.
    std::vector<ir::ValueId> partsOf(ir::ValueId value) const;
    /// The instructions that are folded into a construct's condition.
    std::vector<ir::ValueId> partsOf(ir::NodeId construct) const;
    /// Null unless it is the last of several instructions that read as one call, or repeats one argument.
    const Call* callOf(ir::ValueId value) const;

private:
    class Maker;

    enum class Role : std::uint8_t {
        Row,
        Folded,
        /// It is one of the instructions of a call, or one of a row of variables, and no other line names it.
        Absorbed,
    };
    struct Entry {
        /// What it is first folded into: one of these two, unless it has a row.
        ir::ValueId user;
        ir::NodeId construct;
        Handle<Call> call;
        Role role = Role::Row;
    };

    Folding(const ir::Module& module, std::span<const ir::NodeId> blocks, int columns);

    Position positionOf(ir::ValueId value) const { return counts_.positionOf(value); }
    Role roleOf(ir::ValueId value) const {
        return positionOf(value) ? entries_[positionOf(value).index].role : Role::Row;
    }

    const ir::Module* module_;
    UseCounts counts_;
    std::vector<Call> calls_;
    /// By position.
    std::vector<Entry> entries_;
};

} // namespace phiscope::compact
