#pragma once

#include "core/explain/phrase.h"

// The sentences of each family of steps. Each adds nothing for a step of another family.

namespace phiscope::report {

void tellStructure(Phrase& say, const Translation& translation, const trace::Step& step);
void tellTranslation(Phrase& say, const Translation& translation, const trace::Step& step);
void tellWalk(Phrase& say, const Translation& translation, const trace::Step& step);
void tellPass(Phrase& say, const Translation& translation, const trace::Step& step);
void tellBackend(Phrase& say, const Translation& translation, const trace::Step& step);

} // namespace phiscope::report
