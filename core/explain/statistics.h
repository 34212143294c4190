#pragma once

#include "core/translation.h"

namespace phiscope::report {

struct Statistics {
    /// Of the SPIR-V module.
    std::size_t instructions = 0;
    std::size_t steps = 0;
    std::size_t decisions = 0;
    /// In the IR at the current step, like `carried`.
    std::size_t phis = 0;
    /// By opcode; an extended instruction by its set.
    std::map<std::string, std::size_t> carried;
};

Statistics statisticsOf(const Translation& translation);

} // namespace phiscope::report
