#include "core/spirv/validate.h"

#include "core/spirv/tools.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace phiscope::spirv {
namespace {

/// The validator appends the instruction on lines of its own, which the location makes redundant.
std::string firstParagraph(std::string message) {
    message.resize(std::min({message.find("\n  %"), message.find("\n  Op"), message.size()}));
    std::ranges::replace(message, '\n', ' ');
    message.erase(message.find_last_not_of(' ') + 1);
    return message;
}

} // namespace

std::string universalEnvironment(Version version) {
    return fmt::format("spv1.{}", std::min(version.minor, newestMinor));
}

std::string vulkanEnvironment(Version version) {
    constexpr std::array names = {"vulkan1.0",       "vulkan1.1", "vulkan1.1", "vulkan1.1",
                                  "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"};
    return names[std::min(version.minor, newestMinor)];
}

std::span<const std::string_view> environments() {
    static constexpr std::array<std::string_view, 12> names = {
        "spv1.0", "spv1.1",    "spv1.2",    "spv1.3",          "spv1.4",    "spv1.5",
        "spv1.6", "vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"};
    return names;
}

std::optional<Diagnostic> validate(const Module& module, std::string_view environment) {
    const std::string name = environment.empty() ? universalEnvironment(module.version()) : std::string(environment);
    spv_target_env target{};
    if (!spvParseTargetEnv(name.c_str(), &target)) {
        throw Error(fmt::format("there is no environment called '{}'", name));
    }
    if (!module.problems().empty()) {
        return module.problems().front();
    }
    const std::unique_ptr<spv_validator_options_t, void (*)(spv_validator_options)> options(spvValidatorOptionsCreate(),
                                                                                            spvValidatorOptionsDestroy);
    spvValidatorOptionsSetScalarBlockLayout(options.get(), true);
    spv_const_binary_t binary{module.words().data(), module.words().size()};
    ToolsDiagnostic failure;
    if (spvValidateWithOptions(ToolsContext(target).get(), options.get(), &binary, failure.out()) == SPV_SUCCESS) {
        return std::nullopt;
    }
    // The validator counts instructions from 1, and gives 0 for a fault of the module as a whole.
    const std::size_t number = failure ? failure->position.index : 0;
    const std::string message = failure ? firstParagraph(failure->error) : "the validator rejects the module";
    return module.errorAt(InstructionId(std::max<std::size_t>(number, 1) - 1), message).diagnostic();
}

} // namespace phiscope::spirv
