#include "core/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace phiscope::source {
namespace {

bool isWordCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

} // namespace

Tokens tokensOf(std::string_view text) {
    Tokens tokens;
    const auto skipPast = [&](std::string_view end, std::size_t from) {
        const std::size_t at = text.find(end, from);
        text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
    };
    while (!text.empty()) {
        if (text.starts_with("//") || text.front() == '#') {
            skipPast("\n", 1);
        } else if (text.starts_with("/*")) {
            skipPast("*/", 2);
        } else if (text.front() == '"') {
            skipPast("\"", 1);
        } else {
            const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text, isWordCharacter) - text.begin());
            if (std::isspace(static_cast<unsigned char>(text.front())) == 0) {
                tokens.push_back(text.substr(0, std::max<std::size_t>(word, 1)));
            }
            text.remove_prefix(std::max<std::size_t>(word, 1));
        }
    }
    return tokens;
}

bool hasRun(std::span<const std::string_view> tokens, std::initializer_list<std::string_view> run) {
    const auto matches = [](std::string_view token, std::string_view wanted) {
        return wanted.empty() || token == wanted;
    };
    return !std::ranges::search(tokens, run, matches).empty();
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
        depth += mark == '(' || mark == '[' || mark == '{' ? 1 : mark == ')' || mark == ']' || mark == '}' ? -1 : 0;
    }
    return functions;
}

} // namespace phiscope::source
