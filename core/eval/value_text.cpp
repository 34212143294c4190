#include "core/eval/value_text.h"

#include "core/ir/constant_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace phiscope::eval {
namespace {

std::string numberText(const ir::Type& scalar, std::uint64_t bits, Recording::Digits digits) {
    if (scalar.kind != ir::TypeKind::Float) {
        return ir::laneText(scalar, bits);
    }
    const double number = decodeFloat(bits, scalar.width);
    if (std::isnan(number)) {
        return "nan";
    }
    const std::string few = fmt::format("{:.4g}", number);
    const bool looksWhole = few.find_first_of(".ei") == std::string::npos;
    return digits == Recording::Digits::All ? ir::laneText(scalar, bits) : looksWhole ? few + ".0" : few;
}

} // namespace

std::string leafText(const ir::Types& types, ir::TypeId type, std::span<const Cell> cells, Recording::Digits digits) {
    std::vector<std::string> components;
    for (const Cell cell : cells.first(types.lanes(type))) {
        components.push_back(numberText(types[types.scalarOf(type)], cell, digits));
    }
    return components.size() == 1 ? components[0] : fmt::format("({})", fmt::join(components, ", "));
}

std::string valueText(const ir::Module& module, const Layouts& layouts, ir::TypeId type, std::span<const Cell> cells,
                      Recording::Digits digits) {
    std::vector<std::string> leaves;
    std::uint64_t first = 0;
    layouts.forEachLeaf({}, type, [&](Pointer, ir::TypeId leaf) {
        if (layouts[leaf].shape && first + layouts[leaf].cells <= cells.size()) {
            leaves.push_back(leafText(module.types, leaf, cells.subspan(first), digits));
        }
        first += layouts[leaf].cells;
    });
    if (leaves.empty() || !module.types[type].isAggregate()) {
        return leaves.empty() ? std::string() : leaves[0];
    }
    return fmt::format("{{{}{}}}", fmt::join(leaves, ", "), first > cells.size() ? ", …" : "");
}

} // namespace phiscope::eval
