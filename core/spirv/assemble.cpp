#include "core/spirv/assemble.h"

#include "core/spirv/tools.h"
#include "core/spirv/validate.h"

#include <algorithm>
#include <cctype>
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

} // namespace

Module assemble(std::string_view text) {
    text = withoutSourceName(text);
    ToolsBinary binary;
    ToolsDiagnostic failure;
    if (spvTextToBinaryWithOptions(ToolsContext().get(), text.data(), text.size(),
                                   SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, binary.out(),
                                   failure.out()) != SPV_SUCCESS) {
        const std::string message = failure ? failure->error : "this is not SPIR-V assembly";
        throw Error(message.starts_with("Invalid") ? message + newerToolsHint() : message,
                    failure ? static_cast<std::uint32_t>(failure->position.line) + 1 : 1);
    }
    std::vector<Word> words(binary->code, binary->code + binary->wordCount);
    AssemblyText described = describe(text, Module(words));
    const auto declared = declaredMinor(text);
    const unsigned minor = declared ? *declared : fittingMinor(words);
    return Module(atVersion(std::move(words), minor), std::move(described));
}

bool looksLikeAssembly(std::string_view text) {
    const std::string_view first = Tokens(withoutSourceName(text)).next();
    return isOpcode(first) || first.starts_with('%');
}

} // namespace phiscope::spirv
