#include "core/ir/constant_text.h"

#include "core/base/float_bits.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::ir {
namespace {

/// Beyond this an unsigned constant is far more often a mask or a hash than a count.
constexpr std::uint64_t largestDecimal = 0xFFFFF;

/// With the fewest digits that read back as the same half.
std::string halfText(std::uint64_t bits) {
    constexpr int mostDigits = 5;
    const double exact = decodeFloat(bits, 16);
    if (std::isnan(exact)) {
        return "nan";
    }
    for (int digits = 1; digits <= mostDigits; ++digits) {
        const std::string text = fmt::format("{:.{}g}", exact, digits);
        double rounded = 0;
        // Unlike strtod, this does not depend on the locale.
        std::from_chars(text.data(), text.data() + text.size(), rounded);
        if (encodeFloat(rounded, 16) == bits) {
            return fmt::format("{}", rounded);
        }
    }
    return fmt::format("{}", exact);
}

std::string floatText(std::uint32_t width, std::uint64_t bits) {
    const std::string text = width == 64   ? fmt::format("{}", std::bit_cast<double>(bits))
                             : width == 32 ? fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                                           : halfText(bits);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

} // namespace

std::string laneText(const Type& scalar, std::uint64_t bits) {
    if (scalar.kind == TypeKind::Bool) {
        return bits != 0 ? "true" : "false";
    }
    if (scalar.kind == TypeKind::Float) {
        return floatText(scalar.width, bits);
    }
    if (scalar.isSigned) {
        const std::uint32_t unused = 64 - scalar.width;
        return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
    }
    return bits > largestDecimal ? fmt::format("{:#x}", bits) : std::to_string(bits);
}

std::string constantText(const Module& module, ValueId constant) {
    const TypeId type = module[constant].type;
    std::vector<std::string> lanes;
    for (std::uint32_t lane = 0; lane < module.types.lanes(type); ++lane) {
        lanes.push_back(laneText(module.types[module.types.scalarOf(type)], module.constantBits(constant, lane)));
    }
    if (lanes.size() == 1) {
        return lanes[0];
    }
    if (std::ranges::count(lanes, lanes[0]) == std::ssize(lanes)) {
        lanes.resize(1);
    }
    return fmt::format("{}({})", module.types[type].name, fmt::join(lanes, ", "));
}

} // namespace phiscope::ir
