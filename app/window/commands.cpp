#include "app/window/commands.h"

#include <QFileDialog>
#include <QMenu>
#include <QSettings>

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

QAction& commandNamed(const QWidget& window, const QString& name) {
    auto* action = window.findChild<QAction*>(name);
    if (action == nullptr) {
        qFatal("there is no command called %s", qPrintable(name));
    }
    return *action;
}

QStringList recentFiles() {
    return QSettings().value("recentFiles").toStringList();
}

QString lastFolder() {
    return recentFiles().isEmpty() ? QDir::currentPath() : QFileInfo(recentFiles().front()).path();
}

QString askWhereToWrite(QWidget* window, const QString& title, const QString& like, const QString& ending) {
    QString name = QFileInfo(like).fileName();
    name.chop(name.endsWith(".phiscope") ? QLatin1String(".phiscope").size() : 0);
    const QString suffix = ending.section(u'.', -1);
    QFileDialog dialog(window, title, QDir(lastFolder()).filePath(name + ending), "*." + suffix);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString literalLabel(QString text) {
    return text.replace(u'&', "&&").replace(u'\t', u' ');
}

} // namespace phiscope::app
