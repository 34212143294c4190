#include "core/eval/vector_math.h"

#include "core/eval/lane_math.h"

namespace phiscope::eval {
namespace {

/// Lane 0 holds the lowest bits.
Numbers reshape(const Numbers& from, Shape shape) {
    Numbers to{shape};
    const unsigned piece = std::min(from.shape.width, shape.width);
    const unsigned total = std::min(from.shape.width * from.shape.lanes, shape.width * shape.lanes);
    for (unsigned bit = 0; bit < total; bit += piece) {
        const std::uint64_t bits = from.bits[bit / from.shape.width] >> bit % from.shape.width & lowBits(piece);
        to.bits[bit / shape.width] |= bits << bit % shape.width;
    }
    return to;
}

/// The shape of a word cut into lanes.
Shape fieldsOfWord(Kind kind, std::uint8_t lanes) {
    return {kind, static_cast<std::uint8_t>(lanes == 4 ? 8 : 16), lanes};
}

Wide integerAt(const Numbers& numbers, unsigned lane, Sign sign) {
    return sign == Sign::Signed ? Wide{numbers.asSigned(lane)} : Wide{numbers.asUnsigned(lane)};
}

Wide highest(unsigned width, Sign sign) {
    return lowBits(sign == Sign::Signed ? width - 1 : width);
}

Numbers convertFloats(const Numbers& from, Shape shape) {
    Numbers to{shape};
    for (unsigned lane = 0; lane < shape.lanes; ++lane) {
        to.setFloat(lane, from.asFloat(lane));
    }
    return to;
}

std::span<const std::uint64_t> lanesOf(const Numbers& numbers) {
    return std::span(numbers.bits).first(numbers.shape.lanes);
}

} // namespace

Evaluated dotProduct(const Application& applied) {
    const unsigned width = applied.result.width;
    // The zero that adding leaves every number alone, the other zero included.
    double sum = -0.0;
    for (unsigned lane = 0; lane < applied.operands[0].shape.lanes; ++lane) {
        const double product = applied.operands[0].asFloat(lane) * applied.operands[1].asFloat(lane);
        sum = roundFloat(sum + roundFloat(product, width), width);
    }
    return {Numbers::floats({sum}, width)};
}

Evaluated integerDotProduct(const Application& applied, Sign left, Sign right) {
    const auto unpacked = [](const Numbers& numbers) {
        return numbers.shape.lanes == 1 ? reshape(numbers, fieldsOfWord(Kind::Int, 4)) : numbers;
    };
    const Numbers a = unpacked(applied.operands[0]);
    const Numbers b = unpacked(applied.operands[1]);
    Wide sum = 0;
    bool exact = true;
    for (unsigned lane = 0; lane < a.shape.lanes; ++lane) {
        Wide product = 0;
        exact &= !__builtin_mul_overflow(integerAt(a, lane, left), integerAt(b, lane, right), &product);
        exact &= !__builtin_add_overflow(sum, product, &sum);
    }
    Evaluated result{{applied.result}};
    if (applied.operands.size() > 2) {
        const Wide high = highest(applied.result.width, left);
        const Wide low = left == Sign::Signed ? -high - 1 : 0;
        // Only the last addition saturates.
        result.defined = exact && sum >= low && sum <= high;
        sum = std::clamp(std::clamp(sum, 2 * low, 2 * high) + integerAt(applied.operands[2], 0, left), low, high);
    }
    result.value.setInteger(0, static_cast<std::uint64_t>(sum));
    return result;
}

Evaluated anyLane(const Application& applied) {
    return {Numbers::integers({std::ranges::any_of(lanesOf(applied.operands[0]), std::identity())}, 1)};
}

Evaluated allLanes(const Application& applied) {
    return {Numbers::integers({std::ranges::all_of(lanesOf(applied.operands[0]), std::identity())}, 1)};
}

Evaluated castBits(const Application& applied) {
    return {reshape(applied.operands[0], applied.result)};
}

Evaluated packFractions(const Application& applied, Sign sign) {
    const Numbers& fractions = applied.operands[0];
    Numbers fields{fieldsOfWord(Kind::Int, fractions.shape.lanes)};
    const auto scale = static_cast<double>(highest(fields.shape.width, sign));
    bool defined = true;
    for (unsigned lane = 0; lane < fields.shape.lanes; ++lane) {
        const double fraction = std::fmin(std::fmax(fractions.asFloat(lane), sign == Sign::Signed ? -1 : 0), 1);
        fields.setInteger(lane, static_cast<std::uint64_t>(std::llrint(roundFloat(fraction * scale, 32))));
        defined = defined && !std::isnan(fractions.asFloat(lane));
    }
    return {.value = reshape(fields, applied.result), .defined = defined};
}

Evaluated unpackFractions(const Application& applied, Sign sign) {
    const Numbers fields = reshape(applied.operands[0], fieldsOfWord(Kind::Int, applied.result.lanes));
    const auto scale = static_cast<double>(highest(fields.shape.width, sign));
    Numbers fractions{applied.result};
    for (unsigned lane = 0; lane < fields.shape.lanes; ++lane) {
        fractions.setFloat(lane, std::max(static_cast<double>(integerAt(fields, lane, sign)) / scale, -1.0));
    }
    return {fractions};
}

Evaluated packHalves(const Application& applied) {
    return {reshape(convertFloats(applied.operands[0], fieldsOfWord(Kind::Float, 2)), applied.result)};
}

Evaluated unpackHalves(const Application& applied) {
    return {convertFloats(reshape(applied.operands[0], fieldsOfWord(Kind::Float, 2)), applied.result)};
}

Evaluated constructVector(const Application& applied) {
    Numbers vector{applied.result};
    unsigned filled = 0;
    for (const Numbers& part : applied.operands) {
        for (unsigned lane = 0; lane < part.shape.lanes && filled < vector.shape.lanes; ++lane) {
            vector.setInteger(filled++, part.bits[lane]);
        }
    }
    return {vector};
}

Evaluated shuffleLanes(const Application& applied) {
    Evaluated result{{applied.result}};
    const unsigned firstLanes = applied.operands[0].shape.lanes;
    for (unsigned lane = 0; lane < applied.result.lanes; ++lane) {
        const std::uint64_t from = applied.literal(lane);
        const Evaluated picked = from < firstLanes ? extractLane(applied.operands[0], from)
                                                   : extractLane(applied.operands[1], from - firstLanes);
        result.value.setInteger(lane, picked.value.bits[0]);
        result.defined = result.defined && picked.defined;
    }
    return result;
}

Evaluated extractLane(const Numbers& vector, std::uint64_t lane) {
    const bool inside = lane < vector.shape.lanes;
    return {.value = {{vector.shape.kind, vector.shape.width, 1}, {inside ? vector.bits[lane] : 0}}, .defined = inside};
}

Evaluated insertLane(const Numbers& vector, const Numbers& scalar, std::uint64_t lane) {
    Evaluated result{.value = vector, .defined = lane < vector.shape.lanes};
    if (result.defined) {
        result.value.setInteger(static_cast<unsigned>(lane), scalar.bits[0]);
    }
    return result;
}

} // namespace phiscope::eval
