#pragma once

#include "core/course/telling.h"

namespace phiscope::course {

/// Sorted sets, by block. A phi sets its target at the start of its block, and reads each source on its edge.
struct LiveSets {
    std::vector<std::vector<NameId>> in;
    std::vector<std::vector<NameId>> out;
    /// What a block reads before it sets it.
    std::vector<std::vector<NameId>> uses;
};

LiveSets findLiveness(Telling& telling);
/// The same with nothing told.
LiveSets livenessOf(Program& program);

/// By block, the assignments to variables that may reach its start.
std::vector<std::vector<StatementId>> findReachingDefinitions(Telling& telling);

} // namespace phiscope::course
