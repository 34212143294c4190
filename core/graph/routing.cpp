#include "core/graph/ranks.h"

#include <algorithm>
#include <map>

namespace phiscope::graph {
namespace {

constexpr int trackPitch = 7;
constexpr int arrowRoom = 7;
constexpr int pinPitch = 10;

/// A hop with its place in the gap between two ranks.
struct Run {
    int fromX = 0;
    int toX = 0;
    /// How far below the gap's top it runs sideways. Zero if it is straight or a curve.
    int drop = 0;
};

/// The runs that share one sideways track.
struct Net {
    std::vector<std::uint32_t> runs;
    int left = 0;
    int right = 0;
    int track = 0;
};

class Router {
public:
    Router(const Ranks& ranks, const Level& level) : ranks_(ranks), level_(level), runs_(ranks.hops.size()) {}

    LevelLayout route() {
        choosePins();
        stackRanks();
        LevelLayout layout;
        layout.height = bottoms_.empty() ? 0 : bottoms_.back();
        for (std::size_t at = 0; at < level_.items.size(); ++at) {
            layout.items.push_back({ranks_.slots[at].left, topOf(ranks_.slots[at])});
        }
        for (const std::vector<std::uint32_t>& hops : ranks_.hopsOfLink) {
            layout.links.push_back(trace(hops));
        }
        return layout;
    }

private:
    const Slot& above(std::uint32_t hop) const { return ranks_.slots[ranks_.hops[hop].from.item]; }
    const Slot& below(std::uint32_t hop) const { return ranks_.slots[ranks_.hops[hop].to.item]; }

    int topOf(const Slot& slot) const {
        const bool isCentred = level_.isDataFlow && slot.item.role != Role::Turn;
        return isCentred ? (tops_[slot.rank] + bottoms_[slot.rank] - slot.item.height) / 2 : tops_[slot.rank];
    }

    /// Moves the pins on one side of a box as near to their other ends as they get without meeting.
    void slide(const Slot& box, std::vector<std::uint32_t>& hops, int Run::* own, int Run::* other) {
        const int inset = std::min(level_.isDataFlow ? box.item.width / 4 : 14, box.item.width / 2 - 4);
        const int first = box.left + inset;
        const int last = box.left + box.item.width - inset;
        const int count = static_cast<int>(hops.size());
        const int pitch = std::min(pinPitch, (last - first) / std::max(count - 1, 1));
        std::ranges::stable_sort(hops, {}, [&](std::uint32_t hop) { return runs_[hop].*other; });
        int lowest = first;
        for (int at = 0; at < count; ++at) {
            Run& run = runs_[hops[static_cast<std::size_t>(at)]];
            run.*own = std::clamp(run.*other, lowest, last - (count - 1 - at) * pitch);
            lowest = run.*own + pitch;
        }
    }

    void choosePins() {
        std::vector<std::vector<std::uint32_t>> leaving(ranks_.slots.size());
        std::vector<std::vector<std::uint32_t>> arriving(ranks_.slots.size());
        for (std::uint32_t at = 0; at < runs_.size(); ++at) {
            const Hop& hop = ranks_.hops[at];
            runs_[at] = {ranks_.xOf(hop.from), ranks_.xOf(hop.to)};
            leaving[hop.from.item].push_back(at);
            arriving[hop.to.item].push_back(at);
        }
        for (std::size_t at = 0; at < ranks_.slots.size(); ++at) {
            if (ranks_.slots[at].item.role == Role::Box) {
                slide(ranks_.slots[at], leaving[at], &Run::fromX, &Run::toX);
            }
        }
        for (std::size_t at = 0; at < ranks_.slots.size(); ++at) {
            if (ranks_.slots[at].item.role == Role::Box) {
                slide(ranks_.slots[at], arriving[at], &Run::toX, &Run::fromX);
            }
        }
    }

    /// Both hops of a turn share a track, so that the wire goes across and not up to the turn and back.
    std::vector<Net> netsOf(const std::vector<std::uint32_t>& hops) const {
        std::map<std::pair<bool, std::uint32_t>, Net> nets;
        for (const std::uint32_t at : hops) {
            const Hop& hop = ranks_.hops[at];
            const Run& run = runs_[at];
            const bool leavesTurn = above(at).item.role == Role::Turn;
            const bool turns = leavesTurn || below(at).item.role == Role::Turn;
            if (turns || (!level_.isDataFlow && run.fromX != run.toX)) {
                const auto [left, right] = std::minmax(run.fromX, run.toX);
                const std::uint32_t key = !turns ? hop.bundle : leavesTurn ? hop.from.item : hop.to.item;
                Net& net = nets.try_emplace({turns, key}, Net{{}, left, right}).first->second;
                net.runs.push_back(at);
                net.left = std::min(net.left, left);
                net.right = std::max(net.right, right);
            }
        }
        std::vector<Net> list;
        for (auto& entry : nets) {
            list.push_back(std::move(entry.second));
        }
        return list;
    }

    static bool collide(const Net& a, const Net& b) {
        return a.left < b.right + pinPitch && b.left < a.right + pinPitch;
    }

    /// Crossings if `upper` runs above `lower`. Wires that would lie on each other count as many.
    int costOf(const Net& upper, const Net& lower) const {
        constexpr int overlapCost = 100;
        if (!collide(upper, lower)) {
            return 0;
        }
        int cost = 0;
        for (const std::uint32_t down : upper.runs) {
            cost += runs_[down].toX > lower.left && runs_[down].toX < lower.right ? 1 : 0;
            for (const std::uint32_t up : lower.runs) {
                cost += std::abs(runs_[down].toX - runs_[up].fromX) < 3 ? overlapCost : 0;
            }
        }
        for (const std::uint32_t up : lower.runs) {
            cost += runs_[up].fromX > upper.left && runs_[up].fromX < upper.right ? 1 : 0;
        }
        return cost;
    }

    /// Each net goes where it costs least among those before it. Gives how many tracks they need.
    int layTracks(std::vector<Net> nets) {
        for (auto net = nets.begin(); net != nets.end(); ++net) {
            auto best = net;
            int cost = 0;
            int least = 0;
            for (auto other = net; other != nets.begin();) {
                --other;
                cost += costOf(*net, *other) - costOf(*other, *net);
                best = cost < least ? other : best;
                least = std::min(least, cost);
            }
            std::rotate(best, net, net + 1);
        }
        int tracks = 0;
        for (auto net = nets.begin(); net != nets.end(); ++net) {
            for (auto other = nets.begin(); other != net; ++other) {
                net->track = collide(*net, *other) ? std::max(net->track, other->track + 1) : net->track;
            }
            tracks = std::max(tracks, net->track + 1);
            for (const std::uint32_t run : net->runs) {
                runs_[run].drop = (net->track + 1) * trackPitch;
            }
        }
        return tracks;
    }

    int heightOfGap(const std::vector<std::uint32_t>& hops) {
        const int tracks = layTracks(netsOf(hops));
        int height = tracks > 0 ? (tracks + 1) * trackPitch : 0;
        int least = 0;
        bool hasArrow = false;
        for (const std::uint32_t hop : hops) {
            const bool isBetweenBoxes = above(hop).item.height > 0 && below(hop).item.height > 0;
            hasArrow = hasArrow || below(hop).item.role == Role::Box;
            least = std::max(least, isBetweenBoxes ? trackPitch : 0);
            if (level_.isDataFlow) {
                // A curve that goes far sideways needs height, or it cannot be told from its neighbours.
                least = std::max(least, 12 + std::min(std::abs(runs_[hop].toX - runs_[hop].fromX) / 10, 40));
            }
        }
        return std::max(height, least) + (hasArrow ? arrowRoom : 0);
    }

    void stackRanks() {
        std::vector<std::vector<std::uint32_t>> hopsBelow(ranks_.slotsOfRank.size());
        for (std::uint32_t hop = 0; hop < runs_.size(); ++hop) {
            hopsBelow[above(hop).rank].push_back(hop);
        }
        int y = 0;
        for (std::size_t rank = 0; rank < hopsBelow.size(); ++rank) {
            int height = 0;
            for (const std::uint32_t slot : ranks_.slotsOfRank[rank]) {
                height = std::max(height, ranks_.slots[slot].item.height);
            }
            tops_.push_back(y);
            bottoms_.push_back(y + height);
            y += height + (hopsBelow[rank].empty() && height > 0 ? 2 * trackPitch : heightOfGap(hopsBelow[rank]));
        }
    }

    std::vector<Point> trace(const std::vector<std::uint32_t>& hops) const {
        const Slot& source = above(hops.front());
        std::vector<Point> points{{runs_[hops.front()].fromX, topOf(source) + source.item.height}};
        for (const std::uint32_t hop : hops) {
            const Run& run = runs_[hop];
            const int top = bottoms_[above(hop).rank];
            const int bottom = tops_[below(hop).rank] - (below(hop).item.role == Role::Box ? arrowRoom - 2 : 0);
            points.push_back({run.fromX, top + run.drop});
            points.push_back({run.toX, run.drop > 0 ? top + run.drop : std::max(top, bottom)});
        }
        points.push_back({runs_[hops.back()].toX, topOf(below(hops.back()))});
        return points;
    }

    const Ranks& ranks_;
    const Level& level_;
    std::vector<Run> runs_;
    std::vector<int> tops_;
    std::vector<int> bottoms_;
};

} // namespace

LevelLayout routeRanks(const Ranks& ranks, const Level& level) {
    return Router(ranks, level).route();
}

} // namespace phiscope::graph
