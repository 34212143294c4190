#pragma once

#include "core/source/dialect.h"
#include "core/source/job.h"

namespace phiscope::source {

/// One run of glslang over a job.
struct Attempt {
    const Job& job;
    /// The part of the job's text that is compiled.
    std::string_view text;
    /// Null for text that goes to glslang as it is.
    const Dialect* dialect = nullptr;
    /// Whether to go on after the first error.
    bool findsAllErrors = false;
    /// Whether to run the optimiser's passes that make HLSL legal.
    bool legalizes = false;
    /// Whether to make SPIR-V 1.3, the last version that has BufferBlock, in place of 1.5.
    bool allowsBufferBlock = false;
};

struct Outcome {
    /// Empty if there was an error.
    std::vector<spirv::Word> words;
    /// As glslang wrote it.
    std::string log;
};

Outcome runGlslang(const Attempt& attempt);

} // namespace phiscope::source
