#pragma once

#include <QByteArrayView>
#include <QString>

class QFileDevice;

namespace phiscope::app {

/// Returns why not all of the bytes reached an open file, or nothing.
QString writeAndFlush(QFileDevice& file, QByteArrayView bytes);

/// Replaces a file with all of the bytes, or leaves it as it was. Returns why it could not, or nothing.
QString writeWholeFile(const QString& path, QByteArrayView bytes);

} // namespace phiscope::app
