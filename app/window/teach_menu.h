#pragma once

#include <QMenu>

class QMainWindow;

namespace phiscope::app {

class Document;
class Pane;
class Panes;

/// Lessons, questions and the presentation mode.
class TeachMenu : public QMenu {
    Q_OBJECT

public:
    TeachMenu(Document& document, Panes& panes, QMainWindow* window);

    /// Large type, the middle stack and at most one pane beside it. Ending it brings the layout back.
    void setPresenting(bool presents);

signals:
    void remarked(const QString& message);

private:
    void showBeside(Pane* pane);
    bool isInMiddle(Pane* pane) const;

    Document& document_;
    Panes& panes_;
    QMainWindow* window_;
    QAction* present_ = nullptr;
    QAction* secondView_ = nullptr;
    /// Empty unless it is presenting.
    QByteArray layout_;
    Pane* beside_ = nullptr;
};

} // namespace phiscope::app
