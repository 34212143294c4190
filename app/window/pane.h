#pragma once

#include <QDockWidget>

class QBoxLayout;
class QMainWindow;

namespace phiscope::app {

/// A dock whose title shows the tabs of the docks that it is stacked with, in place of a title and a tab bar.
/// Its content is visible only while it is in front, so a view can leave its work until someone looks.
class Pane : public QDockWidget {
    Q_OBJECT

public:
    /// `name` is its key in the saved layout. One that opens on demand has a button that closes it.
    Pane(const QString& name, const QString& title, QWidget* content, bool opensOnDemand, QMainWindow* window);

    QWidget* content() const { return content_; }
    bool opensOnDemand() const { return opensOnDemand_; }
    /// Opens it if it was closed, and brings it in front of its stack.
    void bringForward();
    /// Also gives its content the keyboard.
    void focus();
    /// Puts a small control at the right of the title.
    void addTool(QWidget* tool);
    /// Says in its title that the source has moved on from what it shows.
    void setStale(bool isStale);
    /// `panes` is all of the window's, in the order that tabs take.
    void showTabs(const std::vector<Pane*>& panes);

signals:
    void broughtForward();

private:
    QMainWindow* window_;
    QWidget* content_;
    bool opensOnDemand_;
    QBoxLayout* tabRow_;
    std::vector<Pane*> stack_;
};

} // namespace phiscope::app
