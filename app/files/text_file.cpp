#include "app/files/text_file.h"

#include <QStringConverter>

namespace phiscope::app {
namespace {

QStringConverter::Encoding encodingOf(const QByteArray& bytes) {
    return QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8);
}

QString decodeKeepingLineEnds(const QByteArray& bytes) {
    return QStringDecoder(encodingOf(bytes)).decode(bytes);
}

} // namespace

QString decodeText(const QByteArray& bytes) {
    return decodeKeepingLineEnds(bytes).replace("\r\n", "\n").replace('\r', '\n');
}

bool decodesWithoutLoss(const QByteArray& bytes) {
    return encodingOf(bytes) != QStringConverter::Utf8 || bytes.isValidUtf8();
}

QByteArray encodeTextLike(QString text, const QByteArray& original) {
    if (decodeKeepingLineEnds(original).contains("\r\n")) {
        text.replace('\n', "\r\n");
    }
    const bool hasMark = QStringConverter::encodingForData(original).has_value();
    QStringEncoder encoder(encodingOf(original),
                           hasMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    return encoder.encode(text);
}

} // namespace phiscope::app
