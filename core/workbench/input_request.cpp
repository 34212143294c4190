#include "core/workbench/input_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace phiscope::workbench {
namespace {

std::vector<std::string_view> splitAt(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        parts.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::optional<std::uint32_t> parseCount(std::string_view text) {
    const auto number = parseNumber(text);
    if (!number || !fits(*number, {gpu::Numeric::Uint, 32})) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(*number);
}

/// `7`, `-1`, `0xff`, or with a point the bits of a float.
std::uint32_t parseWord(std::string_view text) {
    const auto number = parseNumber(text);
    const bool isReal = text.find('.') != std::string_view::npos;
    if (number && isReal && fits(*number, gpu::Scalar())) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(*number));
    }
    // `1e3` would be a float to most readers, and an integer here.
    const bool hasExponent =
        text.find('x') == std::string_view::npos && text.find_first_of("eEfF") != std::string_view::npos;
    if (number && !isReal && !hasExponent &&
        (fits(*number, {gpu::Numeric::Uint, 32}) || fits(*number, {gpu::Numeric::Int, 32}))) {
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(*number));
    }
    throw WrongSpelling(fmt::format(
        "'{}' in --buffer is not a 32-bit word such as 7, -1, 0xff or 0.5; a file is given as @FILE", text));
}

bool looksLikeNumbers(std::string_view bytes) {
    return bytes.find_first_not_of("0123456789+-.eE,; \t\r\n") == std::string_view::npos;
}

} // namespace

std::optional<gpu::Slot> parseSlot(std::string_view text) {
    const std::vector<std::string_view> parts = splitAt(text, ":");
    const auto set = parseCount(parts.front());
    const auto binding = parseCount(parts.back());
    return parts.size() == 2 && set && binding ? std::optional(gpu::Slot{*set, *binding}) : std::nullopt;
}

InputRequest::Value parseValue(const std::string& name, std::string_view text) {
    InputRequest::Value value{name};
    // What stands before a parenthesis is a type's name.
    const std::string_view list = text.substr(text.find('(') == std::string_view::npos ? 0 : text.find('('));
    for (const std::string_view part : splitAt(list, ",; ()[]{}")) {
        const auto number = parseNumber(part);
        if (number) {
            value.numbers.push_back(*number);
        } else if (!part.empty()) {
            throw WrongSpelling(fmt::format("'{}', given for {}, is not a number such as 7, -0.5 or true", part, name));
        }
    }
    if (value.numbers.empty()) {
        throw WrongSpelling(fmt::format("{} is given no number", name));
    }
    return value;
}

InputRequest::Buffer parseBuffer(const std::string& target, std::string_view text, const InputFiles& files) {
    if (text.starts_with('@')) {
        return readBufferFile(target, std::string(text.substr(1)), files);
    }
    if (constexpr std::string_view zeros = "zeros:"; text.starts_with(zeros)) {
        const auto count = parseCount(text.substr(zeros.size()));
        if (count.value_or(0) == 0) {
            throw WrongSpelling(fmt::format("'{}' needs a number of elements, such as zeros:1024", text));
        }
        return {target, InputRequest::Zeros{*count}};
    }
    if (!parseSlot(target)) {
        return {target, Table{.origin = "the list for " + target, .numbers = parseValue(target, text).numbers}};
    }
    gpu::Words words;
    std::ranges::transform(splitAt(text, ","), std::back_inserter(words), parseWord);
    return {target, std::move(words)};
}

InputRequest::Buffer readBufferFile(const std::string& target, const std::string& path, const InputFiles& files) {
    const std::string bytes = files.readBytes(path);
    const std::string extension = extensionOf(path);
    if (bytes.empty()) {
        throw Error(path + ": the file is empty");
    }
    if (isNpy(bytes) || extension == ".npy") {
        return {target, readNpy(bytes, path)};
    }
    if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
        return {target, readCsv(files.decodeText(bytes), path)};
    }
    if (extension != ".bin" && extension != ".raw") {
        if (bytes.starts_with("PK\x03\x04")) {
            throw Error(path + ": this is an archive or a spreadsheet; save the numbers as .npy or .csv");
        }
        if (looksLikeNumbers(bytes) || extension == ".json") {
            throw Error(path +
                        ": this looks like text; name it .csv if it is rows of numbers, or .bin if it is raw bytes");
        }
    }
    gpu::Words words((bytes.size() + 3) / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return {target, std::move(words)};
}

gpu::Extent parseGroups(std::string_view text) {
    const std::vector<std::string_view> parts = splitAt(text, ",x");
    std::array<std::uint32_t, 3> counts{1, 1, 1};
    for (std::size_t axis = 0; axis < parts.size() && axis < counts.size(); ++axis) {
        counts[axis] = parseCount(parts[axis]).value_or(0);
    }
    const double total = static_cast<double>(counts[0]) * counts[1] * counts[2];
    if (parts.size() > counts.size() || total < 1 || total > gpu::Inputs::maxGroups) {
        throw WrongSpelling(
            fmt::format("the groups are one to three counts with a product from 1 to {}, such as 16,16,1, not '{}'",
                        gpu::Inputs::maxGroups, text));
    }
    return {counts[0], counts[1], counts[2]};
}

double parseTime(std::string_view text) {
    const auto seconds = parseNumber(text);
    if (!seconds || !std::isfinite(*seconds)) {
        throw WrongSpelling(fmt::format("the time is a number of seconds, such as 2.5, not '{}'", text));
    }
    return static_cast<double>(*seconds);
}

gpu::Extent parseSize(std::string_view text) {
    const std::vector<std::string_view> sides = splitAt(text, "x,");
    const gpu::Extent size{parseCount(sides.front()).value_or(0), parseCount(sides.back()).value_or(0), 1};
    if (sides.size() != 2 || size.count() == 0 || std::max(size.width, size.height) > gpu::Inputs::maxSide) {
        throw WrongSpelling(
            fmt::format("the size is two sides from 1 to {}, such as 640x480, not '{}'", gpu::Inputs::maxSide, text));
    }
    return size;
}

} // namespace phiscope::workbench
