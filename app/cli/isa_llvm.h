#pragma once

#include "app/cli/batch.h"
#include "core/llvm/chip.h"

// The part of `isa` that uses our own back end.

namespace phiscope::cli {

struct LlvmRequest {
    std::vector<std::string> paths;
    llvm::Hardware hardware;
    /// Empty for the report.
    std::string form;
    bool isJson = false;
    bool ranksByCost = false;
    /// The earlier file or tree.
    std::string against;
    /// A share of 1.
    double tolerance = 0;
    std::uint32_t seconds = 0;
    Jobs jobs;
};

Status runLlvmIsa(const LlvmRequest& request, const Settings& settings);

} // namespace phiscope::cli
