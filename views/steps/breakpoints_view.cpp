#include "views/steps/breakpoints_view.h"

#include "views/common/breakpoints.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QAction>
#include <QBoxLayout>
#include <QCompleter>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QStringListModel>
#include <QTreeWidget>

namespace phiscope::views {

BreakpointsView::BreakpointsView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), entry_(new QLineEdit), words_(new QStringListModel(this)),
      hint_(new QLabel), list_(new QTreeWidget) {
    entry_->setPlaceholderText(tr("Stop when it touches…"));
    entry_->setAccessibleName(tr("New breakpoint"));
    auto* completer = new QCompleter(words_, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    entry_->setCompleter(completer);
    setFocusProxy(entry_);
    hint_->setObjectName("breakpointHint");
    hint_->setTextFormat(Qt::PlainText);
    hint_->setWordWrap(true);
    hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    list_->setAccessibleName(tr("Breakpoints"));
    list_->setHeaderLabels({tr("Stops at"), tr("Taken as"), tr("Steps")});
    list_->headerItem()->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
    list_->setRootIsDecorated(false);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    list_
        ->addAction(tr("Remove"), QKeySequence::Delete, this,
                    [this] {
                        if (list_->currentIndex().isValid()) {
                            workspace_.breakpoints().remove(list_->currentIndex().row());
                        }
                    })
        ->setShortcutContext(Qt::WidgetShortcut);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 4, 8, 0);
    column->addWidget(entry_);
    column->addWidget(hint_);
    column->addWidget(list_, 1);

    connect(entry_, &QLineEdit::returnPressed, this, &BreakpointsView::addTyped);
    connect(entry_, &QLineEdit::textEdited, this, [this] { showHint(); });
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        workspace_.breakpoints().setOn(list_->indexOfTopLevelItem(item), item->checkState(0) == Qt::Checked);
    });
    connect(&workspace.breakpoints(), &Breakpoints::changed, this, &BreakpointsView::showBreakpoints);
    connect(&workspace, &Workspace::translationChanged, this, &BreakpointsView::offerWords);
    connect(&workspace, &Workspace::paletteChanged, this, [this] { showHint(); });
    showHint();
}

void BreakpointsView::showEvent(QShowEvent* /*event*/) {
    offerWords();
}

void BreakpointsView::addTyped() {
    if (entry_->text().trimmed().isEmpty()) {
        return;
    }
    try {
        workspace_.breakpoints().add(entry_->text().simplified().toStdString());
        entry_->clear();
        showHint();
        // A text field would take the keys for stepping as its own.
        entry_->clearFocus();
    } catch (const Error& error) {
        showHint(tr("Not added: %1.").arg(toQString(error.what())));
    }
}

void BreakpointsView::showHint(const QString& fault) {
    const report::Palette& palette = workspace_.palette();
    hint_->setStyleSheet("color: " + toColor(fault.isEmpty() ? palette.muted : palette.error).name());
    hint_->setText(!fault.isEmpty() ? fault
                                    : tr("An id (%42), a value (sum.3), an instruction (#57), a source line (line 12), "
                                         "an opcode (OpPhi) or a kind of step (place phi). Ctrl+Down continues."));
}

/// Items are reused, since the one whose box was just ticked must outlive its signal.
void BreakpointsView::showBreakpoints() {
    const QSignalBlocker quiet(list_);
    const std::vector<Breakpoints::Entry>& all = workspace_.breakpoints().all();
    while (std::cmp_greater(list_->topLevelItemCount(), all.size())) {
        delete list_->takeTopLevelItem(list_->topLevelItemCount() - 1);
    }
    for (int row = 0; std::cmp_less(row, all.size()); ++row) {
        QTreeWidgetItem* item =
            row < list_->topLevelItemCount() ? list_->topLevelItem(row) : new QTreeWidgetItem(list_);
        item->setCheckState(0, all[row].isOn ? Qt::Checked : Qt::Unchecked);
        item->setFont(0, codeFont());
        item->setText(0, toQString(all[row].text));
        item->setText(1, toQString(all[row].found.meaning));
        item->setText(2, QString::number(all[row].found.steps.size()));
        item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
    }
}

void BreakpointsView::offerWords() {
    QStringList words;
    if (isVisible() && workspace_.hasTranslation()) {
        std::ranges::transform(report::breakpointWords(workspace_.translation()), std::back_inserter(words), toQString);
    }
    words_->setStringList(words);
}

} // namespace phiscope::views
