#pragma once

#include <QByteArrayView>
#include <QString>

namespace phiscope::app {

/// Replaces a file with all of the bytes, or leaves it as it was. Returns why it could not, or nothing.
QString writeWholeFile(const QString& path, QByteArrayView bytes);

} // namespace phiscope::app
