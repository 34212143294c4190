#include "app/window/command_palette.h"

#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QRegularExpression>
#include <QTreeWidget>

#include <algorithm>

namespace phiscope::app {
namespace {

enum PaletteColumn : std::uint8_t { NameColumn, MenusColumn, KeyColumn, ColumnCount };

/// The best first.
enum class Match : std::uint8_t { Start, WordStarts, InName, Anywhere, None };

QString nameInPalette(const QAction& action) {
    static const QRegularExpression mnemonic("&(.)");
    return action.text().replace(mnemonic, "\\1").replace(u'\t', ": ").remove(u'…').simplified();
}

Match matchOf(const QString& typed, const QString& name, const QString& rest) {
    const QStringList words = typed.split(u' ', Qt::SkipEmptyParts);
    const auto allAreIn = [&](const QString& text, const QString& before) {
        return std::ranges::all_of(
            words, [&](const QString& word) { return text.contains(before + word, Qt::CaseInsensitive); });
    };
    if (name.startsWith(typed.simplified(), Qt::CaseInsensitive)) {
        return Match::Start;
    }
    if (allAreIn(u' ' + name, " ")) {
        return Match::WordStarts;
    }
    if (allAreIn(name, {})) {
        return Match::InName;
    }
    return allAreIn(name + u' ' + rest, {}) ? Match::Anywhere : Match::None;
}

} // namespace

CommandPalette::CommandPalette(QMainWindow* window)
    : QFrame(window, Qt::Popup), window_(window), field_(new QLineEdit), list_(new QTreeWidget) {
    setObjectName("popup");
    field_->setPlaceholderText(tr("Type the name of a command"));
    field_->setAccessibleName(tr("Find a command"));
    field_->installEventFilter(this);
    list_->setAccessibleName(tr("Commands"));
    list_->setColumnCount(ColumnCount);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 6);
    column->addWidget(field_);
    column->addWidget(list_);
    connect(field_, &QLineEdit::textChanged, this, &CommandPalette::narrow);
    connect(field_, &QLineEdit::returnPressed, this, &CommandPalette::runCurrent);
    connect(list_, &QTreeWidget::itemClicked, this, &CommandPalette::runCurrent);
}

void CommandPalette::popUp() {
    commands_.clear();
    for (const QAction* menu : window_->menuBar()->actions()) {
        collect(*menu->menu<QMenu*>(), nameInPalette(*menu), true);
    }
    field_->clear();
    narrow();
    resize(std::min(fontMetrics().averageCharWidth() * 100, window_->width() - 40), window_->height() / 2);
    move(window_->mapToGlobal(QPoint((window_->width() - width()) / 2, window_->menuBar()->height() + 4)));
    show();
    field_->setFocus();
}

void CommandPalette::collect(QMenu& menu, const QString& menus, bool isEnabled) {
    emit menu.aboutToShow();
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isVisible()) {
            continue;
        }
        if (auto* inner = action->menu<QMenu*>()) {
            collect(*inner, menus + " › " + nameInPalette(*action), isEnabled && action->isEnabled());
        } else {
            commands_.push_back({action, nameInPalette(*action), menus,
                                 action->shortcut().toString(QKeySequence::NativeText),
                                 isEnabled && action->isEnabled()});
        }
    }
}

void CommandPalette::narrow() {
    std::vector<std::tuple<bool, Match, std::size_t>> found;
    for (std::size_t at = 0; at < commands_.size(); ++at) {
        const Command& command = commands_[at];
        if (const Match match = matchOf(field_->text(), command.name, command.menus + u' ' + command.key);
            match != Match::None) {
            found.emplace_back(!command.isEnabled, match, at);
        }
    }
    std::ranges::sort(found);
    list_->clear();
    for (const auto& [isDisabled, match, at] : found) {
        auto* item = new QTreeWidgetItem(list_, {commands_[at].name, commands_[at].menus, commands_[at].key});
        item->setData(NameColumn, Qt::UserRole, static_cast<qulonglong>(at));
        item->setForeground(MenusColumn, QApplication::palette().placeholderText());
        item->setTextAlignment(KeyColumn, Qt::AlignRight | Qt::AlignVCenter);
        item->setDisabled(isDisabled);
    }
    if (found.empty()) {
        auto* none = new QTreeWidgetItem(list_, {tr("No command matches. Try fewer words.")});
        none->setDisabled(true);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
}

void CommandPalette::runCurrent() {
    const QTreeWidgetItem* item = list_->currentItem();
    if (item == nullptr || item->isDisabled()) {
        return;
    }
    hide();
    // Once the focus is back in the pane that the command may be about.
    if (QAction* action = commands_[item->data(NameColumn, Qt::UserRole).toULongLong()].action) {
        QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
    }
}

bool CommandPalette::eventFilter(QObject* /*field*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) {
        return false;
    }
    const int key = static_cast<QKeyEvent*>(event)->key();
    const bool moves = key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    if (moves) {
        QApplication::sendEvent(list_, event);
    }
    return moves;
}

} // namespace phiscope::app
