#pragma once

#include "core/spirv/module.h"

#include <chrono>
#include <optional>

// SPIRV-Tools' validator with its switches, for the files of this folder.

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

/// As `validate`, but the environment must be named.
std::optional<Diagnostic> validateAllowing(const Module& module, const std::string& environment, Allowances allowances,
                                           std::optional<std::chrono::milliseconds> patience = {});

} // namespace phiscope::spirv
