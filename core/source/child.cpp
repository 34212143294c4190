#include "core/source/child.h"

#include "core/base/process.h"

#include <fmt/format.h>

namespace phiscope::source {
namespace {

// Each is several times what glslang needs for dense code.
constexpr std::size_t textBytesPerSecond = 20'000;
constexpr std::size_t memoryPerTextByte = 2'000;

std::string explainEnding(const ProcessResult& result, const ProcessLimits& limits, const std::string& program) {
    constexpr std::string_view advice =
        "Macros that multiply each other, or a very long expression, are the usual cause";
    if (result.ending == ProcessResult::Ending::TimedOut) {
        return fmt::format("glslang did not finish within the limit of {} s. {}",
                           std::chrono::duration_cast<std::chrono::seconds>(limits.time).count(), advice);
    }
    if (result.ending == ProcessResult::Ending::Signalled || result.ending == ProcessResult::Ending::Exited) {
        return fmt::format("glslang {}: it crashed, or ran out of stack or of its {} MiB of memory. {}",
                           result.howItEnded(), limits.memoryBytes >> 20U, advice);
    }
    return fmt::format("{} {}", program, result.howItEnded());
}

} // namespace

Compiled ChildCompiler::operator()(const Job& job) const {
    const std::string request = encode(job);
    const ProcessLimits limits{.time = leastTime + std::chrono::seconds(request.size() / textBytesPerSecond),
                               .memoryBytes = leastMemory + request.size() * memoryPerTextByte,
                               .isCancelled = isCancelled};
    const std::string program = siblingProgram("phiscope-glslang");
    const ProcessResult result = runProcess({program}, request, limits);
    if (!result.succeeded()) {
        return {{}, {Error(explainEnding(result, limits, program), 1).diagnostic()}};
    }
    return decodeCompiled(result.output);
}

} // namespace phiscope::source
