#include "core/passes/passes.h"

#include "core/passes/catalogue.h"
#include "core/passes/each_function.h"

#include <algorithm>
#include <array>

namespace phiscope::passes {
namespace {

/// In the order in which `all` runs them.
constexpr auto table = std::to_array<Pass>({
    {"inline", "Replace calls by the body of what they call", inlineCalls},
    {"promote", "Turn local variables into SSA values", promoteVariables},
    {"fold", "Work out what is known before the shader runs", foldConstants},
    {"cse", "Reuse values that were computed before", reuseCommonValues},
    {"dce", "Remove what nothing uses", removeDeadCode},
});

} // namespace

std::span<const Pass> passTable() {
    return table;
}

const Pass& findPass(std::string_view name) {
    return *std::ranges::find(table, Catalogue().find(name).name, &Pass::name);
}

std::vector<std::string> parsePassList(std::string_view list) {
    return Catalogue().parseList(list);
}

} // namespace phiscope::passes
