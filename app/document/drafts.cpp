#include "app/document/drafts.h"
#include "app/files/whole_file.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>
#include <nlohmann/json.hpp>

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
    try {
        const nlohmann::json fields = nlohmann::json::parse(file.readAll().toStdString());
        const auto field = [&](const char* key) { return QString::fromStdString(fields.at(key).get<std::string>()); };
        return Draft{field("path"), field("text"), field("savedText"), fields.value("followsCrash", false)};
    } catch (const nlohmann::json::exception&) {
        // A damaged file stays where it is, and is not offered.
        return std::nullopt;
    }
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
    const nlohmann::json fields{{"path", draft.path.toStdString()},
                                {"text", draft.text.toStdString()},
                                {"savedText", draft.savedText.toStdString()},
                                {"followsCrash", draft.followsCrash}};
    return writeWholeFile(file_, QByteArray::fromStdString(fields.dump(4)));
}

void KeptDraft::remove() {
    QFile::remove(file_);
}

} // namespace phiscope::app
