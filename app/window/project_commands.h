#pragma once

#include "app/document/kept_notes.h"

#include <QObject>

class QAction;
class QMenu;

namespace phiscope::app {

class Document;
class Panes;

/// Saves the window's work as a project, and puts it back when one is opened.
class ProjectCommands : public QObject {
    Q_OBJECT

public:
    ProjectCommands(Document& document, Panes& panes, QMenu& menu, QAction* before, QWidget* window);

    /// Needs a module.
    Project capture() const;
    /// Asks where, unless the work came from a project or went to one. Asks first if another has written that since.
    void save();
    void saveTo(const QString& path);
    /// Whether the work has a project, and notes that this does not hold yet.
    bool hasUnsavedNotes() const { return hasUnsavedNotes_ && !path_.isEmpty(); }
    /// Writes the notes that are not kept yet.
    void keepNotes() { kept_.keep(); }
    /// The same, and asks the user about those that cannot be kept.
    bool mayClose();

signals:
    /// With why it failed, or with nothing.
    void troubled(const QString& message);
    void remarked(const QString& message);
    void saved(const QString& path);
    void stateChanged();

private:
    void saveAs();
    void askAboutConflict();
    bool mayLose(const QString& path, const Project& project);
    void onAboutToOpen();
    void onOpened();
    void onNotesLoaded(bool wereKept);
    void restorePlace(const Project& project);

    Document& document_;
    Panes& panes_;
    QWidget* window_;
    /// The project that `save` writes.
    QString path_;
    /// Of that file, as this window last read or wrote it.
    QByteArray digest_;
    bool awaitsTranslation_ = false;
    bool hasUnsavedNotes_ = false;
    /// The user's own choices, while a project's or a lesson's stand in for them.
    graph::Overlays ownOverlays_;
    std::optional<gpu::scene::Mesh> ownMesh_;
    KeptNotes kept_;
};

} // namespace phiscope::app
