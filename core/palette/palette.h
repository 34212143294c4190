#pragma once

#include "core/text/styled_text.h"

#include <array>

namespace phiscope::cf {
enum class BranchKind : std::uint8_t;
}

namespace phiscope::report {

/// `0xRRGGBB` in sRGB.
using Rgb = std::uint32_t;

enum class Scheme : std::uint8_t { Light, Dark };

/// The colours of every view and export. Each ink has a contrast of at least 4.5 on `base` and `raised`.
/// Opposites are blue against orange, never red against green, and no colour is the only carrier of a meaning.
struct Palette {
    // Surfaces
    Rgb window;
    Rgb base;
    /// A card on `base`, such as a node of a graph.
    Rgb raised;
    Rgb border;
    /// Edges and outlines that must be followed by eye.
    Rgb line;

    // Inks
    Rgb text;
    Rgb muted;
    Rgb blue;
    Rgb teal;
    Rgb violet;
    Rgb magenta;
    Rgb orange;
    Rgb olive;
    Rgb error;

    // The selection is blue, and what the current step concerns is amber.
    Rgb accent;
    Rgb selectedFill;
    Rgb relatedFill;
    Rgb step;
    Rgb stepFill;
    Rgb errorFill;
    Rgb addedFill;
    Rgb removedFill;

    Rgb ink(text::Style style) const;
    Rgb ink(cf::BranchKind kind) const;
};

const Palette& palette(Scheme scheme);

/// For things that differ only in identity, such as the edges of a phi: the colours of Okabe and Ito.
constexpr std::array<Rgb, 7> seriesColors = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0xF0E442};

} // namespace phiscope::report
