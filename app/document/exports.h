#pragma once

#include "views/common/workspace.h"

namespace phiscope::app {

enum class ExportKind : std::uint8_t {
    /// The annotated dump at a step.
    Dump,
    /// SPIR-V emitted from the finished IR.
    Spirv,
};

/// Whole or not at all. Returns why it failed, or nothing.
QString writeWhole(const QString& path, const QByteArray& content);

/// Writes the file whole or not at all, on any thread. Returns why it failed, or nothing.
QString exportTo(const QString& path, ExportKind kind, const views::Translated& translated, trace::StepId step);

} // namespace phiscope::app
