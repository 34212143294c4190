#include "core/source/c/words.h"

#include "core/source/c/c_text.h"
#include "core/source/dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

namespace phiscope::source::c {
namespace {

using WordPair = std::pair<std::string_view, std::string_view>;

constexpr std::string_view integerWords[] = {"unsigned", "signed", "long", "short", "char", "int"};
constexpr std::string_view narrowTypes[] = {"char", "short", "int8_t", "uint8_t", "int16_t", "uint16_t"};

constexpr WordPair typeNames[] = {
    {"_Bool", "bool"},  {"size_t", "uint"},   {"int8_t", "int"},  {"uint8_t", "uint"},
    {"int16_t", "int"}, {"uint16_t", "uint"}, {"int32_t", "int"}, {"uint32_t", "uint"},
};

constexpr WordPair constants[] = {
    {"INT_MAX", "2147483647"},          {"INT_MIN", "(-2147483647 - 1)"},
    {"UINT_MAX", "4294967295u"},        {"LONG_MAX", "9223372036854775807l"},
    {"M_PI", "3.14159265358979323846"}, {"EXIT_SUCCESS", "0"},
};

constexpr WordPair libraryFunctions[] = {
    {"fabs", "abs"},   {"fabsf", "abs"}, {"labs", "abs"},    {"llabs", "abs"},  {"fmin", "min"},
    {"fminf", "min"},  {"fmax", "max"},  {"fmaxf", "max"},   {"sqrtf", "sqrt"}, {"floorf", "floor"},
    {"ceilf", "ceil"}, {"powf", "pow"},  {"sinf", "sin"},    {"cosf", "cos"},   {"tanf", "tan"},
    {"expf", "exp"},   {"logf", "log"},  {"atan2f", "atan"}, {"atan2", "atan"},
};

constexpr std::string_view withDoubles[] = {"sqrt", "floor", "ceil", "round", "trunc"};
constexpr std::string_view withoutDoubles[] = {"pow", "exp", "log",  "log2", "sin",
                                               "cos", "tan", "asin", "acos", "atan"};

/// GLSL keeps these for itself, and a C program may well use them.
constexpr std::string_view reservedWords[] = {
    "active",  "attribute",  "buffer",    "cast",   "centroid",  "class",  "coherent", "common",
    "discard", "external",   "filter",    "fixed",  "flat",      "half",   "in",       "inout",
    "input",   "interface",  "invariant", "layout", "namespace", "out",    "output",   "partition",
    "patch",   "precise",    "precision", "public", "resource",  "sample", "sampler",  "shared",
    "smooth",  "subroutine", "template",  "this",   "uniform",   "using",  "varying",
};

constexpr WordPair refusals[] = {
    {"goto",
     "a bare function cannot have 'goto': write it as three-address code, in a .tac file, where any jump is allowed"},
    {"typedef", "'typedef' is not understood here: write the type out, or name it with #define"},
    {"enum", "'enum' is not understood here: write 'const int NAME = 0;' for each value"},
    {"union", "there are no unions here, since a variable has one type"},
    {"sizeof", "'sizeof' is understood only in a function's sizeof(a) / sizeof(a[0])"},
    {"->", "there are no pointers to structs here: pass the struct itself"},
    {"NULL", "there are no null pointers here: a pointer can only be a parameter"},
    {"scanf", "nothing can be read with 'scanf': make the value a parameter, and it becomes an input"},
    {"malloc", "there is no heap here: declare an array with a fixed length"},
    {"calloc", "there is no heap here: declare an array with a fixed length"},
};

template <std::size_t Count>
bool isListed(const std::string_view (&words)[Count], std::string_view word) {
    return std::ranges::find(words, word) != std::end(words);
}

template <std::size_t Count>
std::string_view lookUp(const WordPair (&pairs)[Count], std::string_view word) {
    const auto* found = std::ranges::find(pairs, word, &WordPair::first);
    return found != std::end(pairs) ? found->second : "";
}

/// Or a matrix.
bool isVectorType(std::string_view word) {
    const std::string_view shape = word.substr(word.find_first_of("biud") == 0 ? 1 : 0);
    return (shape.starts_with("vec") || shape.starts_with("mat")) && shape.find_first_of("234") == 3;
}

std::optional<int> codeOfCharacter(std::string_view literal) {
    constexpr std::string_view escapes = "0tnr\\'\"";
    constexpr std::string_view escaped("\0\t\n\r\\'\"", escapes.size());
    if (literal.size() == 3 && literal.back() == '\'') {
        return literal[1];
    }
    const std::size_t escape =
        literal.size() == 4 && literal[1] == '\\' ? escapes.find(literal[2]) : std::string_view::npos;
    return escape != std::string_view::npos ? std::optional<int>(escaped[escape]) : std::nullopt;
}

class WordRespeller {
public:
    WordRespeller(std::string_view text, std::vector<Diagnostic>& warnings)
        : text_(text, Text::Scope::CodeAndMacros), warnings_(warnings) {
        for (std::size_t at = 0; at < text_.size(); ++at) {
            hasDoubles_ = hasDoubles_ || text_[at] == "double";
            hasVectors_ = hasVectors_ || isVectorType(text_[at]);
            if (startsType(text_[at]) && text_.isName(at + 1)) {
                ownNames_.insert(text_[at + 1]);
            }
        }
        for (const Directive& directive : directivesIn(text)) {
            if (directive[0] == "define") {
                ownNames_.insert(directive[1]);
            }
        }
    }

    std::string run() {
        for (std::size_t at = 0; at < text_.size(); ++at) {
            const std::string_view token = text_[at];
            if (token == "sizeof" && respellsLength(at)) {
                at = text_.partnerOf(text_.partnerOf(at + 1) + 3);
                continue;
            }
            if (const std::string_view refusal = lookUp(refusals, token); !refusal.empty()) {
                throw text_.errorAt(at, std::string(refusal));
            }
            if (token == "{") {
                bodyEnd_ = std::max(bodyEnd_, text_.partnerOf(at));
            }
            if (isListed(integerWords, token)) {
                at = respellType(at);
            } else if (token.front() == '\'') {
                respellCharacter(at);
            } else if (text_.isName(at)) {
                respellName(at);
            } else if (token.size() > 1 && token.find_first_of(".0123456789") == 0) {
                text_.replace(at, respelledNumber(token));
            }
        }
        return text_.changed();
    }

private:
    void noteWidth(std::size_t at) {
        if (isListed(narrowTypes, text_[at]) && !std::exchange(hasWarned_, true)) {
            warnings_.push_back(
                {Severity::Warning, text_.lineOf(at),
                 fmt::format("'{}' is given 32 bits here, so it does not wrap around as it does in C", text_[at])});
        }
    }

    /// `sizeof(a) / sizeof(a[0])`
    bool respellsLength(std::size_t at) {
        constexpr std::string_view idiom[] = {"sizeof", "(", "", ")", "/", "sizeof", "("};
        for (std::size_t index = 0; index < std::size(idiom); ++index) {
            if (!idiom[index].empty() && text_[at + index] != idiom[index]) {
                return false;
            }
        }
        const std::size_t opening = at + std::size(idiom) - 1;
        const std::string_view array = text_[at + 2];
        text_.replace({at, text_.partnerOf(opening) + 1},
                      (isListed(reservedWords, array) ? freedName(array) : std::string(array)) + ".length()");
        // In a macro, brackets have no partners.
        return text_.partnerOf(opening) > opening;
    }

    /// Returns the last word of the type.
    std::size_t respellType(std::size_t first) {
        bool isUnsigned = false;
        bool isLong = false;
        std::size_t end = first;
        for (; isListed(integerWords, text_[end]) && (end == first || !startsLine(end)); ++end) {
            isUnsigned = isUnsigned || text_[end] == "unsigned";
            isLong = isLong || text_[end] == "long";
            noteWidth(end);
        }
        const std::string integer = fmt::format("{}int{}", isUnsigned ? "u" : "", isLong ? "64_t" : "");
        text_.replace({first, end}, text_[end] == "double" && !startsLine(end) ? "" : integer);
        return end - 1;
    }

    /// A macro may end in a type, and the next line start with one.
    bool startsLine(std::size_t at) const {
        return std::string_view(text_[at - 1].data(), text_[at].data()).find('\n') != std::string_view::npos;
    }

    void respellCharacter(std::size_t at) {
        const std::optional<int> code = codeOfCharacter(text_[at]);
        if (!code) {
            throw text_.errorAt(at, "this character is not understood: write its number");
        }
        text_.replace(at, std::to_string(*code));
    }

    std::string respelledNumber(std::string_view token) const {
        const std::string number = lowerCase(token);
        const bool isHex = number.starts_with("0x");
        if (!isHex && number.find_first_of(".e") != std::string::npos) {
            // Without a double in the text, C's wider constants would only add conversions.
            const bool isPlain = number.find_first_of("lf") == std::string::npos;
            return hasDoubles_ && isPlain ? number + "lf" : number;
        }
        const std::string digits = number.substr(0, number.find_first_of("ul"));
        const bool isUnsigned = number.find('u') != std::string::npos;
        std::uint64_t value = 0;
        std::from_chars(digits.data() + (isHex ? 2 : 0), digits.data() + digits.size(), value, isHex ? 16 : 10);
        const std::uint64_t most = isUnsigned || isHex ? UINT32_MAX : INT32_MAX;
        const bool isLong = value > most || number.find('l') != std::string::npos;
        return digits + (isUnsigned || (!isLong && value > INT32_MAX) ? "u" : "") + (isLong ? "l" : "");
    }

    void respellName(std::size_t at) {
        const std::string_view word = text_[at];
        noteWidth(at);
        if (word == "static" && at < bodyEnd_ && text_[at + 1] != "const") {
            throw text_.errorAt(at, "a local variable cannot be static here: declare it outside the function");
        }
        const bool namesStruct = word == "struct" && text_[at + 2] != "{";
        if (namesStruct || text_.is(at, {"static", "inline", "extern", "register", "volatile", "restrict"})) {
            text_.replace(at, "");
        } else if (const std::string_view type = lookUp(typeNames, word); !type.empty()) {
            text_.replace(at, std::string(type));
        } else if (isListed(reservedWords, word) && !text_.isName(at + 1)) {
            text_.replace(at, freedName(word));
        } else if (!ownNames_.contains(word)) {
            respellLibraryName(at);
        }
    }

    void respellLibraryName(std::size_t at) {
        const std::string_view word = text_[at];
        if (const std::string_view value = lookUp(constants, word); !value.empty()) {
            text_.replace(at, word == "M_PI" ? respelledNumber(value) : std::string(value));
        }
        if (text_[at + 1] != "(") {
            return;
        }
        const std::string_view renamed = lookUp(libraryFunctions, word);
        const std::string_view function = renamed.empty() ? word : renamed;
        text_.replace(at, std::string(function));
        const bool takesFloats = isListed(withoutDoubles, function);
        if (hasVectors_ || (!takesFloats && !isListed(withDoubles, function))) {
            return;
        }
        if (hasDoubles_ && takesFloats) {
            warnings_.push_back(
                {Severity::Warning, text_.lineOf(at), fmt::format("'{}' has only a float's precision here", word)});
        }
        // GLSL would not know which overload an integer is for.
        for (const Text::Range argument : text_.listIn(at + 1)) {
            text_.wrap(argument, hasDoubles_ && !takesFloats ? "double" : "float");
        }
    }

    Text text_;
    std::vector<Diagnostic>& warnings_;
    /// What the text declares or defines, and so is not the library's.
    std::set<std::string_view> ownNames_;
    bool hasDoubles_ = false;
    bool hasVectors_ = false;
    bool hasWarned_ = false;
    /// Of the outermost braces that were last opened.
    std::size_t bodyEnd_ = 0;
};

} // namespace

std::string respellWords(std::string_view text, std::vector<Diagnostic>& warnings) {
    std::vector<Replacement> includes;
    for (const Directive& directive : directivesIn(text)) {
        if (directive[0] == "include" && directive[1] != "<") {
            throw Error("a bare function includes no file of your own: paste its text here",
                        lineNumberOf(directive.line, text));
        }
        if (directive[0] == "include") {
            includes.push_back({directive.line, ""});
        }
    }
    const std::string plain = withReplacements(text, std::move(includes));
    return WordRespeller(plain, warnings).run();
}

bool startsType(std::string_view word) {
    return word == "void" || isVectorType(word) || isScalarType(word) || isListed(integerWords, word) ||
           !lookUp(typeNames, word).empty();
}

std::string freedName(std::string_view name) {
    return fmt::format("{}{}", freeingPrefix, name);
}

} // namespace phiscope::source::c
