#pragma once

#include "core/palette/palette.h"

#include <QColor>
#include <QFont>
#include <QIcon>

namespace phiscope::views {

inline QColor toColor(report::Rgb rgb) {
    return QColor::fromRgb(rgb);
}

/// `amount` of the way from one colour to another.
QColor blend(report::Rgb from, report::Rgb to, float amount);

/// The fixed-pitch font of all code. It grows with the application's font.
QFont codeFont();

/// `:/icons/NAME.svg` in the palette's ink.
QIcon themedIcon(const QString& name, const report::Palette& palette);

/// Text for a tool tip, which Qt would otherwise read as markup if it looked like some.
QString plainToolTip(const QString& text);

} // namespace phiscope::views
