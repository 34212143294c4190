#pragma once

#include "core/gpu/job/picture.h"

#include <QImage>

namespace phiscope::app {

// Each throws Error.
QByteArray encodePng(QImage image);
QByteArray encodePng(const gpu::Picture& picture);
gpu::Picture decodePng(const QByteArray& bytes);

} // namespace phiscope::app
