#pragma once

#include "core/gpu/job/picture.h"

#include <QImage>

// Pictures to files and back, in this process. It needs Qt's GUI library, so the command line goes through
// app/files/png.h instead.

namespace phiscope::app {

QImage imageOf(const gpu::Picture& picture);

/// Throws Error.
QByteArray encodePng(QImage image);

/// Takes any format that Qt reads, and scales down what is larger than a texture may be. Throws Error.
gpu::Picture decodeImage(QByteArray bytes);

} // namespace phiscope::app
