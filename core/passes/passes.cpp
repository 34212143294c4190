#include "core/passes/passes.h"

#include "core/passes/catalogue.h"
#include "core/passes/each_function.h"
#include "core/passes/further_passes.h"

#include <algorithm>
#include <array>

namespace phiscope::passes {
namespace {

/// In the order in which `full` runs them.
constexpr auto table = std::to_array<Pass>({
    {"inline", "Replace calls by the body of what they call", inlineCalls},
    {"promote", "Turn local variables into SSA values", promoteVariables},
    {"sccp", "Find constants along only the edges that can be taken", propagateConstants},
    {"licm", "Move out of a loop what is the same on every trip", hoistInvariants},
    {"unroll", "Replace a loop of known length by a copy for each trip", unrollLoops},
    {"flatten", "Replace an if by both its arms and selects", flattenIfs},
    {"fold", "Work out what is known before the shader runs", foldConstants},
    {"cse", "Reuse values that were computed before", reuseCommonValues},
    {"dce", "Remove what nothing uses", removeDeadCode},
});

constexpr Pass rowOf(std::string_view name) {
    return *std::ranges::find(table, name, &Pass::name);
}

constexpr std::array listAll = {rowOf("inline"), rowOf("promote"), rowOf("fold"), rowOf("cse"), rowOf("dce")};

} // namespace

std::span<const Pass> passTable() {
    return listAll;
}

std::span<const Pass> fullPassTable() {
    return table;
}

const Pass& findPass(std::string_view name) {
    return *std::ranges::find(table, Catalogue().find(name).name, &Pass::name);
}

std::vector<std::string> parsePassList(std::string_view list) {
    return Catalogue().parseList(list);
}

} // namespace phiscope::passes
