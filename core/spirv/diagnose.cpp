#include "core/spirv/diagnose.h"

#include "core/spirv/listing.h"
#include "core/spirv/message_names.h"
#include "core/spirv/program_kind.h"
#include "core/spirv/type_differences.h"
#include "core/spirv/validate.h"
#include "core/spirv/validator.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::spirv {
namespace {

/// Each hint that asks the validator again costs as much as the verdict did.
constexpr std::size_t mostInstructionsToRetry = 100'000;

bool says(const Diagnostic& fault, std::string_view words) {
    return fault.message.find(words) != std::string::npos;
}

bool isUnlistedVariable(const Diagnostic& fault) {
    return says(fault, "is not listed as an interface");
}

bool mayRetry(const Module& module) {
    return module.problems().empty() && module.instructions().size() <= mostInstructionsToRetry;
}

std::string interfaceHint(const Module& module, const Listing& listing, const Diagnostic& fault) {
    const Id variable = fault.instruction ? module[fault.instruction].result() : 0;
    for (const EntryPoint& entry : module.entryPoints()) {
        if (variable != 0 && says(fault, fmt::format("'{}'", entry.name)) &&
            std::ranges::count(entry.interface, variable) == 0) {
            const auto storage = static_cast<spv::StorageClass>(module[fault.instruction].operand(0));
            const bool isVarying = storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
            return fmt::format("{}Add it to line {}: {} {}",
                               isVarying ? "" : "From SPIR-V 1.4 on, an entry point lists every global that it uses. ",
                               module.lineOf(entry.instruction), listing.line(entry.instruction).text(),
                               listing.idName(variable));
        }
    }
    return {};
}

/// For a phi or a selection of pointers that no capability would make valid.
std::string pointerChoiceHint(const Module& module, const Listing& listing, const Instruction& choice) {
    const bool isPhi = choice.opcode() == spv::Op::OpPhi;
    const Instruction* type = module.find(choice.type());
    if ((!isPhi && choice.opcode() != spv::Op::OpSelect) || type == nullptr ||
        type->opcode() != spv::Op::OpTypePointer) {
        return {};
    }
    const auto storage = static_cast<spv::StorageClass>(type->operand(0));
    if (storage == spv::StorageClass::StorageBuffer || storage == spv::StorageClass::Workgroup ||
        storage == spv::StorageClass::PhysicalStorageBuffer) {
        return {};
    }
    constexpr std::size_t mostNamed = 4;
    std::vector<std::string> names;
    for (std::size_t at = isPhi ? 0 : 1; at < choice.operands().size() && names.size() < mostNamed;
         at += isPhi ? 2 : 1) {
        if (const std::string name = listing.idName(choice.operand(at)); std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
    return fmt::format("But it chooses between {}{}, which no capability allows: those two cover only StorageBuffer "
                       "and Workgroup memory. Load on each path, and choose between the values",
                       storage == spv::StorageClass::Function ? "the locals " : "", fmt::join(names, " and "));
}

/// Whether it is one of the selections that 1.4 brought: of vectors by one condition, or of arrays and structs.
bool isLaterSelection(const Module& module, const Instruction& instruction) {
    const Instruction* type = module.find(instruction.type());
    const Instruction* condition = module.find(instruction.operand(0));
    const Instruction* conditionType = condition != nullptr ? module.find(condition->type()) : nullptr;
    if (instruction.opcode() != spv::Op::OpSelect || type == nullptr || conditionType == nullptr) {
        return false;
    }
    constexpr spv::Op composites[] = {spv::Op::OpTypeVector, spv::Op::OpTypeMatrix, spv::Op::OpTypeArray,
                                      spv::Op::OpTypeStruct};
    return conditionType->opcode() == spv::Op::OpTypeBool && std::ranges::count(composites, type->opcode()) > 0;
}

std::string versionHint(const Module& module, const Diagnostic& fault) {
    const unsigned own = module.version().minor;
    if (own < 4 && fault.instruction && isLaterSelection(module, module[fault.instruction])) {
        return fmt::format("One scalar condition can select a vector or another composite from SPIR-V 1.4 on, and this "
                           "module is 1.{}",
                           own);
    }
    if (says(fault, "SPIR-V version") || says(fault, "SPIR-V 1.")) {
        return fmt::format("This module is SPIR-V {}.{}", module.version().major, own);
    }
    std::vector<Word> words(module.words().begin(), module.words().end());
    for (unsigned minor = own + 1; minor <= newestMinor && mayRetry(module) && !isUnlistedVariable(fault); ++minor) {
        words[1] = (1U << 16U) | (minor << 8U);
        // The lists of interfaces are checked last, and must grow at 1.4.
        if (const auto later = validate(Module(words)); !later || (minor >= 4 && isUnlistedVariable(*later))) {
            return fmt::format("This is valid from SPIR-V 1.{} on, and the module is 1.{}", minor, own);
        }
    }
    return {};
}

/// The first device feature with which the module is valid. Empty if there is none.
std::string_view featureAllowing(const Module& module, const std::string& environment, Allowances granted) {
    constexpr std::pair<bool Allowances::*, std::string_view> features[] = {
        {&Allowances::relaxedBlockLayout, "the extension VK_KHR_relaxed_block_layout, which Vulkan 1.1 includes"},
        {&Allowances::uniformBufferStandardLayout, "the feature uniformBufferStandardLayout or scalarBlockLayout"},
        {&Allowances::scalarBlockLayout, "the feature scalarBlockLayout"},
        {&Allowances::workgroupScalarBlockLayout, "the feature workgroupMemoryExplicitLayoutScalarBlockLayout"},
        {&Allowances::localSizeId, "the feature maintenance4, which Vulkan 1.3 includes"},
    };
    for (const auto& [allowance, name] : features) {
        Allowances tried = granted;
        tried.*allowance = true;
        if (!(granted.*allowance) && mayRetry(module) && !validateAllowing(module, environment, tried)) {
            return name;
        }
    }
    return {};
}

std::string allowanceHint(const Module& module, const std::string& environment) {
    if (environment.starts_with("vulkan")) {
        if (const std::string_view feature = featureAllowing(module, environment, usualAllowances); !feature.empty()) {
            return fmt::format("A device allows this with {}", feature);
        }
    }
    Allowances lenient = usualAllowances;
    lenient.illegalHlsl = true;
    if (mayRetry(module) && !validateAllowing(module, environment, lenient)) {
        return "HLSL is like this until it is legalised, which spirv-opt --legalize-hlsl does";
    }
    return {};
}

void addSentence(std::string& message, const std::string& sentence) {
    if (!sentence.empty()) {
        message += fmt::format("{} {}.", message.ends_with('.') ? "" : ".", sentence);
    }
}

Diagnostic explained(const Module& module, const std::string& environment, const Diagnostic& fault) {
    if (!module.problems().empty()) {
        return fault;
    }
    const Listing listing(module);
    Diagnostic result = fault;
    result.message = withFileNames(module, listing, fault.message);
    std::string hint;
    if (isUnlistedVariable(fault)) {
        hint = interfaceHint(module, listing, fault);
    } else if (fault.instruction && says(fault, "VariablePointers")) {
        hint = pointerChoiceHint(module, listing, module[fault.instruction]);
    } else if (fault.instruction && (says(fault, "type") || says(fault, "Type"))) {
        hint = explainLookalikeTypes(module, listing, fault.instruction);
    }
    // The limits and the rules of control flow are the same in every version.
    const bool mayDependOnVersion = !says(fault, "limit") && !says(fault, "block '") && !says(fault, "construct");
    if (hint.empty() && mayDependOnVersion && (!environment.starts_with("vulkan") || validate(module))) {
        hint = versionHint(module, fault);
    }
    if (hint.empty() && mayDependOnVersion) {
        hint = allowanceHint(module, environment);
    }
    addSentence(result.message, hint);
    return result;
}

Diagnostic asWarning(Diagnostic diagnostic, std::string_view introduction) {
    diagnostic.severity = Severity::Warning;
    diagnostic.message = fmt::format("{}: {}", introduction, diagnostic.message);
    return diagnostic;
}

std::optional<Diagnostic> diagnoseForVulkan(const Module& module, const std::string& environment) {
    std::optional<Diagnostic> strict = validateAllowing(module, environment, {});
    if (!strict) {
        return std::nullopt;
    }
    if (const auto fault = validateAllowing(module, environment, usualAllowances)) {
        return explained(module, environment, *fault);
    }
    const std::string_view feature = featureAllowing(module, environment, {});
    strict->message = withFileNames(module, Listing(module), strict->message);
    // No feature allows members that really overlap.
    if (says(*strict, "overlaps previous member")) {
        addSentence(strict->message, "It lies in that member's padding, where HLSL's packing would put it");
    }
    return asWarning(*strict, fmt::format("a device takes this only with {}",
                                          feature.empty() ? "the features for scalar block layout" : feature));
}

/// A library and a kernel never get to Vulkan as they are.
bool isMeantForVulkan(const Module& module) {
    return !module.entryPoints().empty() && !module.declares(spv::Capability::Kernel) &&
           !module.declares(spv::Capability::Linkage);
}

} // namespace

std::optional<Diagnostic> diagnose(const Module& module, std::string_view environment) {
    if (std::optional<std::vector<Word>> twin = structuredTwin(module)) {
        std::optional<Diagnostic> fault = diagnose(Module(std::move(*twin)), environment);
        // The twin's instructions are not the module's.
        return fault ? std::optional(Diagnostic{fault->severity, 0, fault->message, {}}) : std::nullopt;
    }
    if (environment.starts_with("vulkan")) {
        return diagnoseForVulkan(module, std::string(environment));
    }
    // Vulkan's rules hold the universal ones, so a good shader is validated once.
    const std::string newestVulkan(environments().back());
    std::optional<Diagnostic> forVulkan;
    if (environment.empty() && isMeantForVulkan(module)) {
        forVulkan = validate(module, newestVulkan);
        if (!forVulkan) {
            return std::nullopt;
        }
    }
    const std::string universal =
        environment.empty() ? universalEnvironment(module.version()) : std::string(environment);
    if (const auto fault = validate(module, universal)) {
        return explained(module, universal, *fault);
    }
    if (forVulkan) {
        return asWarning(explained(module, newestVulkan, *forVulkan),
                         "this is valid SPIR-V, but breaks a rule of Vulkan");
    }
    return std::nullopt;
}

} // namespace phiscope::spirv
