#pragma once

#include "core/text/styled_text.h"

namespace phiscope::views {

class Workspace;

/// The line that stands for something in its own view.
text::StyledText printRef(const Workspace& workspace, const text::Ref& ref);

/// What a sentence calls it: `%42`, `sum.3`, `the loop at b2`.
text::StyledText nameRef(const Workspace& workspace, const text::Ref& ref);

/// A line whose opcode leads to the whole of it, which a store has no name to do.
text::StyledText linkedTo(const text::Ref& ref, const text::StyledText& line);

} // namespace phiscope::views
