#pragma once

#include "views/common/styled_painter.h"
#include "views/lines/line_model.h"

#include <QAbstractItemDelegate>

namespace phiscope::views {

/// Lays out and paints a line: its gutter, indentation, fold mark, text and note.
class LineDelegate : public QAbstractItemDelegate {
public:
    /// `viewport` gives the width that lines wrap at.
    LineDelegate(const LineModel& model, QWidget* viewport);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& row) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& row) const override;

    int lineHeight() const;
    QSize sizeOf(const Line& line) const;
    // Positions are from the row's top left corner.
    bool isOnFoldMark(const Line& line, QPoint position) const;
    text::Ref linkAt(const Line& line, QPoint position) const;
    /// Just inside the first place where a line has some text, or else inside its start.
    QPoint positionOf(const Line& line, const QString& text) const;

    /// Marks each place where a line has this text.
    void setHighlight(const QString& text) { highlight_ = text; }

private:
    const StyledPainter& painterFor(const Line& line) const { return line.isProse ? prose_ : code_; }
    int gutterRight() const;
    int textLeft(const Line& line) const;
    std::vector<text::StyledText> layOut(const Line& line) const;
    void paintBackground(QPainter& painter, const QRect& row, const Line& line) const;
    void paintMargin(QPainter& painter, const QRect& row, const Line& line, Fold fold) const;
    void paintText(QPainter& painter, const QRect& row, const Line& line) const;
    void paintHighlights(QPainter& painter, const QRectF& box, const text::StyledText& text) const;

    const LineModel& model_;
    const QWidget* viewport_;
    StyledPainter code_;
    StyledPainter prose_;
    QString highlight_;
};

} // namespace phiscope::views
