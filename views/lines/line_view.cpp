#include "views/lines/line_view.h"

#include "views/common/breakpoints.h"
#include "views/common/workspace.h"
#include "views/lines/line_painter.h"

#include "views/common/notes.h"
#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>

namespace phiscope::views {

LineView::LineView(LineModel* model, QWidget* parent)
    : QAbstractItemView(parent), lines_(model), painter_(std::make_unique<LinePainter>(*model, viewport())) {
    model->setParent(this);
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(NoSelection);
    setAutoScroll(false);
    setMouseTracking(true);
    setModel(model);

    const Workspace* workspace = &model->workspace();
    connect(model, &LineModel::modelReset, this, [this] {
        updateGeometries();
        placeCursor(cursor_ < lines_->lineCount() ? cursor_ : LineModel::none);
    });
    connect(model, &LineModel::lineWanted, this, [this](int index) {
        lines_->unfoldTo(index);
        placeCursor(index);
        follow(Lead::Cursor);
    });
    connect(workspace, &Workspace::functionChanged, this, [this] { follow(Lead::Function); });
    connect(workspace, &Workspace::selectionChanged, this, [this] { follow(Lead::Selection); });
    connect(workspace, &Workspace::stepChanged, this, [this] { follow(Lead::Step); });
    connect(workspace, &Workspace::paletteChanged, this, [this] {
        painter_->takeFonts();
        updateGeometries();
        viewport()->update();
    });
    connect(&workspace->notes(), &Notes::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&workspace->breakpoints(), &Breakpoints::changed, viewport(), qOverload<>(&QWidget::update));
    connect(workspace, &Workspace::translationChanged, this, [this, workspace] {
        // A view that has never been shown has had no hide event.
        lines_->setWatched(isVisible() || !window()->isVisible());
        if (!workspace->hasTranslation()) {
            cursor_ = LineModel::none;
            follow(Lead::Function);
        }
    });
    follow(Lead::Function);
}

LineView::~LineView() = default;

int LineView::lineCount() {
    lines_->freshen();
    return lines_->lineCount();
}

QString LineView::lineText(int index) const {
    return toQString(lines_->lineAt(index).text.text());
}

bool LineView::holds(int index, const QString& text) const {
    return Searchable::holds(index, text) || lines_->hidesText(index, text);
}

void LineView::goTo(int index) {
    const QString& sought = painter_->highlight();
    if (!Searchable::holds(index, sought)) {
        index = lines_->uncoverText(index, sought);
    }
    lines_->unfoldTo(index);
    reveal(index);
    const QString line = lineText(index);
    if (const qsizetype at = line.indexOf(sought, 0, Qt::CaseInsensitive); at >= 0 && !sought.isEmpty()) {
        bringIntoSight(index, line.mid(at, sought.size()));
    }
    choose(index);
}

void LineView::setHighlight(const QString& text) {
    painter_->setHighlight(text);
    viewport()->update();
}

QPoint LineView::bringIntoSight(int index, const QString& text) {
    lines_->unfoldTo(index);
    reveal(index);
    const Line line = lines_->lineAt(index);
    const QPoint within = painter_->positionOf(line, text);
    widest_ = std::max(widest_, painter_->widthOf(line));
    updateGeometries();
    // A line that runs on ends in an ellipsis.
    const int end = within.x() + QFontMetrics(codeFont()).horizontalAdvance(text + QStringLiteral("… "));
    horizontalScrollBar()->setValue(end < viewport()->width() ? 0 : within.x() - viewport()->width() / 4);
    return visualRect(lines_->index(lines_->rowOfIndex(index))).topLeft() + within;
}

bool LineView::isInSight(int index) const {
    const QRect row = visualRect(lines_->index(lines_->rowOfIndex(index)));
    return row.isValid() && (row.bottom() < viewport()->height() || row.top() == 0);
}

QPoint LineView::menuPosition() const {
    const QRect row = visualRect(currentIndex());
    return viewport()->mapToGlobal(QPoint(viewport()->width() / 4, row.isValid() ? row.bottom() : 0));
}

int LineView::topRow() const {
    return verticalScrollBar()->value();
}

int LineView::horizontalOffset() const {
    return horizontalScrollBar()->value();
}

int LineView::heightOf(int row) const {
    return painter_->heightOf(lines_->lineAt(lines_->indexOfRow(row)));
}

int LineView::topRowAbove(int row, int height) const {
    int top = row;
    for (height -= heightOf(row); top > 0; --top) {
        height -= heightOf(top - 1);
        if (height < 0) {
            break;
        }
    }
    return top;
}

QRect LineView::visualRect(const QModelIndex& row) const {
    if (!row.isValid() || row.row() < topRow() ||
        row.row() - topRow() > viewport()->height() / painter_->lineHeight()) {
        return {};
    }
    int top = 0;
    for (int above = topRow(); above < row.row(); ++above) {
        top += heightOf(above);
    }
    return {-horizontalOffset(), top, horizontalOffset() + viewport()->width(), heightOf(row.row())};
}

QModelIndex LineView::indexAt(const QPoint& position) const {
    int bottom = 0;
    for (int row = topRow(); viewport()->rect().contains(position) && row < lines_->rowCount(); ++row) {
        bottom += heightOf(row);
        if (position.y() < bottom) {
            return lines_->index(row);
        }
    }
    return {};
}

void LineView::scrollTo(const QModelIndex& row, ScrollHint hint) {
    if (row.isValid()) {
        const int highest = topRowAbove(row.row(), viewport()->height() / (hint == PositionAtCenter ? 2 : 1));
        verticalScrollBar()->setValue(hint == EnsureVisible   ? std::clamp(topRow(), highest, row.row())
                                      : hint == PositionAtTop ? row.row()
                                                              : highest);
    }
}

void LineView::updateGeometries() {
    const int rows = lines_->rowCount();
    verticalScrollBar()->setPageStep(viewport()->height() / painter_->lineHeight());
    verticalScrollBar()->setRange(0, rows == 0 ? 0 : topRowAbove(rows - 1, viewport()->height()));
    horizontalScrollBar()->setSingleStep(painter_->lineHeight());
    horizontalScrollBar()->setPageStep(viewport()->width());
    horizontalScrollBar()->setRange(0, rows == 0 ? 0 : std::max(widest_ - viewport()->width(), 0));
    viewport()->update();
}

void LineView::follow(Lead lead) {
    viewport()->update();
    if (isChoosing_) {
        return;
    }
    if (!lines_->isWatched()) {
        due_ = lead;
        return;
    }
    switch (lead) {
    case Lead::Nothing: break;
    case Lead::Function:
        widest_ = 0;
        updateGeometries();
        if (const int index = lines_->lineOfFunction(); index != LineModel::none) {
            verticalScrollBar()->setValue(lines_->rowOfIndex(index));
        }
        break;
    case Lead::Selection:
        if (const int index = lines_->findAny(lines_->workspace().relatives()); index != LineModel::none) {
            if (index != cursor_) {
                horizontalScrollBar()->setValue(0);
            }
            lines_->unfoldTo(index);
            placeCursor(index);
            reveal(index);
        }
        break;
    case Lead::Step: reveal(lines_->lineOfStep()); break;
    case Lead::Cursor: reveal(cursor_); break;
    }
}

void LineView::reveal(int index) {
    if (index != LineModel::none && !isInSight(index)) {
        scrollTo(lines_->index(lines_->rowOfIndex(index)), PositionAtCenter);
    }
}

void LineView::placeCursor(int index) {
    cursor_ = index;
    const QModelIndex row = index == LineModel::none ? QModelIndex() : lines_->index(lines_->rowOfIndex(index));
    selectionModel()->setCurrentIndex(row, QItemSelectionModel::NoUpdate);
    if (hasFocus()) {
        setAccessibleDescription(row.data().toString());
    }
}

void LineView::choose(int index) {
    const QScopedValueRollback choosing(isChoosing_, true);
    placeCursor(index);
    lines_->select(index);
}

void LineView::choosePart(int index, const text::Ref& part) {
    const QScopedValueRollback choosing(isChoosing_, true);
    placeCursor(index);
    lines_->workspace().select(part);
}

void LineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    if (lines_->lineCount() == 0) {
        paintPlaceholder(painter, viewport()->rect(), lines_->workspace(), lines_->placeholder());
        return;
    }
    const bool showsCursor = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    const int widestBefore = widest_;
    for (int row = topRow(), top = 0; row < lines_->rowCount() && top < viewport()->height(); ++row) {
        const int index = lines_->indexOfRow(row);
        const Line line = lines_->lineAt(index);
        const QRect area(-horizontalOffset(), top, horizontalOffset() + viewport()->width(), painter_->heightOf(line));
        painter_->paint(painter, area, line, lines_->foldAt(index), showsCursor && row == currentIndex().row());
        widest_ = std::max(widest_, painter_->widthOf(line));
        top += area.height();
    }
    if (widest_ > std::max(widestBefore, viewport()->width())) {
        horizontalScrollBar()->setMaximum(widest_ - viewport()->width());
    }
}

void LineView::showEvent(QShowEvent* /*event*/) {
    lines_->setWatched(true);
    const Lead lead = std::exchange(due_, Lead::Nothing);
    if (lead == Lead::Selection || lead == Lead::Step) {
        // The function may have changed before that, and neither need have a line here.
        follow(Lead::Function);
    }
    follow(lead);
}

void LineView::hideEvent(QHideEvent* /*event*/) {
    lines_->setWatched(false);
}

void LineView::stepCursor(int rows) {
    if (lines_->rowCount() > 0) {
        const int from = currentIndex().isValid() ? currentIndex().row() : topRow() - (rows == 1 ? 1 : 0);
        const int row = std::clamp(from + rows, 0, lines_->rowCount() - 1);
        scrollTo(lines_->index(row), EnsureVisible);
        choose(lines_->indexOfRow(row));
    }
}

void LineView::foldOrScroll(bool toLeft) {
    const Fold before = toLeft ? Fold::Open : Fold::Closed;
    const bool hasCursor = cursor_ != LineModel::none;
    // What was unfolded last is folded first.
    const bool changesFold = hasCursor && lines_->foldAt(cursor_) == before;
    const bool changesDetail = hasCursor && lines_->hasDetails() && lines_->lineAt(cursor_).detail == before;
    if (changesDetail && (toLeft || !changesFold)) {
        lines_->toggleDetail(cursor_);
    } else if (changesFold) {
        lines_->toggle(cursor_);
    } else {
        horizontalScrollBar()->triggerAction(toLeft ? QScrollBar::SliderSingleStepSub
                                                    : QScrollBar::SliderSingleStepAdd);
    }
}

void LineView::keyPressEvent(QKeyEvent* event) {
    window()->setAttribute(Qt::WA_KeyboardFocusChange);
    viewport()->update();
    const int key = event->key();
    const bool hasCursor = cursor_ != LineModel::none;
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        stepCursor(key == Qt::Key_Up ? -1 : 1);
    } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        stepCursor(verticalScrollBar()->pageStep() * (key == Qt::Key_PageUp ? -1 : 1));
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        stepCursor(lines_->rowCount() * (key == Qt::Key_Home ? -1 : 1));
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        foldOrScroll(key == Qt::Key_Left);
    } else if (hasCursor && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        lines_->activate(cursor_);
    } else if (hasCursor && event->matches(QKeySequence::Copy)) {
        QApplication::clipboard()->setText(lineText(cursor_));
    } else {
        event->ignore();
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
    const bool isOnMark = lines_->foldAt(index) != Fold::None && painter_->isOnFoldMark(line, within);
    const text::Ref link = painter_->linkAt(line, within);
    return {.index = index,
            .line = line,
            .link = link,
            .isOnFoldMark = isOnMark,
            .isOnGutter = within.x() < painter_->gutterRight(),
            .isOnDetailMark = line.detail != Fold::None && painter_->isOnDetailMark(within),
            .isOnPart = std::ranges::find(line.parts, link) != line.parts.end()};
}

void LineView::mousePressEvent(QMouseEvent* event) {
    window()->setAttribute(Qt::WA_KeyboardFocusChange, false);
    const Hit hit = event->button() == Qt::LeftButton ? hitAt(event->pos()) : Hit();
    if (hit.index == LineModel::none) {
        event->ignore();
        return;
    }
    const bool standsForNothing = hit.line.ref == text::Ref();
    placeCursor(hit.index);
    if (hit.isOnDetailMark) {
        lines_->toggleDetail(hit.index);
    } else if (hit.isOnFoldMark) {
        lines_->toggle(hit.index);
    } else if (hit.isOnGutter && lines_->takesBreakpoints() && !standsForNothing) {
        lines_->workspace().breakpoints().toggle(painter_->breakpointOn(hit.line).value_or(hit.line.ref));
    } else if (hit.isOnPart) {
        choosePart(hit.index, hit.link);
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
    if (hit.index == LineModel::none || hit.isOnFoldMark || hit.isOnGutter || hit.isOnDetailMark) {
        mousePressEvent(event);
    } else if (hit.line.detail != Fold::None && (hit.isOnPart || hit.link == text::Ref() || hit.link == hit.line.ref)) {
        lines_->toggleDetail(hit.index);
    } else if (hit.line.step) {
        lines_->activate(hit.index);
    } else if (hit.link != text::Ref() && hit.line.ref != text::Ref()) {
        lines_->workspace().select(hit.link);
    }
}

void LineView::mouseMoveEvent(QMouseEvent* event) {
    const Hit hit = hitAt(event->pos());
    const bool followsLinks = hit.line.ref == text::Ref() || event->modifiers().testFlag(Qt::ControlModifier);
    const bool acts = hit.isOnFoldMark || hit.isOnDetailMark || hit.line.tone == Tone::Command ||
                      (followsLinks && hit.link != text::Ref()) || (hit.isOnGutter && lines_->takesBreakpoints());
    viewport()->setCursor(acts ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void LineView::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() != QContextMenuEvent::Mouse) {
        emit menuWanted(menuPosition(), {});
    } else if (const Hit hit = hitAt(event->pos()); hit.index != LineModel::none) {
        if (hit.isOnPart) {
            choosePart(hit.index, hit.link);
        } else if (hit.line.ref != text::Ref() || lines_->selectsAnyLine()) {
            choose(hit.index);
        }
        emit menuWanted(event->globalPos(), hit.link);
    }
}

bool LineView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractItemView::viewportEvent(event);
    }
    constexpr qsizetype longest = 2000;
    const auto* help = static_cast<QHelpEvent*>(event);
    const Hit hit = hitAt(help->pos());
    if (hit.isOnDetailMark) {
        const bool isFolded = hit.line.detail == Fold::Closed;
        QToolTip::showText(help->globalPos(), isFolded ? tr("Unfold (Right)") : tr("Fold (Left)"), viewport());
        return true;
    }
    const bool isCut = !hit.isOnGutter && painter_->widthOf(hit.line) > viewport()->width();
    const report::Note* note = painter_->noteOn(hit.line);
    const QString tip = note != nullptr && !note->text.empty() ? toQString(note->text)
                        : isCut                                ? toQString(hit.line.text.text()).left(longest)
                                                               : hit.line.tip;
    QToolTip::showText(help->globalPos(), plainToolTip(tip), viewport());
    return true;
}

} // namespace phiscope::views
