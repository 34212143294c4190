#include "core/spirv/assemble.h"

#include "core/spirv/pasted_text.h"
#include "core/spirv/tools.h"
#include "core/spirv/validate.h"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unordered_set>
#include <utility>

namespace phiscope::spirv {
namespace {

/// Splits assembly into words the way the assembler does, to learn what it does not report: lines and names.
class Tokens {
public:
    explicit Tokens(std::string_view text) : text_(text) {}

    /// Empty at the end.
    std::string_view next() {
        skipBlanks();
        const std::size_t start = at_;
        for (bool quoted = false; at_ < text_.size() && (quoted || (!isBlank() && text_[at_] != ';')); advance()) {
            if (text_[at_] == '\\' && at_ + 1 < text_.size()) {
                advance();
            } else if (text_[at_] == '"') {
                quoted = !quoted;
            }
        }
        return text_.substr(start, at_ - start);
    }

    std::uint32_t line() const { return line_; }

private:
    bool isBlank() const { return std::isspace(static_cast<unsigned char>(text_[at_])) != 0; }
    void advance() { line_ += text_[at_++] == '\n' ? 1 : 0; }
    void skipBlanks() {
        for (bool comment = false; at_ < text_.size() && (comment || isBlank() || text_[at_] == ';'); advance()) {
            comment = text_[at_] == ';' || (comment && text_[at_] != '\n');
        }
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::uint32_t line_ = 1;
};

bool isOpcode(std::string_view token) {
    return token.size() > 2 && token.starts_with("Op") && std::isupper(static_cast<unsigned char>(token[2])) != 0;
}

bool isNamedId(std::string_view token) {
    return token.starts_with('%') && token.find_first_not_of("0123456789", 1) != std::string_view::npos;
}

/// The ids that an instruction uses, in the order in which they are written.
std::vector<Id> idsUsedBy(const Instruction& instruction) {
    std::vector<Id> ids;
    if (instruction.type() != 0) {
        ids.push_back(instruction.type());
    }
    for (std::size_t at = 0; at < instruction.operands().size(); ++at) {
        if (instruction.operandKinds()[at] == WordKind::Id) {
            ids.push_back(instruction.operand(at));
        }
    }
    return ids;
}

/// So that a message can name an id that is misspelt, and so never defined.
void nameUndefinedIds(std::string_view text, const Module& module, AssemblyText& described) {
    const auto isUndefined = [&](Id id) { return !module.definition(id); };
    std::size_t next = 0;
    std::vector<Id> ids;
    std::size_t used = 0;
    Tokens tokens(text);
    for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
        if (isOpcode(token) && next < module.instructions().size()) {
            ids = idsUsedBy(module.instructions()[next++]);
            used = 0;
        } else if (token.starts_with('%') && used < ids.size() && isUndefined(ids[used++]) && isNamedId(token)) {
            described.names[ids[used - 1]] = token.substr(1);
        }
    }
}

/// Throws Error for a text that lacks both a module's head and things that it uses.
void refuseFragment(std::string_view text) {
    constexpr std::size_t mostNamed = 5;
    std::unordered_set<std::string_view> known;
    std::vector<std::pair<std::string_view, std::uint32_t>> uses;
    Tokens tokens(text);
    std::string_view previous;
    for (auto token = tokens.next(); !token.empty(); previous = std::exchange(token, tokens.next())) {
        if (token == "OpMemoryModel" || token == "OpCapability") {
            return;
        }
        if (token == "=") {
            known.insert(previous);
        } else if (token.starts_with('%')) {
            uses.emplace_back(token, tokens.line());
        }
    }
    std::erase_if(uses, [&](const auto& use) { return !known.insert(use.first).second; });
    if (uses.empty()) {
        return;
    }
    std::vector<std::string_view> names;
    for (const auto& [name, line] : std::span(uses).first(std::min(uses.size(), mostNamed))) {
        names.push_back(name);
    }
    throw Error(
        fmt::format("this is a fragment of a module: it has no OpCapability or OpMemoryModel, and never defines "
                    "{}{}. Paste the whole listing",
                    fmt::join(names, ", "),
                    uses.size() > mostNamed ? fmt::format(" and {} more", uses.size() - mostNamed) : ""),
        uses.front().second);
}

/// Whether the assembler met a word that its grammar lacks.
bool namesUnknownWord(std::string_view message) {
    const auto says = [&](std::string_view part) { return message.find(part) != std::string_view::npos; };
    return message.starts_with("Invalid") && !says("literal") && !says(" Id") && !says(" ID") && !says("prefix");
}

AssemblyText describe(std::string_view text, const Module& module) {
    AssemblyText described;
    Tokens tokens(text);
    std::string_view previous;
    std::string_view result;
    for (auto token = tokens.next(); !token.empty(); previous = std::exchange(token, tokens.next())) {
        if (token == "=") {
            result = previous.substr(std::min<std::size_t>(1, previous.size()));
        } else if (isOpcode(token) && described.lineOfInstruction.size() < module.instructions().size()) {
            const Id id = module.instructions()[described.lineOfInstruction.size()].result();
            described.lineOfInstruction.push_back(tokens.line());
            if (id != 0 && previous == "=" && result.find_first_not_of("0123456789") != std::string_view::npos) {
                described.names[id] = result;
            }
        }
    }
    nameUndefinedIds(text, module, described);
    return described;
}

std::optional<unsigned> declaredMinor(std::string_view text) {
    constexpr std::string_view mark = "; Version: 1.";
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos || at + mark.size() >= text.size()) {
        return std::nullopt;
    }
    const auto minor = static_cast<unsigned>(text[at + mark.size()] - '0');
    return minor <= newestMinor ? std::optional(minor) : std::nullopt;
}

std::vector<Word> atVersion(std::vector<Word> words, unsigned minor) {
    words[1] = (1U << 16U) | (minor << 8U);
    return words;
}

/// If no version will do, the newest of those at which the validator gets furthest names the real fault.
unsigned fittingMinor(const std::vector<Word>& words) {
    unsigned best = 0;
    std::uint32_t furthest = 0;
    for (unsigned minor = 0; minor <= newestMinor; ++minor) {
        std::optional<Diagnostic> fault;
        try {
            fault = validate(Module(atVersion(words, minor)));
        } catch (const Error&) {
            // The validator ran out of time, and would again.
            return newestMinor;
        }
        if (!fault) {
            return minor;
        }
        if (fault->line >= furthest) {
            best = minor;
            furthest = fault->line;
        }
    }
    return best;
}

/// `glslang --spirv-dis` prints the source's name on a line above the listing. The lines keep their numbers.
std::string_view withoutSourceName(std::string_view text) {
    const std::string_view rest = text.substr(std::min(text.find('\n'), text.size()));
    return rest.starts_with("\n; SPIR-V\n") ? rest : text;
}

std::uint32_t firstTokenLine(std::string_view text) {
    Tokens tokens(text);
    tokens.next();
    return tokens.line();
}

/// With no function to end it, a listing cannot be told from other text that follows a mistyped line.
bool lacksFunctions(std::string_view listing) {
    return listing.find("OpFunction ") == std::string_view::npos;
}

Module assembleAsItIs(std::string_view text) {
    refuseFragment(text);
    ToolsBinary binary;
    ToolsDiagnostic failure;
    if (spvTextToBinaryWithOptions(ToolsContext().get(), text.data(), text.size(),
                                   SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, binary.out(),
                                   failure.out()) != SPV_SUCCESS) {
        const std::string message = failure ? failure->error : "this is not SPIR-V assembly";
        // The assembler's own count misses the lines within strings.
        const std::string_view before = text.substr(0, failure ? failure->position.index : 0);
        throw Error(namesUnknownWord(message) ? message + newerToolsHint() : message,
                    static_cast<std::uint32_t>(std::ranges::count(before, '\n')) + 1);
    }
    std::vector<Word> words(binary->code, binary->code + binary->wordCount);
    AssemblyText described = describe(text, Module(words));
    const auto declared = declaredMinor(text);
    const unsigned minor = declared ? *declared : fittingMinor(words);
    return Module(atVersion(std::move(words), minor), std::move(described));
}

} // namespace

Module assemble(std::string_view text) {
    text = withoutSourceName(text);
    try {
        if (looksLikeAssembly(text)) {
            return assembleAsItIs(text);
        }
    } catch (const Error&) {
        const std::optional<std::string> listing = listingIn(text);
        // It starts as a listing, so one that starts further down or ends sooner would lack lines that are only
        // mistyped.
        if (!listing || firstTokenLine(*listing) != firstTokenLine(text) || lacksFunctions(*listing)) {
            throw;
        }
        return assembleAsItIs(*listing);
    }
    return assembleAsItIs(listingIn(text).value_or(std::string(text)));
}

bool looksLikeAssembly(std::string_view text) {
    const std::string_view first = Tokens(withoutSourceName(text)).next();
    return isOpcode(first) || first.starts_with('%');
}

} // namespace phiscope::spirv
