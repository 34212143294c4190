#include "core/spirv/validate.h"

#include "core/spirv/branches.h"
#include "core/spirv/tools.h"
#include "core/spirv/validation_scope.h"
#include "core/spirv/validator.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <future>
#include <thread>

namespace phiscope::spirv {
namespace {

// The validator does about a hundred instructions in a millisecond.
constexpr std::chrono::seconds leastPatience{60};
constexpr std::size_t instructionsPerMillisecond = 10;
/// Up to here, a thread or a process of its own would take about as long to start as the validator does to finish.
constexpr std::size_t mostQuickInstructions = 1000;

/// The validator appends the instruction on lines of its own, which the location makes redundant.
std::string firstParagraph(std::string message) {
    message.resize(std::min({message.find("\n  %"), message.find("\n  Op"), message.size()}));
    std::ranges::replace(message, '\n', ' ');
    message.erase(message.find_last_not_of(' ') + 1);
    return message;
}

spv_target_env targetNamed(const std::string& environment) {
    spv_target_env target{};
    if (!spvParseTargetEnv(environment.c_str(), &target)) {
        throw Error(fmt::format("there is no environment called '{}'", environment));
    }
    return target;
}

/// SPIRV-Tools cannot be interrupted, so it gets a thread and words of its own, with which it can be left behind.
std::optional<Rejection> runInThread(ValidatorJob job, std::chrono::milliseconds limit) {
    std::packaged_task task([job = std::move(job)] { return runValidator(job); });
    auto verdict = task.get_future();
    std::thread worker(std::move(task));
    if (verdict.wait_for(limit) == std::future_status::timeout) {
        worker.detach();
        throw Error(fmt::format("the validator gave no verdict within the limit of {} s", limit.count() / 1000));
    }
    worker.join();
    return verdict.get();
}

/// The first merge instruction that nests past the limit. The validator would take minutes to get to that rule.
InstructionId tooDeepMerge(const Module& module) {
    // A header comes before all of its construct, so the first to name a block knows how deep it is.
    std::vector<std::optional<std::uint32_t>> depths(module.blocks().size());
    const auto reach = [&](Id label, std::uint32_t depth) {
        if (const BlockId block = module.blockLabelled(label); block && !depths[block.index]) {
            depths[block.index] = depth;
        }
    };
    for (std::size_t index = 0; index < depths.size(); ++index) {
        const Block& block = module.blocks()[index];
        std::uint32_t depth = depths[index].value_or(0);
        if (block.merge) {
            reach(module[block.merge].operand(0), depth++);
            if (module[block.merge].opcode() == spv::Op::OpLoopMerge) {
                reach(module[block.merge].operand(1), depth);
            }
        }
        // An innermost construct that is empty has no block a level down, and is valid.
        if (depth > maxNesting + 1) {
            return block.merge;
        }
        forEachTarget(module[block.terminator], [&](Id label) { reach(label, depth); });
    }
    return {};
}

} // namespace

std::optional<Rejection> runValidator(const ValidatorJob& job) {
    const auto& [words, environment, allowances] = job;
    const std::unique_ptr<spv_validator_options_t, void (*)(spv_validator_options)> options(spvValidatorOptionsCreate(),
                                                                                            spvValidatorOptionsDestroy);
    spvValidatorOptionsSetRelaxBlockLayout(options.get(), allowances.relaxedBlockLayout);
    spvValidatorOptionsSetUniformBufferStandardLayout(options.get(), allowances.uniformBufferStandardLayout);
    spvValidatorOptionsSetScalarBlockLayout(options.get(), allowances.scalarBlockLayout);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options.get(), allowances.workgroupScalarBlockLayout);
    spvValidatorOptionsSetAllowLocalSizeId(options.get(), allowances.localSizeId);
    spvValidatorOptionsSetBeforeHlslLegalization(options.get(), allowances.illegalHlsl);
    spv_const_binary_t binary{words.data(), words.size()};
    const ToolsContext context(targetNamed(environment));
    const auto passes = [&](bool namesIds, ToolsDiagnostic& diagnostic) {
        spvValidatorOptionsSetFriendlyNames(options.get(), namesIds);
        return spvValidateWithOptions(context.get(), options.get(), &binary, diagnostic.out()) == SPV_SUCCESS;
    };
    // Naming the ids takes another reading of the whole module, and only a message needs the names.
    ToolsDiagnostic unnamed;
    ToolsDiagnostic failure;
    if (passes(false, unnamed) || passes(true, failure)) {
        return std::nullopt;
    }
    // The validator counts instructions from 1, and gives 0 for a fault of the module as a whole.
    const std::size_t number = failure ? failure->position.index : 0;
    return Rejection{InstructionId(std::max<std::size_t>(number, 1) - 1),
                     failure ? firstParagraph(failure->error) : "the validator rejects the module"};
}

std::string universalEnvironment(Version version) {
    return fmt::format("spv1.{}", std::min(version.minor, newestMinor));
}

std::string vulkanEnvironment(Version version) {
    constexpr std::array names = {"vulkan1.0",       "vulkan1.1", "vulkan1.1", "vulkan1.1",
                                  "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"};
    return names[std::min(version.minor, newestMinor)];
}

std::span<const std::string_view> environments() {
    static constexpr std::array<std::string_view, 13> names = {
        "spv1.0",    "spv1.1",    "spv1.2",          "spv1.3",    "spv1.4",    "spv1.5",   "spv1.6",
        "vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3", "vulkan1.4"};
    // SPIRV-Tools knows the last from 2025 on.
    spv_target_env target{};
    return std::span(names).first(names.size() - (spvParseTargetEnv(names.back().data(), &target) ? 0 : 1));
}

std::optional<Diagnostic> validate(const Module& module, std::string_view environment,
                                   std::optional<std::chrono::milliseconds> patience) {
    const std::string name = environment.empty() ? universalEnvironment(module.version()) : std::string(environment);
    return validateAllowing(module, name, usualAllowances, patience);
}

std::optional<Diagnostic> validateAllowing(const Module& module, const std::string& environment, Allowances allowances,
                                           std::optional<std::chrono::milliseconds> patience) {
    // A wrong name is told before any fault of the module.
    targetNamed(environment);
    if (!module.problems().empty()) {
        return module.problems().front();
    }
    if (const InstructionId merge = tooDeepMerge(module)) {
        return module.errorAt(merge, fmt::format("constructs nest deeper than SPIR-V's limit of {} levels", maxNesting))
            .diagnostic();
    }
    ValidatorJob job{{module.words().begin(), module.words().end()}, environment, allowances};
    const auto limit = patience.value_or(
        leastPatience + std::chrono::milliseconds(module.instructions().size() / instructionsPerMillisecond));
    std::optional<Rejection> rejection;
    if (!patience && module.instructions().size() <= mostQuickInstructions) {
        rejection = runValidator(job);
    } else if (const ValidationScope::Delegate* delegate = ValidationScope::innermost()) {
        rejection = (*delegate)(job, limit);
    } else {
        rejection = runInThread(std::move(job), limit);
    }
    return rejection ? std::optional(module.errorAt(rejection->instruction, rejection->message).diagnostic())
                     : std::nullopt;
}

} // namespace phiscope::spirv
