#pragma once

#include "app/export/dump_formats.h"
#include "views/common/workspace.h"

namespace phiscope::app {

/// Whole or not at all. Returns why it failed, or nothing.
QString writeWhole(const QString& path, const QByteArray& content);

/// Makes the content of a file, on any thread. It throws why it cannot.
using Content = std::function<QByteArray()>;

// These need a translation, and hold on to what they need of the workspace as it is now.
Content dumpOf(const views::Workspace& workspace, std::string name, DumpRequest request);
Content emittedSpirvOf(const views::Workspace& workspace);

/// Returns why it failed, or nothing.
QString exportTo(const QString& path, const Content& content);

} // namespace phiscope::app
