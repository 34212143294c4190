#pragma once

#include "core/exports/subject.h"

namespace phiscope::exports {

/// A module with more instructions is exported a function at a time.
constexpr std::size_t mostInstructionsOfWholePage = 4'000;
/// A function with more is exported at the current step alone.
constexpr std::size_t mostInstructionsOfSteppedPage = 5'000;

struct PageOptions {
    /// The one that the page opens at.
    spirv::FunctionId function;
    bool isOnlyThatFunction = false;
    graph::Choice graph;
    text::Ref selection;
    /// The preview as a `data:` address, or else why there is none.
    std::string preview;
    std::string previewFailure;
};

/// All that the script of an exported page shows, as JSON that is safe inside a script element. The text of each step
/// is there as changes to the step before, so the script knows nothing of translation.
std::string pageData(Subject& subject, const PageOptions& options, const graph::Engine& engine);

} // namespace phiscope::exports
