#include "core/compare/proof/proof.h"

#include "core/compare/align.h"
#include "core/compare/proof/symbolic_run.h"

#include <algorithm>

namespace phiscope::compare {
namespace {

constexpr std::size_t leastSteps = 300'000;
constexpr std::size_t stepsPerValue = 150;
constexpr std::size_t mostSteps = 4'000'000;

enum class Agreement : std::uint8_t { None, OnInvariantOutputs, Full };

Agreement agreementOf(const Behaviour& first, const Behaviour& second) {
    const auto agreesWith = [](const Behaviour& one, const Behaviour& other, bool onlyInvariant) {
        return std::ranges::all_of(one.outputs, [&](const auto& output) {
            const auto twin = other.outputs.find(output.first);
            return (onlyInvariant && !output.second.isInvariant) ||
                   (twin != other.outputs.end() && twin->second.value == output.second.value);
        });
    };
    const auto agree = [&](bool onlyInvariant) {
        return agreesWith(first, second, onlyInvariant) && agreesWith(second, first, onlyInvariant);
    };
    if (!first.alwaysEnds || !second.alwaysEnds || !agree(true)) {
        return Agreement::None;
    }
    return first.memory == second.memory && agree(false) ? Agreement::Full : Agreement::OnInvariantOutputs;
}

/// Splits each class whose members do not go on alike. Returns false if there is none.
bool splitClasses(const std::array<Behaviour, 2>& behaviours, std::array<LoopAssumptions, 2>& assumptions) {
    std::map<std::pair<Expression, Expression>, std::uint32_t> classes;
    std::set<Expression> before;
    for (const Side side : sides) {
        for (const auto [key, current, next] : behaviours[side].recurrences) {
            before.insert(current);
            const auto fresh = static_cast<std::uint32_t>(classes.size() + 1);
            assumptions[side].classes[key] = classes.try_emplace({current, next}, fresh).first->second;
        }
    }
    return classes.size() > before.size();
}

// The hope that values which start a loop alike stay alike is given up class by class, as in the value numbering of
// Alpern, Wegman and Zadeck. What is left holds by induction over the trips.
Agreement compareBehaviour(const std::array<Subject, 2>& subjects, Tolerance tolerance, bool unrolls) {
    const std::size_t values = subjects[First].module.valueCount() + subjects[Second].module.valueCount();
    Budget budget(std::min(leastSteps + stepsPerValue * values, mostSteps));
    std::array assumptions{LoopAssumptions{unrolls}, LoopAssumptions{unrolls}};
    const auto changing = [&] { return assumptions[First].changing.size() + assumptions[Second].changing.size(); };
    while (true) {
        Expressions expressions(budget);
        Algebra algebra(expressions, tolerance);
        const std::size_t known = changing();
        std::array<Behaviour, 2> behaviours;
        for (const Side side : sides) {
            behaviours[side] = runSymbolically(subjects[side], assumptions[side], expressions, algebra, budget);
        }
        if (changing() != known) {
            assumptions[First].classes.clear();
            assumptions[Second].classes.clear();
        } else if (const Agreement agreement = agreementOf(behaviours[First], behaviours[Second]);
                   agreement == Agreement::None || !splitClasses(behaviours, assumptions)) {
            return agreement;
        }
    }
}

std::optional<Tolerance> proveWith(const std::array<Subject, 2>& subjects, bool unrolls) {
    const Agreement exact = compareBehaviour(subjects, Tolerance::Exact, unrolls);
    if (exact == Agreement::Full) {
        return Tolerance::Exact;
    }
    if (exact == Agreement::OnInvariantOutputs &&
        compareBehaviour(subjects, Tolerance::Rounding, unrolls) == Agreement::Full) {
        return Tolerance::Rounding;
    }
    return std::nullopt;
}

bool hasRepeatingLoop(const Subject& subject) {
    return std::ranges::any_of(subject.module.blocksIn(subject.entry.function), [&](ir::NodeId block) {
        const ir::Node around = subject.module[subject.module[block].parent];
        return around.kind == ir::NodeKind::Loop && !around.isOneTripLoop();
    });
}

std::optional<Tolerance> proveEntryPoint(const std::array<Subject, 2>& subjects) {
    const std::optional<Tolerance> tolerance = proveWith(subjects, false);
    return tolerance || std::ranges::none_of(subjects, hasRepeatingLoop) ? tolerance : proveWith(subjects, true);
}

/// By the number that each shares with its counterpart.
std::map<std::uint32_t, const ir::EntryPoint*> entryPointsOf(const ir::Module& module,
                                                             std::span<const std::uint32_t> keys) {
    std::map<std::uint32_t, const ir::EntryPoint*> entries;
    for (const ir::EntryPoint& entry : module.entryPoints) {
        if (entry.function && !entries.try_emplace(keys[module[entry.function].number], &entry).second) {
            throw NoProof();
        }
    }
    // Other modules can call into a library, and a kernel's parameters are no part of the interface.
    if (entries.empty() || module.target.declares(spv::Capability::Linkage) ||
        module.target.declares(spv::Capability::Kernel)) {
        throw NoProof();
    }
    return entries;
}

} // namespace

std::optional<Tolerance> proveSame(const std::array<ir::Module, 2>& modules, const FunctionKeys& functionKeys,
                                   MatrixReading matrices) {
    try {
        const auto& [first, second] = modules;
        const std::array entries{entryPointsOf(first, functionKeys[First]),
                                 entryPointsOf(second, functionKeys[Second])};
        std::array declarations{Declarations(first, functionKeys[First]), Declarations(second, functionKeys[Second])};
        std::array places{Places(first, declarations[First], matrices), Places(second, declarations[Second], matrices)};
        std::optional<Tolerance> loosest = Tolerance::Exact;
        for (const auto& [key, entry] : entries[First]) {
            if (entries[First].size() != entries[Second].size() || !entries[Second].contains(key)) {
                return std::nullopt;
            }
            const ir::EntryPoint& other = *entries[Second].at(key);
            Storage own(first, *entry, places[First]);
            Storage theirs(second, other, places[Second]);
            const std::optional<Tolerance> tolerance =
                proveEntryPoint({Subject{first, *entry, declarations[First], places[First], own},
                                 Subject{second, other, declarations[Second], places[Second], theirs}});
            if (!tolerance) {
                return std::nullopt;
            }
            loosest = tolerance == Tolerance::Rounding ? tolerance : loosest;
        }
        return loosest;
    } catch (const NoProof&) {
        return std::nullopt;
    }
}

} // namespace phiscope::compare
