#include "core/blame/judgement.h"

#include "core/gpu/verdict/results.h"

#include <fmt/format.h>

#include <bit>

namespace phiscope::blame {
namespace {

/// With a branch, where it goes.
std::string shownValue(const Trace& trace, DatumId datum) {
    return trace[datum].origin == Datum::Origin::Branch ? fmt::format("%{}", trace.eventOf(datum).choice)
                                                        : trace.textOf({datum, 1});
}

} // namespace

Charge chargeOf(const Trace& reference, DatumId expected, const Trace& guilty, DatumId actual, Finding::Kind kind,
                double weight) {
    const Event& event = guilty.eventOf(actual);
    Charge charge{.deed = {event.instruction, event.choice}, .weight = weight, .finding = {.kind = kind}};
    Finding& finding = charge.finding;
    finding.occurrence = guilty.occurrenceOf(guilty[actual].event);
    finding.actual = shownValue(guilty, actual);
    if (event.value.count > 1 && actual - event.value.first < event.value.count) {
        finding.component = actual - event.value.first;
    }
    for (const Input& input : guilty.inputsOf(event)) {
        const std::string_view name = guilty.script->module().name(input.id);
        if (std::string text = guilty.textOf(input.value); !text.empty()) {
            finding.operands.push_back(
                {name.empty() ? fmt::format("%{}", input.id) : fmt::format("%{} ({})", input.id, name),
                 std::move(text)});
        }
    }
    if (expected != noDatum) {
        finding.expected = shownValue(reference, expected);
        // A constant's datum belongs to whichever instruction first used it.
        if (reference[expected].origin != Datum::Origin::Constant) {
            charge.counterpart = reference.eventOf(expected).instruction;
            finding.counterpartOccurrence = reference.occurrenceOf(reference[expected].event);
        }
    }
    return charge;
}

bool resultsAgree(const Datum& a, const Datum& b) {
    using Bytes = std::array<std::uint8_t, sizeof(std::uint64_t)>;
    if (a.isUnknown || b.isUnknown || a.bits == b.bits) {
        return true;
    }
    return a.isFloat() && b.isFloat() && a.leaf.width == b.leaf.width &&
           gpu::agree({gpu::Numeric::Float, a.leaf.width}, std::bit_cast<Bytes>(a.bits), std::bit_cast<Bytes>(b.bits));
}

bool wasSteeredByOpenValue(const Trace& trace) {
    return std::ranges::any_of(trace.data, [](const Datum& datum) {
        return datum.isOpen && (datum.origin == Datum::Origin::Branch || datum.origin == Datum::Origin::Index);
    });
}

} // namespace phiscope::blame
