#include "core/graph/graphviz.h"

namespace phiscope::graph {

std::vector<int> EngineCache::place(const std::string& dot, const Engine& engine) {
    constexpr std::size_t mostBytes = std::size_t{32} << 20U;
    if (const auto found = placed_.find(dot); found != placed_.end()) {
        return found->second;
    }
    if (bytes_ > mostBytes) {
        placed_.clear();
        bytes_ = 0;
    }
    bytes_ += dot.size();
    return placed_.emplace(dot, engine(dot)).first->second;
}

} // namespace phiscope::graph
