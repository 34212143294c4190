#include "core/source/stage.h"

#include "core/source/sections.h"
#include "core/source/tokens.h"

#include <algorithm>
#include <array>

namespace phiscope::source {
namespace {

/// The full name, and then file extensions.
using StageNames = std::array<std::string_view, 6>;

constexpr StageNames stageTable[] = {
    {"vertex", "vert", "vs", "vsh", "glslv"},
    {"fragment", "frag", "fs", "fsh", "ps", "glslf"},
    {"compute", "comp", "cs"},
    {"geometry", "geom", "gs"},
    {"tesscontrol", "tesc", "hs"},
    {"tesseval", "tese", "ds"},
    {"task"},
    {"mesh"},
    {"raygen", "rgen"},
    {"intersection", "rint"},
    {"anyhit", "rahit"},
    {"closesthit", "rchit"},
    {"miss", "rmiss"},
    {"callable", "rcall"},
};

std::string_view stageOfExtension(std::string_view fileName) {
    const std::string lower = lowerCase(fileName);
    std::string_view name = lower;
    if (name.ends_with(".glsl") || name.ends_with(".hlsl")) {
        name.remove_suffix(std::string_view(".glsl").size());
    }
    return fullStageName(name.substr(name.rfind('.') + 1));
}

/// Empty if both or neither hold.
std::string_view vertexOrFragment(bool isVertex, bool isFragment) {
    if (isVertex == isFragment) {
        return {};
    }
    return isVertex ? "vertex" : "fragment";
}

} // namespace

std::vector<std::string_view> stageNames() {
    std::vector<std::string_view> names;
    for (const StageNames& row : stageTable) {
        names.push_back(row[0]);
    }
    return names;
}

std::string_view fullStageName(std::string_view name) {
    for (const StageNames& row : stageTable) {
        if (!name.empty() && std::ranges::count(row, name) > 0) {
            return row[0];
        }
    }
    return {};
}

std::string_view statedStage(std::string_view text, std::string_view fileName) {
    if (const auto pragma = findDirective(text, {"pragma", "shader_stage", "("})) {
        return fullStageName((*pragma)[3]);
    }
    const std::string_view section = mainSectionStage(text);
    return section.empty() ? stageOfExtension(fileName) : section;
}

std::string_view evidentStage(std::string_view text, std::string_view fileName) {
    const Tokens tokens = tokensWithDirectives(text);
    if (hasAny(tokens, {"EmitMeshTasksEXT", "SetMeshOutputsEXT", "gl_PrimitiveCountNV", "gl_TaskCountNV", "gl_in",
                        "gl_TessCoord", "gl_out", "EmitVertex", "GL_EXT_ray_tracing"})) {
        return hasAny(tokens, {"EmitVertex"}) ? "geometry" : "";
    }
    if (hasAny(tokens, {"local_size_x", "local_size_x_id"})) {
        return "compute";
    }
    const bool isVertex = hasAny(tokens, {"gl_Position"});
    const bool isFragment = hasAny(tokens, {"gl_FragColor", "gl_FragData", "gl_FragCoord", "gl_FragDepth", "discard"});
    if (const std::string_view stage = vertexOrFragment(isVertex, isFragment); !stage.empty()) {
        return stage;
    }
    if (!isVertex && (hasRun(tokens, {"out", "vec4", "", ";"}) || hasRun(tokens, {"out", "", "vec4", "", ";"}))) {
        return "fragment";
    }
    const std::string name = lowerCase(fileName);
    return vertexOrFragment(name.find("vert") != std::string::npos, name.find("frag") != std::string::npos);
}

} // namespace phiscope::source
