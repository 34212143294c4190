#include "core/source/hlsl_entry.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace phiscope::source {
namespace {

bool isWordCharacter(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// Words and single marks, without comments, strings and preprocessor lines.
std::vector<std::string_view> tokensOf(std::string_view text) {
    std::vector<std::string_view> tokens;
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

/// In lower case and without underscores.
std::string plainWord(std::string_view word) {
    std::string plain;
    for (const char character : word) {
        if (character != '_') {
            plain += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
        }
    }
    return plain;
}

/// A definition is a type, a name and a parameter list outside all brackets, and then a body.
std::vector<std::string_view> functionsIn(std::string_view text) {
    const std::vector<std::string_view> tokens = tokensOf(text);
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

struct StageWords {
    std::string_view stage;
    /// What only this stage uses, given that the rows above do not apply.
    std::string_view sign;
    std::string_view names[3];
};

constexpr StageWords stageWords[] = {
    {"compute", "numthreads", {"cs", "comp", "compute"}},
    {"geometry", "maxvertexcount", {"gs", "geom", "geometry"}},
    {"fragment", "svtarget", {"ps", "frag", "pixel"}},
    {"vertex", "svposition", {"vs", "vert", "vertex"}},
};

} // namespace

std::string_view guessHlslStage(std::string_view text) {
    const std::vector<std::string_view> tokens = tokensOf(text);
    for (const StageWords& row : stageWords) {
        if (std::ranges::any_of(tokens,
                                [&](std::string_view token) { return plainWord(token).starts_with(row.sign); })) {
            return row.stage;
        }
    }
    return {};
}

std::string guessHlslEntryPoint(std::string_view text, std::string_view stage) {
    const std::vector<std::string_view> functions = functionsIn(text);
    if (functions.empty() || std::ranges::count(functions, "main") > 0) {
        return "main";
    }
    const auto* row = std::ranges::find(stageWords, stage, &StageWords::stage);
    const auto named = std::ranges::find_if(functions, [&](std::string_view function) {
        const std::string plain = plainWord(function);
        return row != std::end(stageWords) && std::ranges::any_of(row->names, [&](std::string_view name) {
                   return plain == name || plain == std::string(name) + "main" || plain == "main" + std::string(name);
               });
    });
    return std::string(named != functions.end() ? *named : functions.back());
}

} // namespace phiscope::source
