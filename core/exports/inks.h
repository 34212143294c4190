#pragma once

#include "core/palette/palette.h"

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

/// Spells a colour of the light palette as that of a scheme, or with none as a variable that the page sets.
std::string spellInk(report::Rgb light, std::optional<report::Scheme> scheme);

} // namespace phiscope::exports
