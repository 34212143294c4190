#include "app/support/whole_file.h"

#include <QSaveFile>

namespace phiscope::app {

QString writeWholeFile(const QString& path, QByteArrayView bytes) {
    QSaveFile file(path);
    // The commit of Qt 6.4 overlooks a failure to write what is still buffered, as on a full disk.
    const bool isWritten = file.open(QIODevice::WriteOnly) && file.write(bytes.data(), bytes.size()) == bytes.size() &&
                           file.flush() && file.commit();
    return isWritten ? QString() : file.errorString();
}

} // namespace phiscope::app
