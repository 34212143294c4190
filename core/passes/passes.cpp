#include "core/passes/passes.h"

#include "core/base/diagnostic.h"
#include "core/passes/each_function.h"

#include <algorithm>
#include <fmt/format.h>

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
    const auto* found = std::ranges::find(table, name, &Pass::name);
    if (found == table.end()) {
        std::string known;
        for (const Pass& pass : table) {
            known += fmt::format("{}, ", pass.name);
        }
        throw Error(
            fmt::format("there is no pass called '{}'; there are {}and the lists 'all' and 'none'", name, known));
    }
    return *found;
}

std::vector<std::string> parsePassList(std::string_view list) {
    std::vector<std::string> names;
    constexpr std::string_view separators = ", ";
    for (std::size_t start = list.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = list.find_first_of(separators, start);
        const std::string_view name = list.substr(start, end - start);
        if (name == "all") {
            std::ranges::transform(table, std::back_inserter(names),
                                   [](const Pass& pass) { return std::string(pass.name); });
        } else if (name != "none") {
            names.emplace_back(findPass(name).name);
        }
        start = list.find_first_not_of(separators, end);
    }
    return names;
}

} // namespace phiscope::passes
