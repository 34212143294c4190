#pragma once

#include "core/source/job.h"

#include <chrono>
#include <functional>

namespace phiscope::source {

/// Does a job. Whatever goes wrong is among the diagnostics.
using Compiler = std::function<Compiled(const Job&)>;

/// Runs `phiscope-glslang`, since a shader of a few lines can make glslang use up its stack, the memory or the day.
struct ChildCompiler {
    /// Asked many times a second. True stops the compiler.
    std::function<bool()> isCancelled;
    /// Both grow from here with the size of the text.
    std::chrono::seconds leastTime{30};
    std::size_t leastMemory = std::size_t{1} << 30U;

    Compiled operator()(const Job& job) const;
};

} // namespace phiscope::source
