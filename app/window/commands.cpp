#include "app/window/commands.h"

#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace phiscope::app {

QAction* addCommand(QMenu& menu, const QString& name, const QString& text, const QKeySequence& key,
                    std::function<void()> run) {
    QAction* action = menu.addAction(text, key);
    // Not with the menu as the context, which drops its connections to an action that is moved.
    QObject::connect(action, &QAction::triggered, action, std::move(run));
    action->setObjectName(name);
    action->setIconVisibleInMenu(false);
    if (!key.isEmpty()) {
        action->setToolTip(QString("%1 (%2)").arg(action->iconText(), key.toString(QKeySequence::NativeText)));
    }
    return action;
}

QToolButton* addButton(QToolBar& bar, QAction* action, bool withText) {
    bar.addAction(action);
    auto* button = qobject_cast<QToolButton*>(bar.widgetForAction(action));
    button->setToolButtonStyle(withText ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
    return button;
}

QString literalLabel(QString text) {
    return text.replace(u'&', "&&").replace(u'\t', u' ');
}

} // namespace phiscope::app
