#include "core/llvm/chip.h"

#include "core/base/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace phiscope::llvm {
namespace {

using enum Generation;

constexpr std::array chips = {
    Chip{"gfx1030", "navi21", "RDNA 2, Radeon RX 6800 and 6900", Rdna2, 1024, 16},
    Chip{"gfx1031", "navi22", "RDNA 2, Radeon RX 6700", Rdna2, 1024, 16},
    Chip{"gfx1032", "navi23", "RDNA 2, Radeon RX 6600", Rdna2, 1024, 16},
    Chip{"gfx1033", "vangogh", "RDNA 2, Steam Deck", Rdna2, 1024, 16},
    Chip{"gfx1035", "rembrandt", "RDNA 2, Radeon 680M", Rdna2, 1024, 16},
    Chip{"gfx1100", "navi31", "RDNA 3, Radeon RX 7900", Rdna3, 1536, 24},
    Chip{"gfx1101", "navi32", "RDNA 3, Radeon RX 7700 and 7800", Rdna3, 1536, 24},
    Chip{"gfx1102", "navi33", "RDNA 3, Radeon RX 7600", Rdna3, 1024, 16},
    Chip{"gfx1103", "phoenix", "RDNA 3, Radeon 780M", Rdna3, 1024, 16},
    Chip{"gfx1150", "strix1", "RDNA 3.5, Radeon 890M", Rdna3, 1024, 16},
    Chip{"gfx1151", "strix_halo", "RDNA 3.5, Radeon 8060S", Rdna3, 1536, 24},
    Chip{"gfx1200", "navi44", "RDNA 4, Radeon RX 9060", Rdna4, 1536, 24},
    Chip{"gfx1201", "navi48", "RDNA 4, Radeon RX 9070", Rdna4, 1536, 24},
};

/// A register of a wave of 64 takes the room of two.
std::uint32_t granuleOf(Hardware hardware) {
    return hardware.chip->granule * 32 / hardware.waveSize;
}

std::uint32_t registerFileOf(Hardware hardware) {
    return hardware.chip->registerFile * 32 / hardware.waveSize;
}

} // namespace

std::span<const Chip> chipTable() {
    return chips;
}

const Chip& findChip(std::string_view name) {
    std::string lowered(name);
    std::ranges::transform(lowered, lowered.begin(), [](unsigned char letter) { return std::tolower(letter); });
    std::string known;
    for (const Chip& chip : chips) {
        if (chip.name == lowered || chip.codeName == lowered) {
            return chip;
        }
        known += fmt::format("{}{} ({})", known.empty() ? "" : ", ", chip.name, chip.codeName);
    }
    throw Error(fmt::format("the LLVM back end has no chip called {}; it has {}", name, known));
}

std::uint32_t Hardware::allocated(std::uint32_t vgprs) const {
    const std::uint32_t granule = granuleOf(*this);
    return (std::max(vgprs, 1U) + granule - 1) / granule * granule;
}

std::uint32_t Hardware::wavesWith(std::uint32_t vgprs) const {
    return std::clamp(registerFileOf(*this) / allocated(vgprs), 1U, maxWaves);
}

std::uint32_t Hardware::budgetFor(std::uint32_t waves) const {
    return registerFileOf(*this) / waves / granuleOf(*this) * granuleOf(*this);
}

} // namespace phiscope::llvm
