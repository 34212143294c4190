#pragma once

#include "core/spirv/module.h"

#include <chrono>
#include <optional>

// SPIRV-Tools' validator with its switches.

namespace phiscope::spirv {

/// What the validator is to allow beyond its environment's rules.
struct Allowances {
    bool relaxedBlockLayout = false;
    bool uniformBufferStandardLayout = false;
    bool scalarBlockLayout = false;
    bool workgroupScalarBlockLayout = false;
    bool localSizeId = false;
    bool illegalHlsl = false;
};

/// Those of `validate`.
inline constexpr Allowances usualAllowances{.scalarBlockLayout = true, .workgroupScalarBlockLayout = true};

/// All that one run of the validator needs, as plain data that another thread or process can be given.
struct ValidatorJob {
    std::vector<Word> words;
    /// One that SPIRV-Tools knows.
    std::string environment;
    Allowances allowances;
};

struct Rejection {
    InstructionId instruction;
    std::string message;
};

/// Takes as long as it takes.
std::optional<Rejection> runValidator(const ValidatorJob& job);

/// As `validate`, but the environment must be named.
std::optional<Diagnostic> validateAllowing(const Module& module, const std::string& environment, Allowances allowances,
                                           std::optional<std::chrono::milliseconds> patience = {});

} // namespace phiscope::spirv
