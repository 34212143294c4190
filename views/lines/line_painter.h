#pragma once

#include "views/common/styled_painter.h"
#include "views/lines/line_model.h"

#include <optional>

namespace phiscope::report {
struct Note;
}

namespace phiscope::views {

/// Lays out and paints a line: its gutter, indentation, fold mark, text and note.
class LinePainter {
public:
    /// `viewport` gives the width that lines wrap at.
    LinePainter(const LineModel& model, const QWidget* viewport);

    void paint(QPainter& painter, const QRect& row, const Line& line, Fold fold, bool hasCursor) const;

    int lineHeight() const;
    int gutterRight() const;
    int heightOf(const Line& line) const;
    /// Zero for a line that wraps.
    int widthOf(const Line& line) const;
    // Positions are from the row's top left corner.
    bool isOnFoldMark(const Line& line, QPoint position) const;
    bool isOnDetailMark(QPoint position) const;
    text::Ref linkAt(const Line& line, QPoint position) const;
    /// Just inside the first place where a line has some text, or else inside its start.
    QPoint positionOf(const Line& line, const QString& text) const;

    /// After the size of type has changed.
    void takeFonts();
    /// The user's note on what a line stands for, or null.
    const report::Note* noteOn(const Line& line) const;
    /// What has a breakpoint, among a line's own reference and its parts.
    std::optional<text::Ref> breakpointOn(const Line& line) const;

    /// Marks each place where a line has this text.
    void setHighlight(const QString& text) { highlight_ = text; }
    const QString& highlight() const { return highlight_; }

private:
    const StyledPainter& painterFor(const Line& line) const { return line.isProse ? prose_ : code_; }
    int nestingLeft() const;
    int textLeft(const Line& line) const;
    std::vector<text::StyledText> layOut(const Line& line) const;
    void paintBackground(QPainter& painter, const QRect& row, const Line& line) const;
    void paintGutter(QPainter& painter, const QRect& row, const Line& line) const;
    void paintNesting(QPainter& painter, const QRect& row, const Line& line, Fold fold) const;
    void paintDetailMark(QPainter& painter, const QRect& row, const Line& line) const;
    void paintLitParts(QPainter& painter, const QRectF& box, const Line& line) const;
    void paintText(QPainter& painter, const QRect& row, const Line& line, Fold fold) const;
    void paintHighlights(QPainter& painter, const QRectF& box, const StyledPainter& font,
                         const text::StyledText& text) const;

    const LineModel& model_;
    const QWidget* viewport_;
    QFont gutterFont_ = codeFont();
    StyledPainter code_;
    StyledPainter prose_;
    qreal digitWidth_;
    QString highlight_;
};

} // namespace phiscope::views
