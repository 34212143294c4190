#pragma once

#include "core/exports/markup.h"
#include "core/exports/subject.h"

namespace phiscope::exports {

enum class Sheet : std::uint8_t { Questions, Answers };

/// The exercises for a function, as the body of a page: the graph of each variable that gets a phi, and then the
/// finished SSA, with the sources of the phis left blank or filled in. Throws Error for a function with no phi.
Markup worksheet(const Subject& subject, spirv::FunctionId function, Sheet sheet, const graph::Engine& engine);

} // namespace phiscope::exports
