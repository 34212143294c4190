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

std::string variableFor(drawing::Role role) {
    return fmt::format("var(--{})", std::ranges::find(inks, role, &NamedInk::member)->name);
}

} // namespace

std::span<const NamedInk> namedInks() {
    return inks;
}

std::string hexOf(report::Rgb colour) {
    return fmt::format("#{:06x}", colour);
}

drawing::Role roleWith(report::Rgb light) {
    const Palette& colours = report::palette(report::Scheme::Light);
    return std::ranges::find(inks, light, [&](const NamedInk& each) { return colours.*each.member; })->member;
}

std::string spellInk(const drawing::Ink& ink, std::optional<report::Scheme> scheme) {
    if (scheme) {
        return hexOf(ink.in(report::palette(*scheme)));
    }
    if (ink.amount == 1) {
        return variableFor(ink.role);
    }
    return fmt::format("color-mix(in srgb,{} {:g}%,{})", variableFor(ink.role), 100 * ink.amount,
                       variableFor(ink.ground));
}

} // namespace phiscope::exports
