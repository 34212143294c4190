#include "app/window/appearance.h"

#include "views/common/theme.h"

#include <QApplication>
#include <QResource>
#include <QSettings>
#include <QStyle>
#include <QWidget>

namespace phiscope::app {
namespace {

using views::blend;
using views::toColor;

QPalette widgetPalette(const report::Palette& colors) {
    QPalette palette(toColor(colors.raised), toColor(colors.window));
    const std::pair<QPalette::ColorRole, report::Rgb> roles[] = {
        {QPalette::Base, colors.base},          {QPalette::AlternateBase, colors.raised},
        {QPalette::Text, colors.text},          {QPalette::WindowText, colors.text},
        {QPalette::ButtonText, colors.text},    {QPalette::PlaceholderText, colors.muted},
        {QPalette::Highlight, colors.accent},   {QPalette::HighlightedText, colors.base},
        {QPalette::Link, colors.blue},          {QPalette::Mid, colors.border},
        {QPalette::ToolTipBase, colors.raised}, {QPalette::ToolTipText, colors.text},
    };
    for (const auto& [role, color] : roles) {
        palette.setColor(role, toColor(color));
    }
    for (const QPalette::ColorRole role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, blend(colors.window, colors.muted, 0.6F));
    }
    return palette;
}

QString styleSheet(const report::Palette& colors) {
    const std::pair<const char*, QColor> names[] = {
        {"@window", toColor(colors.window)},
        {"@base", toColor(colors.base)},
        {"@raised", toColor(colors.raised)},
        {"@border", toColor(colors.border)},
        {"@text", toColor(colors.text)},
        {"@muted", toColor(colors.muted)},
        {"@accent", toColor(colors.accent)},
        {"@selected", toColor(colors.selectedFill)},
        {"@errorFill", toColor(colors.errorFill)},
        {"@error", toColor(colors.error)},
        {"@warningFill", toColor(colors.removedFill)},
        {"@good", toColor(colors.teal)},
        {"@hover", blend(colors.window, colors.text, 0.09F)},
        {"@faint", blend(colors.window, colors.muted, 0.6F)},
        {"@handle", blend(colors.base, colors.line, 0.45F)},
    };
    QString sheet = QString::fromUtf8(QResource(":/style/window.qss").uncompressedData());
    for (const auto& [name, color] : names) {
        sheet.replace(name, color.name());
    }
    return sheet;
}

} // namespace

report::Scheme savedScheme() {
    const bool desktopIsDark = QApplication::palette().window().color().lightness() < 128;
    return QSettings().value("dark", desktopIsDark).toBool() ? report::Scheme::Dark : report::Scheme::Light;
}

void saveScheme(report::Scheme scheme) {
    QSettings().setValue("dark", scheme == report::Scheme::Dark);
}

void applyAppearance(report::Scheme scheme, TypeSize size) {
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
    }
    if (size != TypeSize::Unchanged) {
        QFont font({"Inter", "Ubuntu", "Noto Sans", "Cantarell",
                    QApplication::font().families().value(QApplication::font().families().size() - 1)});
        // That one runs much wider than the others.
        font.setPixelSize(size == TypeSize::Large ? 19 : QFontInfo(font).family() == "DejaVu Sans" ? 12 : 13);
        QApplication::setFont(font);
    }
    QApplication::setPalette(widgetPalette(report::palette(scheme)));
    qApp->setStyleSheet(styleSheet(report::palette(scheme)));
}

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value) {
    widget->setProperty(name, value);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
    widget->update();
}

} // namespace phiscope::app
