#pragma once

#include "core/llvm/chip.h"

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace phiscope::llvm {

/// The part of the chip that an instruction keeps busy.
enum class Unit : std::uint8_t {
    Vector,
    Transcendental,
    Scalar,
    ScalarMemory,
    VectorMemory,
    Image,
    SharedMemory,
    Export,
    Branch,
    Wait,
    /// Not an instruction of the chip: it marks one of the shader that has no lowering.
    Placeholder,
};
constexpr std::size_t unitCount = static_cast<std::size_t>(Unit::Placeholder) + 1;

struct Registers {
    static constexpr unsigned vectorCount = 256;
    /// The two halves of `vcc` are the last.
    static constexpr unsigned scalarCount = 108;
    static constexpr unsigned vcc = 106;

    /// From RDNA 3 on, an instruction can write one half of a vector register and keep the other.
    std::bitset<vectorCount> low;
    std::bitset<vectorCount> high;
    std::bitset<scalarCount> scalars;

    std::bitset<vectorCount> vectors() const { return low | high; }
    bool any() const { return low.any() || high.any() || scalars.any(); }
    Registers operator|(const Registers& other) const {
        return {low | other.low, high | other.high, scalars | other.scalars};
    }
    Registers operator&(const Registers& other) const {
        return {low & other.low, high & other.high, scalars & other.scalars};
    }
    Registers without(const Registers& other) const {
        return {low & ~other.low, high & ~other.high, scalars & ~other.scalars};
    }
    friend bool operator==(const Registers&, const Registers&) = default;
};

constexpr std::uint32_t noIndex = UINT32_MAX;

struct MachineInstruction {
    std::string text;
    /// Those before it that start no block, as a far branch needs.
    std::vector<std::string> labels;
    /// Zero where nothing says what it comes from.
    std::uint32_t site = 0;
    /// LLVM gave it no site, and it has that of an instruction that it serves.
    bool isSiteBorrowed = false;
    std::uint32_t block = 0;
    /// The block that a branch goes to.
    std::uint32_t target = noIndex;
    Unit unit = Unit::Scalar;
    /// How long it takes a wave to issue it.
    std::uint8_t cycles = 0;
    bool isSpill = false;
    bool changesLanes = false;
    Registers reads;
    Registers writes;
    /// Those that LLVM says hold nothing just before it.
    Registers undefined;
    /// Just after it, those that hold something that is needed later.
    Registers live;

    std::string_view mnemonic() const { return std::string_view(text).substr(0, text.find(' ')); }
    std::uint32_t liveVgprs() const { return static_cast<std::uint32_t>(live.vectors().count()); }
    std::uint32_t liveSgprs() const { return static_cast<std::uint32_t>(live.scalars.count()); }
};

struct MachineBlock {
    /// As the assembly has it: `.LBB0_2`, or `bb.3` for a block that nothing branches to.
    std::string label;
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    /// The innermost that it is in.
    std::uint32_t loop = noIndex;
};

struct MachineLoop {
    std::uint32_t header = 0;
    std::uint32_t parent = noIndex;
    /// One for an outermost loop.
    std::uint32_t depth = 1;
};

/// What LLVM says that a shader takes.
struct Resources {
    std::uint32_t vgprs = 0;
    std::uint32_t sgprs = 0;
    /// For each invocation.
    std::uint32_t scratchBytes = 0;
    /// For each workgroup.
    std::uint32_t sharedBytes = 0;
    std::uint32_t codeBytes = 0;
    /// On one SIMD.
    std::uint32_t waves = 0;
    /// Stores of vector registers to scratch memory, and of scalar registers to lanes of vector registers.
    std::uint32_t vgprSpills = 0;
    std::uint32_t sgprSpills = 0;
};

struct MachineCode {
    std::vector<MachineInstruction> instructions;
    std::vector<MachineBlock> blocks;
    std::vector<MachineLoop> loops;
    Resources resources;
    /// The first instruction after which the most vector registers are live.
    std::uint32_t peak = 0;

    /// How many loops an instruction is in.
    std::uint32_t depthOf(const MachineInstruction& instruction) const {
        const std::uint32_t loop = blocks[instruction.block].loop;
        return loop == noIndex ? 0 : loops[loop].depth;
    }
};

/// Reads what `llc` prints for one function, and finds its live registers.
MachineCode parseAssembly(std::string_view assembly, Hardware hardware);

} // namespace phiscope::llvm
