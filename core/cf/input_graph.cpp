#include "core/cf/input_graph.h"

#include "core/spirv/branches.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>
#include <ranges>
#include <utility>

namespace phiscope::cf {
namespace {

using Vertex = FlowGraph::Block;
constexpr Vertex noVertex = FlowGraph::noBlock;

/// Calls `visit` with the position in its function of each block that the one at `from` leads to.
template <typename Visit>
void forEachSuccessor(const spirv::Module& module, spirv::FunctionId function, Vertex from, Edges edges, Visit visit) {
    const std::uint32_t first = module[function].firstBlock.index;
    const spirv::Block& block = module[spirv::BlockId(first + from)];
    const auto follow = [&](spirv::InstructionId naming, spirv::Id label) {
        const spirv::BlockId target = module.blockLabelled(label);
        if (!target || module[target].function != function) {
            throw module.errorAt(naming, fmt::format("the target %{} is not a block of this function", label));
        }
        visit(target.index - first);
    };
    spirv::forEachTarget(module[block.terminator], [&](spirv::Id label) { follow(block.terminator, label); });
    if (edges == Edges::Structural && block.merge) {
        if (module[block.merge].opcode() == spv::Op::OpLoopMerge) {
            follow(block.merge, module[block.merge].operand(1));
        }
        follow(block.merge, module[block.merge].operand(0));
    }
}

/// `successors(vertex, visit)` gives the edges, and `enter(vertex)` is true the one time that a vertex may be entered.
template <typename Successors, typename Enter>
std::vector<Vertex> reversePostorder(std::span<const Vertex> roots, Successors successors, Enter enter) {
    std::vector<Vertex> order;
    // A vertex is on the stack twice: to be entered, and below its successors to be finished.
    std::vector<std::pair<Vertex, bool>> stack;
    for (const Vertex root : roots) {
        stack.emplace_back(root, false);
    }
    while (!stack.empty()) {
        const auto [vertex, isFinished] = stack.back();
        stack.pop_back();
        if (isFinished) {
            order.push_back(vertex);
        } else if (enter(vertex)) {
            stack.emplace_back(vertex, true);
            successors(vertex, [&](Vertex successor) { stack.emplace_back(successor, false); });
        }
    }
    std::ranges::reverse(order);
    return order;
}

template <typename Successors>
std::vector<Vertex> orderFromEntry(std::size_t count, Successors successors) {
    std::vector<std::uint8_t> isEntered(count);
    return reversePostorder(std::vector<Vertex>(count != 0 ? 1 : 0), successors,
                            [&](Vertex vertex) { return std::exchange(isEntered[vertex], 1) == 0; });
}

/// Vertices from the function's count of blocks on are dispatchers.
template <typename Successors>
InputGraph numbered(const spirv::Function& function, std::size_t count, Successors successors) {
    const std::vector<Vertex> order = orderFromEntry(count, successors);
    InputGraph input{.numbers = std::vector(count, noVertex)};
    for (const Vertex vertex : order) {
        input.numbers[vertex] = static_cast<Vertex>(input.blocks.size());
        input.blocks.push_back(vertex < function.blockCount ? spirv::BlockId(function.firstBlock.index + vertex)
                                                            : spirv::BlockId());
    }
    std::vector<FlowGraph::Edge> edges;
    std::vector<Vertex> lastSource(count, noVertex);
    for (Vertex number = 0; number < order.size(); ++number) {
        successors(order[number], [&](Vertex successor) {
            if (std::exchange(lastSource[successor], number) != number) {
                edges.push_back({number, input.numbers[successor]});
            }
        });
    }
    input.graph = FlowGraph(order.size(), edges);
    return input;
}

/// Finds the loops of any graph: each strongly connected part is one, and without its entries it may hold more
/// (Steensgaard, 1993).
class LoopFinder {
public:
    LoopFinder(const spirv::Module& module, spirv::FunctionId function, Edges edges)
        : module_(module), function_(module[function]), successors_(function_.blockCount),
          predecessors_(function_.blockCount), entered_(function_.blockCount), part_(function_.blockCount),
          isEntryOf_(function_.blockCount, noVertex), headers_(function_.blockCount, noVertex),
          outers_(function_.blockCount, noVertex) {
        std::vector<Vertex> reachable = orderFromEntry(function_.blockCount, [&](Vertex from, auto visit) {
            forEachSuccessor(module, function, from, edges, [&](Vertex to) {
                successors_[from].push_back(to);
                predecessors_[to].push_back(from);
                visit(to);
            });
        });
        pending_.push_back({std::move(reachable), noVertex, 0});
    }

    ReducibleGraph run() {
        while (!pending_.empty()) {
            const Search search = std::move(pending_.back());
            pending_.pop_back();
            split(search);
        }
        ReducibleGraph result{numbered(function_, successors_.size(), [&](Vertex from, auto visit) {
            for (const Vertex to : successors_[from]) {
                visit(from < function_.blockCount && isEntryOf_[to] != noVertex ? isEntryOf_[to] : to);
            }
        })};
        const auto numberOf = [&](Vertex vertex) { return vertex != noVertex ? result.numbers[vertex] : noVertex; };
        result.loops.resize(result.blocks.size());
        for (Vertex vertex = 0; vertex < successors_.size(); ++vertex) {
            if (headers_[vertex] == noVertex) {
                continue;
            }
            ReducibleGraph::Loop& loop = result.loops[numberOf(vertex)];
            loop = {numberOf(headers_[vertex]), numberOf(outers_[headers_[vertex]]), {}};
            for (const Vertex entry : vertex >= function_.blockCount ? successors_[vertex] : std::vector<Vertex>()) {
                loop.entries.emplace_back(function_.firstBlock.index + entry);
            }
        }
        result.numbers.resize(function_.blockCount);
        return result;
    }

private:
    struct Search {
        std::vector<Vertex> vertices;
        Vertex header;
        std::uint32_t depth;
    };

    /// Kosaraju's two searches, the second against the edges.
    void split(const Search& search) {
        const std::uint32_t unvisited = ++marks_;
        for (const Vertex vertex : search.vertices) {
            entered_[vertex] = part_[vertex] = unvisited;
        }
        const auto along = [](const std::vector<std::vector<Vertex>>& edges) {
            return [&edges](Vertex from, auto visit) { std::ranges::for_each(edges[from], visit); };
        };
        const auto marking = [&](std::vector<std::uint32_t>& marks, std::uint32_t mark) {
            return [&marks, mark, unvisited](Vertex at) { return marks[at] == unvisited && (marks[at] = mark) != 0; };
        };
        for (const Vertex root : reversePostorder(search.vertices, along(successors_), marking(entered_, ++marks_))) {
            std::vector<Vertex> part =
                reversePostorder(std::span(&root, 1), along(predecessors_), marking(part_, ++marks_));
            if (part.size() > 1 || (part.size() == 1 && std::ranges::count(successors_[root], root) != 0)) {
                addLoop(std::move(part), search);
            }
        }
    }

    void addLoop(std::vector<Vertex> members, const Search& around) {
        if (around.depth == spirv::maxNesting) {
            throw module_.errorAt(function_.first,
                                  fmt::format("loops nest deeper than SPIR-V's limit of {} levels", spirv::maxNesting));
        }
        std::vector<Vertex> entries;
        std::vector<Vertex> others;
        for (const Vertex member : members) {
            const auto isOutside = [&](Vertex source) { return part_[source] != part_[member]; };
            (member == 0 || std::ranges::any_of(predecessors_[member], isOutside) ? entries : others).push_back(member);
        }
        Vertex header = entries[0];
        if (entries.size() > 1) {
            header = static_cast<Vertex>(successors_.size());
            std::ranges::sort(entries);
            for (const Vertex entry : entries) {
                isEntryOf_[entry] = header;
            }
            successors_.push_back(std::move(entries));
            headers_.push_back(header);
            outers_.emplace_back();
        }
        for (const Vertex member : members) {
            headers_[member] = header;
        }
        outers_[header] = around.header;
        pending_.push_back({std::move(others), header, around.depth + 1});
    }

    const spirv::Module& module_;
    const spirv::Function& function_;
    std::vector<std::vector<Vertex>> successors_;
    std::vector<std::vector<Vertex>> predecessors_;
    std::uint32_t marks_ = 0;
    std::vector<std::uint32_t> entered_;
    std::vector<std::uint32_t> part_;
    std::vector<Vertex> isEntryOf_;
    std::vector<Vertex> headers_;
    std::vector<Vertex> outers_;
    std::vector<Search> pending_;
};

} // namespace

InputGraph inputGraph(const spirv::Module& module, spirv::FunctionId function) {
    return numbered(module[function], module[function].blockCount,
                    [&](Vertex from, auto visit) { forEachSuccessor(module, function, from, Edges::Branches, visit); });
}

bool ReducibleGraph::isInLoop(FlowGraph::Block node, FlowGraph::Block header) const {
    // An outer header has the lower number.
    Vertex at = loops[node].header;
    while (at != noVertex && at > header) {
        at = loops[at].outer;
    }
    return at == header;
}

ReducibleGraph reducibleGraph(const spirv::Module& module, spirv::FunctionId function, Edges edges) {
    return LoopFinder(module, function, edges).run();
}

} // namespace phiscope::cf
