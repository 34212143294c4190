#include "app/window/pass_editor.h"

#include "app/document/document.h"
#include "views/common/styled_painter.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include <algorithm>

namespace phiscope::app {

PassEditor::PassEditor(Document& document, QWidget* parent)
    : QFrame(parent, Qt::Popup), document_(document), list_(new QListWidget) {
    setObjectName("popup");
    list_->setAccessibleName(tr("Passes"));
    list_->setDragDropMode(QListWidget::InternalMove);
    list_->setSizeAdjustPolicy(QListWidget::AdjustToContents);
    connect(list_, &QListWidget::itemChanged, this, &PassEditor::apply);
    connect(list_->model(), &QAbstractItemModel::rowsMoved, this, &PassEditor::apply);

    auto* hint = new QLabel(tr("They run from the top. Drag one, or press Ctrl+Up or Down."));
    hint->setProperty("muted", true);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(hint, 1);
    for (const int by : {-1, 1}) {
        auto* button = new QPushButton(by < 0 ? tr("Earlier") : tr("Later"));
        connect(button, &QPushButton::clicked, this, [this, by] { moveCurrent(by); });
        addAction(button->text(), Qt::CTRL | (by < 0 ? Qt::Key_Up : Qt::Key_Down), button, &QPushButton::click);
        buttons->addWidget(button);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 6);
    column->addWidget(list_);
    column->addLayout(buttons);
}

void PassEditor::popUpUnder(const QWidget* anchor) {
    listPasses();
    adjustSize();
    const int overhang = anchor->mapTo(anchor->window(), QPoint(width(), 0)).x() - anchor->window()->width();
    move(anchor->mapToGlobal(QPoint(-std::max(overhang, 0), anchor->height() + 2)));
    show();
    list_->setFocus();
}

/// A pass that is off stands where switching it on would put it to good use: before those that follow it in `full`.
void PassEditor::listPasses() {
    const std::vector<std::string>& chosen = document_.passes();
    std::vector<std::string> order = chosen;
    const std::vector<std::string> offered = document_.catalogue().names();
    auto following = order.end();
    for (auto name = offered.rbegin(); name != offered.rend(); ++name) {
        const auto at = std::ranges::find(order, *name);
        following = at != order.end() ? at : order.emplace(following, *name);
    }
    list_->clear();
    for (const std::string& name : order) {
        auto* item = new QListWidgetItem(views::toQString(name) + "  –  " +
                                         views::toQString(document_.catalogue().find(name).help));
        item->setData(Qt::UserRole, views::toQString(name));
        item->setCheckState(std::ranges::find(chosen, name) != chosen.end() ? Qt::Checked : Qt::Unchecked);
        list_->addItem(item);
    }
    list_->setCurrentRow(0);
}

void PassEditor::moveCurrent(int by) {
    const int row = list_->currentRow();
    if (row >= 0 && row + by >= 0 && row + by < list_->count()) {
        list_->insertItem(row + by, list_->takeItem(row));
        list_->setCurrentRow(row + by);
        apply();
    }
}

void PassEditor::apply() {
    std::vector<std::string> chosen;
    for (int row = 0; row < list_->count(); ++row) {
        if (list_->item(row)->checkState() == Qt::Checked) {
            chosen.push_back(list_->item(row)->data(Qt::UserRole).toString().toStdString());
        }
    }
    document_.setPasses(std::move(chosen));
}

} // namespace phiscope::app
