#include "core/source/glsl.h"

#include "core/source/hlsl_entry.h"
#include "core/source/sections.h"
#include "core/source/shadertoy.h"
#include "core/source/tokens.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace phiscope::source {
namespace {

/// glslang recurses once for each operator of a chain. Its crash would be caught, but could not name the line.
void refuseOverlongExpressions(std::string_view text) {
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
            throw Error(
                fmt::format("this expression is past the limit of {} operators in a row: split it into statements",
                            mostOperators),
                lineNumberOf(token, text));
        }
    }
}

bool defines(const CompileOptions& options, std::string_view macro) {
    return std::ranges::any_of(options.defines,
                               [&](std::string_view define) { return define.substr(0, define.find('=')) == macro; });
}

std::string_view stageFor(const Job& job) {
    if (!job.options.stage.empty()) {
        return fullStageName(job.options.stage);
    }
    if (const std::string_view stated = statedStage(job.text, job.fileName); !stated.empty()) {
        return stated;
    }
    if (job.language == Language::Hlsl) {
        return guessHlslStage(job.text, job.options.entryPoint);
    }
    if (const std::string_view macro = stageMacro(job.text, "vertex"); !macro.empty()) {
        return defines(job.options, macro) ? "vertex" : "fragment";
    }
    return looksLikeShadertoy(job.text) ? "fragment" : evidentStage(job.text, job.fileName);
}

Compiled compileJob(Job job, const IncludeReader& readInclude, const Compiler& compiler) {
    try {
        job.options.stage = stageFor(job);
        if (job.options.stage.empty()) {
            throw Error("the shader's stage is not known: give it with --stage or File > Compile options, end the "
                        "file's name in .vert, .frag, .comp or the like, or add #pragma shader_stage(fragment)",
                        1);
        }
        refuseOverlongExpressions(job.text);
        if (const std::string_view macro = stageMacro(job.text, job.options.stage);
            !macro.empty() && !defines(job.options, macro)) {
            job.options.defines.emplace_back(macro);
        }
        gatherIncludes(job, readInclude);
        if (job.language == Language::Glsl && looksLikeShadertoy(job.text)) {
            return compileWithCommonTab(job, readInclude, compiler);
        }
        return compiler(job);
    } catch (const Error& error) {
        return {{}, {error.diagnostic()}};
    }
}

} // namespace

void checkOptions(const CompileOptions& options) {
    if (!options.stage.empty() && fullStageName(options.stage).empty()) {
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
                     const CompileOptions& options, const Compiler& compiler) {
    Job job{Language::Glsl, fileName, std::string(text), options};
    // GLSL starts at `main`. The option then only picks among the entry points that the module has.
    job.options.entryPoint.clear();
    return compileJob(std::move(job), readInclude, compiler);
}

Compiled compileHlsl(std::string_view text, const std::string& fileName, const IncludeReader& readInclude,
                     const CompileOptions& options, const Compiler& compiler) {
    Compiled result = compileJob({Language::Hlsl, fileName, std::string(text), options}, readInclude, compiler);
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
    return !findDirective(text, {"version"}) && !looksLikeShadertoy(text) &&
           !hasAny(tokensOf(text), {"gl_FragColor", "gl_Position"}) &&
           (!guessHlslStage(text).empty() || usesHlslTypes(text));
}

std::string guessStage(std::string_view text) {
    if (!statedStage(text, {}).empty()) {
        return {};
    }
    const std::string_view stage = evidentStage(text, {});
    return std::string(stage.empty() ? "fragment" : stage);
}

bool looksLikeGlsl(std::string_view text, std::string_view fileName) {
    return !statedStage(text, fileName).empty() || lowerCase(fileName).ends_with(".glsl") ||
           findDirective(text, {"version"}) || hasRun(tokensOf(text), {"void", "main", "("}) ||
           looksLikeShadertoy(text);
}

} // namespace phiscope::source
