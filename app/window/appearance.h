#pragma once

#include "core/palette/palette.h"

class QVariant;
class QWidget;

namespace phiscope::app {

/// The user's last choice, or else whichever is closer to the desktop.
report::Scheme savedScheme();
void saveScheme(report::Scheme scheme);

enum class TypeSize : std::uint8_t { Unchanged, Normal, Large };

/// Dresses all of the application's widgets.
void applyAppearance(report::Scheme scheme, TypeSize size = TypeSize::Unchanged);

/// Sets a property that the style sheet selects on, and has the widget follow it.
void setStyleProperty(QWidget* widget, const char* name, const QVariant& value);

} // namespace phiscope::app
