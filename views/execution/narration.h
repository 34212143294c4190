#pragma once

#include "views/execution/execution.h"

// What there is to say of an execution, in words. All of these need one.

namespace phiscope::views::narration {

/// What happens at the current moment, with the values that go in and come out.
QString sentence(const Execution& execution);

/// `pixel (12, 40)`, `vertex 3`
QString invocationName(const DeviceRun& run);

/// With no capital and no full stop.
QString describe(const Executed& executed, const eval::Hazard& hazard);

/// Whether the device agrees with the interpreter, after a mark that says the same.
QString verdict(const Execution& execution);

/// `trip 3`, or for a loop inside another `trip 2 › 3`. Empty outside loops.
std::string tripText(const eval::Recording& recording, ir::NodeId block, Execution::Time time);

/// `from b5`, with the name of the source that arrived that way.
text::StyledText arrival(const eval::Recording& recording, Execution::Time phiTime);

} // namespace phiscope::views::narration
