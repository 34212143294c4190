#pragma once

#include "core/gpu/job/driver.h"
#include "core/gpu/reflect/shader.h"

namespace phiscope::gpu {

/// What the target makes of one build of a shader, in the pipeline that previews the original. Throws CannotRun.
Executable machineCode(Driver& driver, const CompileTarget& target, const Shader& original, const Shader& build);

struct StatisticRow {
    std::string name;
    std::string description;
    std::string original;
    std::string translated;
};

std::vector<StatisticRow> pairStatistics(const Executable& original, const Executable& translated);

} // namespace phiscope::gpu
