#include "app/window/search_box.h"

#include "app/window/appearance.h"
#include "app/window/pane.h"
#include "app/window/panes.h"
#include "views/lines/line_search.h"
#include "views/lines/line_view.h"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>

namespace phiscope::app {

SearchBox::SearchBox(Panes& panes, QWidget* parent)
    : QLineEdit(parent), search_(new views::LineSearch(panes.texts(), this)) {
    setPlaceholderText(tr("Search"));
    setAccessibleName(tr("Search"));
    setToolTip(tr("Search the SPIR-V, the SSA text, the source and the tree (Ctrl+F). Enter finds the next."));
    setMaximumWidth(210);
    addAction(QIcon(), LeadingPosition)->setObjectName("search");

    connect(this, &QLineEdit::textChanged, this, [this](const QString& text) {
        setStyleProperty(this, "missed", false);
        search_->setText(text);
    });
    connect(search_, &views::LineSearch::missed, this, [this] { setStyleProperty(this, "missed", true); });
    connect(search_, &views::LineSearch::found, this, [this, &panes](views::LineView* view) {
        setStyleProperty(this, "missed", false);
        panes.around(view).bringForward();
    });
    connect(qApp, &QApplication::focusChanged, search_,
            [this](QWidget* /*was*/, QWidget* now) { search_->startIn(now); });
}

void SearchBox::findNext(trace::Direction direction) {
    search_->findNext(direction);
}

void SearchBox::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        findNext(event->modifiers().testFlag(Qt::ShiftModifier) ? trace::Direction::Backward
                                                                : trace::Direction::Forward);
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace phiscope::app
