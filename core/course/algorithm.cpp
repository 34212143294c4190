#include "core/course/algorithm.h"

#include "core/base/diagnostic.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fmt/format.h>

namespace phiscope::course {
namespace {

constexpr auto algorithmTable = std::to_array<AlgorithmInfo>({
    {Algorithm::Minimal, "cytron", "Cytron et al., minimal",
     "Place a phi wherever two definitions meet, by dominance frontiers, and rename with stacks", true},
    {Algorithm::SemiPruned, "semi-pruned", "Cytron et al., semi-pruned",
     "Build SSA by dominance frontiers, with phis only for variables that are live into some block", true},
    {Algorithm::Pruned, "pruned", "Cytron et al., pruned",
     "Build SSA by dominance frontiers, with a phi only where its variable is live", true},
    {Algorithm::Braun, "braun", "Braun et al.",
     "Build SSA by asking the predecessors at each read, and remove the phis that turn out trivial", true},
    {Algorithm::Liveness, "liveness", "Liveness", "Find what may still be read, round by round to the fixed point"},
    {Algorithm::Reaching, "reaching", "Reaching definitions",
     "Find which assignments may reach each block, round by round to the fixed point"},
    {Algorithm::NaiveCopies, "naive-copies", "Leaving SSA naively",
     "Replace each phi by a copy at the end of each predecessor, and see where that goes wrong", true},
    {Algorithm::LeaveSsa, "leave-ssa", "Leaving SSA",
     "Split the critical edges, and replace the phis by copies in an order that destroys nothing", true},
    {Algorithm::Allocate, "allocate", "Register allocation",
     "Colour the graph of interference as Chaitin and Briggs do, coalescing copies and spilling", true},
});

} // namespace

std::span<const AlgorithmInfo> algorithms() {
    return algorithmTable;
}

const AlgorithmInfo& info(Algorithm algorithm) {
    return *std::ranges::find(algorithmTable, algorithm, &AlgorithmInfo::algorithm);
}

std::string nameOf(const Topic& topic) {
    const std::string_view name = info(topic.algorithm).name;
    return topic.algorithm == Algorithm::Allocate ? fmt::format("{}:{}", name, topic.registers) : std::string(name);
}

std::optional<Topic> findTopic(std::string_view name) {
    const std::size_t colon = name.find(':');
    const auto row = std::ranges::find(algorithmTable, name.substr(0, colon), &AlgorithmInfo::name);
    if (row == algorithmTable.end()) {
        return std::nullopt;
    }
    Topic topic{row->algorithm};
    if (colon == std::string_view::npos) {
        return topic;
    }
    const char* end = name.data() + name.size();
    const std::from_chars_result read = std::from_chars(name.data() + colon + 1, end, topic.registers);
    const bool isCount = read.ec == std::errc() && read.ptr == end && topic.registers >= 1;
    if (topic.algorithm != Algorithm::Allocate || !isCount || topic.registers > mostRegisters) {
        return std::nullopt;
    }
    return topic;
}

Topic topicNamed(std::string_view name) {
    if (const std::optional<Topic> topic = findTopic(name)) {
        return *topic;
    }
    std::string known;
    for (const AlgorithmInfo& row : algorithmTable) {
        known += row.algorithm == Algorithm::Allocate ? "" : fmt::format("{}, ", row.name);
    }
    throw Error(fmt::format("there is no algorithm '{}'; there are {}and allocate:N for 1 to {} registers", name, known,
                            mostRegisters));
}

} // namespace phiscope::course
