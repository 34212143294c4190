#pragma once

#include "core/blame/judgement.h"
#include "core/blame/pairing.h"

namespace phiscope::blame {

/// One invocation as two builds ran it, and where the guilty one stands in the reference's course.
/// The traces must outlive it.
struct PairedTraces {
    PairedTraces(const Trace& ofReference, const Trace& ofGuilty)
        : reference(ofReference), guilty(ofGuilty), pairing(ofReference, ofGuilty) {}

    const Trace& reference;
    const Trace& guilty;
    const Pairing pairing;

    [[nodiscard]] DatumId endOfTime() const { return static_cast<DatumId>(guilty.data.size()); }
    [[nodiscard]] Deed deedOf(DatumId datum) const {
        return {guilty.eventOf(datum).instruction, guilty.eventOf(datum).choice};
    }
    /// Where ids have survived, a branch that tests the right thing can be seen to go the other way.
    [[nodiscard]] bool hasSwappedTargets(DatumId branch) const;
    /// Whether the guilty side is seen to be on the right way at a datum.
    [[nodiscard]] bool marksProgress(DatumId datum) const;
    /// The last that the guilty side computed of what the reference had computed before a datum of its own.
    [[nodiscard]] DatumId positionBefore(DatumId inReference) const;
    [[nodiscard]] DatumId lastExactBefore(DatumId datum) const;
};

/// Something that the guilty side decided or left behind, and the reference did not.
struct Anomaly {
    /// Where in the guilty trace it began.
    DatumId time = 0;
    /// A test or a result of the guilty side; none for a result that is missing.
    DatumId actual = noDatum;
    /// The reference's result, if this is about one that it has.
    DatumId expected = noDatum;
    bool isResult = false;
};

/// Walks back from each anomaly, the earliest first, to the instructions that can have caused it.
/// `trust` scales their weights.
std::vector<Charge> chargesFor(const PairedTraces& traces, std::span<const Anomaly> anomalies, double trust);

} // namespace phiscope::blame
