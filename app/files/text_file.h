#pragma once

#include <QByteArray>
#include <QString>

// Text as it is on disk and as it is edited.

namespace phiscope::app {

/// With `\n` between lines. A byte order mark names the encoding; without one it is UTF-8.
QString decodeText(const QByteArray& bytes);
bool decodesWithoutLoss(const QByteArray& bytes);

/// In the encoding and with the line ends of `original`, so that saving changes only what was edited.
QByteArray encodeTextLike(QString text, const QByteArray& original);

} // namespace phiscope::app
