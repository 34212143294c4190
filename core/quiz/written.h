#pragma once

#include "core/quiz/problem.h"

#include <span>

namespace phiscope::quiz {

/// Reads the lines inside a lesson's `question` block, which docs/teaching.md describes. `fenceLine` is the number of
/// the line before the first. Throws Error with the line at fault.
Problem readProblem(std::span<const std::string> lines, std::uint32_t fenceLine);

} // namespace phiscope::quiz
