#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

struct GVC_s;

namespace phiscope::graph {

/// Takes a graph in the DOT language and gives the x of each node's centre, in the order they are declared.
using Engine = std::function<std::vector<int>(const std::string& dot)>;

/// Graphviz's `dot` in this process. The library keeps global state, so only one thread may use it.
class Graphviz {
public:
    Graphviz();

    /// Throws Error if Graphviz refuses the graph.
    std::vector<int> place(const std::string& dot);

private:
    std::unique_ptr<GVC_s, int (*)(GVC_s*)> context_;
};

/// Asks an engine once for each different graph. Constructs repeat, within a function and from phase to phase.
class EngineCache {
public:
    std::vector<int> place(const std::string& dot, const Engine& engine);

private:
    std::unordered_map<std::string, std::vector<int>> placed_;
    std::size_t bytes_ = 0;
};

} // namespace phiscope::graph
