#pragma once

#include "core/llvm/lower/lowering.h"
#include "core/llvm/machine/cost.h"
#include "core/llvm/machine/live_registers.h"
#include "core/llvm/tools.h"

// The way into the back end: IR in, and out come LLVM IR, machine code and what it costs.

namespace phiscope::llvm {

struct Occupancy {
    enum class Limit : std::uint8_t { None, Registers, Workgroup };

    /// On one SIMD, of `maxWaves`.
    std::uint32_t waves = 0;
    /// `Workgroup` stands for its size or its shared memory.
    Limit limit = Limit::None;
    /// How many vector registers must go for more waves to fit, and how many fit then. Zero unless they are the limit.
    std::uint32_t registersToShed = 0;
    std::uint32_t wavesThen = 0;
};

/// One entry point, compiled for one chip. It holds ids of the module that it was made from, and no reference to it.
struct Build {
    Hardware hardware;
    std::string llvmVersion;
    std::string entryPoint;
    /// `fragment`
    std::string stage;
    Lowered lowered;
    /// What `opt` and `llc` printed.
    std::string optimised;
    std::string assembly;
    MachineCode code;
    Costs costs;
    Occupancy occupancy;

    const Site& siteOf(const MachineInstruction& instruction) const { return lowered.sites[instruction.site]; }
    const SourceLine& sourceOf(const MachineInstruction& instruction) const {
        return costs.lines[costs.lineOfSite[instruction.site]].source;
    }
    std::uint32_t peakVgprs() const { return code.instructions[code.peak].liveVgprs(); }
};

/// Needs no tools. Throws Error.
Lowered lowerFor(Hardware hardware, const ir::Module& module, const ir::EntryPoint& entry);

/// The IR must be whole. Throws Error, with the reason, for a shader that gives no code.
Build compile(const Tools& tools, Hardware hardware, const ir::Module& module, const ir::EntryPoint& entry,
              const Patience& patience = {});

/// What `compile` passes to `opt` and to `llc`.
std::vector<std::string> optArguments(const Tools& tools, Hardware hardware);
std::vector<std::string> llcArguments(const Tools& tools, Hardware hardware);

/// What the registers hold, with the parts of one SPIR-V instruction together and the largest first.
std::vector<Holding> liveValuesAfter(const Build& build, std::uint32_t instruction);

/// The machine instructions of some values and constructs, in order. A call brings those of its callee.
std::vector<std::uint32_t> instructionsFrom(const Build& build, const std::function<bool(const Site&)>& isWanted);

} // namespace phiscope::llvm
