#pragma once

class QGraphicsScene;
class QRectF;

namespace phiscope::views {

class Artist;

/// Adds an item for each frame, box and edge that reaches into an area. The artist must outlive them.
void addItems(QGraphicsScene& scene, const Artist& artist, const QRectF& area);

} // namespace phiscope::views
