// Finds what two builds did differently in one invocation, and whether either is at fault.

#include "core/blame/paired_traces.h"

namespace phiscope::blame {
namespace {

using Grade = Pairing::Grade;

class BuildJudge {
public:
    BuildJudge(const Trace& reference, const Trace& guilty) : traces_(reference, guilty) {}

    Judgement judge(bool wasStopped) && {
        std::vector<Anomaly> anomalies = wrongResults();
        const bool sharesWrongly = std::ranges::any_of(guilty_.data, [&](const Datum& datum) {
            return datum.origin == Datum::Origin::Shared && pairing_[datum.source].grade == Grade::Novel;
        });
        const bool isCutShort = !guilty_.isWhole && (wasStopped || reference_.isWhole);
        const bool hasWrongResults = !anomalies.empty();
        addWrongTests(anomalies);
        std::ranges::stable_sort(anomalies, {}, &Anomaly::time);
        if (anomalies.empty() || (!hasWrongResults && !sharesWrongly && !isCutShort)) {
            clearAll(anomalies);
            return std::move(judgement_);
        }
        if (wasSteeredByOpenValue(reference_)) {
            judgement_.kind = Judgement::Kind::Undefined;
        } else if (pairing_.partedByRounding() != noDatum &&
                   pairing_.partedByRounding() <= lastMomentOfAgreement(anomalies)) {
            judgement_.kind = Judgement::Kind::Rounding;
        } else {
            accuse(anomalies);
        }
        return std::move(judgement_);
    }

private:
    static bool putsBackWhatWasThere(const Trace& trace, std::uint64_t place, DatumId stored) {
        const Datum& source = trace[trace[stored].source];
        return source.origin == Datum::Origin::Loaded && source.meaning == place;
    }

    /// Also notes the excuses of those that it leaves out.
    std::vector<Anomaly> wrongResults() {
        std::vector<Anomaly> anomalies;
        const auto excuse = [&](Judgement::Kind kind) { judgement_.kind = std::max(judgement_.kind, kind); };
        const auto add = [&](DatumId actual, DatumId expected) {
            const DatumId time =
                actual != noDatum ? std::min(actual, pairing_[actual].root) : traces_.positionBefore(expected) + 1;
            anomalies.push_back({time, actual, expected, true});
        };
        if (!reference_.isWhole || !guilty_.isWhole) {
            return anomalies;
        }
        for (const auto& [place, expected] : reference_.results) {
            const auto found = guilty_.results.find(place);
            const DatumId actual = found != guilty_.results.end() ? found->second : noDatum;
            const bool isUndefined =
                actual != noDatum && guilty_[guilty_[actual].source].origin == Datum::Origin::Undefined;
            if (actual == noDatum ? putsBackWhatWasThere(reference_, place, expected)
                                  : !isUndefined && resultsAgree(reference_[expected], guilty_[actual])) {
                continue;
            }
            if (reference_[expected].isOpen) {
                excuse(Judgement::Kind::Undefined);
            } else if (actual != noDatum && pairing_[actual].term == pairing_.termInReference(expected)) {
                excuse(Judgement::Kind::Rounding);
            } else {
                add(actual, expected);
            }
        }
        for (const auto& [place, actual] : guilty_.results) {
            if (!reference_.results.contains(place) && !putsBackWhatWasThere(guilty_, place, actual) &&
                !guilty_[actual].isOpen) {
                add(actual, noDatum);
            }
        }
        return anomalies;
    }

    void addWrongTests(std::vector<Anomaly>& anomalies) const {
        // What a stopped reference never came to cannot be held against the other.
        const DatumId end = reference_.isWhole ? traces_.endOfTime()
                                               : traces_.positionBefore(static_cast<DatumId>(reference_.data.size()));
        std::set<DatumId> roots;
        for (DatumId id = 0; id < end; ++id) {
            if (!guilty_[id].isTest()) {
                continue;
            }
            if (pairing_[id].grade == Grade::Novel && roots.insert(pairing_[id].root).second) {
                anomalies.push_back({pairing_[id].root, id});
            } else if (traces_.hasSwappedTargets(id)) {
                anomalies.push_back({id, id});
            }
        }
    }

    /// An anomaly that only ends in a select or an index may be the compiler's own way to do the same.
    DatumId lastMomentOfAgreement(std::span<const Anomaly> anomalies) const {
        const auto grave = std::ranges::find_if(anomalies, [&](const Anomaly& anomaly) {
            return anomaly.isResult || guilty_[anomaly.actual].origin == Datum::Origin::Branch;
        });
        return grave == anomalies.end() || grave->actual == noDatum ? traces_.endOfTime() : grave->time;
    }

    void clearMovesTo(DatumId datum) {
        for (; guilty_[datum].origin == Datum::Origin::Moved && !isCleared_[datum];
             datum = guilty_.operandsOf(datum).front()) {
            isCleared_[datum] = true;
            judgement_.cleared.insert(traces_.deedOf(datum));
        }
    }

    void clearExactBefore(DatumId end) {
        isCleared_.resize(guilty_.data.size());
        for (DatumId id = 0; id < end; ++id) {
            if (guilty_[id].origin == Datum::Origin::Moved || pairing_[id].grade != Grade::Exact) {
                continue;
            }
            if (!guilty_[id].isTest()) {
                judgement_.cleared.insert(traces_.deedOf(id));
            }
            for (const DatumId operand : guilty_.operandsOf(id)) {
                clearMovesTo(operand);
            }
        }
    }

    void clearAll(std::span<const Anomaly> harmless) {
        if (judgement_.kind != Judgement::Kind::Agrees || !guilty_.isWhole) {
            return;
        }
        clearExactBefore(harmless.empty() ? traces_.endOfTime() : harmless.front().time);
        for (const Anomaly& anomaly : harmless) {
            if (pairing_.siblingOf(anomaly.time) == noDatum) {
                judgement_.cleared.insert(traces_.deedOf(anomaly.time));
            }
        }
        for (DatumId id = 0; id < traces_.endOfTime(); ++id) {
            if (guilty_[id].origin == Datum::Origin::Branch && pairing_[id].grade != Grade::Novel) {
                judgement_.cleared.insert(traces_.deedOf(id));
                clearMovesTo(guilty_.operandsOf(id).front());
            }
        }
    }

    void accuse(std::span<const Anomaly> anomalies) {
        const DatumId first = anomalies.front().time;
        clearExactBefore(std::min(first, traces_.endOfTime()));
        const bool isMisled = first < traces_.endOfTime() && guilty_[first].isHearsay &&
                              guilty_[first].origin != Datum::Origin::Moved &&
                              std::ranges::count(reference_.data, guilty_[first].meaning, &Datum::meaning) > 0 &&
                              pairing_.siblingOf(first) == noDatum;
        judgement_.kind = isMisled ? Judgement::Kind::Misled : Judgement::Kind::Wrong;
        constexpr double trustInHearsay = 0.15;
        judgement_.charges = chargesFor(traces_, anomalies, isMisled ? trustInHearsay : 1);
    }

    const PairedTraces traces_;
    const Trace& reference_ = traces_.reference;
    const Trace& guilty_ = traces_.guilty;
    const Pairing& pairing_ = traces_.pairing;
    Judgement judgement_;
    std::vector<bool> isCleared_;
};

} // namespace

Judgement judgeBuilds(const Trace& reference, const Trace& guilty, bool wasStopped) {
    return BuildJudge(reference, guilty).judge(wasStopped);
}

} // namespace phiscope::blame
