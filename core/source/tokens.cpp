#include "core/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace phiscope::source {
namespace {

bool isWordCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// Calls `take` with each token, and with each line end that no backslash continues.
template <typename Take>
void scanTokens(std::string_view text, Take take) {
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.starts_with("//")) {
            length = text.find('\n');
        } else if (text.starts_with("/*")) {
            length = std::min(text.find("*/", 2), text.size()) + 2;
        } else if (text.starts_with("\\\n")) {
            length = 2;
        } else if (text.front() == '"') {
            length = std::min(text.find_first_of("\"\n", 1), text.size());
            length += text.substr(length).starts_with('"') ? 1 : 0;
        } else if (isWordCharacter(text.front())) {
            length = static_cast<std::size_t>(std::ranges::find_if_not(text, isWordCharacter) - text.begin());
            take(text.substr(0, length));
        } else if (text.front() == '\n' || std::isspace(static_cast<unsigned char>(text.front())) == 0) {
            take(text.substr(0, 1));
        }
        text.remove_prefix(std::min(length, text.size()));
    }
}

int depthChangeAt(char mark) {
    if (mark == '(' || mark == '[' || mark == '{') {
        return 1;
    }
    return mark == ')' || mark == ']' || mark == '}' ? -1 : 0;
}

} // namespace

Tokens tokensOf(std::string_view text) {
    Tokens tokens;
    bool inDirective = false;
    scanTokens(text, [&](std::string_view token) {
        if (token == "#" || token == "\n") {
            inDirective = token == "#";
        } else if (!inDirective) {
            tokens.push_back(token);
        }
    });
    return tokens;
}

Tokens tokensWithDirectives(std::string_view text) {
    Tokens tokens;
    scanTokens(text, [&](std::string_view token) {
        if (token != "\n") {
            tokens.push_back(token);
        }
    });
    return tokens;
}

bool isWord(std::string_view token) {
    return !token.empty() && isWordCharacter(token.front());
}

bool hasRun(std::span<const std::string_view> tokens, std::initializer_list<std::string_view> run) {
    const auto matches = [](std::string_view token, std::string_view wanted) {
        return wanted.empty() || token == wanted;
    };
    return !std::ranges::search(tokens, run, matches).empty();
}

bool hasAny(std::span<const std::string_view> tokens, std::initializer_list<std::string_view> wanted) {
    return std::ranges::find_first_of(tokens, wanted) != tokens.end();
}

// A definition is a type, a name and a parameter list outside all brackets, and then a body.
std::vector<std::string_view> functionsIn(std::span<const std::string_view> tokens) {
    std::vector<std::string_view> functions;
    std::string_view candidate;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const char mark = tokens[at].front();
        if (depth == 0 && mark == '(' && at >= 2 && tokens[at - 2] != ":" && candidate.empty()) {
            candidate = tokens[at - 1];
        } else if (depth == 0 && (mark == '{' || mark == ';')) {
            if (mark == '{' && !candidate.empty()) {
                functions.push_back(candidate);
            }
            candidate = {};
        }
        depth += depthChangeAt(mark);
    }
    return functions;
}

std::vector<Directive> directivesIn(std::string_view text) {
    std::vector<Directive> directives;
    bool inDirective = false;
    scanTokens(text, [&](std::string_view token) {
        if (token == "\n") {
            inDirective = false;
        } else if (inDirective) {
            directives.back().tokens.push_back(token);
        } else if (token == "#") {
            const std::string_view rest = text.substr(static_cast<std::size_t>(token.data() - text.data()));
            // A comment that starts here may end on another line.
            const std::string_view line = rest.substr(0, rest.find('\n'));
            directives.push_back({line.substr(0, line.find("/*")), {}});
            inDirective = true;
        }
    });
    return directives;
}

std::optional<Directive> findDirective(std::string_view text, std::initializer_list<std::string_view> start) {
    for (Directive& directive : directivesIn(text)) {
        if (std::ranges::mismatch(start, directive.tokens).in1 == start.end()) {
            return std::move(directive);
        }
    }
    return std::nullopt;
}

std::uint32_t lineNumberOf(std::string_view part, std::string_view text) {
    return static_cast<std::uint32_t>(std::count(text.data(), part.data(), '\n') + 1);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

std::string withReplacements(std::string_view text, std::vector<Replacement> replacements) {
    std::ranges::stable_sort(replacements, {}, [](const Replacement& each) { return each.old.data(); });
    std::string result;
    const char* done = text.data();
    for (const Replacement& replacement : replacements) {
        if (replacement.old.data() >= done) {
            result.append(done, replacement.old.data()).append(replacement.fresh);
            done = replacement.old.data() + replacement.old.size();
        }
    }
    return result.append(done, text.data() + text.size());
}

} // namespace phiscope::source
