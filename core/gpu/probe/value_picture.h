#pragma once

#include "core/gpu/probe/probe.h"

namespace phiscope::gpu {

/// A kind of pixel that a value's picture has.
struct LegendEntry {
    std::string label;
    Colour colour{};
    /// Stripes of this colour cross it, so that it differs from every value in more than hue.
    Colour stripe{};
    std::size_t pixels = 0;
};

struct ValuePicture {
    Picture picture;
    /// Of the finite values. A scalar goes along `rampColour`, and a vector's x, y and z are red, green and blue.
    std::optional<std::pair<double, double>> range;
    std::vector<LegendEntry> entries;
};

ValuePicture paintSamples(const Samples& samples);

/// From dark violet at 0 to yellow at 1, ever lighter.
Colour rampColour(double share);

/// `0.25, 1`, `b7` or `not reached`. Empty where nothing was drawn.
std::string describeSample(const Samples& samples, std::size_t pixel);

} // namespace phiscope::gpu
