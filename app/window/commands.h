#pragma once

#include <QKeySequence>

#include <functional>

class QAction;
class QMenu;
class QToolBar;
class QToolButton;

namespace phiscope::app {

/// `name` is its object name, and also that of its icon if there is one.
QAction* addCommand(QMenu& menu, const QString& name, const QString& text, const QKeySequence& key,
                    std::function<void()> run);

QToolButton* addButton(QToolBar& bar, QAction* action, bool withText);

/// Text that a menu or a button shows as it is, where `&` would mark a key and a tab would start a column.
QString literalLabel(QString text);

} // namespace phiscope::app
