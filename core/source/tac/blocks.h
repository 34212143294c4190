#pragma once

#include "core/base/diagnostic.h"
#include "core/source/tac/syntax.h"

namespace phiscope::source::tac {

/// A block starts at each label, at each numbered statement that is a target, and behind each jump. One with no label
/// is named after the last that had one: `B1_2`. If something goes to the first, an empty `entry` is put before it.
/// Adds a warning for code that no path reaches. Throws Error for a label that is missing or stands twice.
Program formBlocks(std::vector<Statement> statements, std::vector<Diagnostic>& warnings);

} // namespace phiscope::source::tac
