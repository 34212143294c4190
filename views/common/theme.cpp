#include "views/common/theme.h"

#include <QGuiApplication>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

#include <cmath>

namespace phiscope::views {
namespace {

/// Many actions share an icon, such as each pane's Close, so each is drawn once.
QPixmap tinted(const QString& name, int side, const QColor& ink) {
    const QString key = QString("icon %1 %2 %3").arg(name, QString::number(side), ink.name());
    QPixmap pixmap;
    if (QPixmapCache::find(key, &pixmap)) {
        return pixmap;
    }
    pixmap = QPixmap(side, side);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer(":/icons/" + name + ".svg").render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(pixmap.rect(), ink);
    painter.end();
    QPixmapCache::insert(key, pixmap);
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
    QIcon icon;
    for (const int side : {16, 32, 48}) {
        icon.addPixmap(tinted(name, side, toColor(palette.text)), QIcon::Normal);
        icon.addPixmap(tinted(name, side, blend(palette.window, palette.muted, 0.45F)), QIcon::Disabled);
    }
    return icon;
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace phiscope::views
