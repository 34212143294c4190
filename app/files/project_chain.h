#pragma once

#include "core/blame/chain.h"
#include "core/blame/finding.h"

namespace phiscope::app {

/// The modules that a project's own was compared with, and what came of it.
struct ProjectChain {
    blame::Chain links;
    /// The link that is the project's module.
    std::size_t home = 0;
    /// What made the links, for the user to see. Opening a project never runs it.
    std::string command;
    /// None if the search had not ended.
    std::optional<blame::Result> result;
};

} // namespace phiscope::app
