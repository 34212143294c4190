#include "views/common/theme.h"

#include <QPainter>
#include <QSvgRenderer>

#include <QGuiApplication>
#include <cmath>

namespace phiscope::views {
namespace {

QPixmap tinted(QSvgRenderer& shape, int side, const QColor& ink) {
    QPixmap pixmap(side, side);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    shape.render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(pixmap.rect(), ink);
    return pixmap;
}

} // namespace

QColor blend(report::Rgb from, report::Rgb to, float amount) {
    const QColor a = toColor(from);
    const QColor b = toColor(to);
    return QColor::fromRgbF(std::lerp(a.redF(), b.redF(), amount), std::lerp(a.greenF(), b.greenF(), amount),
                            std::lerp(a.blueF(), b.blueF(), amount));
}

QFont codeFont() {
    QFont font({"DejaVu Sans Mono", "Menlo", "Consolas", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(std::max(12, QGuiApplication::font().pixelSize() - 1));
    return font;
}

QIcon themedIcon(const QString& name, const report::Palette& palette) {
    QSvgRenderer shape(":/icons/" + name + ".svg");
    QIcon icon;
    for (const int side : {16, 32, 48}) {
        icon.addPixmap(tinted(shape, side, toColor(palette.text)), QIcon::Normal);
        icon.addPixmap(tinted(shape, side, blend(palette.window, palette.muted, 0.45F)), QIcon::Disabled);
    }
    return icon;
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace phiscope::views
