#include "core/llvm/build.h"

#include "core/base/process.h"
#include "core/llvm/amdgpu/amdgpu.h"
#include "core/llvm/ir_sites.h"
#include "core/llvm/machine/links.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace phiscope::llvm {
namespace {

std::string stageName(spv::ExecutionModel model) {
    using enum spv::ExecutionModel;
    switch (model) {
    case Vertex: return "vertex";
    case TessellationControl: return "tessellation control";
    case TessellationEvaluation: return "tessellation evaluation";
    case Geometry: return "geometry";
    case Fragment: return "fragment";
    case GLCompute: return "compute";
    case TaskNV:
    case TaskEXT: return "task";
    case MeshNV:
    case MeshEXT: return "mesh";
    default: return "ray tracing";
    }
}

Occupancy occupancyOf(Hardware hardware, const Resources& resources) {
    const std::uint32_t byRegisters = hardware.wavesWith(resources.vgprs);
    Occupancy occupancy{.waves = resources.waves};
    if (occupancy.waves < byRegisters) {
        occupancy.limit = Occupancy::Limit::Workgroup;
    } else if (occupancy.waves < maxWaves) {
        const std::uint32_t budget = hardware.budgetFor(byRegisters + 1);
        occupancy.limit = Occupancy::Limit::Registers;
        occupancy.registersToShed = resources.vgprs - budget;
        occupancy.wavesThen = hardware.wavesWith(budget);
    }
    return occupancy;
}

std::vector<std::string> commonArguments(const Tools& tools, Hardware hardware) {
    std::vector<std::string> arguments = {fmt::format("-mcpu={}", hardware.chip->name)};
    // Older versions give an instruction that stands for several no line at all.
    if (tools.major() >= 21) {
        arguments.emplace_back("--pick-merged-source-locations");
    }
    return arguments;
}

} // namespace

std::vector<std::string> optArguments(const Tools& tools, Hardware hardware) {
    std::vector<std::string> arguments = commonArguments(tools, hardware);
    // As drivers do, unroll only short loops, and only in full.
    arguments.insert(arguments.end(),
                     {"--unroll-allow-partial=false", "--unroll-runtime=false", "--unroll-full-max-count=32", "-S"});
    // The analysis that follows the passes prints each loop's count of trips.
    arguments.insert(arguments.end(), {"--passes=default<O2>,function(print<scalar-evolution>)",
                                       "--scalar-evolution-classify-expressions=false"});
    return arguments;
}

std::vector<std::string> llcArguments(const Tools& tools, Hardware hardware) {
    std::vector<std::string> arguments = commonArguments(tools, hardware);
    arguments.emplace_back("-O2");
    // Without it, an instruction that has no line would seem to have that of the one before.
    arguments.emplace_back("--use-unknown-locations=Enable");
    // This pass takes the line from each instruction that it moves. Sinking in the IR, which keeps it, still runs.
    arguments.emplace_back("--disable-machine-sink");
    // `opt` has verified it. Lowering pointers into buffers copies the debug unit, which the verifier would then
    // reject.
    arguments.emplace_back("--disable-verify");
    return arguments;
}

Lowered lowerFor(Hardware hardware, const ir::Module& module, const ir::EntryPoint& entry) {
    return lower(module, entry, [&] { return std::make_unique<AmdgpuTarget>(hardware); });
}

Build compile(const Tools& tools, Hardware hardware, const ir::Module& module, const ir::EntryPoint& entry,
              const Patience& patience) {
    Build build{.hardware = hardware,
                .llvmVersion = tools.version(),
                .entryPoint = entry.name,
                .stage = stageName(entry.model),
                .lowered = lowerFor(hardware, module, entry)};
    const ProcessResult optimising = tools.complete("opt", optArguments(tools, hardware), build.lowered.text, patience);
    build.optimised = restoreSites(build.lowered.text, optimising.output);
    build.assembly = tools.run("llc", llcArguments(tools, hardware), build.optimised, patience);
    build.code = parseAssembly(build.assembly, hardware);
    if (build.code.instructions.empty()) {
        throw Error("LLVM made no code, as it does for a shader whose every run has undefined behaviour");
    }
    for (MachineInstruction& instruction : build.code.instructions) {
        instruction.site = instruction.site < build.lowered.sites.size() ? instruction.site : 0;
    }
    completeLinks(build.code);
    readTripCounts(build.code, optimising.errors);
    build.costs = costsOf(build.code, build.lowered.sites, module);
    build.occupancy = occupancyOf(hardware, build.code.resources);
    return build;
}

std::vector<Holding> liveValuesAfter(const Build& build, std::uint32_t instruction) {
    std::vector<Holding> values;
    std::map<std::tuple<spirv::InstructionId, std::uint32_t, bool>, std::size_t> places;
    for (const Holding& holding : holdingsAfter(build.code, instruction)) {
        const Site& site = build.lowered.sites[holding.site];
        const std::tuple key(site.origin, site.caller, holding.isDescriptor);
        const std::size_t place = site.origin ? places.try_emplace(key, values.size()).first->second : values.size();
        if (place == values.size()) {
            values.push_back(holding);
        } else {
            values[place].registers = values[place].registers | holding.registers;
        }
    }
    std::ranges::stable_sort(values, std::greater(),
                             [](const Holding& each) { return each.registers.vectors().count(); });
    return values;
}

std::vector<std::uint32_t> instructionsFrom(const Build& build, const std::function<bool(const Site&)>& isWanted) {
    const Sites& sites = build.lowered.sites;
    // A call's site comes before those of its callee.
    std::vector<bool> wanted(sites.size());
    for (std::size_t site = 1; site < sites.size(); ++site) {
        wanted[site] = wanted[sites[site].caller] || isWanted(sites[site]);
    }
    std::vector<std::uint32_t> found;
    for (std::uint32_t at = 0; at < build.code.instructions.size(); ++at) {
        if (wanted[build.code.instructions[at].site]) {
            found.push_back(at);
        }
    }
    return found;
}

} // namespace phiscope::llvm
