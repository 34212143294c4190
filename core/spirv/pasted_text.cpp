#include "core/spirv/pasted_text.h"

#include "core/base/diagnostic.h"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <vector>

namespace phiscope::spirv {
namespace {

using Substitution = std::pair<std::string_view, std::string_view>;

constexpr Substitution pageSpaces[] = {{"\u00A0", " "}, {"\u2002", " "}, {"\u2003", " "},
                                       {"\u2007", " "}, {"\u2009", " "}, {"\u202F", " "},
                                       {"\u3000", " "}, {"\u200B", ""},  {"\uFEFF", ""}};
constexpr Substitution pageEscapes[] = {
    {"&quot;", "\""}, {"&#34;", "\""}, {"&#x22;", "\""}, {"\u201C", "\""}, {"\u201D", "\""}, {"&#39;", "'"},
    {"&lt;", "<"},    {"&gt;", ">"},   {"&amp;", "&"},   {"&nbsp;", " "},  {"&#160;", " "},  {"<br>", ""},
    {"<br/>", ""},    {"<br />", ""},  {"<pre>", ""},    {"</pre>", ""},   {"<code>", ""},   {"</code>", ""}};
constexpr Substitution stringEscapes[] = {{"\\\"", "\""}, {"\\\\", "\\"}, {"\\n", ""}, {"\\t", " "}};

constexpr std::size_t nowhere = std::string_view::npos;

std::string substituted(std::string_view text, std::span<const Substitution> substitutions) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const auto found = std::ranges::find_if(substitutions, [&](const Substitution& each) {
            return text.front() == each.first.front() && text.starts_with(each.first);
        });
        result += found != substitutions.end() ? found->second : text.substr(0, 1);
        text.remove_prefix(found != substitutions.end() ? found->first.size() : 1);
    }
    return result;
}

std::vector<std::string_view> splitLines(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t end = text.find('\n'); end != nowhere; end = text.find('\n')) {
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    lines.push_back(text);
    return lines;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

bool fitsAnId(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

bool isNumeral(char character) {
    return character >= '0' && character <= '9';
}

struct InstructionStart {
    /// Of its result, or else of its opcode.
    std::size_t at = nowhere;
    std::string_view opcode;
};

/// The first `OpName`, or `%id = OpName`, in a line.
InstructionStart findInstruction(std::string_view line) {
    for (std::size_t at = line.find("Op"); at != nowhere; at = line.find("Op", at + 2)) {
        const std::string_view rest = line.substr(at);
        const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, fitsAnId));
        if (word.size() < 3 || std::isupper(static_cast<unsigned char>(word[2])) == 0 ||
            (at > 0 && (fitsAnId(line[at - 1]) || line[at - 1] == '%'))) {
            continue;
        }
        const std::string_view before = line.substr(0, line.substr(0, at).find_last_not_of(" \t") + 1);
        const std::size_t result = before.ends_with('=') ? before.rfind('%') : nowhere;
        return {result != nowhere ? result : at, word};
    }
    return {};
}

/// What follows a prefix that is like `model` but for its numbers and its spacing.
std::optional<std::string_view> afterPrefix(std::string_view line, std::string_view model) {
    for (model = trimmed(model); !model.empty(); model = trimmed(model)) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        if (!line.empty() && isNumeral(line.front()) && isNumeral(model.front())) {
            line = {std::ranges::find_if_not(line, isNumeral), line.end()};
            model = {std::ranges::find_if_not(model, isNumeral), model.end()};
        } else if (line.starts_with(model.front())) {
            line.remove_prefix(1);
            model.remove_prefix(1);
        } else {
            return std::nullopt;
        }
    }
    return line;
}

/// A line without its wrapping.
struct BareLine {
    enum class Kind : std::uint8_t { Instruction, Comment, Blank, InString, Other };

    Kind kind = Kind::Other;
    std::string text;
    std::string_view opcode;
    /// `+` or `-`, if its prefix is a diff's.
    char sign = 0;
};

class Unwrapper {
public:
    /// `model` is what stands before one of the instructions.
    explicit Unwrapper(std::string_view model) : model_(trimmed(model)) {}

    BareLine unwrap(std::string_view line) {
        const std::optional<std::string_view> rest = afterPrefix(line, model_);
        const std::string_view inner = rest.value_or(line);
        BareLine bare;
        const InstructionStart start = findInstruction(inner);
        if (inString_) {
            bare = {BareLine::Kind::InString, withoutSuffix(inner)};
        } else if (trimmed(inner).starts_with(';')) {
            return {BareLine::Kind::Comment, withoutSuffix(inner)};
        } else if (start.at != nowhere && mayPrecede(inner.substr(0, start.at), rest.has_value())) {
            const std::string_view prefix = trimmed({line.data(), inner.data() + start.at});
            bare = {BareLine::Kind::Instruction, withoutSuffix(inner.substr(start.at)), start.opcode,
                    prefix == "+" || prefix == "-" ? prefix.front() : '\0'};
        } else {
            const std::string text(trimmed(withoutSuffix(inner)));
            return {text.empty() ? BareLine::Kind::Blank : BareLine::Kind::Other, text};
        }
        followQuotes(bare.text);
        return bare;
    }

private:
    /// Prose may name an opcode too. A log's prefix may vary in its words, but is then about as long as the model.
    bool mayPrecede(std::string_view prefix, bool followsModel) const {
        prefix = trimmed(prefix);
        if (model_.empty()) {
            return std::ranges::none_of(prefix, fitsAnId) || prefix.ends_with("R\"(");
        }
        constexpr std::size_t leeway = 4;
        return followsModel ? prefix.empty() : prefix.size() <= model_.size() + model_.size() / 2 + leeway;
    }

    std::string withoutSuffix(std::string_view text) const {
        if (model_.ends_with('"')) {
            return substituted(text.substr(0, text.rfind('"')), stringEscapes);
        }
        const bool closes = model_.ends_with('`') || model_.starts_with('|');
        if (closes && (trimmed(text).ends_with('`') || trimmed(text).ends_with('|'))) {
            text = text.substr(0, text.find_last_of("`|"));
        }
        return std::string(text);
    }

    void followQuotes(std::string_view text) {
        for (std::size_t at = 0; at < text.size() && (inString_ || text[at] != ';'); ++at) {
            if (text[at] == '\\') {
                ++at;
            } else if (text[at] == '"') {
                inString_ = !inString_;
            }
        }
    }

    std::string_view model_;
    bool inString_ = false;
};

bool isElision(std::string_view text) {
    return text.size() <= 40 && (text.find("...") != nowhere || text.find("\u2026") != nowhere || text == "<snip>");
}

bool precedesMemoryModel(std::string_view opcode) {
    return opcode == "OpCapability" || opcode == "OpExtension" || opcode == "OpExtInstImport";
}

/// A line that is surely an instruction of the listing: its OpMemoryModel, or else the first with a result.
std::optional<std::size_t> anchorIn(std::span<const std::string_view> lines) {
    std::optional<std::size_t> firstResult;
    std::size_t results = 0;
    bool followsPreamble = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const InstructionStart start = findInstruction(lines[index]);
        if (start.opcode == "OpMemoryModel" && followsPreamble) {
            return index;
        }
        if (start.at != nowhere) {
            followsPreamble = precedesMemoryModel(start.opcode);
        }
        if (start.at != nowhere && lines[index][start.at] == '%' && results++ == 0) {
            firstResult = index;
        }
    }
    return results > 1 ? firstResult : std::nullopt;
}

class ListingFinder {
public:
    ListingFinder(std::span<const std::string_view> lines, std::size_t anchor)
        : lines_(lines), anchor_(anchor), model_(lines[anchor].substr(0, findInstruction(lines[anchor]).at)) {}

    std::string listing() const {
        const std::size_t first = firstLine();
        std::vector<BareLine> bare;
        Unwrapper unwrapper(model_);
        for (const std::string_view line : lines_.subspan(first)) {
            bare.push_back(unwrapper.unwrap(line));
        }
        refuseSecondListing(bare, first);
        bare.resize(lengthOf(bare));
        std::string text(first, '\n');
        for (std::size_t index = 0; index < bare.size(); ++index) {
            const auto number = static_cast<std::uint32_t>(first + index + 1);
            if (bare[index].kind == BareLine::Kind::Other && isElision(bare[index].text)) {
                throw Error("this is a fragment of a module: lines are left out here. Paste the whole listing", number);
            }
            if (bare[index].sign != 0 && bare[index].sign != bare[anchor_ - first].sign) {
                throw Error("this is a diff of two listings: save each whole, and give both to phiscope-cli diff",
                            number);
            }
            text += bare[index].text + '\n';
        }
        return text;
    }

private:
    /// Other text there is a mistyped line, and not what the listing is set in.
    bool followsCapability(std::size_t index) const {
        for (; index > 0; --index) {
            if (const BareLine above = Unwrapper(model_).unwrap(lines_[index - 1]);
                above.kind != BareLine::Kind::Comment) {
                return precedesMemoryModel(above.opcode);
            }
        }
        return false;
    }

    /// A validator's message above the listing may quote an instruction, which the header comment sets apart.
    std::size_t firstLine() const {
        const bool isWhole = findInstruction(lines_[anchor_]).opcode == "OpMemoryModel";
        std::size_t first = anchor_;
        for (; first > 0; --first) {
            const BareLine above = Unwrapper(model_).unwrap(lines_[first - 1]);
            if ((above.kind == BareLine::Kind::Other && !followsCapability(first - 1)) ||
                (above.kind == BareLine::Kind::Instruction && isWhole && !precedesMemoryModel(above.opcode))) {
                break;
            }
            if (trimmed(above.text) == "; SPIR-V") {
                return first - 1;
            }
        }
        return first;
    }

    /// It ends at the first other text that follows its last function. Other text before that stays, for the
    /// assembler to point at.
    static std::size_t lengthOf(std::span<const BareLine> bare) {
        const auto startsFunction = [](const BareLine& line) { return line.opcode == "OpFunction"; };
        auto functionsLeft = std::ranges::count_if(bare, startsFunction);
        bool inFunction = false;
        for (std::size_t index = 0; index < bare.size(); ++index) {
            if (bare[index].kind == BareLine::Kind::Other && functionsLeft == 0) {
                return inFunction || isElision(bare[index].text) ? index + 1 : index;
            }
            functionsLeft -= startsFunction(bare[index]) ? 1 : 0;
            inFunction = startsFunction(bare[index]) || (inFunction && bare[index].opcode != "OpFunctionEnd");
        }
        return bare.size();
    }

    void refuseSecondListing(std::span<const BareLine> bare, std::size_t first) const {
        for (std::size_t index = anchor_ - first + 1; index < bare.size(); ++index) {
            if (bare[index].opcode == "OpMemoryModel" && bare[index].sign == 0) {
                throw Error(fmt::format("this text holds two modules, one at line {} and one here: keep one, or save "
                                        "each and give both to phiscope-cli diff",
                                        anchor_ + 1),
                            static_cast<std::uint32_t>(first + index + 1));
            }
        }
    }

    std::span<const std::string_view> lines_;
    std::size_t anchor_;
    std::string_view model_;
};

} // namespace

std::string withoutPageMarks(std::string_view text) {
    const std::string spaced = substituted(text, pageSpaces);
    std::string result;
    for (const std::string_view line : splitLines(spaced)) {
        const std::string_view content = trimmed(line.substr(std::min(line.find_first_not_of("> "), line.size())));
        const bool isFence = (content.starts_with("```") || content.starts_with("~~~")) && content.find(' ') == nowhere;
        result.append(isFence ? "" : line).push_back('\n');
    }
    result.pop_back();
    return result;
}

bool holdsInstructions(std::string_view text) {
    return text.find("Op") != nowhere && anchorIn(splitLines(substituted(withoutPageMarks(text), pageEscapes)));
}

std::optional<std::string> listingIn(std::string_view text) {
    const std::string plain = substituted(withoutPageMarks(text), pageEscapes);
    const std::vector<std::string_view> lines = splitLines(plain);
    const std::optional<std::size_t> anchor = anchorIn(lines);
    return anchor ? std::optional(ListingFinder(lines, *anchor).listing()) : std::nullopt;
}

} // namespace phiscope::spirv
