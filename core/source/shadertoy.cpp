#include "core/source/shadertoy.h"

#include "core/source/tokens.h"

#include <fmt/format.h>

namespace phiscope::source {
namespace {

std::optional<IncludedFile> commonTabBeside(const std::string& fileName, const IncludeReader& read) {
    const std::string stem = fileName.substr(0, fileName.find('.'));
    const std::string extension = fileName.substr(stem.size());
    std::vector<std::string> endings{".glsl"};
    if (extension != ".glsl") {
        endings.insert(endings.begin(), extension);
    }
    for (const std::string& start :
         {stem + ".common", stem + "_common", std::string("common"), std::string("Common")}) {
        for (const std::string& ending : endings) {
            if (auto tab = read(start + ending); tab && !looksLikeShadertoy(tab->text)) {
                return tab;
            }
        }
    }
    return std::nullopt;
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
    // Those who count characters make it a macro.
    return text.find("mainImage") != std::string_view::npos && hasRun(tokensWithDirectives(text), {"mainImage", "("}) &&
           !hasRun(tokensOf(text), {"void", "main", "("});
}

void addCommonTab(Job& job, IncludedFile tab) {
    job.prelude += fmt::format("#include \"{}\"\n", tab.name);
    job.includes.names[{job.fileName, tab.name}] = tab.name;
    job.includes.texts[tab.name] = std::move(tab.text);
}

Compiled compileWithCommonTab(const Job& job, const IncludeReader& read, const Compiler& compiler) {
    const std::optional<IncludedFile> tab = read ? commonTabBeside(job.fileName, read) : std::nullopt;
    if (!tab || job.includes.texts.contains(tab->name)) {
        return compiler(job);
    }
    Job both = job;
    addCommonTab(both, *tab);
    gatherIncludes(both, read);
    Compiled compiled = compiler(both);
    if (compiled.words.empty()) {
        // The file may belong to another shader of the folder.
        if (Compiled alone = compiler(job); !alone.words.empty()) {
            return alone;
        }
    }
    compiled.diagnostics.push_back(
        {.severity = Severity::Warning, .message = fmt::format("{} is taken for Shadertoy's Common tab", tab->name)});
    return compiled;
}

} // namespace phiscope::source
