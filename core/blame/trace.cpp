#include "core/blame/trace.h"

#include "core/eval/evaluate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace phiscope::blame {
namespace {

eval::Shape scalarShape(Leaf leaf) {
    if (leaf.kind == Leaf::Kind::Bool) {
        return {eval::Kind::Bool, 1};
    }
    return {leaf.kind == Leaf::Kind::Float ? eval::Kind::Float : eval::Kind::Int, leaf.width};
}

} // namespace

double Datum::real() const {
    return eval::decodeFloat(bits, leaf.width);
}

std::string Datum::text() const {
    if (isUnknown || origin == Origin::Undefined) {
        return isUnknown ? "?" : "undefined";
    }
    switch (leaf.kind) {
    case Leaf::Kind::Bool: return bits != 0 ? "true" : "false";
    case Leaf::Kind::Int:
        return leaf.isSigned ? fmt::to_string(eval::signExtend(bits, leaf.width)) : fmt::to_string(bits);
    case Leaf::Kind::Float:
        if (std::isnan(real())) {
            return "nan";
        }
        return leaf.width == 64 ? fmt::to_string(real()) : fmt::to_string(static_cast<float>(real()));
    default: return {};
    }
}

std::uint32_t Trace::occurrenceOf(std::uint32_t event) const {
    const auto earlier = std::span(events).first(event);
    return static_cast<std::uint32_t>(std::ranges::count(earlier, events[event].instruction, &Event::instruction));
}

std::string Trace::textOf(Value value) const {
    constexpr std::uint32_t mostShown = 16;
    std::vector<std::string> parts;
    for (const Datum& datum : std::span(data).subspan(value.first, std::min(value.count, mostShown))) {
        if (datum.leaf.isNumber()) {
            parts.push_back(data[datum.source].origin == Datum::Origin::Undefined ? "undefined" : datum.text());
        }
    }
    if (parts.size() <= 1) {
        return parts.empty() ? "" : parts.front();
    }
    return fmt::format("({}{})", fmt::join(parts, ", "), value.count > mostShown ? ", ..." : "");
}

std::optional<std::pair<std::uint64_t, bool>> recompute(const Trace& trace, DatumId datum,
                                                        std::span<const std::uint64_t> bits) {
    const std::optional<ir::Op> op = trace[datum].op;
    std::array<eval::Numbers, 4> operands;
    if (!op || bits.size() > operands.size()) {
        return std::nullopt;
    }
    for (std::size_t at = 0; at < bits.size(); ++at) {
        operands[at] = {scalarShape(trace[trace.operandsOf(datum)[at]].leaf), {bits[at]}};
    }
    const auto result = eval::evaluate(*op, scalarShape(trace[datum].leaf), std::span(operands).first(bits.size()));
    return result ? std::optional(std::pair(result->value.bits[0], result->defined)) : std::nullopt;
}

} // namespace phiscope::blame
