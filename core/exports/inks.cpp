#include "core/exports/inks.h"

#include <algorithm>
#include <fmt/format.h>

namespace phiscope::exports {
namespace {

using report::Palette;

constexpr NamedInk inks[] = {
    {"window", &Palette::window},
    {"base", &Palette::base},
    {"raised", &Palette::raised},
    {"border", &Palette::border},
    {"line", &Palette::line},
    {"text", &Palette::text},
    {"muted", &Palette::muted},
    {"blue", &Palette::blue},
    {"teal", &Palette::teal},
    {"violet", &Palette::violet},
    {"magenta", &Palette::magenta},
    {"orange", &Palette::orange},
    {"olive", &Palette::olive},
    {"error", &Palette::error},
    {"accent", &Palette::accent},
    {"selected-fill", &Palette::selectedFill},
    {"related-fill", &Palette::relatedFill},
    {"step", &Palette::step},
    {"step-fill", &Palette::stepFill},
    {"error-fill", &Palette::errorFill},
};

} // namespace

std::span<const NamedInk> namedInks() {
    return inks;
}

std::string hexOf(report::Rgb colour) {
    return fmt::format("#{:06x}", colour);
}

std::string spellInk(report::Rgb light, std::optional<report::Scheme> scheme) {
    const Palette& colours = report::palette(report::Scheme::Light);
    const NamedInk& ink = *std::ranges::find(inks, light, [&](const NamedInk& each) { return colours.*each.member; });
    return scheme ? hexOf(report::palette(*scheme).*ink.member) : fmt::format("var(--{})", ink.name);
}

} // namespace phiscope::exports
