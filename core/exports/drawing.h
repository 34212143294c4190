#pragma once

#include "core/exports/markup.h"
#include "core/exports/subject.h"
#include "core/palette/palette.h"

// A graph as a file. Each shows it at the subject's current step.

namespace phiscope::exports {

Markup toSvg(const Subject& subject, const graph::Picture& picture, report::Scheme scheme = report::Scheme::Light);

/// For Graphviz to lay out anew.
std::string toDot(const Subject& subject, const graph::Diagram& diagram);

/// How a row of a diagram stands and reads at the subject's step.
graph::Life lifeOf(const Subject& subject, const graph::Box& box, const graph::Row& row);

} // namespace phiscope::exports
