#include "views/lines/line_view.h"

#include "views/common/workspace.h"
#include "views/lines/line_delegate.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>

namespace phiscope::views {

LineView::LineView(LineModel* model, QWidget* parent)
    : QTableView(parent), lines_(model), delegate_(new LineDelegate(*model, viewport())) {
    model->setParent(this);
    horizontalHeader()->hide();
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(delegate_->lineHeight());
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setSelectionMode(NoSelection);
    setVerticalScrollMode(ScrollPerItem);
    setHorizontalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    setAutoScroll(false);
    setMouseTracking(true);
    setItemDelegate(delegate_);
    setModel(model);

    const Workspace* workspace = &model->workspace();
    connect(model, &LineModel::modelReset, this, &LineView::afterReset);
    connect(model, &LineModel::lineWanted, this, [this](int index) {
        lines_->unfoldTo(index);
        placeCursor(index);
        reveal(index);
    });
    connect(workspace, &Workspace::functionChanged, this, &LineView::showFunction);
    connect(workspace, &Workspace::selectionChanged, this, &LineView::followSelection);
    connect(workspace, &Workspace::stepChanged, this, [this] { reveal(lines_->lineOfStep()); });
    connect(workspace, &Workspace::paletteChanged, viewport(), qOverload<>(&QWidget::update));
    connect(workspace, &Workspace::translationChanged, this, [this, workspace] {
        if (!workspace->hasTranslation()) {
            cursor_ = LineModel::none;
            showFunction();
        }
    });
    showFunction();
}

void LineView::goTo(int index) {
    lines_->unfoldTo(index);
    reveal(index);
    choose(index);
}

QPoint LineView::bringIntoSight(int index, const QString& text) {
    lines_->unfoldTo(index);
    reveal(index);
    const QPoint within = delegate_->positionOf(lines_->lineAt(index), text);
    horizontalScrollBar()->setValue(within.x() < viewport()->width() ? 0 : within.x() - viewport()->width() / 2);
    return visualRect(lines_->index(lines_->rowOfIndex(index))).topLeft() + within;
}

bool LineView::isInSight(int index) const {
    const int row = lines_->rowOfIndex(index);
    const int top = rowViewportPosition(row);
    return top >= 0 && top + rowHeight(row) <= viewport()->height();
}

void LineView::setHighlight(const QString& text) {
    delegate_->setHighlight(text);
    viewport()->update();
}

void LineView::afterReset() {
    const int top = verticalScrollBar()->value();
    executeDelayedItemsLayout();
    updateGeometries();
    verticalScrollBar()->setValue(top);
    placeCursor(cursor_ < lines_->lineCount() ? cursor_ : LineModel::none);
    fitVisibleRows();
}

void LineView::showFunction() {
    if (const int index = lines_->lineOfFunction(); !isChoosing_ && index != LineModel::none) {
        verticalScrollBar()->setValue(lines_->rowOfIndex(index));
        horizontalScrollBar()->setValue(0);
    }
}

void LineView::followSelection() {
    viewport()->update();
    const int index = isChoosing_ ? LineModel::none : lines_->findAny(lines_->workspace().relatives());
    if (index != LineModel::none) {
        lines_->unfoldTo(index);
        placeCursor(index);
        reveal(index);
    }
}

void LineView::reveal(int index) {
    viewport()->update();
    if (index == LineModel::none || isInSight(index)) {
        return;
    }
    const int row = lines_->rowOfIndex(index);
    QScrollBar& bar = *verticalScrollBar();
    bar.setValue(row - viewport()->height() / delegate_->lineHeight() / 3);
    // Rows that wrap learn their height only as they come into sight.
    while (!isInSight(index) && bar.value() < std::min(row, bar.maximum())) {
        bar.setValue(bar.value() + 1);
    }
}

void LineView::placeCursor(int index) {
    cursor_ = index;
    const QModelIndex row = index == LineModel::none ? QModelIndex() : lines_->index(lines_->rowOfIndex(index));
    selectionModel()->setCurrentIndex(row, QItemSelectionModel::NoUpdate);
}

void LineView::choose(int index) {
    const QScopedValueRollback choosing(isChoosing_, true);
    placeCursor(index);
    lines_->select(index);
}

void LineView::fitVisibleRows() {
    if (isFitting_) {
        return;
    }
    const QScopedValueRollback fitting(isFitting_, true);
    // What is scrolled to must stay reachable, even where the lines in sight are shorter.
    int width = viewport()->width() + horizontalScrollBar()->value();
    int bottom = 0;
    for (int row = verticalScrollBar()->value(); row < lines_->rowCount() && bottom < viewport()->height(); ++row) {
        const QSize size = delegate_->sizeOf(lines_->lineAt(lines_->indexOfRow(row)));
        setRowHeight(row, size.height());
        width = std::max(width, size.width());
        bottom += size.height();
    }
    setColumnWidth(0, width);
    updateGeometries();
}

void LineView::paintEvent(QPaintEvent* event) {
    if (lines_->lineCount() > 0) {
        QTableView::paintEvent(event);
        return;
    }
    QPainter painter(viewport());
    paintPlaceholder(painter, viewport()->rect(), lines_->workspace(), lines_->placeholder());
}

void LineView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitVisibleRows();
}

void LineView::scrollContentsBy(int dx, int dy) {
    QTableView::scrollContentsBy(dx, dy);
    fitVisibleRows();
    viewport()->update();
}

void LineView::keyPressEvent(QKeyEvent* event) {
    window()->setAttribute(Qt::WA_KeyboardFocusChange);
    const int before = currentIndex().row();
    const int index = before < 0 ? LineModel::none : lines_->indexOfRow(before);
    const int key = event->key();
    if (index == LineModel::none) {
        QTableView::keyPressEvent(event);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        lines_->activate(index);
        return;
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        if (lines_->foldAt(index) == (key == Qt::Key_Left ? Fold::Open : Fold::Closed)) {
            lines_->toggle(index);
        } else {
            horizontalScrollBar()->setValue(horizontalScrollBar()->value() + (key == Qt::Key_Left ? -40 : 40));
        }
        return;
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        setCurrentIndex(lines_->index(key == Qt::Key_Home ? 0 : lines_->rowCount() - 1));
    } else {
        QTableView::keyPressEvent(event);
    }
    if (const QModelIndex now = currentIndex(); now.isValid() && now.row() != before) {
        const int left = horizontalScrollBar()->value();
        scrollTo(now);
        horizontalScrollBar()->setValue(left);
        choose(lines_->indexOfRow(now.row()));
    }
}

LineView::Hit LineView::hitAt(QPoint position) const {
    const QModelIndex row = indexAt(position);
    if (!row.isValid()) {
        return {};
    }
    const int index = lines_->indexOfRow(row.row());
    const Line line = lines_->lineAt(index);
    const QPoint within = position - visualRect(row).topLeft();
    const bool isOnMark = lines_->foldAt(index) != Fold::None && delegate_->isOnFoldMark(line, within);
    return {index, line, delegate_->linkAt(line, within), isOnMark};
}

void LineView::mousePressEvent(QMouseEvent* event) {
    window()->setAttribute(Qt::WA_KeyboardFocusChange, false);
    const Hit hit = hitAt(event->pos());
    if (hit.index == LineModel::none || event->button() != Qt::LeftButton) {
        return;
    }
    const bool standsForNothing = hit.line.ref == text::Ref();
    placeCursor(hit.index);
    if (hit.isOnFoldMark) {
        lines_->toggle(hit.index);
    } else if (hit.link != text::Ref() && (standsForNothing || event->modifiers().testFlag(Qt::ControlModifier))) {
        lines_->workspace().select(hit.link);
    } else if (standsForNothing && (hit.line.tone == Tone::Command || lines_->foldAt(hit.index) != Fold::None)) {
        lines_->activate(hit.index);
    } else {
        choose(hit.index);
    }
}

void LineView::mouseDoubleClickEvent(QMouseEvent* event) {
    const Hit hit = hitAt(event->pos());
    if (hit.index == LineModel::none || hit.isOnFoldMark) {
        mousePressEvent(event);
    } else if (hit.line.step) {
        lines_->activate(hit.index);
    } else if (hit.link != text::Ref() && hit.line.ref != text::Ref()) {
        lines_->workspace().select(hit.link);
    }
}

void LineView::mouseMoveEvent(QMouseEvent* event) {
    const Hit hit = hitAt(event->pos());
    const bool followsLinks = hit.line.ref == text::Ref() || event->modifiers().testFlag(Qt::ControlModifier);
    const bool acts = hit.isOnFoldMark || hit.line.tone == Tone::Command || (followsLinks && hit.link != text::Ref());
    viewport()->setCursor(acts ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

bool LineView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QTableView::viewportEvent(event);
    }
    constexpr qsizetype longest = 2000;
    const auto* help = static_cast<QHelpEvent*>(event);
    const Hit hit = hitAt(help->pos());
    const bool isCut = hit.index != LineModel::none && delegate_->sizeOf(hit.line).width() > viewport()->width();
    const QString tip = isCut ? toQString(hit.line.text.text()).left(longest) : hit.line.tip;
    QToolTip::showText(help->globalPos(), plainToolTip(tip), viewport());
    return true;
}

} // namespace phiscope::views
