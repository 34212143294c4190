#pragma once

namespace phiscope {

/// Such as `1.2.3`. Only the file that defines this is compiled again when it changes.
const char* releaseVersion();

} // namespace phiscope
