#pragma once

#include <QFrame>
#include <QPointer>

#include <vector>

class QLineEdit;
class QMainWindow;
class QMenu;
class QTreeWidget;

namespace phiscope::app {

/// A popup that finds any command of the window's menus by the words of its name, its menu or its key.
class CommandPalette : public QFrame {
    Q_OBJECT

public:
    explicit CommandPalette(QMainWindow* window);

    void popUp();

protected:
    bool eventFilter(QObject* field, QEvent* event) override;

private:
    struct Command {
        /// Some menus make their commands anew.
        QPointer<QAction> action;
        QString name;
        QString menus;
        QString key;
        bool isEnabled;
    };

    void collect(QMenu& menu, const QString& menus, bool isEnabled);
    void narrow();
    void runCurrent();

    QMainWindow* window_;
    QLineEdit* field_;
    QTreeWidget* list_;
    std::vector<Command> commands_;
};

} // namespace phiscope::app
