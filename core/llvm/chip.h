#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace phiscope::llvm {

enum class Generation : std::uint8_t { Rdna2, Rdna3, Rdna4 };

struct Chip {
    /// LLVM's name: `gfx1030`.
    std::string_view name;
    /// Mesa's name: `navi21`.
    std::string_view codeName;
    std::string_view description;
    Generation generation = Generation::Rdna2;
    /// The vector registers of one SIMD, as a wave of 32 counts them, and how many a wave takes at a time.
    std::uint32_t registerFile = 0;
    std::uint32_t granule = 0;
};

/// On one SIMD, on every chip here.
constexpr std::uint32_t maxWaves = 16;

std::span<const Chip> chipTable();
/// By either name, in any case. Throws Error, with the names that there are.
const Chip& findChip(std::string_view name);

/// A chip and the size of its waves.
struct Hardware {
    const Chip* chip = chipTable().data();
    std::uint32_t waveSize = 32;

    /// What a wave takes when it needs this many vector registers.
    std::uint32_t allocated(std::uint32_t vgprs) const;
    /// How many waves fit on a SIMD, as far as their registers go.
    std::uint32_t wavesWith(std::uint32_t vgprs) const;
    /// The most vector registers that let this many waves fit.
    std::uint32_t budgetFor(std::uint32_t waves) const;

    friend bool operator==(Hardware, Hardware) = default;
};

} // namespace phiscope::llvm
