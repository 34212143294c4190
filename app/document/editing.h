#pragma once

#include "app/document/drafts.h"
#include "app/document/file_watch.h"
#include "views/common/latest_job.h"

namespace phiscope::views {
class SourcePane;
}

namespace phiscope::app {

class Document;
struct ShaderFile;

/// Keeps the Source pane, the document and the file on disk in step. Edits are translated as they are made, and until
/// they are saved they are kept as a draft, which comes back when the file is next opened.
class Editing : public QObject {
    Q_OBJECT

public:
    Editing(Document& document, views::SourcePane& pane);
    ~Editing() override;

    const QString& path() const { return path_; }
    /// Whether the open file is text.
    bool isEditable() const { return isText_; }
    /// Whether it is one on disk, and not a new one, an example, standard input or a project.
    bool hasFile() const;
    bool hasUnsavedEdits() const { return hasUnsavedEdits_; }
    /// Also true of a new file that is as it started.
    bool needsSaving() const;
    /// Whether an edit or a change on disk has yet to reach the document.
    bool isBusy() const { return typing_.isActive() || keeping_.isActive() || reading_.isRunning(); }

    /// Unless the file has changed on disk: the pane then asks what to do.
    void save();
    /// Returns whether it could. The pane says why not.
    bool saveAs(const QString& path);
    /// Goes back to the saved text. Undo brings the edits back.
    void discardEdits();
    /// Reads the file again, and translates even if nothing has changed.
    void reload();
    /// Opens the file of a draft with its edits, even if the file is gone.
    void resume(const Draft& draft);
    /// Makes sure that the edits outlive the window. Returns why they would not, or nothing.
    QString keepEdits();

signals:
    /// The path, or whether there are unsaved edits.
    void stateChanged();
    /// Something that the user should hear of even if the pane is out of sight.
    void troubled(const QString& message);
    /// Edits could be neither saved nor kept before another file took their place.
    void draftStranded(const phiscope::app::Draft& draft);

private:
    /// What the file holds now.
    struct Content {
        QByteArray bytes;
        QString error;
    };

    static Content read(const QString& path);

    void onOpened();
    void onRevised(const ShaderFile& attempt);
    void onEdited();
    void restore(const Draft& draft);
    void link();
    void watch(const ShaderFile& file);
    void translate();
    void setSavedText(const QString& text);
    void writeDraft(bool isInUse);
    void checkDisk(bool isForced);
    void takeFromDisk(const QByteArray& bytes);
    void reportConflict(const QByteArray& bytes);

    Document& document_;
    views::SourcePane& pane_;
    /// Absolute, so that it names a draft's file from any folder.
    QString path_;
    bool isText_ = false;
    QString text_;
    QString savedText_;
    bool hasUnsavedEdits_ = false;
    bool hasIncludes_ = false;
    /// The revision under way comes from disk, where the user cannot see its errors being made.
    bool isReloading_ = false;
    /// The pane's notice is about the file on disk, and goes when that changes.
    bool noticeIsOfDisk_ = false;
    std::optional<KeptDraft> kept_;
    QString keepingError_;
    FileWatch watch_;
    QTimer typing_;
    QTimer keeping_;
    views::LatestJob reading_;
};

} // namespace phiscope::app
