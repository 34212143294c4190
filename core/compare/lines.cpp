#include "core/compare/lines.h"

#include <algorithm>
#include <map>

namespace phiscope::compare {
namespace {

/// For each row, how many paired rows of control flow, and how many paired fixed rows, come before it.
std::vector<std::pair<std::uint32_t, std::uint32_t>> positionsIn(const Alignment& alignment, Side side) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> before;
    std::pair<std::uint32_t, std::uint32_t> passed;
    for (std::uint32_t at = 0; at < alignment.digests[side].rows.size(); ++at) {
        before.push_back(passed);
        if (alignment.row(side, at).isFixed() && alignment.matching.partner(side, at) != none) {
            passed.first += alignment.row(side, at).bond == Bond::Control ? 1 : 0;
            ++passed.second;
        }
    }
    return before;
}

/// Whether a line is a `} else {` with nothing after it.
bool isIdleArm(const Alignment& alignment, const Line& line) {
    return std::ranges::all_of(sides, [&](Side side) {
        return !line.has(side) ||
               (alignment.row(side, line.rows[side]).shown.kind == ir::RowKind::SecondArm &&
                alignment.modules[side][alignment.row(side, line.rows[side]).shown.node].kind == ir::NodeKind::If &&
                alignment.row(side, line.rows[side] + 1).shown.kind == ir::RowKind::Close);
    });
}

void listInterface(const Alignment& alignment, std::vector<Line>& lines) {
    const auto& [first, second] = alignment.digests;
    auto a = first.interface.begin();
    auto b = second.interface.begin();
    while (a != first.interface.end() || b != second.interface.end()) {
        const auto order = a == first.interface.end()    ? std::strong_ordering::greater
                           : b == second.interface.end() ? std::strong_ordering::less
                                                         : first.items[*a].position() <=> second.items[*b].position();
        if (std::is_eq(order)) {
            const bool isSame = first.items[*a].detail == second.items[*b].detail;
            lines.push_back({isSame ? Change::Same : Change::Changed, true, {*a++, *b++}});
        } else {
            lines.push_back(std::is_lt(order) ? Line{Change::Removed, true, {*a++, none}}
                                              : Line{Change::Added, true, {none, *b++}});
        }
    }
}

void listCode(const Alignment& alignment, std::vector<Line>& lines) {
    const Matching& matching = alignment.matching;
    const std::array positions{positionsIn(alignment, First), positionsIn(alignment, Second)};
    const auto staysPut = [&](Pair rows) {
        const auto [region, epoch] = positions[First][rows[First]];
        const auto [otherRegion, otherEpoch] = positions[Second][rows[Second]];
        const Bond bond = std::max(alignment.row(First, rows[First]).bond, alignment.row(Second, rows[Second]).bond);
        return bond == Bond::Free || (bond == Bond::Region ? region == otherRegion : epoch == otherEpoch);
    };
    const auto add = [&](Line line) {
        if (!isIdleArm(alignment, line)) {
            lines.push_back(line);
        }
    };
    // Partners that only changed their order are listed in that of the first side.
    const auto addRow = [&](Side side, std::uint32_t row) {
        Pair rows{matching.partner(side, row), matching.partner(side, row)};
        rows[side] = row;
        const bool isPaired = matching.partner(side, row) != none;
        const bool isSame = isPaired && matching.areSame(rows);
        if (!isPaired || !staysPut(rows)) {
            rows[otherThan(side)] = none;
            add({isSame ? Change::Moved : side == First ? Change::Removed : Change::Added, false, rows});
        } else if (side == First) {
            add({isSame ? Change::Same : Change::Changed, false, rows});
        }
    };
    std::vector<Pair> stops = matching.inOrder();
    stops.push_back(
        {static_cast<std::uint32_t>(positions[First].size()), static_cast<std::uint32_t>(positions[Second].size())});
    Pair next{};
    for (const Pair stop : stops) {
        for (const Side side : sides) {
            for (; next[side] < stop[side]; ++next[side]) {
                addRow(side, next[side]);
            }
            ++next[side];
        }
        if (stop != stops.back()) {
            addRow(First, stop[First]);
        }
    }
}

} // namespace

bool Alignment::differsInMatrixOrder() const {
    std::map<Hash, bool> isRowMajor;
    for (const Digest& side : digests) {
        for (const Item& item : side.items) {
            if (item.isRowMajor &&
                isRowMajor.try_emplace(item.key, *item.isRowMajor).first->second != *item.isRowMajor) {
                return true;
            }
        }
    }
    return false;
}

std::vector<Line> listLines(const Alignment& alignment) {
    std::vector<Line> lines;
    listInterface(alignment, lines);
    listCode(alignment, lines);
    return lines;
}

} // namespace phiscope::compare
