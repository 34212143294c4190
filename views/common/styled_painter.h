#pragma once

#include "core/text/styled_text.h"
#include "views/common/theme.h"

#include <QFontMetricsF>

class QPainter;

namespace phiscope::views {

class Workspace;

inline QString toQString(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

inline text::StyledText styled(std::string_view piece, text::Style style = text::Style::Plain, text::Ref ref = {}) {
    return text::StyledText().add(piece, style, ref);
}

/// Paints lines of styled text in the workspace's palette, and marks each mention of the selection.
class StyledPainter {
public:
    /// An OpSource holds a whole file in one string, of which a line shows so many bytes.
    static constexpr int longestPiece = 1000;
    /// A phi may have thousands of sources. The Phi walk pane is the place to see them all.
    static constexpr std::size_t mostWrappedLines = 40;

    explicit StyledPainter(const Workspace& workspace, const QFont& font = codeFont());
    /// For sentences, whose names alone are set as code.
    StyledPainter(const Workspace& workspace, const QFont& prose, const QFont& code);

    const QFontMetricsF& metrics() const { return metrics_; }
    /// Of a line that is painted in a box.
    qreal baseline(const QRectF& box) const;
    qreal width(const text::StyledText& line) const;
    bool isWiderThan(const text::StyledText& line, qreal room) const;
    /// From the left of the box, at its middle height. A line that is too long ends in an ellipsis.
    void paint(QPainter& painter, const QRectF& box, const text::StyledText& line) const;
    /// What the text at a distance from the line's start refers to.
    text::Ref refAt(const text::StyledText& line, qreal x) const;
    /// The distance from the line's start to one of its bytes.
    qreal offsetOf(const text::StyledText& line, std::size_t byte) const;
    /// Broken at spaces into at least one line.
    std::vector<text::StyledText> wrap(const text::StyledText& line, qreal width) const;

private:
    qreal advanceOf(std::string_view piece, text::Style style) const;

    const Workspace* workspace_;
    QFont proseFont_;
    QFontMetricsF proseMetrics_;
    QFont font_;
    QFontMetricsF metrics_;
    /// The advance of every ASCII character in each font, or zero where they differ.
    qreal prosePitch_;
    qreal pitch_;
};

/// The background of a row that stands for `ref`: blue for the selection, paler for a relative, and amber with a bar
/// for what the current step concerns.
void paintEmphasis(QPainter& painter, const QRectF& row, const Workspace& workspace, const text::Ref& ref);

/// What an empty view says, in the middle of it.
void paintPlaceholder(QPainter& painter, const QRect& area, const Workspace& workspace, const QString& text);

} // namespace phiscope::views
