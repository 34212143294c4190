#pragma once

#include "app/cli/command.h"

namespace phiscope::cli {

inline Option subgroupSizeOption(std::string& size) {
    return {"--subgroup-size",
            "N",
            "How many invocations the interpreter runs in step (default: 32)",
            &size,
            false,
            {"4", "8", "16", "32", "64", "128"}};
}

/// Of one of those choices. Zero for none.
inline std::uint32_t parseSubgroupSize(const std::string& size) {
    return size.empty() ? 0 : static_cast<std::uint32_t>(std::stoul(size));
}

} // namespace phiscope::cli
