#include "core/gpu/isa/machine_code.h"

#include "core/gpu/plan/plan.h"
#include "core/gpu/reflect/names.h"

namespace phiscope::gpu {

Executable machineCode(Driver& driver, const CompileTarget& target, const Shader& original, const Shader& build) {
    // Nothing runs, so the images can be as small as they come.
    for (Executable& executable : driver.compile(target, plainJobFor(makePlan(original, {.size = {}}), build))) {
        if (executable.stage == build.stage()) {
            return std::move(executable);
        }
    }
    throw CannotRun("the driver reports no code for this stage");
}

std::vector<StatisticRow> pairStatistics(const Executable& original, const Executable& translated) {
    std::vector<StatisticRow> rows;
    for (const Statistic& statistic : original.statistics) {
        // RADV lists hashes of its input, which always differ and measure nothing.
        if (Name(statistic.name).matches("hash")) {
            continue;
        }
        const auto other = std::ranges::find(translated.statistics, statistic.name, &Statistic::name);
        rows.push_back({statistic.name, statistic.description, statistic.value,
                        other != translated.statistics.end() ? other->value : ""});
    }
    return rows;
}

} // namespace phiscope::gpu
