#include "core/compare/match.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

// Each round sees through one more phi.
constexpr int fingerprintRounds = 3;

bool opens(const Row& row) {
    return row.shown.kind == ir::RowKind::Open;
}

bool isFunction(const Row& row) {
    return opens(row) && row.shown.depth == 0;
}

/// These go with the row that opens their construct.
bool continuesConstruct(const Row& row) {
    return row.shown.kind == ir::RowKind::SecondArm || row.shown.kind == ir::RowKind::Close;
}

} // namespace

Matching::Matching(const Digest& first, const Digest& second) : digests_{&first, &second} {
    for (const Side side : sides) {
        partners_[side].assign(ends()[side], none);
        takeFingerprints(side);
    }
    // From the surest evidence to the weakest, so that a guess never takes a row from its true partner.
    alignFixedRows();
    pairOutputs();
    pairOperands(SameOrigins);
    pairUniqueRows();
    for (const Likeness likeness : {SameOrigins, SameNeighbours, SameLabel}) {
        pairOperands(likeness);
        pairInGaps(likeness);
    }
    pairOperands(SameKind);
    pairOperands(Unpaired);
    findOrder();
}

Pair Matching::ends() const {
    return {static_cast<std::uint32_t>(digests_[First]->rows.size()),
            static_cast<std::uint32_t>(digests_[Second]->rows.size())};
}

std::span<const Lane> Matching::operands(Side side, std::uint32_t index) const {
    return digests_[side]->lanesOf(row(side, index).operands);
}

void Matching::takeFingerprints(Side side) {
    const std::vector<Row>& rows = digests_[side]->rows;
    const auto over = [&](std::uint32_t at, const auto& hashOfRow) {
        return foldLanes(rows[at], operands(side, at), [&](const Lane& lane) {
            return lane.row == none ? lane.leaf : hashOf(hashOfRow(lane.row), lane.index);
        });
    };
    for (std::uint32_t at = 0; at < rows.size(); ++at) {
        neighbours_[side].push_back(over(at, [&](std::uint32_t operand) { return rows[operand].label; }));
    }
    std::vector<Hash>& origins = origins_[side] = neighbours_[side];
    for (int round = 0; round < fingerprintRounds; ++round) {
        const std::vector<Hash> earlier = origins;
        for (std::uint32_t at = 0; at < rows.size(); ++at) {
            const std::vector<Hash>& known = rows[at].kind == hashOf(ir::Op::Phi) ? earlier : origins;
            origins[at] = over(at, [&](std::uint32_t operand) { return known[operand]; });
        }
    }
    // A loop has no operand, so it is known by what happens in it.
    for (std::vector<Hash>* hashes : {&neighbours_[side], &origins}) {
        std::vector<Hash> sums(rows.size() + 1);
        for (std::uint32_t at = 0; at < rows.size(); ++at) {
            sums[at + 1] = sums[at] + (rows[at].bond >= Bond::Output ? (*hashes)[at] : 0);
        }
        for (std::uint32_t at = 0; at < rows.size(); ++at) {
            if (opens(rows[at]) && (hashes == &origins || rows[at].operands.count == 0)) {
                (*hashes)[at] = hashOf((*hashes)[at], sums[rows[at].close] - sums[at]);
            }
        }
    }
}

Hash Matching::fingerprint(Likeness likeness, Side side, std::uint32_t index) const {
    switch (likeness) {
    case SameOrigins: return origins_[side][index];
    case SameNeighbours: return neighbours_[side][index];
    case SameLabel: return row(side, index).label;
    default: return row(side, index).kind;
    }
}

Matching::Likeness Matching::likenessOf(const Lane& first, const Lane& second) const {
    if (first.row == none || second.row == none) {
        return first.row == second.row && first.leaf == second.leaf ? Partners : Unlike;
    }
    if (partner(First, first.row) == second.row) {
        return first.index == second.index ? Partners : Unlike;
    }
    if (partner(First, first.row) != none || partner(Second, second.row) != none || row(First, first.row).isFixed() ||
        row(Second, second.row).isFixed()) {
        return Unlike;
    }
    for (const Likeness likeness : {SameOrigins, SameNeighbours, SameLabel, SameKind}) {
        if (fingerprint(likeness, First, first.row) == fingerprint(likeness, Second, second.row)) {
            return first.index == second.index ? likeness : std::min(likeness, SameLabel);
        }
    }
    const bool areAlike = first.index == second.index && row(First, first.row).bond != Bond::Free &&
                          row(Second, second.row).bond != Bond::Free;
    return areAlike ? Unpaired : Unlike;
}

bool Matching::correspond(std::span<const Lane> first, std::span<const Lane> second) const {
    return std::ranges::equal(first, second,
                              [&](const Lane& a, const Lane& b) { return likenessOf(a, b) == Partners; });
}

bool Matching::areSame(Pair rows) const {
    const std::span<const Lane> a = operands(First, rows[First]);
    const std::span<const Lane> b = operands(Second, rows[Second]);
    const std::size_t half = row(First, rows[First]).commuting;
    return row(First, rows[First]).label == row(Second, rows[Second]).label &&
           (correspond(a, b) ||
            (half > 0 && correspond(a.first(half), b.subspan(half, half)) &&
             correspond(a.subspan(half, half), b.first(half)) && correspond(a.subspan(2 * half), b.subspan(2 * half))));
}

void Matching::pair(Pair rows) {
    partners_[First][rows[First]] = rows[Second];
    partners_[Second][rows[Second]] = rows[First];
}

void Matching::alignFixedRows() {
    const auto addOtherRows = [&] {
        std::vector<Pair> all = fixed_;
        for (const Pair rows : fixed_) {
            for (const auto other : {&Row::secondArm, &Row::close}) {
                const Pair both{row(First, rows[First]).*other, row(Second, rows[Second]).*other};
                if (both[First] != none && both[Second] != none) {
                    all.push_back(both);
                }
            }
        }
        std::ranges::sort(all);
        all.erase(std::unique(all.begin(), all.end()), all.end());
        fixed_ = longestRising(all);
    };
    alignGaps(fixed_, ends(),
              [&](Side side, std::uint32_t at) { return isFunction(row(side, at)) ? row(side, at).kind : 0; });
    addOtherRows();
    for (const Likeness likeness : {SameOrigins, SameNeighbours, SameLabel, SameKind}) {
        alignGaps(fixed_, ends(), [&](Side side, std::uint32_t at) {
            const Row& candidate = row(side, at);
            return candidate.isFixed() && !continuesConstruct(candidate) ? fingerprint(likeness, side, at) : 0;
        });
        addOtherRows();
    }
    for (const Pair rows : fixed_) {
        pair(rows);
    }
}

/// Between two pairs of fixed rows, stores to outputs may come in any order.
void Matching::pairOutputs() {
    std::unordered_map<Hash, std::uint32_t> waiting;
    for (const Side side : sides) {
        std::uint32_t passed = 0;
        for (std::uint32_t at = 0; at < ends()[side]; ++at) {
            passed += row(side, at).isFixed() && partner(side, at) != none ? 1 : 0;
            if (row(side, at).bond != Bond::Output) {
                continue;
            }
            const Hash key = hashOf(passed, row(side, at).label);
            if (side == First) {
                waiting.try_emplace(key, at);
            } else if (const auto found = waiting.extract(key)) {
                pair({found.mapped(), at});
            }
        }
    }
}

void Matching::pairUniqueRows() {
    constexpr std::uint32_t several = none - 1;
    std::unordered_map<Hash, Pair> rowsOf;
    for (const Side side : sides) {
        for (std::uint32_t at = 0; at < ends()[side]; ++at) {
            if (partner(side, at) == none && !row(side, at).isFixed()) {
                std::uint32_t& only = rowsOf.try_emplace(origins_[side][at], Pair{none, none}).first->second[side];
                only = only == none ? at : several;
            }
        }
    }
    for (const auto& [hash, rows] : rowsOf) {
        if (rows[First] < several && rows[Second] < several) {
            pair(rows);
        }
    }
}

/// What partners use are likely partners too, wherever they stand.
void Matching::pairOperands(Likeness least) {
    std::vector<Pair> pending;
    for (std::uint32_t at = ends()[First]; at-- > 0;) {
        if (partner(First, at) != none) {
            pending.push_back({at, partner(First, at)});
        }
    }
    while (!pending.empty()) {
        const Pair rows = pending.back();
        pending.pop_back();
        const std::span<const Lane> a = operands(First, rows[First]);
        const std::span<const Lane> b = operands(Second, rows[Second]);
        const std::size_t commuting = row(First, rows[First]).commuting;
        const std::size_t half = commuting == row(Second, rows[Second]).commuting ? commuting : 0;
        const auto crossed = [&](std::size_t at) { return at < 2 * half ? (at + half) % (2 * half) : at; };
        int gainOfCrossing = 0;
        for (std::size_t at = 0; at < 2 * half; ++at) {
            gainOfCrossing += likenessOf(a[at], b[crossed(at)]) - likenessOf(a[at], b[at]);
        }
        for (std::size_t at = 0; at < std::min(a.size(), b.size()); ++at) {
            const Lane& other = b[gainOfCrossing > 0 ? crossed(at) : at];
            if (const Likeness likeness = likenessOf(a[at], other); likeness >= least && likeness != Partners) {
                pending.push_back({a[at].row, other.row});
                pair(pending.back());
            }
        }
    }
}

void Matching::pairInGaps(Likeness likeness) {
    findOrder();
    alignGaps(inOrder_, ends(), [&](Side side, std::uint32_t at) {
        return partner(side, at) == none && !row(side, at).isFixed() ? fingerprint(likeness, side, at) : 0;
    });
    for (const Pair rows : inOrder_) {
        pair(rows);
    }
}

void Matching::findOrder() {
    std::vector<Pair> candidates;
    auto next = fixed_.begin();
    for (std::uint32_t at = 0; at < ends()[First]; ++at) {
        const std::uint32_t other = partner(First, at);
        const bool isFixed = next != fixed_.end() && (*next)[First] == at;
        if (isFixed || (other != none && (next == fixed_.begin() || other > (*std::prev(next))[Second]) &&
                        (next == fixed_.end() || other < (*next)[Second]))) {
            candidates.push_back({at, other});
        }
        next += isFixed ? 1 : 0;
    }
    // No candidate crosses a pair of fixed rows, so a longest run has all of those.
    inOrder_ = longestRising(candidates);
}

} // namespace phiscope::compare
