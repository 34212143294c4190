#pragma once

#include "core/llvm/machine/machine_code.h"
#include "core/llvm/site.h"

#include <array>

namespace phiscope::ir {
class Module;
}

namespace phiscope::llvm {

/// What the estimate rests on, to be shown with it.
constexpr std::string_view estimateBasis =
    "The estimate is the cycles that one wave takes to issue its instructions, with both arms of every branch. A "
    "loop makes the most trips that its constants allow, or else 8. It leaves out waiting for memory.";

struct Cost {
    std::array<std::uint32_t, unitCount> byUnit{};
    /// To issue each instruction once.
    std::uint64_t cycles = 0;
    /// The same with all the trips of each loop.
    std::uint64_t estimate = 0;

    void add(const MachineCode& code, const MachineInstruction& instruction);
    void add(const Cost& other);
    std::uint32_t of(Unit unit) const { return byUnit[static_cast<std::size_t>(unit)]; }
    std::uint32_t instructions() const;
    /// `12 vector, 1 image`
    std::string unitsText() const;
};

/// A line of the source, or one SPIR-V instruction of a module that has no lines.
struct SourceLine {
    /// The OpString that names the file, and its text. Zero for a module that has no lines.
    spirv::Id file = 0;
    std::string fileName;
    /// Zero for the code that comes from no line.
    std::uint32_t line = 0;
    /// The line without its indentation, if the module holds it. For an instruction, its function and opcode.
    std::string text;

    /// `blur.frag:12`, or `line 12`
    std::string place() const;
};

struct LineCost {
    SourceLine source;
    Cost cost;
    /// The estimate of the functions that it calls.
    std::uint64_t called = 0;
    /// Its machine instructions, in order.
    std::vector<std::uint32_t> instructions;
};

struct LoopCost {
    /// The loop that it comes from. None for one that LLVM or the lowering made.
    ir::NodeId construct;
    SourceLine source;
    /// With the loops in it. Its `cycles` are those of one trip of each.
    Cost cost;
    std::uint32_t peakVgprs = 0;
};

struct Costs {
    Cost total;
    /// In the order of the source, with the code from no line last.
    std::vector<LineCost> lines;
    /// For each site, an index into `lines`, or none.
    std::vector<std::uint32_t> lineOfSite;
    /// As `MachineCode::loops`.
    std::vector<LoopCost> loops;
};

/// `256 trips`, or `8 trips assumed`
std::string tripsText(const MachineLoop& loop);

Costs costsOf(const MachineCode& code, const Sites& sites, const ir::Module& module);

} // namespace phiscope::llvm
