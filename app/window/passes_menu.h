#pragma once

#include <QMenu>

namespace phiscope::app {

class Document;
class PassEditor;

/// Which passes run, and how their work and the input are checked.
class PassesMenu : public QMenu {
    Q_OBJECT

public:
    PassesMenu(Document& document, QMenu* environments, QWidget* window);

    void editUnder(const QWidget* anchor);

signals:
    /// The receiver knows where the command's button is, and calls `editUnder`.
    void editorWanted(QAction* command);

private:
    void showPasses();

    Document& document_;
    PassEditor* editor_;
    QAction* edit_;
};

} // namespace phiscope::app
