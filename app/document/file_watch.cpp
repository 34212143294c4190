#include "app/document/file_watch.h"

#include <QDateTime>
#include <QFileInfo>

namespace phiscope::app {

FileWatch::FileWatch() {
    constexpr int restMilliseconds = 80;
    rest_.setSingleShot(true);
    rest_.setInterval(restMilliseconds);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &rest_, qOverload<>(&QTimer::start));
    // A watch ends with its file, so only the folder sees the next one come.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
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
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
        watcher_.removePaths(watched);
    }
    QStringList wanted;
    for (const QString& path : std::as_const(paths_)) {
        const QFileInfo file(path);
        wanted << file.absoluteFilePath() << file.absolutePath();
        if (file.isSymLink()) {
            wanted << QFileInfo(file.symLinkTarget()).absolutePath();
        }
    }
    wanted.removeDuplicates();
    wanted.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    if (!wanted.isEmpty()) {
        watcher_.addPaths(wanted);
    }
    stamps_ = stamps();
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
