#pragma once

#include "core/gpu/job/picture.h"

#include <QByteArray>

// The worker does this, because loading Qt's GUI library would double the time that any command takes to start.

namespace phiscope::app {

// Each throws Error.
QByteArray encodePng(const gpu::Picture& picture);
/// Takes any format that Qt reads, and scales down what is larger than a texture may be.
gpu::Picture decodePicture(const QByteArray& bytes);

} // namespace phiscope::app
