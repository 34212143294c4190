#include "views/common/gpu_subject.h"

#include "views/common/workspace.h"

namespace phiscope::views {

std::string GpuSubject::whyUntranslated() const {
    return workbench::Subject(*this).whyUntranslated();
}

GpuSubject::operator workbench::Subject() const {
    if (!translated) {
        return {.module = module, .entry = entry};
    }
    return {module, {translated, &translated->translation}, {translated, &translated->finishedIr}, phase, entry};
}

} // namespace phiscope::views
