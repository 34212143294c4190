#include "core/compare/align.h"

#include <algorithm>
#include <unordered_map>

namespace phiscope::compare {
namespace {

// The best alignment costs the product of the lengths, so it is sought only where that is this many times their sum.
constexpr std::size_t cellsPerElement = 128;

struct Keyed {
    Hash key;
    std::uint32_t position;
};
using Run = std::span<const Keyed>;
using Aligner = std::vector<Pair> (*)(Run, Run);

/// Pairs the first occurrence of each key with the first, the second with the second, and so on.
std::vector<Pair> byOccurrence(Run first, Run second, bool onlyUnique) {
    struct Occurrences {
        std::vector<std::uint32_t> inSecond;
        std::size_t inFirst = 0;
        std::size_t taken = 0;
    };
    std::unordered_map<Hash, Occurrences> keys(first.size());
    for (const Keyed& element : first) {
        ++keys[element.key].inFirst;
    }
    for (const Keyed& element : second) {
        if (const auto found = keys.find(element.key); found != keys.end()) {
            found->second.inSecond.push_back(element.position);
        }
    }
    std::vector<Pair> pairs;
    for (const Keyed& element : first) {
        Occurrences& key = keys[element.key];
        if (key.taken < key.inSecond.size() && (!onlyUnique || key.inFirst + key.inSecond.size() == 2)) {
            pairs.push_back({element.position, key.inSecond[key.taken++]});
        }
    }
    return longestRising(pairs);
}

std::vector<Pair> longestCommon(Run first, Run second) {
    // The length of the answer for each two tails.
    std::vector<std::uint16_t> table((first.size() + 1) * (second.size() + 1));
    const auto length = [&](std::size_t a, std::size_t b) -> std::uint16_t& {
        return table[a * (second.size() + 1) + b];
    };
    for (std::size_t a = first.size(); a-- > 0;) {
        for (std::size_t b = second.size(); b-- > 0;) {
            length(a, b) =
                first[a].key == second[b].key ? length(a + 1, b + 1) + 1 : std::max(length(a + 1, b), length(a, b + 1));
        }
    }
    std::vector<Pair> pairs;
    for (std::size_t a = 0, b = 0; length(a, b) > 0;) {
        if (first[a].key == second[b].key) {
            pairs.push_back({first[a++].position, second[b++].position});
        } else {
            ++(length(a + 1, b) >= length(a, b + 1) ? a : b);
        }
    }
    return pairs;
}

std::vector<Pair> byUniqueKeys(Run first, Run second) {
    return byOccurrence(first, second, true);
}

std::vector<Pair> byAnyKeys(Run first, Run second) {
    return first.size() * second.size() <= cellsPerElement * (first.size() + second.size())
               ? longestCommon(first, second)
               : byOccurrence(first, second, false);
}

/// The same start and the same end need no search.
void alignGap(Run first, Run second, Aligner aligner, std::vector<Pair>& pairs) {
    for (; !first.empty() && !second.empty() && first[0].key == second[0].key;
         first = first.subspan(1), second = second.subspan(1)) {
        pairs.push_back({first[0].position, second[0].position});
    }
    std::size_t tail = 0;
    while (tail < std::min(first.size(), second.size()) && first.rbegin()[static_cast<std::ptrdiff_t>(tail)].key ==
                                                               second.rbegin()[static_cast<std::ptrdiff_t>(tail)].key) {
        ++tail;
    }
    if (tail < std::min(first.size(), second.size())) {
        const std::vector<Pair> middle = aligner(first.first(first.size() - tail), second.first(second.size() - tail));
        pairs.insert(pairs.end(), middle.begin(), middle.end());
    }
    for (; tail > 0; --tail) {
        pairs.push_back({first[first.size() - tail].position, second[second.size() - tail].position});
    }
}

} // namespace

std::vector<Pair> longestRising(std::span<const Pair> pairs) {
    // For each length, the pair that ends a run of that length lowest.
    std::vector<std::uint32_t> ends;
    std::vector<std::uint32_t> before(pairs.size());
    for (std::uint32_t at = 0; at < pairs.size(); ++at) {
        const auto place = std::ranges::lower_bound(ends, pairs[at][Second], {},
                                                    [&](std::uint32_t end) { return pairs[end][Second]; });
        before[at] = place == ends.begin() ? none : *std::prev(place);
        if (place == ends.end()) {
            ends.push_back(at);
        } else {
            *place = at;
        }
    }
    std::vector<Pair> run;
    for (std::uint32_t at = ends.empty() ? none : ends.back(); at != none; at = before[at]) {
        run.push_back(pairs[at]);
    }
    std::ranges::reverse(run);
    return run;
}

void alignGaps(std::vector<Pair>& pairs, Pair ends, const KeyOf& keyOf) {
    std::array<std::vector<Keyed>, 2> gap;
    for (const Aligner aligner : {byUniqueKeys, byAnyKeys}) {
        std::vector<Pair> refined;
        Pair start{};
        pairs.push_back(ends);
        for (const Pair end : pairs) {
            for (const Side side : sides) {
                gap[side].clear();
                for (std::uint32_t at = start[side]; at < end[side]; ++at) {
                    if (const Hash key = keyOf(side, at); key != 0) {
                        gap[side].push_back({key, at});
                    }
                }
                start[side] = end[side] + 1;
            }
            alignGap(gap[First], gap[Second], aligner, refined);
            refined.push_back(end);
        }
        refined.pop_back();
        pairs = std::move(refined);
    }
}

} // namespace phiscope::compare
