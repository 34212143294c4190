#pragma once

#include "core/graph/rows.h"

namespace phiscope::graph {

/// A function with more values than this is shown a neighbourhood at a time.
constexpr std::size_t mostValuesShownWhole = 200;

/// Which part of a large function to show.
struct Neighbourhood {
    /// None for the function's last result.
    text::Ref centre;
    /// The values around which the user asked for more, in that order.
    std::vector<text::Ref> grown;

    friend bool operator==(const Neighbourhood&, const Neighbourhood&) = default;
};

/// A function of the IR as values, each below those that it uses.
Diagram valuesDiagram(const IrSource& source, const Neighbourhood& neighbourhood);

} // namespace phiscope::graph
