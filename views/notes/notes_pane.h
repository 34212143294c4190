#pragma once

#include "core/marks/notes.h"

#include <QWidget>

#include <optional>

class QPlainTextEdit;
class QToolButton;

namespace phiscope::views {

class NotesModel;
class Workspace;

/// Lists the notes and bookmarks, and edits one of them. What is typed is in the note at once.
class NotesPane : public QWidget {
    Q_OBJECT

public:
    explicit NotesPane(Workspace& workspace, QWidget* parent = nullptr);

signals:
    void attentionWanted();

private:
    void addActions();
    /// The selection, or else the current step.
    report::Target targetAtHand() const;
    void write(const report::Target& target);
    void toggleBookmark();
    void goToNext();
    void edit(std::optional<std::size_t> number);

    Workspace& workspace_;
    NotesModel* model_;
    QWidget* editing_;
    QPlainTextEdit* editor_;
    std::optional<std::size_t> open_;
};

} // namespace phiscope::views
