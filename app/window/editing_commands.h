#pragma once

#include <QObject>

class QAction;
class QMenu;

namespace phiscope::app {

class Editing;
struct Draft;

/// The commands and the questions that go with editing the source.
class EditingCommands : public QObject {
    Q_OBJECT

public:
    /// Puts them in a menu, in front of one of its actions.
    EditingCommands(Editing& editing, QMenu& menu, QAction* before, QWidget* window);

    /// Asks only if the edits cannot be kept for next time.
    bool mayClose();

signals:
    /// Save was asked for where there is no text to save.
    void projectWanted();

private:
    bool saveAs();
    void listDrafts();
    void rescue(const Draft& draft);

    Editing& editing_;
    QWidget* window_;
    QMenu* drafts_;
};

} // namespace phiscope::app
