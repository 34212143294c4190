#include "core/source/shadertoy.h"

#include "core/source/tokens.h"

#include <fmt/format.h>

#include <algorithm>

namespace phiscope::source {
namespace {

struct Uniform {
    std::string_view type;
    std::string_view name;
    std::string_view size;
};

constexpr Uniform uniforms[] = {
    {"vec3", "iResolution"},
    {"float", "iTime"},
    {"float", "iGlobalTime"},
    {"float", "iTimeDelta"},
    {"int", "iFrame"},
    {"float", "iFrameRate"},
    {"vec4", "iMouse"},
    {"vec4", "iDate"},
    {"float", "iSampleRate"},
    {"float", "iChannelTime", "[4]"},
    {"vec3", "iChannelResolution", "[4]"},
    {"sampler2D", "iChannel0"},
    {"sampler2D", "iChannel1"},
    {"sampler2D", "iChannel2"},
    {"sampler2D", "iChannel3"},
};

bool declares(const Tokens& tokens, std::string_view name) {
    return hasRun(tokens, {"uniform", "", name}) || hasRun(tokens, {"uniform", "", "", name});
}

} // namespace

const std::string_view shadertoyMain = R"(layout(location = 0) out highp vec4 shadertoyPixel;

void main() {
    highp vec4 color = vec4(0.0);
    // Shadertoy counts rows from the bottom, and ignores alpha.
    mainImage(color, vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y));
    shadertoyPixel = vec4(color.rgb, 1.0);
}
)";

bool looksLikeShadertoy(std::string_view text) {
    const std::vector<std::string_view> functions = functionsIn(tokensOf(text));
    return std::ranges::count(functions, "mainImage") > 0 && std::ranges::count(functions, "main") == 0;
}

std::string shadertoyInputs(std::string_view text) {
    const Tokens tokens = tokensOf(text);
    // The whole text is searched, since tokens leave out what macros use.
    const auto mayUse = [&](std::string_view name) {
        return text.find(name) != std::string_view::npos || text.find("#include") != std::string_view::npos ||
               shadertoyMain.find(name) != std::string_view::npos;
    };
    // As on the site. Without both, glslang warns at the first precision qualifier.
    std::string declarations = "precision highp float;\nprecision highp int;\n";
    for (const auto& [type, name, size] : uniforms) {
        if (mayUse(name) && !declares(tokens, name)) {
            declarations += fmt::format("uniform highp {} {}{};\n", type, name, size);
        }
    }
    return declarations;
}

} // namespace phiscope::source
