#pragma once

#include "core/trace/history.h"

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
    QList<QAction*> presentingCommands() const { return {present_, secondView_, onwards_, backwards_}; }

    /// Full screen, large type, the middle stack and one pane beside it, or a lesson and those that its page names.
    /// Ending it brings the layout back.
    void setPresenting(bool presents);

signals:
    void remarked(const QString& message);
    /// Also when it goes on in another layout.
    void presentingChanged(bool presents);
    /// While presenting with no lesson.
    void stepWanted(phiscope::trace::Direction direction);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addPresentingCommands();
    void goOn(trace::Direction direction);
    void endPresenting();
    void showBeside(Pane* pane);
    void thinOut();

    Document& document_;
    Panes& panes_;
    Layouts& layouts_;
    QMainWindow* window_;
    QAction* present_ = nullptr;
    QAction* secondView_ = nullptr;
    QAction* onwards_ = nullptr;
    QAction* backwards_ = nullptr;
    Qt::WindowStates statesBefore_;
    QSize sizeBefore_;
    /// The arrangement to bring back once the window has its size again, which may be well after the end.
    QByteArray awaitingSize_;
    /// Empty unless it is presenting.
    QByteArray layout_;
    Pane* beside_ = nullptr;
};

} // namespace phiscope::app
