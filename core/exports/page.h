#pragma once

#include "core/exports/subject.h"

namespace phiscope::exports {

/// A module with more instructions is exported a function at a time.
constexpr std::size_t mostInstructionsOfWholePage = 4'000;
/// A function with more is exported at the current step alone.
constexpr std::size_t mostInstructionsOfSteppedPage = 50'000;
/// A function with more is refused.
constexpr std::size_t mostInstructionsOfPage = 200'000;

struct PageOptions {
    /// The one that the page opens at.
    spirv::FunctionId function;
    bool isOnlyThatFunction = false;
    graph::Choice graph;
    text::Ref selection;
};

/// All that the script of an exported page shows, as JSON. Each row is there once with the steps at which it changes,
/// so the script knows nothing of translation. Throws Error if the function is too large.
std::string pageData(Subject& subject, const PageOptions& options, const graph::Engine& engine);

} // namespace phiscope::exports
