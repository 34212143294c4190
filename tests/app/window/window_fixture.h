#pragma once

#include "app/window/main_window.h"
#include "app/window/pane.h"
#include "app/window/panes.h"
#include "views/lines/line_view.h"

#include <QTemporaryDir>

namespace phiscope::test {

/// The real window at 1440x900, as a new user finds it. What goes wrong in a helper fails the running test.
class WindowFixture {
public:
    WindowFixture();

    app::MainWindow& window() { return *window_; }
    app::Document& document() { return window_->document(); }
    views::Workspace& workspace() { return document().workspace(); }

    /// A path, or an example as `:/examples/NAME`. It waits until the window has settled.
    void open(const QString& path);
    /// In a folder that lasts as long as the fixture.
    QString pathOf(const QString& name) const { return folder_.filePath(name); }
    /// Writes a file there, and returns its path.
    QString write(const QString& name, const QByteArray& content) const;
    /// Waits until the file is read, translated and validated, and the graph and the GPU panes in sight are drawn.
    void settle();

    /// The window's one object of a class, wherever it is.
    template <typename Part>
    Part& part() {
        return *window_->findChild<Part*>();
    }
    /// By the name that app/window/pane_list.cpp gives it.
    app::Pane& pane(const QString& name);
    /// Brings a pane forward.
    app::Pane& show(const QString& name);
    /// The first widget of a class in a pane, which it brings forward.
    template <typename View>
    View& view(const QString& pane) {
        return *show(pane).findChild<View*>();
    }
    /// The uppermost of a pane's line views that are in sight.
    views::LineView& lines(const QString& pane);
    /// The lines of a pane that are not folded away.
    QStringList textOf(const QString& pane);
    /// The line that a pane's cursor is at, which follows the selection.
    QString textAtCursor(const QString& pane);
    /// The index of the first line that holds some text, or `LineModel::none`.
    int lineWith(const QString& pane, const QString& text);
    /// Scrolls to the first line that holds some text, and clicks on that text.
    void click(const QString& pane, const QString& text, Qt::KeyboardModifiers modifiers = {});

    /// Turns the compact form off, for a test that reads single instructions.
    void showFullForm();

    /// By its object name.
    QAction& action(const QString& name);
    /// Triggers an action, which must be enabled, and lets the window settle.
    void trigger(const QString& name);
    /// Sends a key to the widget that has the focus, and lets the window settle.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});

    /// Gives the next file dialog a path, as soon as it opens.
    void answerFileDialog(const QString& path);

    /// Presses the button with this text in the next message box.
    void answerMessageBox(const QString& button);

    /// Has QAbstractItemModelTester watch the model of every item view from now on.
    void testModels();
    /// Writes `NAME.png` in the folder that PHISCOPE_SCREENSHOTS names, if it names one.
    void screenshot(const QString& name);

private:
    bool isSettled();

    QTemporaryDir folder_;
    std::unique_ptr<app::MainWindow> window_;
    /// Their parent. They go first, since the model of a QTreeWidget resets once its view is gone.
    QObject testers_;
};

} // namespace phiscope::test
