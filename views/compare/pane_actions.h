#pragma once

#include <QAction>
#include <QWidget>

namespace phiscope::views {

/// One of a pane's commands. `label` is for its button, where `text` is too long for that.
template <typename Pane, typename Slot>
QAction* addPaneAction(Pane& pane, const char* name, const QString& text, const QString& label, const char* keys,
                       Slot slot) {
    const QKeySequence key(keys);
    QAction* action = pane.addAction(text, key);
    action->setObjectName(name);
    action->setIconText(label);
    action->setToolTip(key.isEmpty() ? text : QString("%1 (%2)").arg(text, key.toString(QKeySequence::NativeText)));
    QObject::connect(action, &QAction::triggered, &pane, slot);
    return action;
}

} // namespace phiscope::views
