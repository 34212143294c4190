#pragma once

#include "core/explain/compact/folding.h"

#include <optional>

// The lines of the compact form, for the text and the graph alike.

namespace phiscope::compact {

/// An if with nothing but a jump in one arm, and nothing in the other.
struct Guard {
    ir::ValueId jump;
    /// Whether it jumps when its condition is true.
    bool jumpsWhen = true;
};

std::optional<Guard> guardOf(const ir::Module& module, ir::NodeId construct);
/// The guard that leaves a loop before a trip has done anything but test, which makes the loop a `while`. Or none.
ir::NodeId headTestOf(const ir::Module& module, const Folding& folding, ir::NodeId loop);

/// The row of a value that has one: `Lo.2 = Lo.1 + specular * max(dot(N, L), 0.0)`.
text::StyledText printStatement(const ir::Module& module, const Folding& folding, ir::ValueId value);
/// A construct's condition, or with `holds` false its opposite.
text::StyledText printCondition(const ir::Module& module, const Folding& folding, ir::NodeId construct,
                                bool holds = true);
/// `while i.1 < n`, for a loop with a test at its head.
text::StyledText printWhile(const ir::Module& module, const Folding& folding, ir::NodeId loop, ir::NodeId test);

} // namespace phiscope::compact
