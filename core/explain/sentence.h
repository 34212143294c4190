#pragma once

#include "core/text/styled_text.h"
#include "core/translation.h"

namespace phiscope::spirv {
class Listing;
}

namespace phiscope::report {

/// What a step did and why, in a sentence or two whose names are links. It can be asked at any step, and uses the
/// names of the current one.
text::StyledText sentence(const Translation& translation, const spirv::Listing& listing, const trace::Step& step);

} // namespace phiscope::report
