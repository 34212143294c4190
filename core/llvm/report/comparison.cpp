#include "core/llvm/report/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <set>

namespace phiscope::llvm {
namespace {

FigureChange judged(FigureChange figure, double before, double after, double tolerance = 0) {
    figure.isWorse = after > before * (1 + tolerance);
    figure.isBetter = after < before * (1 - tolerance);
    return figure;
}

/// For the same number of invocations, so that waves of two sizes can be compared.
double estimatePerLane(const Build& build) {
    return static_cast<double>(build.costs.total.estimate) / build.hardware.waveSize;
}

std::vector<FigureChange> compareFigures(const Build& before, const Build& after, double tolerance) {
    const Resources& was = before.code.resources;
    const Resources& is = after.code.resources;
    // Chips hand out registers in steps of their own, so both builds are measured in the later one's.
    const Hardware hardware = after.hardware;
    return {
        judged({"Estimate", "estimate", before.costs.total.estimate, after.costs.total.estimate},
               estimatePerLane(before), estimatePerLane(after), tolerance),
        judged({"Vector registers", "vgprs", was.vgprs, is.vgprs}, hardware.allocated(was.vgprs),
               hardware.allocated(is.vgprs)),
        judged({"Waves", "waves", was.waves, is.waves}, static_cast<double>(is.waves), static_cast<double>(was.waves)),
        judged({"Scratch bytes", "scratchBytes", was.scratchBytes, is.scratchBytes}, was.scratchBytes, is.scratchBytes),
        {"Scalar registers", "sgprs", was.sgprs, is.sgprs},
        {"Spills", "spills", was.vgprSpills + was.sgprSpills, is.vgprSpills + is.sgprSpills},
        {"Shared bytes", "sharedBytes", was.sharedBytes, is.sharedBytes},
        {"Instructions", "instructionCount", before.costs.total.instructions(), after.costs.total.instructions()},
        {"Placeholders", "placeholderCount", before.lowered.placeholders.size(), after.lowered.placeholders.size()},
    };
}

bool holdsText(const Build& build) {
    return std::ranges::any_of(build.costs.lines, [](const LineCost& line) { return !line.source.text.empty(); });
}

/// For each line of `build`, a key that its counterpart in `other` has too. An edit moves the lines below it, so a line
/// goes by its text, and one that was itself edited by how far it stands after the last that was not.
std::vector<std::string> keysOfLines(const Build& build, const Build& other) {
    const bool goesByText = holdsText(build) && holdsText(other);
    std::set<std::string_view> otherTexts;
    for (const LineCost& line : other.costs.lines) {
        otherTexts.insert(line.source.text);
    }
    std::vector<std::string> keys;
    const SourceLine top;
    const SourceLine* unchanged = &top;
    for (const LineCost& line : build.costs.lines) {
        const SourceLine& source = line.source;
        if (!goesByText || source.line == 0) {
            keys.push_back(std::to_string(source.line));
        } else if (source.file != 0 && !otherTexts.contains(source.text)) {
            keys.push_back(fmt::format("{}\n{}", unchanged->text, source.line - unchanged->line));
        } else {
            keys.push_back("\t" + source.text);
            unchanged = &source;
        }
    }
    return keys;
}

std::vector<PlaceChange> comparePlaces(const Build& before, const Build& after) {
    std::map<std::string, PlaceChange> places;
    const auto add = [&](const Build& build, const Build& other, Cost PlaceChange::* cost,
                         std::vector<std::uint32_t> PlaceChange::* instructions) {
        const std::vector<std::string> keys = keysOfLines(build, other);
        for (std::size_t at = 0; at < keys.size(); ++at) {
            const LineCost& line = build.costs.lines[at];
            PlaceChange& place = places[keys[at]];
            if ((place.*cost).instructions() == 0) {
                place.source = line.source;
            }
            (place.*cost).add(line.cost);
            std::ranges::copy(line.instructions, std::back_inserter(place.*instructions));
        }
    };
    add(before, after, &PlaceChange::before, &PlaceChange::instructionsBefore);
    add(after, before, &PlaceChange::after, &PlaceChange::instructionsAfter);
    std::vector<PlaceChange> changed;
    for (auto& [key, place] : places) {
        if (place.change() != 0 || place.before.byUnit != place.after.byUnit) {
            changed.push_back(std::move(place));
        }
    }
    std::ranges::stable_sort(changed, std::greater(),
                             [](const PlaceChange& place) { return std::abs(place.change()); });
    return changed;
}

} // namespace

Comparison compare(const Build& before, const Build& after, double tolerance) {
    Comparison comparison{.figures = compareFigures(before, after, tolerance), .places = comparePlaces(before, after)};
    const bool isWorse = std::ranges::any_of(comparison.figures, &FigureChange::isWorse);
    const bool isBetter = std::ranges::any_of(comparison.figures, &FigureChange::isBetter);
    if (isWorse) {
        comparison.verdict = isBetter ? Comparison::Verdict::Mixed : Comparison::Verdict::Dearer;
    } else if (isBetter) {
        comparison.verdict = Comparison::Verdict::Cheaper;
    }
    return comparison;
}

std::span<const PlaceChange> Comparison::placesWithNewEstimate() const {
    return {places.begin(), std::ranges::find(places, 0, &PlaceChange::change)};
}

std::string Comparison::summary() const {
    std::string text(nameOf(verdict));
    std::string_view separator = ": ";
    for (const FigureChange& figure : figures) {
        if (figure.isWorse || figure.isBetter) {
            text += fmt::format("{}{}{} {} to {}", separator, static_cast<char>(std::tolower(figure.label[0])),
                                figure.label.substr(1), figure.before, figure.after);
            separator = ", ";
        }
    }
    return text;
}

std::string_view nameOf(Comparison::Verdict verdict) {
    switch (verdict) {
    case Comparison::Verdict::Cheaper: return "cheaper";
    case Comparison::Verdict::Dearer: return "dearer";
    case Comparison::Verdict::Mixed: return "mixed";
    default: return "same";
    }
}

} // namespace phiscope::llvm
