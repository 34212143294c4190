#include "app/document/file_watch.h"

#include <QDateTime>
#include <QDir>
#include <QFileInfo>

namespace phiscope::app {

FileWatch::FileWatch() {
    constexpr int restMilliseconds = 80;
    rest_.setSingleShot(true);
    rest_.setInterval(restMilliseconds);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &rest_, qOverload<>(&QTimer::start));
    // A watch ends with its file or folder, so only the folder above sees the next one come.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        watchFolders();
        if (stamps() != stamps_ && !rest_.isActive()) {
            rest_.start();
        }
    });
    connect(&rest_, &QTimer::timeout, this, [this] {
        watch();
        emit changed();
    });
}

void FileWatch::setPaths(const QStringList& paths) {
    if (paths != paths_) {
        paths_ = paths;
        watch();
    }
}

void FileWatch::watch() {
    watchFolders();
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    for (const QString& path : std::as_const(paths_)) {
        if (const QFileInfo file(path); file.isReadable() && !watcher_.files().contains(file.absoluteFilePath())) {
            watcher_.addPath(file.absoluteFilePath());
        }
    }
    stamps_ = stamps();
}

void FileWatch::watchFolders() {
    if (!watcher_.directories().isEmpty()) {
        watcher_.removePaths(watcher_.directories());
    }
    QStringList folders;
    for (const QString& path : std::as_const(paths_)) {
        const QFileInfo file(path);
        for (const QString& name : {file.absoluteFilePath(), file.symLinkTarget()}) {
            for (qsizetype end = name.indexOf(u'/'); end >= 0; end = name.indexOf(u'/', end + 1)) {
                folders << (end == 0 ? QDir::rootPath() : name.left(end));
            }
        }
    }
    folders.removeDuplicates();
    // From the top down, so that a folder which is made meanwhile is either found or told of.
    for (const QString& folder : std::as_const(folders)) {
        if (QFileInfo(folder).isReadable()) {
            watcher_.addPath(folder);
        }
    }
}

QStringList FileWatch::stamps() const {
    QStringList stamps;
    for (const QString& path : paths_) {
        const QFileInfo file(path);
        stamps << (file.exists()
                       ? QStringLiteral("%1 %2").arg(file.size()).arg(file.metadataChangeTime().toMSecsSinceEpoch())
                       : QString());
    }
    return stamps;
}

} // namespace phiscope::app
