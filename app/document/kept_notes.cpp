#include "app/document/kept_notes.h"

#include "app/document/document.h"
#include "app/document/exports.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QLockFile>
#include <QStandardPaths>

namespace phiscope::app {
namespace {

QString noteStoreOf(const QString& path) {
    const QByteArray key =
        QCryptographicHash::hash(QFileInfo(path).absoluteFilePath().toUtf8(), QCryptographicHash::Sha1);
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/notes/" + key.toHex() +
           ".phiscope";
}

} // namespace

KeptNotes::KeptNotes(Document& document) : document_(document) {
    keeping_.setSingleShot(true);
    keeping_.setInterval(std::chrono::milliseconds(500));
    connect(&keeping_, &QTimer::timeout, this, &KeptNotes::keep);
    connect(&watch_, &FileWatch::changed, this, &KeptNotes::takeNews);
    connect(&document.workspace().notes(), &views::Notes::edited, this, &KeptNotes::schedule);
    connect(&document, &Document::aboutToOpen, this, [this] {
        if (!keep()) {
            stranded_[path_] = snapshot();
        }
        isLoaded_ = false;
        isDue_ = false;
    });
    connect(&document, &Document::opened, this, [this] {
        turnToFile();
        load();
    });
    // A file that did not compile when it was opened has its first module only now.
    connect(&document, &Document::revised, this, &KeptNotes::load);
    connect(&document, &Document::renamed, this, [this] {
        turnToFile();
        if (!document_.workspace().notes().all().empty()) {
            emit document_.workspace().notes().edited();
        }
    });
}

Project KeptNotes::snapshot() const {
    const views::Workspace& workspace = document_.workspace();
    return {.name = document_.file().shaderName(),
            .module = workspace.module(),
            .passes = document_.builtInPasses(),
            .notes = workspace.notes().stored()};
}

void KeptNotes::turnToFile() {
    path_ = document_.file().path;
    known_ = {};
    knownBytes_.clear();
    watch_.setPaths({noteStoreOf(path_)});
}

void KeptNotes::load() {
    const ShaderFile& file = document_.file();
    if (!file.module || std::exchange(isLoaded_, true)) {
        return;
    }
    views::Notes& notes = document_.workspace().notes();
    const std::optional<views::NoteSet> kept = readNews();
    const auto stranded = stranded_.extract(path_);
    // Kept notes stand for the project's own, unless someone has written the project since.
    if (file.project &&
        (!kept || stranded || QFileInfo(noteStoreOf(path_)).lastModified() <= QFileInfo(path_).lastModified())) {
        known_ = {file.module, file.project->notes};
        notes.take(known_.notes, known_.module);
    }
    if (kept) {
        known_ = *kept;
        notes.take(known_.notes, known_.module);
    }
    if (stranded) {
        notes.take(stranded.mapped().notes, stranded.mapped().module);
        schedule();
    }
    emit loaded(kept.has_value());
}

std::optional<views::NoteSet> KeptNotes::readNews() {
    QFile store(noteStoreOf(path_));
    if (!store.exists()) {
        return std::nullopt;
    }
    const QByteArray bytes = store.open(QIODevice::ReadOnly) ? store.readAll() : QByteArray();
    if (!bytes.isEmpty() && bytes == knownBytes_) {
        return std::nullopt;
    }
    knownBytes_ = bytes;
    try {
        const Project project = readProject(bytes.toStdString());
        return views::NoteSet{project.module, project.notes};
    } catch (const Error&) {
        // It may be a later release's, or mendable, and the next note would overwrite it.
        if (store.rename(store.fileName() + QDateTime::currentDateTime().toString(".yyyyMMdd-HHmmsszzz"))) {
            emit troubled(tr("The notes that were kept for this file cannot be read. They are set aside as %1")
                              .arg(QDir::toNativeSeparators(store.fileName())));
        }
        return std::nullopt;
    }
}

void KeptNotes::takeNews() {
    if (const std::optional<views::NoteSet> news = isLoaded_ ? readNews() : std::nullopt) {
        document_.workspace().notes().merge(std::exchange(known_, *news), *news);
        emit merged();
    }
}

void KeptNotes::schedule() {
    isDue_ = true;
    keeping_.start();
}

bool KeptNotes::keep() {
    keeping_.stop();
    if (!isDue_) {
        takeNews();
        return true;
    }
    const QString store = noteStoreOf(path_);
    QFileInfo(store).dir().mkpath(".");
    QLockFile lock(store + ".lock");
    constexpr int patienceMilliseconds = 2000;
    QString failure = tr("Another window is writing them.");
    // Where no lock can be made at all, the write below says why.
    if (lock.tryLock(patienceMilliseconds) || lock.error() != QLockFile::LockFailedError) {
        takeNews();
        const Project project = snapshot();
        const QByteArray bytes = writeProject(project);
        failure = writeWhole(store, bytes);
        if (failure.isEmpty()) {
            known_ = {project.module, project.notes};
            knownBytes_ = bytes;
            isDue_ = false;
            return true;
        }
    }
    emit troubled(tr("Your notes cannot be kept for next time, so save them as a project. %1").arg(failure));
    return false;
}

void KeptNotes::handOverTo(const QString& projectPath) {
    keeping_.stop();
    isDue_ = false;
    QFile::remove(noteStoreOf(projectPath));
}

} // namespace phiscope::app
