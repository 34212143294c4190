#include "app/worker/graph_jobs.h"

#include "app/worker_link/worker_wire.h"

namespace phiscope::worker {

std::string GraphJobs::place(std::string_view dot) {
    if (!graphviz_) {
        graphviz_.emplace();
    }
    return pack(graphviz_->place(std::string(dot)));
}

} // namespace phiscope::worker
