#include "core/source/hlsl_effects.h"

#include "core/source/tokens.h"

#include <algorithm>
#include <span>

namespace phiscope::source {
namespace {

using TokenRun = std::span<const std::string_view>;

/// A global declaration: up to its semicolon, or to the end of a body that has none.
TokenRun firstDeclaration(TokenRun tokens) {
    int braces = 0;
    bool isAnnotation = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view token = tokens[at];
        const std::string_view next = at + 1 < tokens.size() ? tokens[at + 1] : "";
        // `< string name = "Tint"; >` differs from a template's arguments in that a name follows the type.
        if (braces == 0 && token == "<" && tokens.size() > at + 3 && tokens[at + 3] == "=" && isWord(tokens[at + 2])) {
            isAnnotation = true;
        } else if (token == ">") {
            isAnnotation = false;
        } else if (token == "{" || token == "}") {
            braces += token == "{" ? 1 : -1;
        }
        if (braces == 0 && !isAnnotation && (token == ";" || (token == "}" && next != ";"))) {
            return tokens.first(at + 1);
        }
    }
    return tokens;
}

/// The part of a declaration that only the effect's framework reads.
TokenRun frameworkPart(TokenRun declaration) {
    const TokenRun keyword = declaration.first(1);
    // A `texture` of Direct3D 9 is named only by the states of samplers.
    if (hasAny(keyword, {"technique", "technique10", "technique11", "fxgroup", "BlendState", "DepthStencilState",
                         "RasterizerState", "texture"})) {
        return declaration;
    }
    // The states of a sampler follow its name, with or without `= sampler_state`.
    const auto body = std::ranges::find(declaration, "{");
    if (lowerCase(keyword[0]).starts_with("sampler") && body != declaration.end() && declaration.back() == ";") {
        return {std::find(declaration.begin(), body, "="), declaration.end() - 1};
    }
    return {};
}

void blank(TokenRun tokens, std::vector<Replacement>& replacements) {
    if (tokens.empty()) {
        return;
    }
    // What lies between the tokens goes too, for the strings that it may hold.
    std::string_view rest(tokens.front().data(), tokens.back().data() + tokens.back().size());
    while (!rest.empty()) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        if (directivesIn(line).empty()) {
            replacements.push_back({line, ""});
        }
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
}

} // namespace

std::string asPlainHlsl(std::string_view text) {
    const Tokens tokens = tokensOf(text);
    std::vector<Replacement> replacements;
    for (TokenRun rest = tokens; !rest.empty();) {
        const TokenRun declaration = firstDeclaration(rest);
        blank(frameworkPart(declaration), replacements);
        rest = rest.subspan(declaration.size());
    }
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        if (tokens[at] == "unsigned" && tokens[at + 1].starts_with("int")) {
            replacements.push_back({tokens[at], ""});
            replacements.push_back({tokens[at + 1], std::string("u").append(tokens[at + 1])});
        }
    }
    return withReplacements(text, std::move(replacements));
}

std::string_view entryPointOfEffect(std::string_view text, std::string_view stage) {
    const std::string slot = std::string(stage == "fragment" ? "pixel" : stage) + "shader";
    const Tokens tokens = tokensOf(text);
    for (TokenRun rest = tokens; rest.size() > 6; rest = rest.subspan(1)) {
        if (rest[2] == "compile" && lowerCase(rest[0]) == slot) {
            // PixelShader = compile ps_3_0 NAME()
            return rest[4];
        }
        if (rest[2] == "CompileShader" && lowerCase(rest[0]) == "set" + slot) {
            // SetPixelShader(CompileShader(ps_4_0, NAME()))
            return rest[6];
        }
    }
    return {};
}

} // namespace phiscope::source
