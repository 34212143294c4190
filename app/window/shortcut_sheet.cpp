#include "app/window/shortcut_sheet.h"

#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QTreeWidget>

namespace phiscope::app {
namespace {

QString plainTextOf(const QAction& action) {
    return action.text().remove(u'&').remove(u'…');
}

void addCommands(QTreeWidgetItem* group, const QMenu& menu) {
    for (const QAction* action : menu.actions()) {
        if (action->menu() != nullptr) {
            addCommands(group, *action->menu());
        } else if (!action->shortcut().isEmpty()) {
            new QTreeWidgetItem(group, {plainTextOf(*action), action->shortcut().toString(QKeySequence::NativeText)});
        }
    }
}

void narrow(const QTreeWidget& list, const QString& text) {
    for (int top = 0; top < list.topLevelItemCount(); ++top) {
        QTreeWidgetItem* group = list.topLevelItem(top);
        bool hasMatch = false;
        for (int row = 0; row < group->childCount(); ++row) {
            QTreeWidgetItem* item = group->child(row);
            item->setHidden(
                !(group->text(0) + u' ' + item->text(0) + u' ' + item->text(1)).contains(text, Qt::CaseInsensitive));
            hasMatch = hasMatch || !item->isHidden();
        }
        group->setHidden(!hasMatch);
    }
}

} // namespace

QDialog* makeShortcutSheet(QMainWindow* window) {
    auto* sheet = new QDialog(window);
    sheet->setObjectName("shortcutSheet");
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    sheet->setWindowTitle(QDialog::tr("Keyboard shortcuts"));
    auto* filter = new QLineEdit;
    filter->setPlaceholderText(QDialog::tr("Find a command or a key"));
    filter->setAccessibleName(filter->placeholderText());
    auto* list = new QTreeWidget;
    list->setAccessibleName(sheet->windowTitle());
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    QFont bold = list->font();
    bold.setBold(true);
    for (const QAction* menu : window->menuBar()->actions()) {
        auto* group = new QTreeWidgetItem(list, {plainTextOf(*menu)});
        group->setFont(0, bold);
        addCommands(group, *menu->menu());
    }
    list->expandAll();
    narrow(*list, {});
    QObject::connect(filter, &QLineEdit::textChanged, list, [list](const QString& text) { narrow(*list, text); });
    auto* column = new QVBoxLayout(sheet);
    column->addWidget(filter);
    column->addWidget(list);
    sheet->resize(480, window->height() * 4 / 5);
    return sheet;
}

} // namespace phiscope::app
