#pragma once

#include <QByteArray>
#include <QString>

// Text as it is on disk and as it is edited.

namespace phiscope::app {

/// With `\n` between lines. A byte order mark names the encoding; without one it is UTF-8.
QString decodeText(const QByteArray& bytes);
bool decodesWithoutLoss(const QByteArray& bytes);

/// In the encoding of `original`, and each line with the end that it had there, so that saving changes only what was
/// edited. A new line ends as the one that it follows or replaces.
QByteArray encodeTextLike(const QString& text, const QByteArray& original);

} // namespace phiscope::app
