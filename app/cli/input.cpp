#include "app/cli/input.h"

#include "core/cf/faults.h"
#include "core/passes/catalogue.h"
#include "core/spirv/listing.h"
#include "core/spirv/specialize.h"
#include "core/workbench/validation.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>

namespace phiscope::cli {
namespace {

void addNew(std::vector<Diagnostic>& diagnostics, std::span<const Diagnostic> more) {
    std::set<std::pair<std::uint32_t, std::string>> known;
    const auto isNew = [&](const Diagnostic& each) { return known.emplace(each.line, each.message).second; };
    std::ranges::for_each(diagnostics, isNew);
    std::ranges::copy_if(more, std::back_inserter(diagnostics), isNew);
}

void explain(Input& input, const workbench::Validation& validation) {
    const spirv::Module& module = *input.file.module;
    if (validation.verdict) {
        input.file.diagnostics.push_back(*validation.verdict);
    }
    if (validation.faults.empty()) {
        return;
    }
    const spirv::Listing listing(module);
    for (const cf::Fault& fault : validation.faults) {
        for (const cf::RepairLine& line : cf::repairDiff(listing, fault)) {
            input.repairs[input.file.diagnostics.size()] +=
                fmt::format("  {:>5} {} {}\n", line.mark == '+' ? "" : std::to_string(module.lineOf(line.at)),
                            line.mark, line.text);
        }
        input.file.diagnostics.push_back(cf::toDiagnostic(module, fault));
    }
}

std::vector<std::string> passesFor(const InputFile& file, const Settings& settings) {
    if (settings.arePassesGiven) {
        return settings.passes;
    }
    return passes::Catalogue(settings.ownPasses).withOwn(file.savedPasses.value_or(settings.passes));
}

void translateBesideValidation(Input& input, const Settings& settings, History history,
                               const TranslationWork& meanwhile) {
    const auto& module = input.file.module;
    const std::string& environment = settings.environment.empty() ? input.file.savedEnvironment : settings.environment;
    // Of a module that could not be read in full, the validator would only say the same less clearly.
    std::future<workbench::Validation> validation;
    if (settings.validate && !input.failed()) {
        validation = std::async(std::launch::async, [&] { return workbench::validateInput(*module, environment); });
    }
    input.translation = translate(module, {.passes = passesFor(input.file, settings),
                                           .entryPoint = settings.entryPoint,
                                           .keepHistory = history == History::Keep,
                                           .validateIr = settings.validateIr,
                                           .ownPasses = settings.ownPasses});
    if (meanwhile) {
        meanwhile(*input.translation);
    }
    if (validation.valid()) {
        explain(input, validation.get());
    }
    addNew(input.file.diagnostics, input.translation->diagnostics);
}

} // namespace

std::string Input::messages() const {
    std::string text;
    for (std::size_t index = 0; index < file.diagnostics.size(); ++index) {
        text += file.describe(file.diagnostics[index]) + '\n';
        text += repairs.contains(index) ? "  The smallest repair:\n" + repairs.at(index) : "";
    }
    return text;
}

void Input::attempt(const std::function<void(Translation&)>& work) {
    try {
        if (translation) {
            work(*translation);
        }
    } catch (const Error& error) {
        file.diagnostics.push_back(error.diagnostic());
    }
}

Input readInput(const std::string& path, const Settings& settings, History history, const TranslationWork& meanwhile) {
    Input input{readInputFile(path, settings.compile)};
    if (!input.file.module) {
        return input;
    }
    try {
        if (!settings.specConstants.empty()) {
            input.file.module =
                std::make_shared<spirv::Module>(spirv::specialize(*input.file.module, settings.specConstants));
            input.file.origin->replaceModule(input.file.module);
        }
        translateBesideValidation(input, settings, history, meanwhile);
    } catch (const Error& error) {
        input.file.diagnostics.push_back(error.diagnostic());
    }
    return input;
}

Option fileArgument(std::string& path) {
    return {"FILE", "", "SPIR-V as a binary, in hex or as assembly, GLSL, HLSL, C, .tac or a project", &path, true};
}

} // namespace phiscope::cli
