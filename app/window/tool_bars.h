#pragma once

#include <QObject>

#include <vector>

class QAction;
class QMainWindow;
class QToolBar;

namespace phiscope::app {

class Banner;
class Document;
class Layouts;

/// The rows under the menus: the current layout's buttons, the timeline and the banner.
class ToolBars : public QObject {
    Q_OBJECT

public:
    /// The window must have all its commands. `picker` and `search` end the row of buttons in every layout.
    ToolBars(Document& document, const Layouts& layouts, QWidget* picker, QWidget* search, Banner* banner,
             QMainWindow* window);

    void setShowsButtons(bool shows);
    /// Restoring a window's state also brings back which bars were in sight then, and this undoes that.
    void refresh();
    /// What a popup of this command belongs under.
    const QWidget* anchorFor(QAction* command) const;

private:
    QToolBar* addBar(const QString& name);
    void fillButtons();

    Document& document_;
    const Layouts& layouts_;
    const Banner* banner_;
    QMainWindow* window_;
    QToolBar* buttons_;
    QToolBar* timeline_;
    QToolBar* messages_;
    /// The layout's own buttons go before this.
    QAction* lastPart_ = nullptr;
    std::vector<QAction*> ofLayout_;
    bool showsButtons_ = true;
};

} // namespace phiscope::app
