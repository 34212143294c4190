#pragma once

#include "app/document/lesson.h"
#include "core/exports/worksheet.h"

#include <QByteArray>

namespace phiscope::app {

/// A page to print with a lesson's questions, each under the source and the graph that its page shows. It translates
/// the shaders anew, so any thread may call it. Throws Error or worker::Failure.
QByteArray lessonSheet(const Lesson& lesson, exports::Sheet sheet);

} // namespace phiscope::app
