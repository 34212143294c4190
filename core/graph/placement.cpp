#include "core/base/diagnostic.h"
#include "core/graph/ranks.h"

#include <algorithm>
#include <fmt/format.h>
#include <limits>
#include <set>

namespace phiscope::graph {
namespace {

constexpr int wireGap = 10;
/// Graphviz keeps lengths in 16 bits, so a wider level is handed to it in coarser units.
constexpr int widestForEngine = 30'000;

/// What a slot keeps free on each side, beyond the gap between wires.
int marginOf(const Slot& slot) {
    return slot.item.width > 0 ? 2 : 0;
}

/// A table of empty cells is the one way to tell Graphviz where along a node its ports lie.
void writePins(std::string& dot, const std::set<int>& pins, int width) {
    const auto out = std::back_inserter(dot);
    dot += R"([shape=plain,fixedsize=false,label=<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>)";
    int reached = 0;
    for (const int pin : pins) {
        if (pin - 1 > reached) {
            fmt::format_to(out, R"(<TD WIDTH="{}"></TD>)", pin - 1 - reached);
        }
        fmt::format_to(out, R"(<TD WIDTH="2" HEIGHT="2" PORT="p{}"></TD>)", pin);
        reached = std::max(reached, pin - 1) + 2;
    }
    fmt::format_to(out, R"(<TD WIDTH="{}"></TD></TR></TABLE>>])", std::max(width - reached, 1));
}

/// An even width keeps the centre on a whole pixel.
int engineWidth(const Slot& slot, int unit) {
    return ((slot.item.width + 2 * marginOf(slot)) / unit + 1) / 2 * 2;
}

std::string writeDot(const Ranks& ranks, int unit) {
    const auto portOf = [&](Pin pin) { return (pin.offset + marginOf(ranks.slots[pin.item])) / unit; };
    std::vector<std::set<int>> pins(ranks.slots.size());
    std::vector<std::size_t> labelledWays(ranks.slots.size());
    for (const Hop& hop : ranks.hops) {
        labelledWays[hop.from.item] += ranks.slots[hop.to.item].item.role == Role::Label ? 1 : 0;
        pins[hop.from.item].insert(portOf(hop.from));
        pins[hop.to.item].insert(portOf(hop.to));
    }
    std::string dot = fmt::format("digraph{{splines=none;nodesep={:.4f};nslimit=8;"
                                  "node[shape=box,label=\"\",fixedsize=true,height=0.03,width=0.02];",
                                  wireGap / 72.0);
    const auto out = std::back_inserter(dot);
    for (std::size_t at = 0; at < ranks.slots.size(); ++at) {
        const Slot& slot = ranks.slots[at];
        const int width = engineWidth(slot, unit);
        fmt::format_to(out, "{}", at);
        if (slot.item.role == Role::Nested && std::ranges::any_of(pins[at], [&](int x) { return x != width / 2; })) {
            writePins(dot, pins[at], width);
        } else {
            pins[at].clear();
            dot += width > 0 ? fmt::format("[width={:.4f}]", width / 72.0) : "";
        }
        // The cases of a switch keep their order, which is also that of the sources of the phis behind it.
        dot += labelledWays[at] > 2 ? "[ordering=out];" : ";";
    }
    const auto nameOf = [&](Pin pin) {
        return pins[pin.item].empty() ? std::to_string(pin.item) : fmt::format("{}:p{}", pin.item, portOf(pin));
    };
    for (const Hop& hop : ranks.hops) {
        fmt::format_to(out, "{}->{}[weight={}];", nameOf(hop.from), nameOf(hop.to), hop.weight);
    }
    return dot + '}';
}

void askEngine(Ranks& ranks, const Engine& engine) {
    int total = 0;
    for (const Slot& slot : ranks.slots) {
        total += slot.item.width + wireGap;
    }
    const int unit = total / widestForEngine + 1;
    const std::vector<int> centres = engine(writeDot(ranks, unit));
    if (centres.size() != ranks.slots.size()) {
        throw Error("Graphviz lost a node of the graph");
    }
    for (std::size_t at = 0; at < centres.size(); ++at) {
        Slot& slot = ranks.slots[at];
        slot.left = (centres[at] - engineWidth(slot, unit) / 2) * unit + marginOf(slot);
    }
}

/// Puts each slot straight under the one that leads to it, which is all that a plain chain needs.
void hangInOrder(Ranks& ranks) {
    std::vector<Hop> hops = ranks.hops;
    std::ranges::stable_sort(hops, {}, [&](const Hop& hop) { return ranks.slots[hop.from.item].rank; });
    for (Slot& slot : ranks.slots) {
        slot.left = -slot.item.width / 2;
    }
    for (const Hop& hop : hops) {
        ranks.slots[hop.to.item].left = ranks.xOf(hop.from) - hop.to.offset;
    }
}

/// Graphviz rounds, and ranks the parts of a disconnected level on their own, so it alone cannot rule out overlaps.
void separate(Ranks& ranks) {
    for (std::vector<std::uint32_t>& rank : ranks.slotsOfRank) {
        std::ranges::stable_sort(
            rank, {}, [&](std::uint32_t at) { return ranks.slots[at].left + ranks.slots[at].item.width / 2; });
        int free = std::numeric_limits<int>::min();
        for (const std::uint32_t at : rank) {
            Slot& slot = ranks.slots[at];
            slot.left = std::max(slot.left, free);
            free = slot.left + slot.item.width + wireGap - 2;
        }
    }
}

/// Graphviz leaves a wire a pixel off where two widths differ in parity.
void straighten(Ranks& ranks) {
    for (const Hop& hop : ranks.hops) {
        const int miss = ranks.xOf(hop.from) - ranks.xOf(hop.to);
        if (ranks.slots[hop.from.item].item.role == Role::Entry && std::abs(miss) <= 2) {
            ranks.slots[hop.from.item].left -= miss;
        } else if (std::abs(miss) <= 2) {
            ranks.slots[hop.to.item].left += miss;
        }
    }
}

int moveToOrigin(Ranks& ranks) {
    int left = std::numeric_limits<int>::max();
    int right = std::numeric_limits<int>::min();
    for (const Slot& slot : ranks.slots) {
        left = std::min(left, slot.left);
        right = std::max(right, slot.left + slot.item.width);
    }
    for (Slot& slot : ranks.slots) {
        slot.left -= left;
    }
    return right - left;
}

/// The x at the other end of each hop that a port has.
std::vector<int> farEnds(const Ranks& ranks, std::uint32_t port) {
    std::vector<int> ends;
    for (const Hop& hop : ranks.hops) {
        if (hop.from.item == port || hop.to.item == port) {
            ends.push_back(ranks.xOf(hop.from.item == port ? hop.to : hop.from));
        }
    }
    return ends;
}

void movePort(Ranks& ranks, std::uint32_t port, int x) {
    const auto isInTheWay = [&](std::uint32_t other) {
        return other != port && std::abs(ranks.slots[other].left - x) < wireGap;
    };
    if (std::ranges::none_of(ranks.slotsOfRank[ranks.slots[port].rank], isInTheWay)) {
        ranks.slots[port].left = x;
    }
}

/// A fork and a join may lie anywhere. Near the middle and in line, they keep nested constructs from drifting sideways.
void alignSpine(Ranks& ranks, int width) {
    constexpr int nearEnough = 48;
    const auto firstWith = [&](Role role) {
        return static_cast<std::uint32_t>(
            std::ranges::find(ranks.slots, role, [](const Slot& slot) { return slot.item.role; }) -
            ranks.slots.begin());
    };
    const std::uint32_t entry = firstWith(Role::Entry);
    const std::uint32_t exit = firstWith(Role::Exit);
    if (entry == ranks.slots.size()) {
        return;
    }
    if (std::vector<int> arms = farEnds(ranks, entry); arms.size() > 1) {
        const std::vector<int> joined = farEnds(ranks, exit);
        arms = joined.empty() ? arms : joined;
        const int nearest = std::ranges::min(arms, {}, [&](int x) { return std::abs(x - width / 2); });
        movePort(ranks, entry, std::abs(nearest - width / 2) <= nearEnough ? nearest : width / 2);
    }
    if (exit != ranks.slots.size()) {
        movePort(ranks, exit, ranks.slots[entry].left);
    }
}

} // namespace

int placeRanks(Ranks& ranks, const Engine& engine) {
    if (ranks.slots.empty()) {
        return 0;
    }
    const bool isChain = std::ranges::all_of(ranks.slotsOfRank, [](const auto& rank) { return rank.size() <= 1; });
    if (isChain || ranks.slots.size() > maxEngineSlots) {
        hangInOrder(ranks);
    } else {
        askEngine(ranks, engine);
        straighten(ranks);
    }
    separate(ranks);
    const int width = moveToOrigin(ranks);
    alignSpine(ranks, width);
    return width;
}

} // namespace phiscope::graph
