#pragma once

#include "core/blame/trace.h"

namespace phiscope::blame {

/// Finds, for each number that one build computed in an invocation, the same number in another build's run of it.
/// Numbers are the same if they have the same term: the same operations on the same inputs, whatever moved them about
/// in between. Where the compiler rewrote a term, its value shows which one it stands for.
class Pairing {
public:
    enum class Grade : std::uint8_t {
        /// A constant, which any build may have.
        Given,
        Exact,
        /// It has the value of something that the reference computed otherwise.
        Alike,
        /// The reference has nothing like it.
        Novel,
    };

    struct Match {
        Grade grade = Grade::Given;
        std::uint64_t term = 0;
        /// Its bits if nothing before it had been rounded otherwise.
        std::uint64_t bits = 0;
        DatumId partner = noDatum;
        /// For a novel one: the earliest novel datum that it comes from, and its own operand on the way there.
        DatumId root = noDatum;
        DatumId towardsRoot = noDatum;
    };

    /// The traces must outlive it. What a `forgiven` instruction of the guilty module gives or passes on is taken for
    /// what was due in its place, so that the numbers which follow from a fault find their partners too.
    Pairing(const Trace& reference, const Trace& guilty, spirv::InstructionId forgiven = {});

    /// For a datum of the guilty trace. A move has its source's.
    const Match& operator[](DatumId datum) const { return matches_[guilty_[datum].source]; }
    [[nodiscard]] std::uint64_t termInReference(DatumId datum) const { return terms_[reference_[datum].source]; }
    /// The first datum of the guilty trace that stands for one of the reference, or none.
    [[nodiscard]] DatumId claimantOf(DatumId inReference) const;

    /// What the reference made of the very same operands, with another operation or in another order, and the guilty
    /// trace never did. None if there is no such thing.
    [[nodiscard]] DatumId siblingOf(DatumId datum) const;
    /// What the reference made next of the very same operands, and the guilty trace made too seldom: an expression that
    /// stands twice in the source may be right in one place and wrong in the other.
    [[nodiscard]] DatumId twinOf(DatumId datum) const;
    /// Whether the guilty trace computes a datum of the reference less often than the reference does.
    [[nodiscard]] bool isOwed(DatumId inReference) const;
    /// The datum of the reference that did the same, at about that time, to operands that are most nearly the same.
    [[nodiscard]] DatumId nearestMissOf(DatumId datum) const;

    /// The first test that both make of the same term, and that rounding decided otherwise. None if there is none.
    [[nodiscard]] DatumId partedByRounding() const { return parted_; }

private:
    using Index = std::vector<std::pair<std::uint64_t, DatumId>>;

    struct Claim {
        DatumId first = noDatum;
        std::size_t count = 0;
    };

    static std::span<const std::pair<std::uint64_t, DatumId>> lookUp(const Index& index, std::uint64_t key);

    void indexReference();
    void pair(DatumId datum);
    void pairTest(DatumId datum);
    bool pairByTerm(DatumId datum);
    bool pairWithWhatWasDue(DatumId datum);
    /// Whether it came by way of the forgiven instruction, and so may be another number than was meant.
    [[nodiscard]] bool isMisplaced(DatumId operand) const;
    [[nodiscard]] bool hasMisplacedOperand(DatumId datum) const;
    /// The datum of the reference at which the two were last seen to agree.
    [[nodiscard]] DatumId placeBefore(DatumId datum) const;
    [[nodiscard]] DatumId findByOperandValues(DatumId datum) const;
    [[nodiscard]] DatumId findByValue(DatumId datum) const;
    [[nodiscard]] DatumId findRemainder(DatumId datum) const;
    [[nodiscard]] DatumId findAmongRelatives(DatumId datum) const;
    [[nodiscard]] bool hasSameOperands(DatumId inReference, DatumId datum) const;
    [[nodiscard]] bool hasCloseOperands(DatumId inReference, DatumId datum) const;
    [[nodiscard]] bool isClose(DatumId inReference, DatumId datum) const;
    void adopt(DatumId datum, DatumId partner, Grade grade);

    const Trace& reference_;
    const Trace& guilty_;
    /// By a datum of the reference: its term, whether it comes from constants alone, and how large the numbers were
    /// whose rounding it bears.
    std::vector<std::uint64_t> terms_;
    std::vector<bool> isFixed_;
    std::vector<float> referenceScales_;
    Index byTerm_;
    Index byOperandValues_;
    Index byOperandTerm_;
    Index byInteger_;
    std::vector<std::pair<double, DatumId>> byReal_;

    std::vector<Match> matches_;
    std::vector<float> guiltyScales_;
    std::vector<bool> isForgiven_;
    std::unordered_map<std::uint64_t, Claim> claims_;
    /// How often a branch has tested a term.
    std::unordered_map<std::uint64_t, std::size_t> trips_;
    DatumId latestPartner_ = 0;
    DatumId parted_ = noDatum;
};

/// The source of a datum, or of what it negates.
DatumId withoutNegation(const Trace& trace, DatumId datum);

} // namespace phiscope::blame
