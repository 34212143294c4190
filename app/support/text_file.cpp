#include "app/support/text_file.h"

#include <QStringConverter>

namespace phiscope::app {
namespace {

QStringConverter::Encoding encodingOf(const QByteArray& bytes) {
    return QStringConverter::encodingForData(bytes).value_or(bytes.isValidUtf8() ? QStringConverter::Utf8
                                                                                 : QStringConverter::Latin1);
}

QString decodeKeepingLineEnds(const QByteArray& bytes) {
    return QStringDecoder(encodingOf(bytes)).decode(bytes);
}

} // namespace

QString decodeText(const QByteArray& bytes) {
    return decodeKeepingLineEnds(bytes).replace("\r\n", "\n").replace('\r', '\n');
}

QByteArray encodeTextLike(QString text, const QByteArray& original) {
    if (decodeKeepingLineEnds(original).contains("\r\n")) {
        text.replace('\n', "\r\n");
    }
    const bool hasMark = QStringConverter::encodingForData(original).has_value();
    QStringEncoder encoder(encodingOf(original),
                           hasMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    const QByteArray bytes = encoder.encode(text);
    // Latin-1 may have no byte for what was typed.
    return encoder.hasError() ? text.toUtf8() : bytes;
}

} // namespace phiscope::app
