#include "core/gpu/probe/value_picture.h"

#include "core/palette/palette.h"

#include <fmt/format.h>

#include <cmath>

namespace phiscope::gpu {
namespace {

Colour opaque(report::Rgb rgb) {
    return {static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U), static_cast<std::uint8_t>(rgb),
            255};
}

/// The categories, and then not reached, NaN and infinity.
std::vector<LegendEntry> allEntries(const Samples& samples) {
    std::vector<LegendEntry> entries;
    for (const std::string& category : samples.categories) {
        const std::size_t count = report::seriesColors.size();
        const Colour colour = opaque(report::seriesColors[entries.size() % count]);
        const Colour stripe = opaque(report::seriesColors[(entries.size() + entries.size() / count) % count]);
        entries.push_back({category, colour, stripe});
    }
    entries.push_back({"not reached", opaque(0x55585E), opaque(0x6E7178)});
    entries.push_back({"NaN", opaque(0xFF00FF), opaque(0x000000)});
    entries.push_back({"infinity", opaque(0xFFFFFF), opaque(0xD55E00)});
    return entries;
}

/// An index into `allEntries`, or nothing for an ordinary number.
std::optional<std::size_t> entryOf(const Samples& samples, const Sample& sample) {
    const std::size_t categories = samples.categories.size();
    if (sample.state != Sample::State::Reached) {
        return categories;
    }
    if (std::ranges::any_of(sample.value, [](double part) { return std::isnan(part); })) {
        return categories + 1;
    }
    if (std::ranges::any_of(sample.value, [](double part) { return std::isinf(part); })) {
        return categories + 2;
    }
    const auto index = static_cast<std::size_t>(categories > 0 ? sample.value[0] : 0);
    return index < categories ? std::optional(index) : std::nullopt;
}

std::optional<std::pair<double, double>> rangeOf(const Samples& samples) {
    std::optional<std::pair<double, double>> range;
    for (const Sample& sample : samples.pixels) {
        if (!entryOf(samples, sample)) {
            const auto [low, high] =
                std::ranges::minmax(std::span(sample.value).first(std::min(samples.components, 3U)));
            range =
                range ? std::pair(std::min(range->first, low), std::max(range->second, high)) : std::pair(low, high);
        }
    }
    return range;
}

Colour colourOf(const Texel& value, std::uint32_t components, std::pair<double, double> range) {
    const auto share = [&](double part) {
        return range.first < range.second ? (part - range.first) / (range.second - range.first) : 0.5;
    };
    if (components == 1) {
        return rampColour(share(value[0]));
    }
    Colour colour{0, 0, 0, 255};
    for (std::size_t channel = 0; channel < std::min(components, 3U); ++channel) {
        colour[channel] = static_cast<std::uint8_t>(std::lrint(255 * share(value[channel])));
    }
    return colour;
}

} // namespace

ValuePicture paintSamples(const Samples& samples) {
    const std::uint32_t width = samples.size.width;
    ValuePicture painted{{width, samples.size.height, std::vector<Colour>(samples.pixels.size())},
                         rangeOf(samples),
                         allEntries(samples)};
    for (std::size_t at = 0; at < samples.pixels.size(); ++at) {
        const Sample& sample = samples.pixels[at];
        if (sample.state == Sample::State::NotDrawn) {
            continue;
        }
        if (const auto index = entryOf(samples, sample)) {
            LegendEntry& entry = painted.entries[*index];
            ++entry.pixels;
            painted.picture.pixels[at] = (at % width + at / width) % 10 < 3 ? entry.stripe : entry.colour;
        } else {
            painted.picture.pixels[at] = colourOf(sample.value, samples.components, painted.range.value());
        }
    }
    // A category that no pixel has is worth seeing, and a mark that none has is not.
    const auto marks = painted.entries.begin() + static_cast<std::ptrdiff_t>(samples.categories.size());
    painted.entries.erase(
        std::remove_if(marks, painted.entries.end(), [](const LegendEntry& entry) { return entry.pixels == 0; }),
        painted.entries.end());
    return painted;
}

Colour rampColour(double share) {
    // Five points of viridis.
    constexpr std::array<report::Rgb, 5> stops{0x440154, 0x3B528B, 0x21918C, 0x5EC962, 0xFDE725};
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    Colour colour = opaque(stops[below]);
    const Colour above = opaque(stops[below + 1]);
    for (std::size_t channel = 0; channel < 3; ++channel) {
        colour[channel] = static_cast<std::uint8_t>(
            std::lrint(std::lerp(colour[channel], above[channel], place - static_cast<double>(below))));
    }
    return colour;
}

std::string describeSample(const Samples& samples, std::size_t pixel) {
    const Sample& sample = samples.pixels.at(pixel);
    if (sample.state != Sample::State::Reached) {
        return sample.state == Sample::State::NotReached ? "not reached" : "";
    }
    if (const auto index = entryOf(samples, sample); index && *index < samples.categories.size()) {
        return samples.categories[*index];
    }
    std::string text;
    for (const double part : std::span(sample.value).first(samples.components)) {
        text += (text.empty() ? "" : ", ") + numberText(part, samples.scalar.isReal() ? 4 : 10);
    }
    return text;
}

} // namespace phiscope::gpu
