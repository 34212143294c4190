#include "core/source/hlsl_entry.h"

#include "core/source/hlsl_effects.h"
#include "core/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace phiscope::source {
namespace {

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

bool isNamedFor(const StageWords& row, std::string_view function) {
    const std::string plain = plainWord(function);
    return std::ranges::any_of(row.names, [&](std::string_view name) {
        return plain == name || plain == std::string(name) + "main" || plain == "main" + std::string(name);
    });
}

} // namespace

bool usesHlslTypes(std::string_view text) {
    const Tokens tokens = tokensOf(text);
    // GLSL that borrows HLSL's names defines them as its own.
    const auto spells = [&](std::string_view type) { return text.find(type) != std::string_view::npos; };
    return (hasRun(tokens, {"float2"}) || hasRun(tokens, {"float3"}) || hasRun(tokens, {"float4"})) &&
           !spells("vec2") && !spells("vec3") && !spells("vec4");
}

std::string_view guessHlslStage(std::string_view text, std::string_view entryPoint) {
    for (const StageWords& row : stageWords) {
        if (isNamedFor(row, entryPoint)) {
            return row.stage;
        }
    }
    const Tokens tokens = tokensOf(text);
    for (const StageWords& row : stageWords) {
        if (std::ranges::any_of(tokens,
                                [&](std::string_view token) { return plainWord(token).starts_with(row.sign); })) {
            return row.stage;
        }
    }
    // Direct3D 9 has no system values.
    return hasRun(tokens, {")", ":", "COLOR"}) || hasRun(tokens, {")", ":", "COLOR0"}) ? "fragment" : "";
}

std::string guessHlslEntryPoint(std::string_view text, std::string_view stage) {
    if (const std::string_view compiled = entryPointOfEffect(text, stage); !compiled.empty()) {
        return std::string(compiled);
    }
    if (const auto kernel = findDirective(text, {"pragma", "kernel"}); kernel && !(*kernel)[2].empty()) {
        return std::string((*kernel)[2]);
    }
    const std::vector<std::string_view> functions = functionsIn(tokensOf(text));
    if (functions.empty() || std::ranges::count(functions, "main") > 0) {
        return "main";
    }
    const auto* row = std::ranges::find(stageWords, stage, &StageWords::stage);
    const auto named = std::ranges::find_if(functions, [&](std::string_view function) {
        return row != std::end(stageWords) && isNamedFor(*row, function);
    });
    return std::string(named != functions.end() ? *named : functions.back());
}

} // namespace phiscope::source
