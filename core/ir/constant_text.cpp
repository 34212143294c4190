#include "core/ir/constant_text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::ir {
namespace {

/// Beyond this an unsigned constant is far more often a mask or a hash than a count.
constexpr std::uint64_t largestDecimal = 0xFFFFF;

std::string halfText(std::uint64_t bits) {
    const auto exponent = static_cast<int>((bits >> 10U) & 0x1FU);
    const auto fraction = static_cast<double>(bits & 0x3FFU);
    const std::string sign = (bits & 0x8000U) != 0 ? "-" : "";
    if (exponent == 0x1F) {
        return fraction == 0 ? sign + "inf" : "nan";
    }
    const double spacing = std::ldexp(1.0, std::max(exponent, 1) - 25);
    const double magnitude = (exponent == 0 ? fraction : fraction + 1024) * spacing;
    int digits = 1;
    const auto rounded = [&] { return std::stod(fmt::format("{:.{}g}", magnitude, digits)); };
    // Below a power of two the spacing is half as wide.
    while (std::abs(rounded() - magnitude) >= spacing / (fraction == 0 ? 4 : 2)) {
        ++digits;
    }
    return sign + fmt::format("{}", rounded());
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
