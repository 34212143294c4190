#pragma once

#include "core/graph/picture.h"

// Finding one's way in a picture. A place whose box is none means nowhere.

namespace phiscope::graph {

enum class Heading : std::uint8_t { Up, Down, Left, Right };

/// The row under a point. A frame counts only at its title.
Place placeAt(const Picture& picture, Point point);
/// The edge that passes nearest a point, if one comes within `reach`.
std::optional<std::size_t> edgeAt(const Picture& picture, Point point, int reach);
/// The row nearest a point among those that stand for something.
Place placeNear(const Picture& picture, Point point);

/// Up and down lead through a block's rows and then along an edge; left and right to the nearest box on that side.
Place neighbourOf(const Picture& picture, Place from, Heading heading);
/// The title of the innermost frame around a box.
Place frameAround(const Picture& picture, BoxId box);

/// Where a reader should start: at the first fault, or at the first phi whose sources are near, or else at the top.
Place startOf(const Picture& picture);

} // namespace phiscope::graph
