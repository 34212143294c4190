#include "core/blame/pairing.h"

#include "core/eval/numbers.h"

#include <bit>
#include <cmath>

namespace phiscope::blame {
namespace {

constexpr std::size_t mostCandidates = 96;

/// Equal for equal floats of any width.
std::uint64_t plainBits(Leaf leaf, std::uint64_t bits) {
    return leaf.kind == Leaf::Kind::Float ? std::bit_cast<std::uint64_t>(eval::decodeFloat(bits, leaf.width) + 0.0)
                                          : bits;
}

/// Whether meeting the same number twice can hardly be chance.
bool isTelling(Leaf leaf, std::uint64_t bits) {
    if (leaf.kind == Leaf::Kind::Float) {
        const double number = eval::decodeFloat(bits, leaf.width);
        int exponent = 0;
        const double mantissa = std::ldexp(std::frexp(number, &exponent), leaf.width == 16 ? 6 : 12);
        return std::isfinite(number) && mantissa != std::floor(mantissa);
    }
    constexpr int fewestBits = 6;
    return leaf.kind == Leaf::Kind::Int && std::popcount(bits) >= fewestBits &&
           std::popcount(bits) <= leaf.width - fewestBits &&
           std::abs(static_cast<double>(eval::signExtend(bits, leaf.width))) > 1024;
}

/// `keyOf(operand)` is what is known of each operand.
template <typename KeyOf>
std::uint64_t hashOf(const Trace& trace, DatumId id, KeyOf keyOf) {
    const Datum& datum = trace[id];
    const auto operands = trace.operandsOf(id);
    std::uint64_t hash = datum.isHearsay ? mix(datum.meaning, datum.bits) : datum.meaning;
    if (datum.commutes && operands.size() == 2) {
        return mix(hash, mix(keyOf(operands[0]), 0) + mix(keyOf(operands[1]), 0));
    }
    for (const DatumId operand : operands) {
        hash = mix(hash, keyOf(operand));
    }
    return hash;
}

std::uint64_t termOfGiven(const Datum& datum) {
    return datum.origin == Datum::Origin::Undefined
               ? 0
               : mix(static_cast<std::uint64_t>(datum.leaf.kind), plainBits(datum.leaf, datum.bits));
}

/// A compiler turns branches into selects and back, so those two are one kind.
std::uint64_t termOfTest(Datum::Origin origin, std::uint64_t deciding) {
    return mix(static_cast<std::uint64_t>(origin == Datum::Origin::Choice ? Datum::Origin::Branch : origin), deciding);
}

bool isGiven(const Datum& datum) {
    return datum.origin == Datum::Origin::Constant || datum.origin == Datum::Origin::Undefined;
}

/// A sum that nearly cancels is as uncertain as its terms are.
std::vector<float> scalesOf(const Trace& trace) {
    std::vector<float> scales(trace.data.size());
    for (DatumId id = 0; id < scales.size(); ++id) {
        const Datum& datum = trace[id];
        if (datum.origin == Datum::Origin::Moved || !datum.isFloat() || !std::isfinite(datum.real())) {
            continue;
        }
        const auto operands = trace.operandsOf(id);
        const bool isSum = datum.op == ir::Op::FAdd || datum.op == ir::Op::FSub;
        double scale = std::abs(datum.real());
        if (isSum || datum.op == ir::Op::FMix || datum.op == ir::Op::Fma) {
            for (const DatumId operand : datum.op == ir::Op::Fma ? operands.last(1) : operands.first(2)) {
                scale = std::max<double>(scale, scales[trace[operand].source]);
            }
        }
        scales[id] = static_cast<float>(std::min(scale, 1e38));
    }
    return scales;
}

double slackOf(unsigned width, double scale) {
    return scale * (width == 16 ? 0x1p-8 : 0x1p-19);
}

} // namespace

DatumId withoutNegation(const Trace& trace, DatumId datum) {
    datum = trace[datum].source;
    while (trace[datum].op == ir::Op::LogicalNot) {
        datum = trace[trace.operandsOf(datum).front()].source;
    }
    return datum;
}

Pairing::Pairing(const Trace& reference, const Trace& guilty, spirv::InstructionId forgiven)
    : reference_(reference), guilty_(guilty), terms_(reference.data.size()), isFixed_(reference.data.size()),
      referenceScales_(scalesOf(reference)), matches_(guilty.data.size()), guiltyScales_(scalesOf(guilty)),
      isForgiven_(guilty.data.size()) {
    indexReference();
    for (DatumId id = 0; id < guilty.data.size(); ++id) {
        isForgiven_[id] = forgiven && (guilty.eventOf(id).instruction == forgiven || hasMisplacedOperand(id));
        if (isGiven(guilty[id])) {
            matches_[id] = {Grade::Given, termOfGiven(guilty[id]), guilty[id].bits};
        } else if (guilty[id].isTest()) {
            pairTest(id);
        } else if (guilty[id].origin != Datum::Origin::Moved) {
            pair(id);
        }
    }
}

std::span<const std::pair<std::uint64_t, DatumId>> Pairing::lookUp(const Index& index, std::uint64_t key) {
    return std::ranges::equal_range(index, key, {}, &Index::value_type::first);
}

void Pairing::indexReference() {
    for (DatumId id = 0; id < reference_.data.size(); ++id) {
        const Datum& datum = reference_[id];
        const auto operands = reference_.operandsOf(id);
        if (datum.origin == Datum::Origin::Moved) {
            continue;
        }
        if (isGiven(datum)) {
            terms_[id] = termOfGiven(datum);
            isFixed_[id] = true;
            continue;
        }
        if (datum.isTest()) {
            terms_[id] = termOfTest(datum.origin, terms_[withoutNegation(reference_, operands.front())]);
            byTerm_.emplace_back(terms_[id], id);
            continue;
        }
        terms_[id] = hashOf(reference_, id, [&](DatumId operand) { return termInReference(operand); });
        isFixed_[id] = !operands.empty() && std::ranges::all_of(operands, [&](DatumId operand) {
            return isFixed_[reference_[operand].source];
        });
        byTerm_.emplace_back(terms_[id], id);
        byOperandValues_.emplace_back(
            hashOf(reference_, id,
                   [&](DatumId operand) { return plainBits(reference_[operand].leaf, reference_[operand].bits); }),
            id);
        // A constant has too many users to list, but for those that have no other operand to be found by.
        const auto isConstant = [&](DatumId operand) { return isGiven(reference_[reference_[operand].source]); };
        const bool hasOnlyConstants = std::ranges::all_of(operands, isConstant);
        for (const DatumId operand : operands) {
            if (hasOnlyConstants || !isConstant(operand)) {
                byOperandTerm_.emplace_back(termInReference(operand), id);
            }
        }
        if (datum.isFloat() && std::isfinite(datum.real())) {
            byReal_.emplace_back(datum.real(), id);
        } else if (isTelling(datum.leaf, datum.bits)) {
            byInteger_.emplace_back(datum.bits, id);
        }
    }
    for (Index* index : {&byTerm_, &byOperandValues_, &byOperandTerm_, &byInteger_}) {
        std::ranges::sort(*index);
    }
    std::ranges::sort(byReal_);
}

void Pairing::adopt(DatumId datum, DatumId partner, Grade grade) {
    const Datum& theirs = reference_[partner];
    const Leaf leaf = guilty_[datum].leaf;
    const std::uint64_t bits = theirs.isFloat() && theirs.leaf.width != leaf.width
                                   ? eval::encodeFloat(theirs.real(), leaf.width)
                                   : theirs.bits;
    matches_[datum] = {grade, terms_[partner], bits, partner};
    ++claims_.try_emplace(terms_[partner], Claim{datum}).first->second.count;
}

bool Pairing::pairByTerm(DatumId datum) {
    const auto same = lookUp(byTerm_, matches_[datum].term);
    if (same.empty()) {
        return false;
    }
    const auto next = std::ranges::lower_bound(same, latestPartner_, {}, &Index::value_type::second);
    const DatumId partner = (next != same.end() ? *next : same.back()).second;
    adopt(datum, partner, Grade::Exact);
    // Loads are hoisted and repeated freely, so they say little of where the reference stands.
    latestPartner_ = guilty_[datum].origin == Datum::Origin::Loaded ? latestPartner_ : partner;
    return true;
}

bool Pairing::isMisplaced(DatumId operand) const {
    return guilty_[operand].origin == Datum::Origin::Moved && isForgiven_[operand];
}

bool Pairing::hasMisplacedOperand(DatumId datum) const {
    return std::ranges::any_of(guilty_.operandsOf(datum), [&](DatumId operand) { return isMisplaced(operand); });
}

bool Pairing::pairWithWhatWasDue(DatumId datum) {
    DatumId due = noDatum;
    if (!hasMisplacedOperand(datum)) {
        due = twinOf(datum);
        due = due == noDatum ? siblingOf(datum) : due;
    }
    due = due == noDatum ? nearestMissOf(datum) : due;
    if (due == noDatum) {
        return false;
    }
    adopt(datum, due, Grade::Exact);
    latestPartner_ = due;
    return true;
}

void Pairing::pairTest(DatumId datum) {
    const DatumId deciding = withoutNegation(guilty_, guilty_.operandsOf(datum).front());
    const Match& of = matches_[deciding];
    Match& match = matches_[datum];
    if (of.grade == Grade::Given || of.grade == Grade::Novel) {
        match = {.grade = of.grade, .root = of.root, .towardsRoot = deciding};
        return;
    }
    const std::uint64_t term = termOfTest(guilty_[datum].origin, terms_[withoutNegation(reference_, of.partner)]);
    match = {.grade = Grade::Novel, .term = term, .root = datum};
    // A loop whose counter stands still computes nothing new, and only shows by testing the same too often.
    const bool isOnceTooOften =
        guilty_[datum].origin == Datum::Origin::Branch &&
        ++trips_[mix(term, guilty_.eventOf(datum).instruction.index)] > lookUp(byTerm_, term).size();
    if (!isOnceTooOften) {
        pairByTerm(datum);
    }
    if (guilty_[deciding].bits != of.bits && guilty_[datum].origin != Datum::Origin::Shared) {
        parted_ = std::min(parted_, datum);
    }
}

void Pairing::pair(DatumId datum) {
    const Datum& own = guilty_[datum];
    Match match{.grade = Grade::Novel, .bits = own.bits, .root = datum};
    std::vector<std::uint64_t> operandBits;
    bool hasDrifted = false;
    for (const DatumId operand : guilty_.operandsOf(datum)) {
        const Match& of = (*this)[operand];
        if (of.grade == Grade::Novel && of.root < match.root) {
            match.root = of.root;
            match.towardsRoot = guilty_[operand].source;
        }
        operandBits.push_back(of.bits);
        hasDrifted = hasDrifted || of.bits != guilty_[operand].bits;
    }
    if (const auto steady = hasDrifted ? recompute(guilty_, datum, operandBits) : std::nullopt) {
        match.bits = steady->first;
    }
    match.term = hashOf(guilty_, datum, [&](DatumId operand) { return (*this)[operand].term; });
    matches_[datum] = match;
    const bool isFrontier = match.root == datum;
    if ((isFrontier && pairByTerm(datum)) || (isForgiven_[datum] && pairWithWhatWasDue(datum))) {
        return;
    }
    DatumId partner = isFrontier ? findByOperandValues(datum) : noDatum;
    partner = partner == noDatum ? findRemainder(datum) : partner;
    partner = partner == noDatum ? findByValue(datum) : partner;
    partner = partner == noDatum && isFrontier ? findAmongRelatives(datum) : partner;
    if (partner != noDatum) {
        adopt(datum, partner, Grade::Alike);
    }
}

/// The same operation on the same numbers, where one side has folded some of them to constants.
DatumId Pairing::findByOperandValues(DatumId datum) const {
    const auto operands = guilty_.operandsOf(datum);
    const std::uint64_t key = hashOf(
        guilty_, datum, [&](DatumId operand) { return plainBits(guilty_[operand].leaf, (*this)[operand].bits); });
    const auto standsFor = [&](DatumId ours, DatumId theirs) {
        const Match& match = (*this)[ours];
        return match.term == termInReference(theirs) || match.grade == Grade::Given ||
               isFixed_[reference_[theirs].source] || isTelling(guilty_[ours].leaf, match.bits);
    };
    const auto same = lookUp(byOperandValues_, key);
    const auto next = static_cast<std::size_t>(
        std::ranges::lower_bound(same, latestPartner_, {}, &Index::value_type::second) - same.begin());
    for (std::size_t tried = 0; tried < std::min(same.size(), mostCandidates); ++tried) {
        const DatumId candidate = same[(next + tried) % same.size()].second;
        const auto theirs = reference_.operandsOf(candidate);
        if (std::ranges::equal(operands, theirs, standsFor) ||
            (guilty_[datum].commutes &&
             std::equal(operands.rbegin(), operands.rend(), theirs.begin(), theirs.end(), standsFor))) {
            return candidate;
        }
    }
    return noDatum;
}

bool Pairing::isClose(DatumId inReference, DatumId datum) const {
    const Datum& theirs = reference_[inReference];
    const Leaf leaf = guilty_[datum].leaf;
    if (theirs.leaf.kind != leaf.kind || !theirs.isFloat()) {
        return theirs.leaf.kind == leaf.kind && theirs.bits == (*this)[datum].bits;
    }
    const spirv::Id result = reference_.instructionOf(inReference).result();
    const bool mayBeHalf =
        theirs.leaf.width == 16 || (leaf.width == 16 && reference_.script->module().findDecoration(
                                                            result, spv::Decoration::RelaxedPrecision) != nullptr);
    const double scale = std::max(referenceScales_[theirs.source], guiltyScales_[guilty_[datum].source]);
    return std::abs(theirs.real() - eval::decodeFloat((*this)[datum].bits, leaf.width)) <=
           slackOf(mayBeHalf ? 16 : 32, scale);
}

DatumId Pairing::findByValue(DatumId datum) const {
    const Leaf leaf = guilty_[datum].leaf;
    const std::uint64_t bits = matches_[datum].bits;
    if (guilty_[datum].isUnknown || !isTelling(leaf, bits)) {
        return noDatum;
    }
    if (leaf.kind == Leaf::Kind::Int) {
        const auto same = lookUp(byInteger_, bits);
        return same.empty() ? noDatum : same.front().second;
    }
    const double number = eval::decodeFloat(bits, leaf.width);
    const double slack = slackOf(leaf.width, guiltyScales_[datum]);
    DatumId nearest = noDatum;
    const auto distance = [&](DatumId candidate) { return std::abs(reference_[candidate].real() - number); };
    auto candidate = std::ranges::lower_bound(byReal_, number - slack, {}, &decltype(byReal_)::value_type::first);
    for (std::size_t tried = 0;
         candidate != byReal_.end() && candidate->first <= number + slack && tried < mostCandidates;
         ++candidate, ++tried) {
        if (isClose(candidate->second, datum) &&
            (nearest == noDatum || distance(candidate->second) < distance(nearest))) {
            nearest = candidate->second;
        }
    }
    return nearest;
}

/// Vulkan lets a remainder be `x - y * floor(x / y)`, which is as uncertain as `x` and may wrap on the other side.
DatumId Pairing::findRemainder(DatumId datum) const {
    const Datum& own = guilty_[datum];
    if (own.op != ir::Op::FSub && own.op != ir::Op::FAdd && own.op != ir::Op::Fma) {
        return noDatum;
    }
    for (const DatumId operand : guilty_.operandsOf(datum)) {
        const auto users = lookUp(byOperandTerm_, (*this)[operand].term);
        for (const auto& [term, user] : users.first(std::min(users.size(), mostCandidates))) {
            const spv::Op opcode = reference_.instructionOf(user).opcode();
            const auto theirs = reference_.operandsOf(user);
            if ((opcode != spv::Op::OpFMod && opcode != spv::Op::OpFRem) || termInReference(theirs.front()) != term) {
                continue;
            }
            const double slack = slackOf(own.leaf.width, std::abs(reference_[theirs.front()].real()));
            const double divisor = std::abs(reference_[theirs.back()].real());
            const double due = std::abs(reference_[user].real());
            const double apart = std::abs(reference_[user].real() - own.real());
            const bool isAtWrap = due <= slack || divisor - due <= slack;
            if (apart <= slack || (isAtWrap && std::abs(apart - divisor) <= slack)) {
                return user;
            }
        }
    }
    return noDatum;
}

bool Pairing::hasSameOperands(DatumId inReference, DatumId datum) const {
    return std::ranges::is_permutation(
        reference_.operandsOf(inReference), guilty_.operandsOf(datum), std::ranges::equal_to(),
        [&](DatumId operand) { return termInReference(operand); },
        [&](DatumId operand) { return (*this)[operand].term; });
}

bool Pairing::hasCloseOperands(DatumId inReference, DatumId datum) const {
    const auto theirs = reference_.operandsOf(inReference);
    const auto ours = guilty_.operandsOf(datum);
    const auto isCloseTo = [&](DatumId a, DatumId b) {
        return termInReference(a) == (*this)[b].term || (reference_[a].isFloat() && isClose(a, b));
    };
    return reference_[inReference].meaning == guilty_[datum].meaning && !guilty_[datum].isHearsay &&
           (std::ranges::equal(theirs, ours, isCloseTo) ||
            (guilty_[datum].commutes &&
             std::equal(theirs.rbegin(), theirs.rend(), ours.begin(), ours.end(), isCloseTo)));
}

/// A value that tells nothing by itself still does among what the reference made of the same operands in a few steps.
DatumId Pairing::findAmongRelatives(DatumId datum) const {
    constexpr int mostSteps = 3;
    const bool isTruth = guilty_[datum].leaf.kind == Leaf::Kind::Bool;
    std::vector<std::pair<DatumId, int>> relatives;
    const auto addUsers = [&](std::uint64_t term, int steps) {
        for (const auto& [key, user] : lookUp(byOperandTerm_, term)) {
            if (relatives.size() == mostCandidates) {
                return;
            }
            relatives.emplace_back(user, steps);
        }
    };
    for (const DatumId operand : guilty_.operandsOf(datum)) {
        addUsers((*this)[operand].term, 1);
    }
    for (std::size_t at = 0; at < relatives.size(); ++at) {
        const auto [relative, steps] = relatives[at];
        // A truth agrees by chance every other time.
        const bool mayCount = !isTruth || hasSameOperands(withoutNegation(reference_, relative), datum);
        if (hasCloseOperands(relative, datum) || (mayCount && isClose(relative, datum))) {
            return relative;
        }
        if (steps < mostSteps) {
            addUsers(terms_[relative], steps + 1);
        }
    }
    return noDatum;
}

DatumId Pairing::claimantOf(DatumId inReference) const {
    const auto claim = claims_.find(termInReference(inReference));
    return claim != claims_.end() ? claim->second.first : noDatum;
}

bool Pairing::isOwed(DatumId inReference) const {
    const std::uint64_t term = termInReference(inReference);
    const auto claim = claims_.find(term);
    return claim == claims_.end() || claim->second.count < lookUp(byTerm_, term).size();
}

DatumId Pairing::placeBefore(DatumId datum) const {
    while (datum-- > 0) {
        if (matches_[datum].grade == Grade::Exact && guilty_[datum].origin != Datum::Origin::Loaded) {
            return matches_[datum].partner;
        }
    }
    return 0;
}

DatumId Pairing::twinOf(DatumId datum) const {
    const DatumId here = placeBefore(datum);
    DatumId next = noDatum;
    for (const DatumId operand : guilty_.operandsOf(datum)) {
        const auto users = lookUp(byOperandTerm_, (*this)[operand].term);
        const std::span later(std::ranges::upper_bound(users, here, {}, &Index::value_type::second), users.end());
        for (const auto& [key, user] : later.first(std::min(later.size(), mostCandidates))) {
            if (user < next && reference_[user].leaf.kind == guilty_[datum].leaf.kind && hasSameOperands(user, datum) &&
                isOwed(user)) {
                next = user;
            }
        }
    }
    return next;
}

DatumId Pairing::siblingOf(DatumId datum) const {
    for (const DatumId operand : guilty_.operandsOf(datum)) {
        for (const auto& [key, user] : lookUp(byOperandTerm_, (*this)[operand].term)) {
            if (reference_[user].leaf.kind == guilty_[datum].leaf.kind && claimantOf(user) == noDatum &&
                hasSameOperands(user, datum)) {
                return user;
            }
        }
    }
    return noDatum;
}

DatumId Pairing::nearestMissOf(DatumId datum) const {
    constexpr DatumId before = 2000;
    constexpr DatumId after = 6000;
    const Datum& own = guilty_[datum];
    const DatumId here = placeBefore(datum);
    const auto ours = guilty_.operandsOf(datum);
    const spirv::Id result = guilty_.instructionOf(datum).result();
    const DatumId lane = datum - guilty_.eventOf(datum).value.first;
    DatumId nearest = noDatum;
    double best = 0;
    for (DatumId id = here - std::min(here, before); id < std::min<std::size_t>(here + after, reference_.data.size());
         ++id) {
        const Datum& other = reference_[id];
        const bool doesTheSame = own.isTest()
                                     ? other.isTest() && termOfTest(other.origin, 0) == termOfTest(own.origin, 0)
                                     : other.origin == own.origin && (other.meaning == own.meaning || ours.empty());
        if (!doesTheSame || other.leaf.kind != own.leaf.kind || other.operandCount != own.operandCount) {
            continue;
        }
        const double distance = id >= here ? id - here : 3.0 * (here - id);
        double score = 1 + 1.5 / (1 + distance / 40) + (claimantOf(id) == noDatum ? 3 : 0);
        score += result != 0 && reference_.instructionOf(id).result() == result ? 2 : 0;
        score += id - reference_.eventOf(id).value.first == lane ? 0.2 : 0;
        for (std::size_t at = 0; at < ours.size(); ++at) {
            const auto theirs = reference_.operandsOf(id);
            const Match& match = (*this)[ours[at]];
            // A test that is made once too often has the very operand of one that was right.
            if (!own.isTest() && !isMisplaced(ours[at]) &&
                (termInReference(theirs[at]) == match.term ||
                 (own.commutes && termInReference(theirs[1 - at]) == match.term))) {
                score += (match.grade == Grade::Given ? 3.0 : 5.0) / static_cast<double>(ours.size());
            }
        }
        if (score > best) {
            best = score;
            nearest = id;
        }
    }
    return nearest;
}

} // namespace phiscope::blame
