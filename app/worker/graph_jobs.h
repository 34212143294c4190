#pragma once

#include "core/graph/graphviz.h"

#include <optional>
#include <string_view>

namespace phiscope::worker {

/// The worker's side of app/worker_link/worker_graph.h. Graphviz loads its plugins once, for the first job.
class GraphJobs {
public:
    std::string place(std::string_view dot);

private:
    std::optional<graph::Graphviz> graphviz_;
};

} // namespace phiscope::worker
