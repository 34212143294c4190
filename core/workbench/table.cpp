#include "core/workbench/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>

namespace phiscope::workbench {
namespace {

template <typename Value, typename... Options>
std::optional<Value> parseWhole(std::string_view text, Options... options) {
    Value value{};
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value, options...);
    return fault == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<Number> parseMagnitude(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X")) {
        return parseWhole<std::uint64_t>(text.substr(2), 16);
    }
    const bool hasSuffix = text.size() > 1 && std::string_view("fFuU").find(text.back()) != std::string_view::npos &&
                           std::isalpha(static_cast<unsigned char>(text.front())) == 0;
    text.remove_suffix(hasSuffix ? 1 : 0);
    if (const auto whole = parseWhole<std::uint64_t>(text)) {
        return *whole;
    }
    return text.starts_with('-') ? std::nullopt : parseWhole<double>(text);
}

} // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view noBreakSpace = "\u00A0";
    while (!text.empty()) {
        if (std::isspace(static_cast<unsigned char>(text.front())) != 0) {
            text.remove_prefix(1);
        } else if (std::isspace(static_cast<unsigned char>(text.back())) != 0) {
            text.remove_suffix(1);
        } else if (text.starts_with(noBreakSpace)) {
            text.remove_prefix(noBreakSpace.size());
        } else if (text.ends_with(noBreakSpace)) {
            text.remove_suffix(noBreakSpace.size());
        } else {
            break;
        }
    }
    return text;
}

std::string extensionOf(const std::string& path) {
    std::string extension = std::filesystem::path(path).extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

std::optional<Number> parseNumber(std::string_view text) {
    text = trimmed(text);
    if (text == "true" || text == "True" || text == "TRUE") {
        return 1;
    }
    if (text == "false" || text == "False" || text == "FALSE") {
        return 0;
    }
    for (const std::string_view minus : {"-", "\u2212"}) {
        if (text.starts_with(minus)) {
            const auto magnitude = parseMagnitude(text.substr(minus.size()));
            return magnitude ? std::optional(-*magnitude) : std::nullopt;
        }
    }
    return parseMagnitude(text.substr(text.starts_with('+') ? 1 : 0));
}

bool fits(Number number, gpu::Scalar scalar) {
    if (scalar.isReal()) {
        std::array<std::uint8_t, sizeof(double)> bytes{};
        gpu::writeScalar(scalar, static_cast<double>(number), bytes);
        return !std::isfinite(number) || std::isfinite(gpu::readScalar(scalar, bytes));
    }
    if (scalar.numeric == gpu::Numeric::Bool) {
        return number == 0 || number == 1;
    }
    const bool isSigned = scalar.numeric == gpu::Numeric::Int;
    const Number end = std::ldexp(Number{1}, scalar.bits - (isSigned ? 1 : 0));
    return number == std::floor(number) && number >= (isSigned ? -end : 0) && number < end;
}

void writeNumber(Number number, gpu::Scalar scalar, std::span<std::uint8_t> to) {
    if (scalar.isReal()) {
        gpu::writeScalar(scalar, static_cast<double>(number), to);
        return;
    }
    const std::uint64_t bits =
        number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number)) : static_cast<std::uint64_t>(number);
    std::memcpy(to.data(), &bits, scalar.size());
}

std::string exactText(gpu::Scalar scalar, std::span<const std::uint8_t> from) {
    if (!scalar.isReal()) {
        return gpu::scalarText(scalar, from);
    }
    const double number = gpu::readScalar(scalar, from);
    if (std::isnan(number)) {
        return "nan";
    }
    return scalar.bits == 64 ? fmt::to_string(number) : fmt::to_string(static_cast<float>(number));
}

std::string Table::placeOf(std::size_t index) const {
    return lineOfRow.empty() ? fmt::format("{}, number {}", origin, index + 1)
                             : fmt::format("{}:{}", origin, lineOfRow.at(index / columns));
}

} // namespace phiscope::workbench
