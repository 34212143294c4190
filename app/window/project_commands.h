#pragma once

#include "app/files/project.h"

#include <QObject>
#include <QTimer>

class QAction;
class QMenu;

namespace phiscope::app {

class Document;
class Panes;

/// Saves the window's work as a project, and puts it back when one is opened. Notes that no project holds yet are
/// kept in the user's data folder, and come back when their file is next opened.
class ProjectCommands : public QObject {
    Q_OBJECT

public:
    ProjectCommands(Document& document, Panes& panes, QMenu& menu, QAction* before, QWidget* window);

    /// Needs a module.
    Project capture() const;
    /// Asks where, unless the work came from a project or went to one.
    void save();
    void saveTo(const QString& path);
    /// Whether the work has a project, and notes that this does not hold yet.
    bool hasUnsavedNotes() const { return hasUnsavedNotes_ && !path_.isEmpty(); }
    /// Writes the notes that are not kept yet. Returns whether all are safe.
    bool keepNotes();
    /// The same, and if they are not, asks the user what to do.
    bool mayClose();

signals:
    /// With why it failed, or with nothing.
    void troubled(const QString& message);
    void remarked(const QString& message);
    void saved(const QString& path);
    void stateChanged();

private:
    void saveAs();
    void onOpened();
    void restorePlace(const Project& project);

    Document& document_;
    Panes& panes_;
    QWidget* window_;
    /// The project that `save` writes.
    QString path_;
    bool awaitsTranslation_ = false;
    bool hasUnsavedNotes_ = false;
    /// What has yet to be kept, and where.
    std::optional<std::pair<QString, Project>> unkept_;
    QTimer keeping_;
};

} // namespace phiscope::app
