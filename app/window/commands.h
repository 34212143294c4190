#pragma once

#include <QKeySequence>

#include <functional>

class QAction;
class QMenu;
class QWidget;

namespace phiscope::app {

/// `name` is its object name, and also that of its icon if there is one.
QAction* addCommand(QMenu& menu, const QString& name, const QString& text, const QKeySequence& key,
                    std::function<void()> run);

/// It must be there.
QAction& commandNamed(const QWidget& window, const QString& name);

QStringList recentFiles();
/// The folder of the file that was opened last, or else the working folder.
QString lastFolder();
/// Offers the name of a file with another ending, which is also added to a name that is typed with none.
/// Empty if the user cancels.
QString askWhereToWrite(QWidget* window, const QString& title, const QString& like, const QString& ending);

/// Text that a menu or a button shows as it is, where `&` would mark a key and a tab would start a column.
QString literalLabel(QString text);

} // namespace phiscope::app
