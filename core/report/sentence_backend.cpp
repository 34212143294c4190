#include "core/report/sentence_parts.h"

namespace phiscope::report {

void tellBackend(Phrase& say, const Translation& /*translation*/, const trace::Step& step) {
    if (step.kind == trace::StepKind::PeakPressure) {
        say << "The most registers are live at " << step.value << ": " << Count{step.detail, "word"} << ".";
    }
}

} // namespace phiscope::report
