#include "app/document/drafts.h"
#include "app/files/whole_file.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

namespace phiscope::app {
namespace {

QDir draftFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/unsaved";
}

QFileInfoList draftFiles() {
    return draftFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time);
}

} // namespace

KeptDraft::KeptDraft() : KeptDraft(draftFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")) {}

KeptDraft::KeptDraft(const QString& file) : file_(file), lock_(std::make_unique<QLockFile>(file + ".lock")) {
    // Only the death of its holder frees it.
    lock_->setStaleLockTime(0);
}

std::optional<Draft> KeptDraft::lockAndRead() {
    QFile file(file_);
    if (!lock_->tryLock(0) || !file.open(QIODevice::ReadOnly)) {
        return std::nullopt;
    }
    const QJsonObject fields = QJsonDocument::fromJson(file.readAll()).object();
    Draft draft{fields["path"].toString(), fields["text"].toString(), fields["savedText"].toString(),
                fields["followsCrash"].toBool()};
    return draft.path.isEmpty() ? std::nullopt : std::optional(std::move(draft));
}

std::vector<Draft> KeptDraft::waiting() {
    std::vector<Draft> drafts;
    for (const QFileInfo& file : draftFiles()) {
        if (std::optional<Draft> draft = KeptDraft(file.filePath()).lockAndRead()) {
            drafts.push_back(std::move(*draft));
        }
    }
    return drafts;
}

std::optional<std::pair<KeptDraft, Draft>> KeptDraft::claim(const QString& path) {
    for (const QFileInfo& file : draftFiles()) {
        KeptDraft kept(file.filePath());
        if (std::optional<Draft> draft = kept.lockAndRead(); draft && draft->path == path) {
            return std::pair(std::move(kept), std::move(*draft));
        }
    }
    return std::nullopt;
}

QString KeptDraft::write(const Draft& draft) {
    if (!lock_->isLocked()) {
        draftFolder().mkpath(".");
        lock_->tryLock(0);
    }
    const QByteArray bytes = QJsonDocument(QJsonObject{{"path", draft.path},
                                                       {"text", draft.text},
                                                       {"savedText", draft.savedText},
                                                       {"followsCrash", draft.followsCrash}})
                                 .toJson();
    return writeWholeFile(file_, bytes);
}

void KeptDraft::remove() {
    QFile::remove(file_);
}

} // namespace phiscope::app
