#include "core/source/glslang/attempt.h"

#include "core/source/hlsl_entry.h"
#include "core/source/shadertoy.h"
#include "core/source/tokens.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <set>
#include <sstream>

namespace phiscope::source {
namespace {

EShLanguage glslangStage(std::string_view name) {
    constexpr std::pair<std::string_view, EShLanguage> stages[] = {
        {"vertex", EShLangVertex},
        {"fragment", EShLangFragment},
        {"compute", EShLangCompute},
        {"geometry", EShLangGeometry},
        {"tesscontrol", EShLangTessControl},
        {"tesseval", EShLangTessEvaluation},
        {"task", EShLangTask},
        {"mesh", EShLangMesh},
        {"raygen", EShLangRayGen},
        {"intersection", EShLangIntersect},
        {"anyhit", EShLangAnyHit},
        {"closesthit", EShLangClosestHit},
        {"miss", EShLangMiss},
        {"callable", EShLangCallable},
    };
    for (const auto& [known, stage] : stages) {
        if (known == name) {
            return stage;
        }
    }
    throw Error(fmt::format("there is no stage '{}'", name));
}

class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(const Attempt& attempt) : attempt_(attempt) { isRepeated(attempt.job.fileName, attempt.text); }

    IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
        runaway_ = runaway_ || depth > maxDepth || texts_.size() > maxIncludes;
        if (runaway_) {
            return keep("", "the includes never end: does a file without a guard include itself?");
        }
        if (name == shadertoyMainName) {
            return keep(name, std::string(shadertoyMain));
        }
        const Includes& includes = attempt_.job.includes;
        const auto found = includes.names.find({includer, name});
        if (found == includes.names.end()) {
            return keep("", "the file cannot be read beside this one, or in an include folder (-I)");
        }
        const std::string& text = includes.texts.at(found->second);
        if (isRepeated(found->second, text)) {
            // Under its own name, the empty text would replace the one that the module keeps.
            return keep(found->second + " again", "");
        }
        return keep(found->second, attempt_.dialect != nullptr ? attempt_.dialect->respell(text) : text);
    }

    IncludeResult* includeSystem(const char* name, const char* includer, std::size_t depth) override {
        return includeLocal(name, includer, depth);
    }

    void releaseInclude(IncludeResult* /*result*/) override {}

private:
    static constexpr std::size_t maxDepth = 64;

    /// Whether a file with `#pragma once`, which glslang ignores, has been here before.
    bool isRepeated(const std::string& name, std::string_view text) {
        return !seen_.insert(name).second && findDirective(text, {"pragma", "once"});
    }

    /// To glslang, a result with no path is a failure, and its text is the cause.
    IncludeResult* keep(const std::string& path, std::string text) {
        const std::string& kept = texts_.emplace_back(std::move(text));
        return &results_.emplace_back(path, kept.data(), kept.size(), nullptr);
    }

    const Attempt& attempt_;
    std::set<std::string> seen_;
    std::deque<std::string> texts_;
    std::deque<IncludeResult> results_;
    bool runaway_ = false;
};

void configure(glslang::TShader& shader, const Attempt& attempt) {
    constexpr int vulkanDialect = 100;
    const Job& job = attempt.job;
    const bool isHlsl = job.language == Language::Hlsl;
    shader.setEnvInput(isHlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, shader.getStage(),
                       glslang::EShClientVulkan, vulkanDialect);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv,
                        attempt.allowsBufferBlock ? glslang::EShTargetSpv_1_3 : glslang::EShTargetSpv_1_5);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    const std::string& entryPoint = job.options.entryPoint;
    if (isHlsl) {
        shader.setEntryPoint(
            (entryPoint.empty() ? guessHlslEntryPoint(job.text, job.options.stage) : entryPoint).c_str());
        return;
    }
    shader.setEnvInputVulkanRulesRelaxed();
    if (!entryPoint.empty() && job.language == Language::Glsl) {
        shader.setEntryPoint(entryPoint.c_str());
        shader.setSourceEntryPoint("main");
    }
}

/// What glslang reads before the text, without counting its lines.
std::string preambleFor(const Attempt& attempt, bool isShadertoy) {
    const Job& job = attempt.job;
    std::string preamble;
    if (isShadertoy || (job.language == Language::Glsl && findDirective(attempt.text, {"include"}))) {
        preamble += "#extension GL_GOOGLE_include_directive : enable\n";
    }
    for (const std::string& define : job.options.defines) {
        const std::size_t equals = define.find('=');
        preamble += fmt::format("#define {} {}\n", define.substr(0, equals),
                                equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    if (attempt.dialect != nullptr) {
        preamble += attempt.dialect->declarations();
    }
    return preamble + job.prelude;
}

EShMessages hlslRules(std::string_view text) {
    const bool isDirect3d9 = hasAny(tokensWithDirectives(text), {"tex2D", "tex2Dlod", "tex2Dproj", "tex3D", "texCUBE"});
    return static_cast<EShMessages>(EShMsgReadHlsl | EShMsgHlslOffsets |
                                    (isDirect3d9 ? EShMsgHlslDX9Compatible : EShMsgDefault));
}

void generateSpirv(const glslang::TIntermediate& tree, bool legalizes, Outcome& outcome) {
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    options.disableOptimizer = !legalizes;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(tree, outcome.words, &logger, &options);
    std::istringstream lines(logger.getAllMessages());
    for (std::string line; std::getline(lines, line);) {
        outcome.log += fmt::format("WARNING: {}\n", line);
    }
}

} // namespace

Outcome runGlslang(const Attempt& attempt) {
    [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
    const Job& job = attempt.job;
    const bool isHlsl = job.language == Language::Hlsl;
    const bool isShadertoy = job.language == Language::Glsl && looksLikeShadertoy(attempt.text);

    std::string whole = attempt.dialect != nullptr ? attempt.dialect->respell(attempt.text) : std::string(attempt.text);
    if (isShadertoy) {
        // As an include, the added main has lines of its own, and the text keeps its numbers.
        whole += fmt::format("\n#include \"{}\"\n", shadertoyMainName);
    }
    const char* data = whole.data();
    const char* name = job.fileName.c_str();
    const auto length = static_cast<int>(whole.size());
    glslang::TShader shader(glslangStage(job.options.stage));
    shader.setStringsWithLengthsAndNames(&data, &length, &name, 1);
    configure(shader, attempt);
    const std::string preamble = preambleFor(attempt, isShadertoy);
    shader.setPreamble(preamble.c_str());

    constexpr int versionIfUnstated = 450;
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo |
                                                (isHlsl ? hlslRules(attempt.text) : EShMsgDefault) |
                                                (job.language == Language::C ? EShMsgKeepUncalled : EShMsgDefault) |
                                                (attempt.findsAllErrors ? EShMsgCascadingErrors : EShMsgDefault));
    Includer includer(attempt);
    glslang::TProgram program;
    program.addShader(&shader);
    const bool compiled = shader.parse(GetDefaultResources(), versionIfUnstated, false, rules, includer) &&
                          program.link(rules) && program.mapIO();

    Outcome outcome{.log = std::string(shader.getInfoLog()) + program.getInfoLog()};
    if (compiled) {
        generateSpirv(*program.getIntermediate(shader.getStage()), attempt.legalizes, outcome);
    }
    return outcome;
}

} // namespace phiscope::source
