#include "core/source/glsl.h"

#include "core/source/hlsl_entry.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <deque>
#include <filesystem>
#include <sstream>

namespace phiscope::source {
namespace {

struct StageName {
    std::string_view name;
    EShLanguage stage;
};

/// File extensions, and the words of `#pragma shader_stage`.
constexpr StageName stageNames[] = {
    {"vert", EShLangVertex},         {"vs", EShLangVertex},
    {"vsh", EShLangVertex},          {"vertex", EShLangVertex},
    {"frag", EShLangFragment},       {"fs", EShLangFragment},
    {"fsh", EShLangFragment},        {"fragment", EShLangFragment},
    {"comp", EShLangCompute},        {"compute", EShLangCompute},
    {"geom", EShLangGeometry},       {"geometry", EShLangGeometry},
    {"tesc", EShLangTessControl},    {"tesscontrol", EShLangTessControl},
    {"tese", EShLangTessEvaluation}, {"tesseval", EShLangTessEvaluation},
    {"task", EShLangTask},           {"mesh", EShLangMesh},
    {"rgen", EShLangRayGen},         {"rint", EShLangIntersect},
    {"rahit", EShLangAnyHit},        {"rchit", EShLangClosestHit},
    {"rmiss", EShLangMiss},          {"rcall", EShLangCallable},
    {"ps", EShLangFragment},         {"gs", EShLangGeometry},
    {"hs", EShLangTessControl},      {"ds", EShLangTessEvaluation},
    {"cs", EShLangCompute},
};

std::optional<EShLanguage> stageNamed(std::string_view name) {
    const auto* found = std::ranges::find(stageNames, name, &StageName::name);
    return found != std::end(stageNames) ? std::optional(found->stage) : std::nullopt;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

std::optional<EShLanguage> stageOfFile(std::string_view fileName) {
    const std::string lower = lowerCase(fileName);
    std::string_view name = lower;
    if (name.ends_with(".glsl") || name.ends_with(".hlsl")) {
        name.remove_suffix(std::string_view(".glsl").size());
    }
    return stageNamed(name.substr(name.rfind('.') + 1));
}

/// What follows the first line that starts with `directive`, with no blanks in either.
std::optional<std::string> directiveArgument(std::string_view text, std::string_view directive) {
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
        if (line.starts_with(directive)) {
            return line.substr(directive.size());
        }
    }
    return std::nullopt;
}

std::optional<EShLanguage> stageOf(std::string_view text, std::string_view fileName) {
    const auto declared = directiveArgument(text, "#pragmashader_stage(");
    return declared ? stageNamed(declared->substr(0, declared->find(')'))) : stageOfFile(fileName);
}

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(const IncludeReader& read) : read_(read) {}

    IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
        runaway_ = runaway_ || depth > maxDepth || texts_.size() > maxIncludes;
        if (runaway_) {
            return keep("", "the includes never end: does a file without a guard include itself?");
        }
        const std::string path = (std::filesystem::path(includer).parent_path() / name).lexically_normal();
        const auto text = read_ ? read_(path) : std::nullopt;
        return text ? keep(path, *text) : keep("", "the file cannot be read");
    }

    IncludeResult* includeSystem(const char* name, const char* includer, std::size_t depth) override {
        return includeLocal(name, includer, depth);
    }

    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    static constexpr std::size_t maxDepth = 64;
    static constexpr std::size_t maxIncludes = 10'000;

    /// To glslang, a result with no path is a failure, and its text is the cause.
    IncludeResult* keep(const std::string& path, std::string text) {
        const std::string& kept = texts_.emplace_back(std::move(text));
        return &results_.emplace_back(path, kept.data(), kept.size(), nullptr);
    }

    const IncludeReader& read_;
    std::deque<std::string> texts_;
    std::deque<IncludeResult> results_;
    bool runaway_ = false;
};

bool removePrefix(std::string_view& text, std::string_view prefix) {
    const bool present = text.starts_with(prefix);
    text.remove_prefix(present ? prefix.size() : 0);
    return present;
}

/// Reads `ERROR: FILE:LINE: 'token' : text`. A place in an included file stays in the message.
std::optional<Diagnostic> parseLogLine(std::string_view line, const std::string& fileName) {
    Diagnostic diagnostic;
    if (removePrefix(line, "WARNING: ")) {
        diagnostic.severity = Severity::Warning;
    } else if (!removePrefix(line, "ERROR: ")) {
        return std::nullopt;
    }
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (line.ends_with("compilation terminated") || line.ends_with("No code generated.")) {
        return std::nullopt;
    }
    if (removePrefix(line, fileName + ":")) {
        line = {std::from_chars(line.data(), line.data() + line.size(), diagnostic.line).ptr,
                line.data() + line.size()};
        removePrefix(line, ": ");
    }
    removePrefix(line, "'' : ");
    diagnostic.message = line.substr(std::min(line.find_first_not_of(' '), line.size()));
    return diagnostic;
}

void parseLog(const std::string& log, const std::string& fileName, std::vector<Diagnostic>& diagnostics) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (auto diagnostic = parseLogLine(line, fileName)) {
            diagnostics.push_back(std::move(*diagnostic));
        }
    }
}

void configure(glslang::TShader& shader, glslang::EShSource language) {
    constexpr int vulkanDialect = 100;
    shader.setEnvInput(language, shader.getStage(), glslang::EShClientVulkan, vulkanDialect);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    if (language == glslang::EShSourceGlsl) {
        shader.setEnvInputVulkanRulesRelaxed();
    }
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
}

std::string_view wordFor(EShLanguage stage) {
    constexpr std::string_view words[] = {"vertex", "geometry", "fragment", "compute"};
    const auto* found = std::ranges::find(words, stage, stageNamed);
    return found != std::end(words) ? *found : "";
}

Compiled compile(std::string_view text, const std::string& fileName, const IncludeReader& readInclude,
                 glslang::EShSource language) {
    const bool isHlsl = language == glslang::EShSourceHlsl;
    auto stage = stageOf(text, fileName);
    if (!stage && isHlsl) {
        stage = stageNamed(guessHlslStage(text));
    }
    if (!stage) {
        const Error unknown("the shader's stage is not known: end the file's name in .vert, .frag, .comp or the like, "
                            "or add a line such as #pragma shader_stage(fragment)",
                            1);
        return {{}, {unknown.diagnostic()}};
    }
    [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();

    glslang::TShader shader(*stage);
    const char* data = text.data();
    const char* name = fileName.c_str();
    const auto length = static_cast<int>(text.size());
    shader.setStringsWithLengthsAndNames(&data, &length, &name, 1);
    configure(shader, language);
    if (isHlsl) {
        shader.setEntryPoint(guessHlslEntryPoint(text, wordFor(*stage)).c_str());
    } else if (directiveArgument(text, "#include")) {
        shader.setPreamble("#extension GL_GOOGLE_include_directive : enable\n");
    }

    constexpr int versionIfUnstated = 450;
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo |
                                                (isHlsl ? EShMsgReadHlsl | EShMsgHlslOffsets : 0));
    Includer includer(readInclude);
    glslang::TProgram program;
    program.addShader(&shader);
    const bool compiled = shader.parse(GetDefaultResources(), versionIfUnstated, false, rules, includer) &&
                          program.link(rules) && program.mapIO();

    Compiled result;
    parseLog(std::string(shader.getInfoLog()) + program.getInfoLog(), fileName, result.diagnostics);
    if (compiled) {
        glslang::SpvOptions options;
        options.generateDebugInfo = true;
        glslang::GlslangToSpv(*program.getIntermediate(*stage), result.words, &options);
    } else if (!hasError(result.diagnostics)) {
        result.diagnostics.push_back(Error(fmt::format("glslang gave up: {}", shader.getInfoLog())).diagnostic());
    }
    return result;
}

} // namespace

Compiled compileGlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude) {
    return compile(text, fileName, readInclude, glslang::EShSourceGlsl);
}

Compiled compileHlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude) {
    return compile(text, fileName, readInclude, glslang::EShSourceHlsl);
}

bool looksLikeHlsl(std::string_view text, std::string_view fileName) {
    const std::string name = lowerCase(fileName);
    return name.ends_with(".hlsl") ||
           (!name.ends_with(".glsl") && !directiveArgument(text, "#version") && !guessHlslStage(text).empty());
}

bool looksLikeGlsl(std::string_view text, std::string_view fileName) {
    return stageOf(text, fileName) || lowerCase(fileName).ends_with(".glsl") || directiveArgument(text, "#version");
}

} // namespace phiscope::source
