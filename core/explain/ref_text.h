#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

namespace phiscope::spirv {
class Listing;
}

namespace phiscope::report {

/// The line that stands for something in its own view.
text::StyledText printRef(const Translation& translation, const spirv::Listing& listing, const text::Ref& ref);

/// What exports know it by: a letter for its form and its index, as in `i12`, `t3`, `e4`, `v7` and `n2`.
/// Empty for nothing.
std::string exportId(const text::Ref& ref);

} // namespace phiscope::report
