#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace phiscope::app {

/// Tells when files are written, replaced by a rename, removed or made again, once they have come to rest.
/// The same may happen to any folder above them.
class FileWatch : public QObject {
    Q_OBJECT

public:
    FileWatch();

    void setPaths(const QStringList& paths);

signals:
    void changed();

private:
    void watch();
    void watchFolders();
    QStringList stamps() const;

    QStringList paths_;
    QStringList stamps_;
    QFileSystemWatcher watcher_;
    QTimer rest_;
};

} // namespace phiscope::app
