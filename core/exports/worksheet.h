#pragma once

#include "core/exports/markup.h"
#include "core/exports/subject.h"

namespace phiscope::exports {

enum class Sheet : std::uint8_t { Questions, Answers };

/// The exercises for a function, as the body of a page, with their answers left blank or filled in. They are those of
/// the translation's algorithm if it has one, and else those of SSA form and of `sccp`. Throws Error if there are none.
Markup worksheet(const Subject& subject, spirv::FunctionId function, Sheet sheet, const graph::Engine& engine);

} // namespace phiscope::exports
