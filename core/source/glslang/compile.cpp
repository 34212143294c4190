#include "core/source/glslang/compile.h"

#include "core/source/c/bare_function.h"
#include "core/source/glslang/attempt.h"
#include "core/source/glslang/hlsl_rules.h"
#include "core/source/glslang/initializers.h"
#include "core/source/glslang/log.h"
#include "core/source/glslang/own_words.h"
#include "core/source/hlsl_effects.h"
#include "core/source/sections.h"
#include "core/spirv/pasted_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace phiscope::source {
namespace {

Compiled resultOf(Outcome outcome, const Job& job) {
    Compiled compiled{std::move(outcome.words), parseLog(outcome.log, job.fileName)};
    if (compiled.words.empty() && !hasError(compiled.diagnostics)) {
        compiled.diagnostics.push_back(Error("glslang gave up: " + outcome.log).diagnostic());
    }
    return compiled;
}

Compiled glslResultOf(const Attempt& attempt, Outcome outcome) {
    if (!outcome.words.empty()) {
        outcome.words = withRemarks(std::move(outcome.words), recoverInitializers(attempt, outcome.log));
    }
    return resultOf(std::move(outcome), attempt.job);
}

void addWarning(Compiled& compiled, std::string message) {
    compiled.diagnostics.push_back({.severity = Severity::Warning, .message = std::move(message)});
}

std::size_t countErrors(const Job& job, std::string_view text, const Dialect& dialect) {
    const Outcome outcome = runGlslang({.job = job, .text = text, .dialect = &dialect, .findsAllErrors = true});
    return static_cast<std::size_t>(
        std::ranges::count(parseLog(outcome.log, job.fileName), Severity::Error, &Diagnostic::severity));
}

/// Only the site knows what a channel holds, so it gets the type that leaves the fewest errors. Returns whether one
/// has changed.
bool fitChannels(const Job& job, std::string_view text, Dialect& dialect) {
    const std::vector<std::string_view> channels = dialect.flatChannels();
    std::size_t fewest = channels.empty() ? 0 : countErrors(job, text, dialect);
    bool hasChanged = false;
    for (const std::string_view channel : channels) {
        for (const std::string_view type : {"samplerCube", "sampler3D"}) {
            Dialect other = dialect;
            other.setChannelType(channel, type);
            if (const std::size_t errors = countErrors(job, text, other); errors < fewest) {
                fewest = errors;
                dialect.setChannelType(channel, type);
                hasChanged = true;
            }
        }
    }
    return hasChanged;
}

Compiled compileRespelled(const Job& job, std::string_view text) {
    Dialect dialect(job, text);
    const Attempt attempt{.job = job, .text = text, .dialect = &dialect};
    Outcome outcome = runGlslang(attempt);
    while (outcome.words.empty() && (dialect.supplyFor(outcome.log) || fitChannels(job, text, dialect))) {
        outcome = runGlslang(attempt);
    }
    Compiled compiled = glslResultOf(attempt, std::move(outcome));
    std::ranges::move(dialect.warnings(), std::back_inserter(compiled.diagnostics));
    return compiled;
}

std::uint32_t firstErrorLine(const Compiled& compiled) {
    return std::ranges::find(compiled.diagnostics, Severity::Error, &Diagnostic::severity)->line;
}

Compiled compileAnyGlsl(const Job& job, std::string_view text) {
    if (isOldDialect(text)) {
        return compileRespelled(job, text);
    }
    const Attempt asItIs{job, text};
    Compiled plain = glslResultOf(asItIs, runGlslang(asItIs));
    if (!plain.words.empty()) {
        return plain;
    }
    // OpenGL's drivers take the old words in any version.
    Compiled respelled = compileRespelled(job, text);
    return !respelled.words.empty() || firstErrorLine(respelled) > firstErrorLine(plain) ? respelled : plain;
}

Compiled compileLegalHlsl(const Job& job, std::string_view text) {
    Attempt attempt{job, text};
    Outcome plain = runGlslang(attempt);
    // glslang 12 marks HLSL's structured buffers as BufferBlock even in versions that have dropped it.
    if (!plain.words.empty() && hasBufferBlock(spirv::Module(plain.words))) {
        attempt.allowsBufferBlock = true;
        plain = runGlslang(attempt);
    }
    Compiled compiled = resultOf(std::move(plain), job);
    // Only a warning, and yet a module with nothing in it.
    for (Diagnostic& diagnostic : compiled.diagnostics) {
        if (diagnostic.message.ends_with("Entry point not found")) {
            diagnostic = Error("the entry point is not in the text: name it with --entry or File > Compile options")
                             .diagnostic();
            compiled.words.clear();
        }
    }
    if (compiled.words.empty()) {
        return compiled;
    }
    if (needsLegalizing(spirv::Module(compiled.words))) {
        attempt.legalizes = true;
        Outcome legal = runGlslang(attempt);
        if (!legal.words.empty() && !needsLegalizing(spirv::Module(legal.words))) {
            compiled.words = std::move(legal.words);
            addWarning(compiled, "glslang's plain output for this HLSL is not legal for Vulkan, as when a texture or a "
                                 "buffer is passed to a function or kept in a variable. So it was legalised as "
                                 "glslang's own program does, which inlines calls and promotes variables");
        }
    }
    Rebound rebound = withBindingsApart(spirv::Module(std::move(compiled.words)));
    compiled.words = std::move(rebound.words);
    if (!rebound.moves.empty()) {
        addWarning(compiled, fmt::format("registers of different kinds share a number, so bindings were moved: {}",
                                         fmt::join(rebound.moves, ", ")));
    }
    return compiled;
}

/// glslang spells a type with qualifiers that mean nothing in C: `' temp highp int'`.
std::string withPlainTypes(std::string message) {
    constexpr std::pair<std::string_view, std::string_view> plainer[] = {
        {"' temp ", "'"}, {"' global ", "'"}, {"highp ", ""}};
    for (const auto& [qualified, plain] : plainer) {
        for (std::size_t at = message.find(qualified); at != std::string::npos; at = message.find(qualified, at)) {
            message.replace(at, qualified.size(), plain);
        }
    }
    return message;
}

Compiled compileRespelledC(const Job& job) {
    std::vector<Diagnostic> warnings;
    const std::string glsl = glslOfBareFunction(job, warnings);
    Compiled compiled = resultOf(runGlslang({job, glsl}), job);
    if (!compiled.words.empty()) {
        compiled.words = withOwnWords(std::move(compiled.words), job);
    }
    for (Diagnostic& diagnostic : compiled.diagnostics) {
        diagnostic.message = withPlainTypes(std::move(diagnostic.message));
    }
    compiled.diagnostics.insert(compiled.diagnostics.end(), warnings.begin(), warnings.end());
    return compiled;
}

} // namespace

Compiled compileInProcess(const Job& job) {
    try {
        if (job.language == Language::C) {
            return compileRespelledC(job);
        }
        const std::string text = spirv::withoutPageMarks(
            mainSectionStage(job.text).empty() ? job.text : sectionFor(job.text, job.options.stage));
        Compiled compiled =
            job.language == Language::Hlsl ? compileLegalHlsl(job, asPlainHlsl(text)) : compileAnyGlsl(job, text);
        if (!compiled.words.empty()) {
            compiled.words = withOwnWords(std::move(compiled.words), job);
        } else if (const auto pragma = findDirective(text, {"pragma", "glslify"})) {
            compiled.diagnostics.push_back(Error("only glslify follows this pragma: open what `glslify FILE` prints",
                                                 lineNumberOf(pragma->line, text))
                                               .diagnostic());
        }
        return compiled;
    } catch (const Error& error) {
        return {{}, {error.diagnostic()}};
    }
}

} // namespace phiscope::source
