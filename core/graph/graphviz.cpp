#include "core/graph/graphviz.h"

#include "core/base/diagnostic.h"

#include <cmath>
#include <gvc.h>

namespace phiscope::graph {

Graphviz::Graphviz() : context_(gvContext(), gvFreeContext) {}

std::vector<int> Graphviz::place(const std::string& dot) {
    const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(agmemread(dot.c_str()), agclose);
    if (!graph) {
        throw Error("Graphviz could not read the graph");
    }
    if (gvLayout(context_.get(), graph.get(), "dot") != 0) {
        throw Error("Graphviz could not lay out the graph; its dot plugin may be missing");
    }
    std::vector<int> centres;
    for (Agnode_t* node = agfstnode(graph.get()); node != nullptr; node = agnxtnode(graph.get(), node)) {
        centres.push_back(static_cast<int>(std::floor(ND_coord(node).x + 0.25)));
    }
    gvFreeLayout(context_.get(), graph.get());
    return centres;
}

} // namespace phiscope::graph
