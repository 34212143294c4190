#include "app/files/whole_file.h"

#include <QSaveFile>

#include <cerrno>

namespace phiscope::app {

QString writeAndFlush(QFileDevice& file, QByteArrayView bytes) {
    errno = 0;
    if (file.write(bytes.data(), bytes.size()) == bytes.size() && file.flush()) {
        return {};
    }
    // Where the disk took a part of the bytes, Qt says only "Unknown error".
    return errno != 0 ? qt_error_string(errno) : file.errorString();
}

QString writeWholeFile(const QString& path, QByteArrayView bytes) {
    QSaveFile file(path);
    // The commit of Qt 6.4 overlooks a failure to write what is still buffered, as on a full disk.
    const QString failure = file.open(QIODevice::WriteOnly) ? writeAndFlush(file, bytes) : file.errorString();
    return !failure.isEmpty() || file.commit() ? failure : file.errorString();
}

} // namespace phiscope::app
