#include "core/source/sections.h"

#include "core/base/diagnostic.h"
#include "core/source/hlsl_entry.h"
#include "core/source/stage.h"
#include "core/source/tokens.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::source {
namespace {

struct Section {
    std::string_view name;
    /// From the end of its heading to the next heading.
    std::string_view body;

    std::string_view stage() const {
        if (name == "tesselation_control") {
            return "tesscontrol";
        }
        if (name == "tesselation_evaluation") {
            return "tesseval";
        }
        return name == "pixel" ? "fragment" : fullStageName(name);
    }
};

/// The scripts of a web page that say in their tags which kind of shader they are.
std::vector<Section> scriptsOf(std::string_view text) {
    std::vector<Section> sections;
    for (std::size_t start = text.find("<script"); start != std::string_view::npos;) {
        const std::size_t open = text.find('>', start);
        const std::size_t close = text.find("</script", open);
        if (close == std::string_view::npos) {
            break;
        }
        const std::string tag = lowerCase(text.substr(start, open - start));
        const auto says = [&](std::string_view word) { return tag.find(word) != std::string::npos; };
        if (says("shader") && !says("src=") && says("vert") != says("frag")) {
            sections.push_back({says("vert") ? "vertex" : "fragment", text.substr(open + 1, close - open - 1)});
        }
        start = text.find("<script", close);
    }
    return sections;
}

/// What stands between backticks: JavaScript's templates, and Markdown's fences less the line that opens them.
std::vector<std::string_view> backtickedParts(std::string_view text) {
    std::vector<std::string_view> parts;
    if (text.find('`') == std::string_view::npos) {
        return parts;
    }
    std::size_t done = 0;
    for (const std::string_view token : tokensWithDirectives(text)) {
        const auto at = static_cast<std::size_t>(token.data() - text.data());
        if (token != "`" || at < done) {
            continue;
        }
        const std::string_view mark = text.substr(at).starts_with("```") ? "```" : "`";
        const std::size_t start = mark == "`" ? at + 1 : text.find('\n', at);
        const std::size_t end = text.find(mark, start);
        if (end == std::string_view::npos) {
            break;
        }
        parts.push_back(text.substr(start, end - start));
        done = end + mark.size();
    }
    return parts;
}

/// What stands in C++'s `R"mark(...)mark"`.
std::vector<std::string_view> rawStrings(std::string_view text) {
    constexpr std::size_t longestMark = 16;
    std::vector<std::string_view> parts;
    for (std::size_t at = text.find("R\""); at != std::string_view::npos; at = text.find("R\"", at + 1)) {
        const std::string_view opening = text.substr(at + 2, longestMark + 1);
        const std::size_t length = opening.find_first_of("( \"\n");
        if (length == std::string_view::npos || opening[length] != '(') {
            continue;
        }
        const std::size_t start = at + 2 + length + 1;
        at = text.find(fmt::format("){}\"", opening.substr(0, length)), start);
        if (at == std::string_view::npos) {
            break;
        }
        parts.push_back(text.substr(start, at - start));
    }
    return parts;
}

/// The whole shaders that a program or a page of Markdown quotes.
std::vector<Section> quotedShadersOf(std::string_view text) {
    std::vector<std::string_view> parts = backtickedParts(text);
    if (parts.empty()) {
        parts = rawStrings(text);
    } else if (parts.size() == 1 && tokensWithDirectives(text).front() == "`" &&
               text.find("```") != std::string_view::npos) {
        // A file that is one fence is read as a file without it, which may have sections of its own.
        return {};
    }
    std::vector<Section> sections;
    for (const std::string_view part : parts) {
        if (hasAny(functionsIn(tokensOf(part)), {"main", "mainImage"})) {
            const std::string_view stage = usesHlslTypes(part) ? guessHlslStage(part) : evidentStage(part, {});
            sections.push_back({stage.empty() ? "fragment" : stage, part});
        }
    }
    return sections;
}

/// Empty for any other directive.
std::string_view nameInHeading(const Directive& directive) {
    const bool isGodots = directive[0] == "[" && directive[2] == "]";
    return isGodots || directive[0] == "shader" || directive[0] == "type" ? directive[1] : "";
}

std::vector<Section> sectionsOf(std::string_view text) {
    std::vector<Section> sections = scriptsOf(text);
    if (sections.empty()) {
        sections = quotedShadersOf(text);
    }
    const auto holds = [&](std::string_view start) { return text.find(start) != std::string_view::npos; };
    if (!sections.empty() || !(holds("#[") || holds("#shader") || holds("#type"))) {
        return sections;
    }
    for (const Directive& directive : directivesIn(text)) {
        if (const std::string_view name = nameInHeading(directive); !name.empty()) {
            if (!sections.empty()) {
                sections.back().body = {sections.back().body.data(), directive.line.data()};
            }
            sections.push_back({name, {directive.line.end(), text.end()}});
        }
    }
    return sections;
}

/// `vertex` for `VERTEX`, `_VERTEX_SHADER_` or `COMPILE_VS`.
std::string_view stageNamedBy(std::string_view macro) {
    std::string name = lowerCase(macro);
    std::erase(name, '_');
    for (const std::string_view filler : {"shader", "stage", "program", "compiling", "compile"}) {
        if (const std::size_t at = name.find(filler); at != std::string::npos) {
            name.erase(at, filler.size());
        }
    }
    return Section{.name = name}.stage();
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

std::string_view mainSectionStage(std::string_view text) {
    std::string_view chosen;
    for (const Section& section : sectionsOf(text)) {
        if (chosen.empty() || section.stage() == "fragment") {
            chosen = section.stage();
        }
    }
    return chosen;
}

std::string sectionFor(std::string_view text, std::string_view stage) {
    const std::vector<Section> sections = sectionsOf(text);
    const auto wanted = std::ranges::find(sections, stage, &Section::stage);
    if (wanted == sections.end()) {
        throw Error(fmt::format("this file has no section for the {} stage", stage), 1);
    }
    std::string section = std::string(lineNumberOf(wanted->body, text) - 1, '\n').append(wanted->body);
    if (const auto mark = findDirective(section, {"VERSION_DEFINES"})) {
        const auto versions = std::ranges::find(sections, "versions", &Section::name);
        const bool hasVariants = versions != sections.end() && !versions->body.empty();
        const std::string defines = fmt::format("{}\n#line {}", hasVariants ? firstVariant(versions->body) : "",
                                                lineNumberOf(mark->line, section) + 1);
        section.replace(static_cast<std::size_t>(mark->line.data() - section.data()), mark->line.size(), defines);
    }
    return section;
}

std::string_view stageMacro(std::string_view text, std::string_view stage) {
    if (std::ranges::count(functionsIn(tokensOf(text)), "main") < 2 || !sectionsOf(text).empty()) {
        return {};
    }
    for (const Directive& directive : directivesIn(text)) {
        const auto macro = std::ranges::find(directive.tokens, stage, stageNamedBy);
        if ((directive[0] == "if" || directive[0] == "ifdef" || directive[0] == "elif") &&
            macro != directive.tokens.end()) {
            return findDirective(text, {"define", *macro}) ? "" : *macro;
        }
    }
    return {};
}

} // namespace phiscope::source
