#include "views/graph/legend_strip.h"

#include "views/common/workspace.h"
#include "views/graph/canvas.h"

#include <QPainter>

namespace phiscope::views {

LegendStrip::LegendStrip(const Workspace& workspace, const GraphCanvas& canvas, QWidget* parent)
    : QWidget(parent), workspace_(workspace) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setAccessibleName(tr("Legend of the edges"));
    connect(&canvas, &GraphCanvas::pictureChanged, this, [this, &canvas] {
        entries_.clear();
        if (canvas.artist() != nullptr) {
            entries_ = drawing::legendOf(canvas.artist()->picture().diagram);
        }
        QStringList meanings;
        for (const drawing::LegendEntry& entry : entries_) {
            meanings << toQString(entry.meaning);
        }
        setAccessibleDescription(meanings.join(", "));
        update();
    });
}

QSize LegendStrip::sizeHint() const {
    return {0, fontMetrics().height() + 6};
}

void LegendStrip::paintEvent(QPaintEvent* /*event*/) {
    constexpr double sampleLength = 18;
    constexpr double gap = 6;
    const StyledPainter text(workspace_, font());
    const double middle = height() / 2.0;
    drawing::Shapes shapes;
    double left = 2 * gap;
    for (const drawing::LegendEntry& entry : entries_) {
        const text::StyledText meaning = styled(entry.meaning, text::Style::Comment);
        const double start = left + sampleLength + gap;
        const double end = start + text.width(meaning) + gap;
        if (end > width()) {
            break;
        }
        shapes.emplace_back(drawing::Path{
            .start = {left, middle}, .segments = {{{left + sampleLength, middle}}}, .stroke = entry.stroke});
        shapes.emplace_back(drawing::Text{{start, 0, end, 2 * middle}, meaning});
        left = end + 2 * gap;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintShapes(painter, shapes, workspace_.palette(), text);
}

} // namespace phiscope::views
