#include "core/spirv/word_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace phiscope::spirv {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::size_t none = std::string_view::npos;

std::optional<std::uint64_t> numberIn(std::string_view digits, int radix) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, radix);
    return error == std::errc() && end == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

std::string_view withoutHexMark(std::string_view text) {
    return text.substr(text.starts_with("0x") || text.starts_with("0X") ? 2 : 0);
}

/// A word of the text, short enough for a message.
std::string shown(std::string_view word) {
    constexpr std::size_t longest = 24;
    return fmt::format("'{}{}'", word.substr(0, longest), word.size() > longest ? "..." : "");
}

/// Names, numbers and single marks, without comments and preprocessor lines. A copy is a bookmark.
class ArrayTokens {
public:
    explicit ArrayTokens(std::string_view text) : rest_(text) {}

    /// Empty at the end. Of all directives, only GLSL's `#version` is a token.
    std::string_view next() {
        skipBlanks();
        const auto continues = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
        std::size_t length = std::min<std::size_t>(1, rest_.size());
        if (length != 0 && (rest_.front() == '-' || rest_.front() == '#' || continues(rest_.front()))) {
            length = std::find_if_not(rest_.begin() + 1, rest_.end(), continues) - rest_.begin();
        }
        const std::string_view token = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return token;
    }

    std::uint32_t line() const { return line_; }

private:
    void skipBlanks() {
        while (!rest_.empty()) {
            std::size_t length = 1;
            if (rest_.starts_with("//") || (rest_.front() == '#' && !rest_.starts_with("#version"))) {
                length = rest_.find('\n');
            } else if (rest_.starts_with("/*")) {
                length = std::min(rest_.find("*/", 2), rest_.size()) + 2;
            } else if (std::isspace(static_cast<unsigned char>(rest_.front())) == 0 && rest_.front() != '\\') {
                return;
            }
            const std::string_view skipped = rest_.substr(0, length);
            line_ += static_cast<std::uint32_t>(std::ranges::count(skipped, '\n'));
            rest_.remove_prefix(skipped.size());
        }
    }

    std::string_view rest_;
    std::uint32_t line_ = 1;
};

/// An integer literal that fits in `width` bytes, signed or not.
std::optional<Word> literalOf(std::string_view token, std::size_t width) {
    const bool isNegative = token.starts_with('-');
    token.remove_prefix(isNegative ? 1 : 0);
    const std::string_view unmarked = withoutHexMark(token);
    std::string digits(unmarked.substr(0, unmarked.find_first_of("uUlL")));
    std::erase(digits, '_');
    const std::string_view suffix = unmarked.substr(std::min(unmarked.find_first_of("uUlL"), unmarked.size()));
    const bool isSuffix = suffix == "u8" || suffix == "u32" || suffix.find_first_not_of("uUlL") == none;
    const auto value = numberIn(digits, unmarked.size() < token.size() ? 16 : 10);
    const std::uint64_t range = std::uint64_t{1} << (8 * width);
    if (!value || !isSuffix || *value > (isNegative ? range / 2 : range - 1)) {
        return std::nullopt;
    }
    return static_cast<Word>(isNegative ? range - *value : *value);
}

/// Reads elements of `width` bytes up to the closing bracket, or until there are `most` bytes.
/// Returns the token that is no such element, or nothing.
std::string_view readElements(ArrayTokens& tokens, std::size_t width, Bytes& bytes, std::size_t most = none) {
    while (bytes.size() < most) {
        const std::string_view token = tokens.next();
        if (token.empty() || token == "}" || token == "]" || token == ")" || token == ";") {
            break;
        }
        if (const auto value = literalOf(token, width)) {
            for (std::size_t at = 0; at < width; ++at) {
                bytes.push_back(static_cast<std::byte>(*value >> (8 * at)));
            }
        } else if (token != ",") {
            return token;
        }
    }
    return {};
}

/// The bytes in each element, if a module's header comes next. A lone magic number is only some program's constant.
std::optional<std::size_t> widthOfArrayAt(const ArrayTokens& tokens) {
    constexpr std::size_t wanted = 2 * sizeof(Word);
    for (const std::size_t width : {sizeof(Word), std::size_t{1}}) {
        ArrayTokens ahead = tokens;
        Bytes start;
        readElements(ahead, width, start, wanted);
        if (start.size() == wanted && looksLikeBinary(start)) {
            return width;
        }
    }
    return std::nullopt;
}

std::optional<Bytes> readArray(std::string_view text) {
    std::optional<Bytes> found;
    ArrayTokens tokens(text);
    // The first number may also be the first thing in the text.
    for (std::string_view token = "{"; !token.empty() && token != "#version"; token = tokens.next()) {
        const auto width = token == "{" || token == "[" || token == "(" ? widthOfArrayAt(tokens) : std::nullopt;
        if (!width) {
            continue;
        }
        if (found) {
            throw Error("a second module starts here: keep only the array that you want to open", tokens.line());
        }
        if (const std::string_view stray = readElements(tokens, *width, found.emplace()); !stray.empty()) {
            throw Error(fmt::format("{} is not a {}, as the numbers before it are", shown(stray),
                                    *width == 1 ? "byte" : "32-bit word"),
                        tokens.line());
        }
    }
    return found;
}

std::string_view takeField(std::string_view& row) {
    constexpr std::string_view blanks = " \t\r,";
    row.remove_prefix(std::min(row.find_first_not_of(blanks), row.size()));
    const std::string_view field = row.substr(0, row.find_first_of(blanks));
    row.remove_prefix(field.size());
    return field;
}

/// What the row with the magic number says about all rows of a hex dump.
struct DumpLayout {
    bool hasOffsets = false;
    /// A group is a little-endian number, as od prints it, and not bytes in the file's order.
    bool isReversed = false;
    /// How far past an offset the groups reach. What lies beyond is the same bytes as characters.
    std::size_t columns = none;
};

/// Takes groups of hex digits off the row, up to the first field that is none.
void takeGroups(std::string_view& row, bool isReversed, Bytes& bytes) {
    for (std::string_view rest = row;; row = rest) {
        const std::string_view digits = withoutHexMark(takeField(rest));
        if (digits.empty() || digits.size() % 2 != 0 || digits.find_first_not_of("0123456789abcdefABCDEF") != none) {
            return;
        }
        for (std::size_t at = 0; at < digits.size(); at += 2) {
            const std::string_view pair = digits.substr(isReversed ? digits.size() - 2 - at : at, 2);
            bytes.push_back(static_cast<std::byte>(numberIn(pair, 16).value_or(0)));
        }
    }
}

std::optional<DumpLayout> layoutOf(std::string_view row) {
    std::string_view afterOffset = row;
    const std::string_view first = takeField(afterOffset);
    const bool hasOffsets = first.ends_with(':') || first.find_first_not_of('0') == none;
    const std::string_view groups = hasOffsets ? afterOffset : row;
    std::optional<DumpLayout> layout;
    for (const bool isReversed : {false, true}) {
        Bytes bytes;
        std::string_view rest = groups;
        takeGroups(rest, isReversed, bytes);
        // Whole words fit both ways, and little-endian modules are the usual ones.
        if (looksLikeBinary(bytes) && (!layout || bytes.front() == static_cast<std::byte>(spv::MagicNumber & 0xFFU))) {
            layout = {hasOffsets, isReversed, hasOffsets ? groups.size() - rest.size() : none};
        }
    }
    return layout;
}

/// Gathers the rows of a hex dump, and checks by their offsets that none is missing.
class DumpRows {
public:
    explicit DumpRows(const DumpLayout& layout) : layout_(layout) {}

    void add(std::string_view row, std::uint32_t line) {
        std::string_view groups = row;
        const std::string_view first = takeField(groups);
        if (first.empty()) {
            return;
        }
        if (first == "*") {
            if (!layout_.hasOffsets) {
                throw Error("'*' hides how many rows are the same: make the dump again with -v", line);
            }
            isRepeating_ = true;
            return;
        }
        if (layout_.hasOffsets) {
            reach(first, line);
        }
        groups = layout_.hasOffsets ? groups.substr(0, layout_.columns) : row;
        lastRow_.clear();
        takeGroups(groups, layout_.isReversed, lastRow_);
        if (const std::string_view stray = takeField(groups); !stray.empty()) {
            throw Error(fmt::format("{} is not whole bytes in hex", shown(stray)), line);
        }
        bytes_.insert(bytes_.end(), lastRow_.begin(), lastRow_.end());
    }

    Bytes take() { return std::move(bytes_); }

private:
    /// A few characters could otherwise ask for any amount of memory.
    static constexpr std::size_t mostRepeatedBytes = std::size_t{16} << 20;

    void reach(std::string_view offset, std::uint32_t line) {
        const std::string_view digits = withoutHexMark(offset.substr(0, offset.find(':')));
        if (bytes_.empty()) {
            firstOffset_ = digits;
            return;
        }
        // Tools count in any of these, and the second row shows in which.
        for (const int radix : {16, 8, 10}) {
            const auto start = numberIn(firstOffset_, radix);
            const auto here = numberIn(digits, radix);
            if (!start || !here || radix != radix_.value_or(radix)) {
                continue;
            }
            for (; isRepeating_ && !lastRow_.empty() && bytes_.size() < *here - *start && repeated_ < mostRepeatedBytes;
                 repeated_ += lastRow_.size()) {
                bytes_.insert(bytes_.end(), lastRow_.begin(), lastRow_.end());
            }
            isRepeating_ = false;
            if (*here - *start == bytes_.size()) {
                radix_ = radix;
                return;
            }
        }
        throw Error(fmt::format("{} is not the offset of the row that follows the one above", shown(offset)), line);
    }

    DumpLayout layout_;
    Bytes bytes_;
    Bytes lastRow_;
    std::string_view firstOffset_;
    std::optional<int> radix_;
    bool isRepeating_ = false;
    std::size_t repeated_ = 0;
};

std::optional<Bytes> readDump(std::string_view text) {
    // Room for a title, a ruler or the command that made the dump.
    constexpr std::uint32_t latestStart = 10;
    std::optional<DumpRows> rows;
    for (std::uint32_t line = 1; !text.empty() && (rows || line <= latestStart); ++line) {
        const std::string_view row = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(row.size() + 1, text.size()));
        if (const auto layout = rows ? std::nullopt : layoutOf(row)) {
            rows.emplace(*layout);
        }
        if (rows) {
            rows->add(row, line);
        }
    }
    return rows ? std::optional(rows->take()) : std::nullopt;
}

} // namespace

std::optional<Module> readWordText(std::string_view text) {
    std::optional<Bytes> bytes = readArray(text);
    if (!bytes) {
        bytes = readDump(text);
    }
    return bytes ? std::optional(readBinary(*bytes)) : std::nullopt;
}

} // namespace phiscope::spirv
