#include "core/source/godot.h"

#include "core/base/diagnostic.h"
#include "core/source/stage.h"
#include "core/source/tokens.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::source {
namespace {

struct GodotSection {
    std::string_view name;
    /// From the end of its heading to the next heading.
    std::string_view body;

    std::string_view stage() const {
        if (name == "tesselation_control") {
            return "tesscontrol";
        }
        return name == "tesselation_evaluation" ? "tesseval" : fullStageName(name);
    }
};

std::vector<GodotSection> godotSectionsOf(std::string_view text) {
    std::vector<GodotSection> sections;
    if (text.find("#[") == std::string_view::npos) {
        return sections;
    }
    for (const Directive& directive : directivesIn(text)) {
        if (directive[0] == "[" && directive[2] == "]") {
            if (!sections.empty()) {
                sections.back().body = {sections.back().body.data(), directive.line.data()};
            }
            sections.push_back({directive[1], {directive.line.end(), text.end()}});
        }
    }
    return sections;
}

/// `NAME = "#define A\n#define B";` gives those two lines.
std::string firstVariant(std::string_view versions) {
    versions.remove_prefix(std::min(versions.find('"'), versions.size() - 1) + 1);
    std::string defines(versions.substr(0, versions.find('"')));
    for (std::size_t at = defines.find("\\n"); at != std::string::npos; at = defines.find("\\n", at)) {
        defines.replace(at, 2, "\n");
    }
    return defines;
}

} // namespace

std::string_view godotStage(std::string_view text) {
    std::string_view chosen;
    for (const GodotSection& section : godotSectionsOf(text)) {
        if (chosen.empty() || section.stage() == "fragment") {
            chosen = section.stage();
        }
    }
    return chosen;
}

std::string godotSection(std::string_view text, std::string_view stage) {
    const std::vector<GodotSection> sections = godotSectionsOf(text);
    const auto wanted = std::ranges::find(sections, stage, &GodotSection::stage);
    if (wanted == sections.end()) {
        throw Error(fmt::format("this Godot file has no section for the {} stage", stage), 1);
    }
    std::string section = std::string(lineNumberOf(wanted->body, text) - 1, '\n').append(wanted->body);
    if (const auto mark = findDirective(section, {"VERSION_DEFINES"})) {
        const auto versions = std::ranges::find(sections, "versions", &GodotSection::name);
        const bool hasVariants = versions != sections.end() && !versions->body.empty();
        const std::string defines = fmt::format("{}\n#line {}", hasVariants ? firstVariant(versions->body) : "",
                                                lineNumberOf(mark->line, section) + 1);
        section.replace(static_cast<std::size_t>(mark->line.data() - section.data()), mark->line.size(), defines);
    }
    return section;
}

} // namespace phiscope::source
