#pragma once

#include "core/explain/phrase.h"
#include "core/trace/step_table.h"

namespace phiscope::report {

/// Fills in the sentence that the step table has for a step, if the step is of this family.
void tellFromTable(Phrase& say, const Translation& translation, const trace::Step& step, trace::Family family);

} // namespace phiscope::report
