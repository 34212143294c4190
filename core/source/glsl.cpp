#include "core/source/glsl.h"

#include "core/source/hlsl_entry.h"
#include "core/source/shadertoy.h"
#include "core/source/tokens.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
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

struct StageNames {
    EShLanguage stage;
    /// The full name, and then file extensions.
    std::string_view names[5];
};

constexpr StageNames stageTable[] = {
    {EShLangVertex, {"vertex", "vert", "vs", "vsh"}},
    {EShLangFragment, {"fragment", "frag", "fs", "fsh", "ps"}},
    {EShLangCompute, {"compute", "comp", "cs"}},
    {EShLangGeometry, {"geometry", "geom", "gs"}},
    {EShLangTessControl, {"tesscontrol", "tesc", "hs"}},
    {EShLangTessEvaluation, {"tesseval", "tese", "ds"}},
    {EShLangTask, {"task"}},
    {EShLangMesh, {"mesh"}},
    {EShLangRayGen, {"raygen", "rgen"}},
    {EShLangIntersect, {"intersection", "rint"}},
    {EShLangAnyHit, {"anyhit", "rahit"}},
    {EShLangClosestHit, {"closesthit", "rchit"}},
    {EShLangMiss, {"miss", "rmiss"}},
    {EShLangCallable, {"callable", "rcall"}},
};

/// Null if there is none.
const StageNames* stageNamed(std::string_view name) {
    const auto* found = std::ranges::find_if(
        stageTable, [&](const StageNames& row) { return !name.empty() && std::ranges::count(row.names, name) > 0; });
    return found != std::end(stageTable) ? found : nullptr;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

const StageNames* stageOfFile(std::string_view fileName) {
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

const StageNames* stageOf(std::string_view text, std::string_view fileName) {
    const auto declared = directiveArgument(text, "#pragmashader_stage(");
    return declared ? stageNamed(declared->substr(0, declared->find(')'))) : stageOfFile(fileName);
}

class Includer : public glslang::TShader::Includer {
public:
    Includer(const IncludeReader& read, std::span<const std::string> folders) : read_(read), folders_(folders) {}

    IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
        runaway_ = runaway_ || depth > maxDepth || texts_.size() > maxIncludes;
        if (runaway_) {
            return keep("", "the includes never end: does a file without a guard include itself?");
        }
        if (name == shadertoyMainName) {
            return keep(name, std::string(shadertoyMain));
        }
        std::vector<std::filesystem::path> folders{std::filesystem::path(includer).parent_path()};
        folders.insert(folders.end(), folders_.begin(), folders_.end());
        for (const std::filesystem::path& folder : folders) {
            const std::string path = (folder / name).lexically_normal();
            if (auto text = read_ ? read_(path) : std::nullopt) {
                return keep(path, std::move(*text));
            }
        }
        return keep("", "the file cannot be read beside this one, or in an include folder (-I)");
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
    std::span<const std::string> folders_;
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

/// What glslang reads before the text, without counting its lines.
std::string preambleFor(std::string_view text, const CompileOptions& options, bool isHlsl, bool isShadertoy) {
    std::string preamble;
    if (isShadertoy || (!isHlsl && directiveArgument(text, "#include"))) {
        preamble += "#extension GL_GOOGLE_include_directive : enable\n";
    }
    for (const std::string& define : options.defines) {
        const std::size_t equals = define.find('=');
        preamble += fmt::format("#define {} {}\n", define.substr(0, equals),
                                equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    return isShadertoy ? preamble + shadertoyInputs(text) : preamble;
}

void generateSpirv(const glslang::TIntermediate& tree, Compiled& result) {
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(tree, result.words, &logger, &options);
    std::istringstream lines(logger.getAllMessages());
    for (std::string line; std::getline(lines, line);) {
        result.diagnostics.push_back({.severity = Severity::Warning, .message = line});
    }
}

/// glslang recurses once for each operator of a chain, and has no limit of its own.
std::optional<Diagnostic> overlongExpressionIn(std::string_view text) {
    constexpr int mostOperators = 5'000;
    // By open bracket, the length of the chain that it is part of.
    std::vector<int> outer;
    int operators = 0;
    for (const std::string_view token : tokensOf(text)) {
        if (token == "(") {
            outer.push_back(operators);
        } else if (token == "," || token == ")" || token == ";") {
            operators = outer.empty() ? 0 : outer.back();
            outer.resize(outer.size() - (token == ")" && !outer.empty() ? 1 : 0));
        } else if (token.find_first_of("+-*/%&|^<>?[") == 0 && ++operators > mostOperators) {
            const auto line = static_cast<std::uint32_t>(std::count(text.data(), token.data(), '\n') + 1);
            return Error(fmt::format(
                             "this expression is past the limit of {} operators in a row: split it into statements",
                             mostOperators),
                         line)
                .diagnostic();
        }
    }
    return std::nullopt;
}

Compiled compile(std::string_view text, const std::string& fileName, const IncludeReader& readInclude,
                 const CompileOptions& options, glslang::EShSource language) {
    const bool isHlsl = language == glslang::EShSourceHlsl;
    const bool isShadertoy = !isHlsl && looksLikeShadertoy(text);
    const StageNames* stage = options.stage.empty() ? stageOf(text, fileName) : stageNamed(options.stage);
    if (stage == nullptr) {
        stage = stageNamed(isHlsl ? guessHlslStage(text, options.entryPoint) : isShadertoy ? "fragment" : "");
    }
    if (stage == nullptr) {
        const Error unknown("the shader's stage is not known: give it with --stage or File > Compile options, end the "
                            "file's name in .vert, .frag, .comp or the like, or add #pragma shader_stage(fragment)",
                            1);
        return {{}, {unknown.diagnostic()}};
    }
    if (const std::optional<Diagnostic> refusal = overlongExpressionIn(text)) {
        return {{}, {*refusal}};
    }
    [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();

    glslang::TShader shader(stage->stage);
    // As an include, the added main has lines of its own, and the text keeps its numbers.
    const std::string whole =
        isShadertoy ? fmt::format("{}\n#include \"{}\"\n", text, shadertoyMainName) : std::string(text);
    const char* data = whole.data();
    const char* name = fileName.c_str();
    const auto length = static_cast<int>(whole.size());
    shader.setStringsWithLengthsAndNames(&data, &length, &name, 1);
    configure(shader, language);
    const std::string preamble = preambleFor(text, options, isHlsl, isShadertoy);
    shader.setPreamble(preamble.c_str());
    if (isHlsl) {
        shader.setEntryPoint(
            (options.entryPoint.empty() ? guessHlslEntryPoint(text, stage->names[0]) : options.entryPoint).c_str());
    }

    constexpr int versionIfUnstated = 450;
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo |
                                                (isHlsl ? EShMsgReadHlsl | EShMsgHlslOffsets : 0));
    Includer includer(readInclude, options.includeFolders);
    glslang::TProgram program;
    program.addShader(&shader);
    const bool compiled = shader.parse(GetDefaultResources(), versionIfUnstated, false, rules, includer) &&
                          program.link(rules) && program.mapIO();

    Compiled result;
    parseLog(std::string(shader.getInfoLog()) + program.getInfoLog(), fileName, result.diagnostics);
    if (compiled) {
        generateSpirv(*program.getIntermediate(stage->stage), result);
    } else if (!hasError(result.diagnostics)) {
        result.diagnostics.push_back(Error(fmt::format("glslang gave up: {}", shader.getInfoLog())).diagnostic());
    }
    return result;
}

} // namespace

std::vector<std::string_view> stageNames() {
    std::vector<std::string_view> names;
    for (const StageNames& row : stageTable) {
        names.push_back(row.names[0]);
    }
    return names;
}

std::string_view fullStageName(std::string_view name) {
    return stageNamed(name) != nullptr ? stageNamed(name)->names[0] : "";
}

void checkOptions(const CompileOptions& options) {
    if (!options.stage.empty() && stageNamed(options.stage) == nullptr) {
        throw Error(
            fmt::format("there is no stage '{}': the stages are {}", options.stage, fmt::join(stageNames(), ", ")));
    }
    for (const std::string& define : options.defines) {
        const std::string name = define.substr(0, define.find_first_of("=("));
        const auto fitsAName = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
        if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0 ||
            !std::ranges::all_of(name, fitsAName) || define.find_first_of("\r\n") != std::string::npos) {
            throw Error(fmt::format("a define is NAME or NAME=VALUE on one line, not '{}'", define));
        }
    }
}

Compiled compileGlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude,
                     const CompileOptions& options) {
    return compile(text, fileName, readInclude, options, glslang::EShSourceGlsl);
}

Compiled compileHlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude,
                     const CompileOptions& options) {
    Compiled result = compile(text, fileName, readInclude, options, glslang::EShSourceHlsl);
    // Only a warning, and yet a module with nothing in it.
    for (Diagnostic& diagnostic : result.diagnostics) {
        if (diagnostic.message.ends_with("Entry point not found")) {
            diagnostic = Error("the entry point is not in the text: name it with --entry or File > Compile options")
                             .diagnostic();
            result.words.clear();
        }
    }
    Diagnostic& label = result.diagnostics.emplace_back();
    label.severity = Severity::Warning;
    label.message = "this HLSL went through glslang, not DXC, which accepts more and makes other code: to see that, "
                    "open the output of dxc -spirv";
    return result;
}

bool looksLikeHlsl(std::string_view text, std::string_view fileName) {
    const std::string name = lowerCase(fileName);
    if (name.ends_with(".hlsl") || name.ends_with(".glsl")) {
        return name.ends_with(".hlsl");
    }
    return !directiveArgument(text, "#version") && !looksLikeShadertoy(text) &&
           (!guessHlslStage(text).empty() || usesHlslTypes(text));
}

std::string guessStage(std::string_view text) {
    const Tokens tokens = tokensOf(text);
    return text.find("shader_stage") != std::string_view::npos ? ""
           : hasRun(tokens, {"local_size_x"})                  ? "comp"
           : hasRun(tokens, {"gl_Position"})                   ? "vert"
                                                               : "frag";
}

bool looksLikeGlsl(std::string_view text, std::string_view fileName) {
    return stageOf(text, fileName) != nullptr || lowerCase(fileName).ends_with(".glsl") ||
           directiveArgument(text, "#version") || hasRun(tokensOf(text), {"void", "main", "("}) ||
           looksLikeShadertoy(text);
}

} // namespace phiscope::source
