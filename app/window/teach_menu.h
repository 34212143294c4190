#pragma once

#include <QMenu>

class QMainWindow;

namespace phiscope::app {

class Document;
class Layouts;
class Pane;
class Panes;

/// Lessons, questions and the presentation mode.
class TeachMenu : public QMenu {
    Q_OBJECT

public:
    TeachMenu(Document& document, Panes& panes, Layouts& layouts, QMainWindow* window);

    /// Those of the presentation mode, which belong in another menu.
    QList<QAction*> presentingCommands() const { return {present_, secondView_}; }

    /// Large type, the middle stack and at most one pane beside it. Ending it brings the layout back.
    void setPresenting(bool presents);

signals:
    void remarked(const QString& message);
    /// Also when it goes on in another layout.
    void presentingChanged(bool presents);

private:
    void showBeside(Pane* pane);
    void thinOut();

    Document& document_;
    Panes& panes_;
    Layouts& layouts_;
    QMainWindow* window_;
    QAction* present_ = nullptr;
    QAction* secondView_ = nullptr;
    /// Empty unless it is presenting.
    QByteArray layout_;
    Pane* beside_ = nullptr;
};

} // namespace phiscope::app
