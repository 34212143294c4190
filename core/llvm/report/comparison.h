#pragma once

#include "core/llvm/build.h"

#include <span>

namespace phiscope::llvm {

/// A figure of two builds.
struct FigureChange {
    /// `Vector registers`, and in JSON `vgprs`.
    std::string_view label;
    std::string_view key;
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    /// By more than the tolerance. Both are false for a figure that is only shown.
    bool isWorse = false;
    bool isBetter = false;
};

/// What stands in the same place of two builds: a source line and what it was before an edit, or else instructions of
/// the same opcode in the same function.
struct PlaceChange {
    /// The later build's, if it has one.
    SourceLine source;
    Cost before;
    Cost after;
    /// Its machine instructions on each side.
    std::vector<std::uint32_t> instructionsBefore;
    std::vector<std::uint32_t> instructionsAfter;

    std::int64_t change() const {
        return static_cast<std::int64_t>(after.estimate) - static_cast<std::int64_t>(before.estimate);
    }
};

struct Comparison {
    enum class Verdict : std::uint8_t { Same, Cheaper, Dearer, Mixed };

    /// Of the later build.
    Verdict verdict = Verdict::Same;
    std::vector<FigureChange> figures;
    /// The largest change first.
    std::vector<PlaceChange> places;

    bool isRegression() const { return verdict == Verdict::Dearer || verdict == Verdict::Mixed; }
    /// The first of `places`. The others have other instructions at the same cost.
    std::span<const PlaceChange> placesWithNewEstimate() const;
    /// `dearer: estimate 120 to 150, waves 16 to 12`
    std::string summary() const;
};

/// The estimate, the registers that a wave is given, the waves and the scratch memory decide. The estimate counts only
/// if it changes by more than `tolerance`, a share of 1.
Comparison compare(const Build& before, const Build& after, double tolerance = 0);

/// `same`, `cheaper`, `dearer`, `mixed`
std::string_view nameOf(Comparison::Verdict verdict);

} // namespace phiscope::llvm
