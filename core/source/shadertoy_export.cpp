#include "core/source/shadertoy.h"

#include "core/source/tokens.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace phiscope::source {
namespace {

using Json = nlohmann::json;

struct Tab {
    /// `image`, `buffer`, `common`, `cubemap` or `sound`.
    std::string type;
    /// Without blanks, as an entry point's: `BufferA`.
    std::string name;
    std::string code;
    /// By channel: `texture`, `cubemap`, `volume`, `buffer` and so on.
    std::map<int, std::string> channels;
};

/// The site's own export is a list or holds one, and its API wraps a shader in an object.
const Json& shadersIn(const Json& whole) {
    for (const char* key : {"Shader", "shaders"}) {
        if (whole.contains(key)) {
            return whole[key];
        }
    }
    return whole;
}

std::vector<Tab> tabsOf(const Json& shader) {
    std::vector<Tab> tabs;
    for (const Json& pass : shadersIn(shader).at("renderpass")) {
        Tab& tab = tabs.emplace_back();
        tab.type = pass.value("type", "image");
        tab.name = pass.value("name", "");
        std::erase_if(tab.name, [](char letter) { return !isWord({&letter, 1}); });
        if (tab.name.empty()) {
            tab.name = tab.type == "image" ? "Image" : tab.type;
        }
        tab.code = pass.at("code");
        std::erase(tab.code, '\r');
        if (pass.contains("inputs")) {
            for (const Json& input : pass["inputs"]) {
                tab.channels[input.at("channel")] = input.value("ctype", input.value("type", ""));
            }
        }
    }
    return tabs;
}

const Tab& chooseTab(const std::vector<Tab>& tabs, const std::string& entryPoint) {
    std::vector<std::string_view> names;
    for (const Tab& tab : tabs) {
        if (tab.type != "image" && tab.type != "buffer") {
            continue;
        }
        if (entryPoint.empty() || entryPoint == "main" ? tab.type == "image" : tab.name == entryPoint) {
            return tab;
        }
        names.push_back(tab.name);
    }
    throw Error(fmt::format("this Shadertoy export has no pass called {}: --entry can name {}",
                            entryPoint.empty() ? "Image" : entryPoint,
                            names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

Job jobFor(const Tab& pass, const std::vector<Tab>& tabs, const CompileOptions& options) {
    Job job{Language::Glsl, pass.name, pass.code, options};
    job.options.stage = "fragment";
    for (const auto& [channel, type] : pass.channels) {
        if (type == "cubemap" || type == "volume") {
            job.prelude +=
                fmt::format("uniform highp sampler{} iChannel{};\n", type == "volume" ? "3D" : "Cube", channel);
        }
    }
    if (const auto common = std::ranges::find(tabs, "common", &Tab::type); common != tabs.end()) {
        addCommonTab(job, {"Common", common->code});
    }
    return job;
}

} // namespace

bool looksLikeShadertoyExport(std::string_view text) {
    const std::size_t start = text.find_first_not_of(" \t\n");
    return start != std::string_view::npos && (text[start] == '{' || text[start] == '[') &&
           text.find("\"renderpass\"") != std::string_view::npos;
}

Compiled compileShadertoyExport(std::string_view json, const CompileOptions& options, const Compiler& compiler) {
    std::vector<Tab> tabs;
    std::size_t shaders = 1;
    try {
        const Json whole = Json::parse(json);
        const Json& found = shadersIn(whole);
        shaders = found.is_array() ? found.size() : 1;
        tabs = tabsOf(found.is_array() ? found.at(0) : found);
    } catch (const Json::parse_error& error) {
        throw Error("this Shadertoy export is cut short, or is no JSON from here on",
                    lineNumberOf(json.substr(std::min(error.byte - 1, json.size())), json));
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw Error(fmt::format("this Shadertoy export is damaged: {}", cause.substr(cause.find(']') + 2)), 1);
    }

    const Tab& pass = chooseTab(tabs, options.entryPoint);
    Compiled compiled = compiler(jobFor(pass, tabs, options));
    for (Diagnostic& diagnostic : compiled.diagnostics) {
        // It is a line of a tab, and not of the file.
        if (diagnostic.line != 0) {
            diagnostic.message = fmt::format("{}:{}: {}", pass.name, diagnostic.line, diagnostic.message);
            diagnostic.line = 0;
        }
    }
    const auto warn = [&](std::string message) {
        compiled.diagnostics.push_back({.severity = Severity::Warning, .message = std::move(message)});
    };
    if (shaders > 1) {
        warn(fmt::format("this is the first of the export's {} shaders", shaders));
    }
    if (std::ranges::count(tabs, "buffer", &Tab::type) > 0) {
        warn(fmt::format("this is the pass {} alone, so a channel that reads a buffer gets a test picture; --entry "
                         "chooses another pass, such as {}",
                         pass.name, std::ranges::find(tabs, "buffer", &Tab::type)->name));
    }
    return compiled;
}

} // namespace phiscope::source
