#pragma once

#include "core/drawing/shapes.h"
#include "core/exports/page/encoding.h"

namespace phiscope::exports::page {

/// The looks of a page's boxes and edges, each once. They are kept apart from their places, since the same ones come
/// again and again, in one graph and from stage to stage.
class Figures {
public:
    /// `bounds` holds the shapes, and its corner becomes their origin. Text is left out.
    std::uint32_t add(const drawing::Shapes& shapes, const graph::Rect& bounds);
    std::uint32_t addPaint(const std::optional<drawing::Ink>& fill, const std::optional<drawing::Stroke>& stroke);

    /// Each is `[width, height, shape, ...]`, where a shape is `[paint, path]` or `[paint, x, y, width, height,
    /// radius]`.
    const Pool& figures() const { return figures_; }
    /// Each is CSS for an SVG shape.
    const Pool& paints() const { return paints_; }

private:
    Pool figures_;
    Pool paints_;
};

} // namespace phiscope::exports::page
