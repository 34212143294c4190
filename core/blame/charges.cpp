// Walks back from what two builds did differently to the instructions that can have caused it.

#include "core/blame/paired_traces.h"

#include <utility>

namespace phiscope::blame {
namespace {

using Grade = Pairing::Grade;

// How much each kind of evidence weighs.
/// The reference did something else to the very same operands.
constexpr double provenWeight = 1.5;
constexpr double likelyWeight = 0.8;
constexpr double possibleWeight = 0.4;
constexpr double remoteWeight = 0.15;

/// After the first thing that goes wrong, the rest may only follow from it.
constexpr std::array anomalyWeights{1.0, 0.3, 0.1};
constexpr std::size_t mostCharges = 24;
constexpr int deepestWalk = 6;

/// The indices, other than constants, that picked the place of the last load on a datum's way that had any.
std::vector<DatumId> indicesBehind(const Trace& trace, DatumId datum) {
    std::vector<DatumId> indices;
    for (; indices.empty(); datum = trace.operandsOf(datum).front()) {
        if (trace.instructionOf(datum).opcode() == spv::Op::OpLoad && trace.eventOf(datum).inputCount > 0) {
            const DatumId pointer = trace.inputsOf(trace.eventOf(datum)).front().value.first;
            for (DatumId id = pointer; id-- > 0 && trace[id].event == trace[pointer].event;) {
                if (trace[id].origin == Datum::Origin::Index) {
                    indices.push_back(trace.operandsOf(id).front());
                }
            }
        }
        if (trace[datum].origin != Datum::Origin::Moved) {
            break;
        }
    }
    return indices;
}

class Accuser {
public:
    explicit Accuser(const PairedTraces& traces) : traces_(traces) {}

    std::vector<Charge> accuse(std::span<const Anomaly> anomalies, double trust) && {
        std::set<std::uint32_t> seen;
        for (const Anomaly& anomaly : anomalies) {
            const std::uint32_t event = guilty_[std::min(anomaly.time, traces_.endOfTime() - 1)].event;
            if (seen.size() < anomalyWeights.size() && seen.insert(event).second) {
                explain(anomaly, anomalyWeights[seen.size() - 1] * trust);
            }
        }
        if (!anomalies.empty()) {
            suspectOtherOperations(std::min(anomalies.front().time, traces_.endOfTime()), provenWeight * trust);
        }
        std::ranges::stable_sort(suspicions_, std::greater(), &Suspicion::weight);
        std::vector<Charge> charges;
        std::set<Deed> charged;
        for (const Suspicion& each : suspicions_) {
            if (charged.size() < mostCharges && charged.insert(traces_.deedOf(each.actual)).second) {
                charges.push_back(chargeOf(reference_, each.expected, guilty_, each.actual, each.kind, each.weight));
            }
        }
        return charges;
    }

private:
    struct Suspicion {
        DatumId actual = noDatum;
        DatumId expected = noDatum;
        Finding::Kind kind = Finding::Kind::WrongValue;
        double weight = 0;
    };

    void suspect(DatumId actual, DatumId expected, double weight, Finding::Kind kind = Finding::Kind::WrongValue) {
        const bool steers = branch_ != noDatum &&
                            withoutNegation(guilty_, guilty_.operandsOf(branch_).front()) == guilty_[actual].source;
        const bool isBranch =
            guilty_[actual].origin == Datum::Origin::Branch || (steers && kind == Finding::Kind::WrongValue);
        suspicions_.push_back({actual, expected,
                               isBranch && kind != Finding::Kind::MissingStore ? Finding::Kind::WrongBranch : kind,
                               weight});
    }

    void explain(const Anomaly& anomaly, double weight) {
        const bool isBranch = anomaly.actual != noDatum && guilty_[anomaly.actual].origin == Datum::Origin::Branch;
        branch_ = isBranch ? anomaly.actual : noDatum;
        if (anomaly.actual == noDatum) {
            explainMissing(anomaly.expected, weight);
        } else if (isBranch && traces_.hasSwappedTargets(anomaly.actual)) {
            const bool isInverted =
                suspectInvertedTest(guilty_.operandsOf(anomaly.actual).front(), weight * provenWeight);
            suspect(anomaly.actual, pairing_[anomaly.actual].partner,
                    weight * (isInverted ? possibleWeight : provenWeight));
        } else if (pairing_[anomaly.actual].grade == Grade::Novel) {
            explainNovel(guilty_[anomaly.actual].source, weight);
            if (anomaly.expected != noDatum) {
                explainDifference(anomaly.expected, anomaly.actual, weight * possibleWeight, 0);
            }
        } else if (anomaly.expected != noDatum) {
            explainDifference(anomaly.expected, anomaly.actual, weight, 0);
        }
        if (anomaly.isResult && anomaly.expected == noDatum) {
            suspect(anomaly.actual, noDatum, weight * possibleWeight, Finding::Kind::ExtraStore);
            suspectBranchesAfter(traces_.lastExactBefore(anomaly.time), weight * possibleWeight);
        }
    }

    /// A compiler's own intermediate values are novel too, so the fault may lie a step or two after the root.
    void explainNovel(DatumId last, double weight) {
        std::vector<DatumId> path;
        for (DatumId id = last; id != noDatum; id = id == pairing_[id].root ? noDatum : pairing_[id].towardsRoot) {
            path.push_back(id);
        }
        const DatumId root = path.back();
        for (const DatumId operand : guilty_.operandsOf(root)) {
            const DatumId early = guilty_[operand].source;
            if (const DatumId skipped = skippedTripOf(early); skipped != noDatum) {
                explainOperands(skipped, early, weight * provenWeight, 0);
                weight *= possibleWeight;
            }
        }
        for (std::size_t steps = 1; steps < std::min<std::size_t>(path.size(), 3); ++steps) {
            if (const DatumId later = path[path.size() - 1 - steps]; !guilty_[later].isTest()) {
                suspect(later, noDatum, weight * possibleWeight / static_cast<double>(steps + 1));
            }
        }
        if (!guilty_[root].isTest()) {
            suspectOperation(root, weight);
        }
        if (guilty_[root].op == ir::Op::LogicalNot) {
            suspectInvertedTest(root, weight * provenWeight);
        }
        const DatumId miss = pairing_.nearestMissOf(root);
        const bool isWanted = miss != noDatum && pairing_.claimantOf(miss) == noDatum;
        const bool sharesOperand =
            miss != noDatum && explainOperands(miss, root, weight * (isWanted ? 1 : possibleWeight), 0);
        const bool wasDue = isWanted || (sharesOperand && !guilty_[root].isTest() && pairing_.isOwed(miss));
        suspect(root, wasDue ? miss : noDatum, weight * (guilty_[root].isTest() ? remoteWeight : possibleWeight));
        suspectBranchesAfter(traces_.lastExactBefore(root),
                             weight * (isWanted && sharesOperand ? possibleWeight : likelyWeight), root);
        for (const DatumId operand : guilty_.operandsOf(root)) {
            suspectMoves(noDatum, operand, weight * remoteWeight);
            if (pairing_[operand].grade == Grade::Alike) {
                suspect(guilty_[operand].source, noDatum, weight * remoteWeight);
            }
        }
    }

    /// A twin proves less than a sibling, since a compiler may rightly compute once what the source has twice.
    void suspectOperation(DatumId novel, double weight) {
        if (const DatumId sibling = pairing_.siblingOf(novel); sibling != noDatum) {
            suspect(novel, sibling, weight * provenWeight);
        } else if (const DatumId twin = pairing_.twinOf(novel); twin != noDatum) {
            suspect(novel, twin, weight * likelyWeight);
        }
    }

    /// After a lost copy, a datum has the value that is due a trip later. Gives the one that was due now, or none.
    DatumId skippedTripOf(DatumId datum) const {
        constexpr DatumId longestTrip = 6000;
        if (!traces_.marksProgress(datum)) {
            return noDatum;
        }
        const DatumId partner = pairing_[datum].partner;
        const Event& later = reference_.eventOf(partner);
        const auto wasAtHand = [&](DatumId operand) { return pairing_.claimantOf(operand) != noDatum; };
        for (DatumId id = later.value.first; id-- > partner - std::min(partner, longestTrip);) {
            const Event& event = reference_.eventOf(id);
            if (event.instruction == later.instruction && id - event.value.first == partner - later.value.first) {
                const bool wasSkipped = reference_[id].operandCount == guilty_[datum].operandCount &&
                                        pairing_.claimantOf(id) == noDatum &&
                                        std::ranges::any_of(reference_.operandsOf(id), wasAtHand);
                return wasSkipped ? id : noDatum;
            }
        }
        return noDatum;
    }

    /// Where the reference made something else of the very same operands. The walk back can miss that: a wrong minimum
    /// or small integer may pass for another number of the reference, and a sum that was rightly reordered is novel
    /// too.
    void suspectOtherOperations(DatumId firstAnomaly, double weight) {
        branch_ = noDatum;
        for (DatumId id = 0; id < traces_.endOfTime() && weight > remoteWeight; ++id) {
            if (guilty_[id].origin != Datum::Origin::Computed || guilty_[id].operandCount < 2) {
                continue;
            }
            const bool isCoincidence =
                id < firstAnomaly && pairing_[id].grade == Grade::Alike && guilty_[id].leaf.kind != Leaf::Kind::Bool;
            if (!isCoincidence && pairing_[id].root != id) {
                continue;
            }
            const DatumId sibling = pairing_.siblingOf(id);
            if (sibling != noDatum && !resultsAgree(reference_[sibling], guilty_[id])) {
                suspect(id, sibling, weight);
                weight *= possibleWeight;
            }
        }
    }

    /// A comparison that was turned round has the value of the right one's negation, so it has found a partner.
    /// Returns whether a truth comes from one.
    bool suspectInvertedTest(DatumId truth, double weight) {
        const DatumId test = withoutNegation(guilty_, truth);
        if (pairing_[test].grade != Grade::Alike) {
            return false;
        }
        const DatumId theirs = withoutNegation(reference_, pairing_[test].partner);
        if (reference_[theirs].bits == guilty_[test].bits) {
            return false;
        }
        suspect(test, theirs, weight);
        return true;
    }

    /// Returns whether the two were loaded with indices that differ.
    bool explainIndices(DatumId expected, DatumId actual, double weight, int depth) {
        const std::vector<DatumId> theirs = indicesBehind(reference_, expected);
        const std::vector<DatumId> ours = indicesBehind(guilty_, actual);
        bool differ = false;
        for (std::size_t at = 0; at < ours.size() && ours.size() == theirs.size() && depth < deepestWalk; ++at) {
            if (guilty_[ours[at]].bits != reference_[theirs[at]].bits) {
                explainDifference(theirs[at], ours[at], weight, depth + 1);
                differ = true;
            }
        }
        return differ;
    }

    /// For two data that did the same to operands that differ. Returns whether any operand is the same.
    bool explainOperands(DatumId expected, DatumId actual, double weight, int depth) {
        const auto ours = guilty_.operandsOf(actual);
        std::vector<DatumId> theirs(reference_.operandsOf(expected).begin(), reference_.operandsOf(expected).end());
        const auto isSame = [&](std::size_t own, std::size_t other) {
            const Datum& their = reference_[theirs[other]];
            return pairing_[ours[own]].term == pairing_.termInReference(theirs[other]) ||
                   (pairing_[ours[own]].grade == Grade::Given && their.bits == guilty_[ours[own]].bits);
        };
        if (guilty_[actual].commutes && !isSame(0, 0) && !isSame(1, 1) && (isSame(0, 1) || isSame(1, 0))) {
            std::swap(theirs[0], theirs[1]);
        }
        std::vector<std::size_t> differing;
        for (std::size_t at = 0; at < ours.size(); ++at) {
            if (!isSame(at, at)) {
                differing.push_back(at);
            }
        }
        const bool sharesOperand = differing.size() < ours.size() || ours.size() == 1;
        for (const std::size_t at : differing) {
            const double share = weight * (sharesOperand ? 1 : 0.6);
            explainDifference(theirs[at], ours[at], share, depth + 1);
            // With nothing in between that could have fetched the wrong thing, the instruction itself names it.
            if (!passesAChoice(ours[at]) && pairing_[ours[at]].grade != Grade::Novel && !guilty_[actual].isTest()) {
                suspect(actual, expected,
                        share * (pairing_[ours[at]].grade == Grade::Alike ? possibleWeight : likelyWeight));
            }
        }
        return sharesOperand;
    }

    /// `actual` stands where `expected` should.
    void explainDifference(DatumId expected, DatumId actual, double weight, int depth) {
        weight *= explainIndices(expected, actual, weight, depth) ? possibleWeight : 1;
        const DatumId theirs = reference_[expected].source;
        const DatumId ours = guilty_[actual].source;
        const bool isLost =
            reference_[theirs].origin == Datum::Origin::Computed && pairing_.claimantOf(theirs) == noDatum;
        const bool isTrusted = pairing_[ours].grade == Grade::Exact || pairing_[ours].grade == Grade::Given;
        suspectMoves(expected, actual, weight * (isLost || !isTrusted ? 0.6 : 1));
        suspectLostStore(expected, actual, weight);
        if (isTrusted) {
            suspectBranchesAfter(traces_.positionBefore(isLost ? firstLostFor(theirs) : lastAssignmentOf(expected)),
                                 weight * (isLost ? likelyWeight : possibleWeight), actual);
        }
        if (pairing_[ours].grade == Grade::Given) {
            return;
        }
        if (isLost && pairing_.siblingOf(ours) == theirs) {
            suspect(ours, theirs, weight * provenWeight);
        }
        const bool doTheSame = guilty_[ours].origin == Datum::Origin::Computed &&
                               reference_[theirs].origin == Datum::Origin::Computed &&
                               guilty_[ours].meaning == reference_[theirs].meaning &&
                               guilty_[ours].operandCount == reference_[theirs].operandCount;
        const double doubt = isTrusted && passesAChoice(actual) ? remoteWeight : likelyWeight;
        if (doTheSame && depth < deepestWalk) {
            explainOperands(theirs, ours, weight * doubt, depth);
        } else {
            suspect(ours, theirs, weight * doubt * (isTrusted ? possibleWeight : 1));
        }
    }

    double priorOfMove(DatumId move) const {
        using enum spv::Op;
        switch (guilty_.instructionOf(move).opcode()) {
        case OpPhi: return 0.9;
        case OpSelect:
        case OpCompositeExtract:
        case OpVectorShuffle: return 0.6;
        case OpCompositeInsert:
        case OpCompositeConstruct:
        case OpLoad:
        case OpStore: return 0.35;
        default: return remoteWeight;
        }
    }

    bool passesAChoice(DatumId datum) const {
        if (!indicesBehind(guilty_, datum).empty()) {
            return true;
        }
        for (; guilty_[datum].origin == Datum::Origin::Moved; datum = guilty_.operandsOf(datum).front()) {
            if (priorOfMove(datum) > possibleWeight) {
                return true;
            }
        }
        return false;
    }

    bool hadAtHand(DatumId move, DatumId expected) const {
        constexpr std::uint32_t mostLooked = 64;
        return std::ranges::any_of(guilty_.inputsOf(guilty_.eventOf(move)), [&](const Input& input) {
            for (std::uint32_t at = 0; at < std::min(input.value.count, mostLooked); ++at) {
                if (pairing_[input.value.first + at].term == pairing_.termInReference(expected)) {
                    return true;
                }
            }
            return false;
        });
    }

    /// A phi is there to choose. Each source that it names twice is one choice less than its block has ways in.
    double oddityOfPhi(DatumId move) const {
        const spirv::Instruction& phi = guilty_.instructionOf(move);
        std::size_t same = 0;
        for (std::size_t at = 0; at < phi.operands().size(); at += 2) {
            same += phi.operand(at) == phi.operand(guilty_.eventOf(move).choice) ? 1 : 0;
        }
        if (same == 1) {
            return 1;
        }
        return 2 * same == phi.operands().size() ? 2 : 1.2;
    }

    void suspectMoves(DatumId expected, DatumId actual, double weight) {
        // A move cannot have passed on what was not there yet.
        const DatumId made = expected != noDatum ? pairing_.claimantOf(expected) : noDatum;
        std::vector<DatumId> moves;
        for (DatumId id = actual; guilty_[id].origin == Datum::Origin::Moved; id = guilty_.operandsOf(id).front()) {
            moves.push_back(id);
        }
        double lateness = 1;
        for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
            const bool isPhi = guilty_.instructionOf(*move).opcode() == spv::Op::OpPhi;
            double prior = priorOfMove(*move) * (isPhi ? oddityOfPhi(*move) : 1);
            if (expected != noDatum && !isPhi && hadAtHand(*move, expected)) {
                prior = std::min(2 * prior, provenWeight);
            } else if (made != noDatum && made > *move) {
                prior *= isPhi ? 0.25 : 0.5;
            } else {
                lateness = std::max(lateness * 0.97, 0.7);
            }
            suspect(*move, expected, weight * prior * lateness);
        }
    }

    /// Where ids have survived: the reference's load of the same id read a store that the guilty module no longer has.
    void suspectLostStore(DatumId expected, DatumId actual, double weight) {
        for (DatumId load = expected; reference_[load].origin == Datum::Origin::Moved;
             load = reference_.operandsOf(load).front()) {
            const DatumId store = reference_.operandsOf(load).front();
            if (reference_.instructionOf(load).opcode() != spv::Op::OpLoad ||
                reference_.instructionOf(store).opcode() != spv::Op::OpStore) {
                continue;
            }
            for (DatumId ours = actual; guilty_[ours].origin == Datum::Origin::Moved;
                 ours = guilty_.operandsOf(ours).front()) {
                if (std::ranges::equal(guilty_.instructionOf(ours).words(), reference_.instructionOf(load).words()) &&
                    !guiltyStill(reference_.instructionOf(store), guilty_.operandsOf(ours).front())) {
                    suspect(ours, store, weight * provenWeight, Finding::Kind::MissingStore);
                    return;
                }
            }
        }
    }

    /// Whether the guilty module has a store of the reference's, or `read` in its place.
    bool guiltyStill(const spirv::Instruction& store, DatumId read) const {
        const auto isIn = [](const spirv::Module& module, const spirv::Instruction& wanted) {
            return std::ranges::any_of(module.instructions(), [&](const spirv::Instruction& each) {
                return std::ranges::equal(each.words(), wanted.words());
            });
        };
        return isIn(guilty_.script->module(), store) || !isIn(reference_.script->module(), guilty_.instructionOf(read));
    }

    void explainMissing(DatumId expected, double weight) {
        if (guilty_.data.empty()) {
            return;
        }
        const DatumId theirs = reference_[expected].source;
        const DatumId made = pairing_.claimantOf(theirs);
        const bool isLost = reference_[theirs].origin == Datum::Origin::Computed && made == noDatum;
        const DatumId position = traces_.positionBefore(isLost ? firstLostFor(theirs) : expected);
        const bool mayBeSkipped = hasUnusedLike(reference_.instructionOf(expected).opcode());
        const bool wasJustMade = made != noDatum && guilty_[made].event + 1 >= guilty_[position].event;
        suspect(made != noDatum ? made : position, expected,
                weight * (mayBeSkipped ? possibleWeight : provenWeight) * (wasJustMade ? 1.5 : 1),
                Finding::Kind::MissingStore);
        suspectBranchesAfter(position, weight * (mayBeSkipped ? 1 : remoteWeight));
    }

    /// Whether the guilty module has an instruction with this opcode that the invocation did not come to.
    bool hasUnusedLike(spv::Op opcode) const {
        const auto instructions = guilty_.script->module().instructions();
        std::vector<bool> ran(instructions.size());
        for (const Event& event : guilty_.events) {
            ran[event.instruction.index] = true;
        }
        for (std::size_t at = 0; at < ran.size(); ++at) {
            if (!ran[at] && instructions[at].opcode() == opcode) {
                return true;
            }
        }
        return false;
    }

    DatumId firstLostFor(DatumId lost) const {
        for (bool goesOn = true; goesOn;) {
            const auto operands = reference_.operandsOf(lost);
            const auto earlier = std::ranges::find_if(operands, [&](DatumId operand) {
                return reference_[reference_[operand].source].origin == Datum::Origin::Computed &&
                       pairing_.claimantOf(operand) == noDatum;
            });
            goesOn = earlier != operands.end();
            lost = goesOn ? reference_[*earlier].source : lost;
        }
        return lost;
    }

    DatumId lastAssignmentOf(DatumId expected) const {
        for (DatumId id = expected; reference_[id].origin == Datum::Origin::Moved;
             id = reference_.operandsOf(id).front()) {
            const spv::Op opcode = reference_.instructionOf(id).opcode();
            if (id != expected && (opcode == spv::Op::OpStore || opcode == spv::Op::OpPhi)) {
                return id;
            }
        }
        return expected;
    }

    /// The branches from a datum on, until the guilty side is seen to be on the right way again.
    void suspectBranchesAfter(DatumId start, double weight, DatumId end = noDatum) {
        for (DatumId id = start + 1; id < std::min(end, traces_.endOfTime()) && !traces_.marksProgress(id); ++id) {
            if (guilty_[id].origin != Datum::Origin::Branch) {
                continue;
            }
            const DatumId condition = guilty_.operandsOf(id).front();
            const Grade grade = pairing_[condition].grade;
            const DatumId outer = std::exchange(branch_, id);
            suspectMoves(noDatum, condition, weight * (grade == Grade::Given ? 1 : possibleWeight));
            suspect(id, noDatum, weight * (grade == Grade::Exact ? likelyWeight : possibleWeight));
            if (grade == Grade::Alike || grade == Grade::Novel) {
                suspect(guilty_[condition].source, noDatum, weight * likelyWeight);
            }
            suspectInvertedTest(condition, weight * provenWeight);
            branch_ = outer;
            weight *= 0.9;
        }
    }

    const PairedTraces& traces_;
    const Trace& reference_ = traces_.reference;
    const Trace& guilty_ = traces_.guilty;
    const Pairing& pairing_ = traces_.pairing;
    std::vector<Suspicion> suspicions_;
    /// The branch that the anomaly at hand ends in, if it does.
    DatumId branch_ = noDatum;
};

} // namespace

std::vector<Charge> chargesFor(const PairedTraces& traces, std::span<const Anomaly> anomalies, double trust) {
    return Accuser(traces).accuse(anomalies, trust);
}

} // namespace phiscope::blame
