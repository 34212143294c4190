#pragma once

#include "core/drawing/shapes.h"

#include <optional>
#include <span>

namespace phiscope::exports {

struct NamedInk {
    std::string_view name;
    report::Rgb report::Palette::* member;
};

/// The palette's colours, under the names that a page's style sheet knows them by.
std::span<const NamedInk> namedInks();

std::string hexOf(report::Rgb colour);

/// The role that has a colour in the light palette.
drawing::Role roleWith(report::Rgb light);

/// Spells an ink as a scheme has it, or with none by variables that the page sets.
std::string spellInk(const drawing::Ink& ink, std::optional<report::Scheme> scheme);

} // namespace phiscope::exports
