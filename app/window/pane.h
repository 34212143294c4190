#pragma once

#include "app/window/pane_spec.h"

#include <QDockWidget>

class QBoxLayout;
class QLabel;
class QMainWindow;
class QToolButton;

namespace phiscope::app {

/// A dock whose title shows the tabs of the docks that it is stacked with, in place of a title and a tab bar.
/// Its content is visible only while it is in front, so a view can leave its work until someone looks.
class Pane : public QDockWidget {
    Q_OBJECT

public:
    Pane(PaneSpec spec, QWidget* content, QMainWindow* window);

    const PaneSpec& spec() const { return spec_; }
    QWidget* content() const { return content_; }
    void offerToClose(bool offers);
    /// Opens it if it was closed, and brings it in front of its stack. That may take another layout.
    void bringForward();
    /// Also gives its content the keyboard.
    void focus();
    /// Puts a small control at the right of the title.
    void addTool(QWidget* tool);
    /// Says in its title that the source has moved on from what it shows.
    void setStale(bool isStale);
    /// Lays a note over its content, which would give the answer to a question away.
    void setCovered(bool isCovered);
    /// `panes` is all of the window's, in the order that tabs take.
    void showTabs(const std::vector<Pane*>& panes);

signals:
    void aboutToComeForward();
    void broughtForward();

private:
    PaneSpec spec_;
    QMainWindow* window_;
    QWidget* content_;
    QLabel* cover_ = nullptr;
    QToolButton* closer_;
    QBoxLayout* tabRow_;
    std::vector<Pane*> stack_;
};

} // namespace phiscope::app
