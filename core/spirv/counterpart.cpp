#include "core/spirv/counterpart.h"

#include "core/spirv/debug_info.h"

#include <algorithm>

namespace phiscope::spirv {
namespace {

/// How many instructions on each side of one are compared, to tell it from others like it.
constexpr std::size_t contextLength = 24;

/// An instruction without its ids, which any edit renumbers.
struct Likeness {
    InstructionId instruction;
    std::size_t hash = 0;
};

/// Of a function, or with none of what comes before all functions.
std::vector<Likeness> likenessesOf(const Module& module, FunctionId function) {
    const std::size_t globals =
        module.functions().empty() ? module.instructions().size() : module.functions()[0].first.index;
    const std::size_t end = function ? module[function].last.index + 1 : globals;
    std::vector<Likeness> found;
    for (InstructionId id = function ? module[function].first : InstructionId(0); id.index < end; ++id.index) {
        const Instruction& instruction = module[id];
        if (isDebugInfo(module, instruction)) {
            continue;
        }
        const bool isAccess = instruction.opcode() == spv::Op::OpLoad || instruction.opcode() == spv::Op::OpStore;
        const std::string_view name = module.name(isAccess ? instruction.operand(0) : instruction.result());
        found.push_back(
            {id, std::hash<std::string_view>()(name) * 31 + static_cast<std::size_t>(instruction.opcode())});
    }
    return found;
}

} // namespace

FunctionId counterpartOf(FunctionId function, const Module& before, const Module& after) {
    if (!function) {
        return {};
    }
    const auto baseName = [](const Module& module, const Function& own) {
        return module.name(own.id).substr(0, module.name(own.id).find('('));
    };
    const auto functions = after.functions();
    const std::string_view name = before.name(before[function].id);
    auto found = std::ranges::find(functions, name, [&](const Function& own) { return after.name(own.id); });
    if (found == functions.end()) {
        found = std::ranges::find(functions, baseName(before, before[function]),
                                  [&](const Function& own) { return baseName(after, own); });
    }
    if (name.empty() || found == functions.end()) {
        return functions.size() == before.functions().size() ? function : FunctionId();
    }
    return FunctionId(static_cast<std::size_t>(found - functions.begin()));
}

InstructionId counterpartOf(InstructionId instruction, const Module& before, const Module& after,
                            std::size_t leastContext) {
    const FunctionId function = instruction ? before.functionOf(instruction) : FunctionId();
    if (!instruction || (function && !counterpartOf(function, before, after))) {
        return {};
    }
    const std::vector<Likeness> old = likenessesOf(before, function);
    const std::vector<Likeness> now = likenessesOf(after, counterpartOf(function, before, after));
    const auto own =
        static_cast<std::size_t>(std::ranges::lower_bound(old, instruction, {}, &Likeness::instruction) - old.begin());
    InstructionId best;
    std::pair<std::size_t, std::ptrdiff_t> bestScore;
    for (std::size_t at = 0; at < now.size() && own < old.size(); ++at) {
        std::size_t ahead = 0;
        while (ahead < contextLength && at + ahead < now.size() && own + ahead < old.size() &&
               now[at + ahead].hash == old[own + ahead].hash) {
            ++ahead;
        }
        std::size_t behind = 0;
        while (ahead > 0 && behind < std::min({contextLength, at, own}) &&
               now[at - behind - 1].hash == old[own - behind - 1].hash) {
            ++behind;
        }
        const std::pair score(ahead + behind, -std::abs(static_cast<std::ptrdiff_t>(at - own)));
        if (score.first >= leastContext && score > bestScore) {
            best = now[at].instruction;
            bestScore = score;
        }
    }
    return best;
}

} // namespace phiscope::spirv
