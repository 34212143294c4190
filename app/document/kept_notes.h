#pragma once

#include "app/document/file_watch.h"
#include "app/files/project.h"
#include "views/common/notes.h"

#include <map>

namespace phiscope::app {

class Document;

/// Keeps the open file's notes in the user's data folder, and brings them back when it is next opened. Windows on one
/// file share a store: each takes in what the others wrote before it writes.
class KeptNotes : public QObject {
    Q_OBJECT

public:
    explicit KeptNotes(Document& document);

    /// Writes what is not kept yet. Returns whether the open file's notes are safe.
    bool keep();
    /// The notes of files that were open before and could not be kept, by the file's path.
    const std::map<QString, Project>& stranded() const { return stranded_; }
    /// Adds the open file's notes to those of another, when that is next opened.
    void bringAlongTo(const QString& path) { stranded_[path] = snapshot(); }
    /// A project holds the open file's notes now.
    void handOverTo(const QString& projectPath);

signals:
    void troubled(const QString& message);
    /// The open file has its notes. `wereKept` says that some came from the store.
    void loaded(bool wereKept);
    /// Another window's changes were taken in.
    void merged();

private:
    Project snapshot() const;
    void turnToFile();
    void load();
    /// Nothing unless the store holds something other than this window last saw there.
    std::optional<views::NoteSet> readNews();
    void takeNews();
    void schedule();

    Document& document_;
    QString path_;
    bool isLoaded_ = false;
    bool isDue_ = false;
    /// The store as this window last read or wrote it.
    views::NoteSet known_;
    QByteArray knownBytes_;
    std::map<QString, Project> stranded_;
    FileWatch watch_;
    QTimer keeping_;
};

} // namespace phiscope::app
