#include "core/source/three_js.h"

#include "core/source/tokens.h"

#include <utility>

namespace phiscope::source {

bool namesChunk(std::string_view include) {
    const Tokens tokens = tokensOf(include);
    return tokens.size() == 1 && isWord(tokens[0]);
}

std::optional<std::string_view> codeOfChunk(std::string_view chunk) {
    constexpr std::pair<std::string_view, std::string_view> chunks[] = {
        {"common", ""},
        {"packing", ""},
        {"begin_vertex", "vec3 transformed = position;"},
        {"beginnormal_vertex", "vec3 objectNormal = normal;"},
        {"defaultnormal_vertex", "vec3 transformedNormal = normalMatrix * objectNormal;"},
        {"project_vertex",
         "vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0); gl_Position = projectionMatrix * mvPosition;"},
    };
    for (const auto& [name, code] : chunks) {
        if (name == chunk) {
            return code;
        }
    }
    return std::nullopt;
}

} // namespace phiscope::source
