#pragma once

#include "core/ir/cfg.h"
#include "core/text/styled_text.h"
#include "core/translation.h"

namespace phiscope::report {

/// The phis that one variable has in one block: one phi, or one for each leaf of an aggregate.
struct PhiGroup {
    /// `sum`; or `%12` for an OpPhi with no name.
    std::string variable;
    ir::NodeId block;
    std::vector<ir::ValueId> leaves;
};

/// The phis of a function at the current step, by variable and then in program order.
std::vector<PhiGroup> phiGroups(const ir::Module& module, ir::NodeId function);

struct PhiSource {
    ir::NodeId predecessor;
    /// When it arrives: `case 2`, `on entry`, `if d < 0.001`, `from the last trip`.
    text::StyledText condition;
    /// None until the walk has filled it.
    ir::ValueId value;
    /// `sum.3 = sum.2 + x`
    text::StyledText expression;
};

PhiSource phiSource(const ir::Module& module, ir::ValueId phi, std::uint32_t index);

/// The step whose children are the walk that filled a phi; replaying runs from it to `History::lastInside`.
/// For a flag, which needs no walk, it is the step that made it.
trace::StepId walkOf(const trace::History& history, const trace::Lifetimes& lifetimes, ir::ValueId phi);

} // namespace phiscope::report
