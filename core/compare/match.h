#pragma once

#include "core/compare/align.h"
#include "core/compare/digest.h"

namespace phiscope::compare {

/// Pairs the rows of two digests that play the same part, whether or not they are still the same.
/// Digests that differ only in the order of their unfixed rows are paired completely.
class Matching {
public:
    /// The digests must outlive it.
    Matching(const Digest& first, const Digest& second);

    /// The row on the other side, or none.
    std::uint32_t partner(Side side, std::uint32_t row) const { return partners_[side][row]; }
    /// As many pairs as can be listed side by side without reordering either. All pairs of fixed rows are among them.
    const std::vector<Pair>& inOrder() const { return inOrder_; }

    /// Whether they are the same leaves, and the same lanes of partners.
    bool correspond(std::span<const Lane> first, std::span<const Lane> second) const;
    /// Whether two rows do the same to operands that correspond.
    bool areSame(Pair rows) const;

private:
    /// Each says more of two rows than the one before: both lack a partner; they have one op; one label; operands with
    /// the same labels too; and all that they depend on is alike, as far as a few phis back.
    enum Likeness : std::uint8_t { Unlike, Unpaired, SameKind, SameLabel, SameNeighbours, SameOrigins, Partners };

    void takeFingerprints(Side side);
    Hash fingerprint(Likeness likeness, Side side, std::uint32_t row) const;
    Likeness likenessOf(const Lane& first, const Lane& second) const;
    const Row& row(Side side, std::uint32_t index) const { return digests_[side]->rows[index]; }
    std::span<const Lane> operands(Side side, std::uint32_t index) const;
    Pair ends() const;

    void pair(Pair rows);
    void alignFixedRows();
    void pairOutputs();
    void pairUniqueRows();
    void pairOperands(Likeness least);
    void pairInGaps(Likeness likeness);
    void findOrder();

    std::array<const Digest*, 2> digests_;
    std::array<std::vector<Hash>, 2> neighbours_;
    std::array<std::vector<Hash>, 2> origins_;
    std::array<std::vector<std::uint32_t>, 2> partners_;
    std::vector<Pair> fixed_;
    std::vector<Pair> inOrder_;
};

} // namespace phiscope::compare
