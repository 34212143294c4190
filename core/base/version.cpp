#include "core/base/version.h"

namespace phiscope {

const char* releaseVersion() {
    return PHISCOPE_VERSION;
}

} // namespace phiscope
