#include "core/gpu/verdict/results.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace phiscope::gpu {
namespace {

using View = std::span<const std::uint8_t>;

bool realsAgree(Scalar scalar, double a, double b) {
    if (a == b || !std::isfinite(a) || !std::isfinite(b)) {
        return a == b || (std::isnan(a) && std::isnan(b));
    }
    const bool fixed = scalar.numeric == Numeric::Unorm || scalar.numeric == Numeric::Snorm;
    const double step = fixed ? std::ldexp(1.01, (scalar.numeric == Numeric::Snorm ? 1 : 0) - scalar.bits) : 0;
    const double relative = fixed || scalar.bits >= 32 ? relativeTolerance : scalar.bits == 16 ? 0x1p-9 : 0x1p-5;
    return std::abs(a - b) <= std::max({absoluteTolerance, step, relative * std::max(std::abs(a), std::abs(b))});
}

double distanceBetween(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) {
        return 0;
    }
    return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : HUGE_VAL;
}

/// An image output's texels.
class Texels {
public:
    Texels(const Plan& plan, const Output& output, const Outcome& outcome)
        : image_(plan.job.images.at(output.index)), output_(output), bytes_(bytesOf(output, outcome)) {
        if (output.twin && outcome.images.at(*output.twin) != plan.job.images[*output.twin].texels) {
            const Format wider = plan.job.images[*output.twin].format;
            const View written = outcome.images[*output.twin];
            for (std::size_t at = 0; at < written.size(); at += wider.size()) {
                appendTexel(format(), readTexel(wider, written.subspan(at)), narrowed_);
            }
            bytes_ = narrowed_;
        }
    }
    Texels(const Texels&) = delete;
    Texels& operator=(const Texels&) = delete;

    [[nodiscard]] Format format() const { return image_.format; }
    [[nodiscard]] std::size_t count() const { return bytes_.size() / format().size(); }
    [[nodiscard]] Picture blankPicture() const {
        const Extent size = image_.extent;
        return {size.width, size.height, std::vector<Colour>(std::size_t{size.width} * size.height)};
    }
    [[nodiscard]] View raw(std::size_t at) const { return bytes_.subspan(at * format().size(), format().size()); }
    [[nodiscard]] bool has(std::size_t channel) const { return (output_.channels >> channel & 1U) != 0; }
    [[nodiscard]] Texel operator[](std::size_t at) const { return readTexel(format(), raw(at)); }

    [[nodiscard]] bool isDrawn(std::size_t at) const {
        for (std::size_t channel = 0; image_.texels.empty() && channel < format().channels; ++channel) {
            if (has(channel) && readBits(format().scalar, raw(at).subspan(channel * 4)) != image_.clearBits) {
                return true;
            }
        }
        return !image_.texels.empty();
    }

    [[nodiscard]] bool agreesWith(const Texels& other, std::size_t at) const {
        if (std::ranges::equal(raw(at), other.raw(at))) {
            return true;
        }
        const Texel a = (*this)[at];
        const Texel b = other[at];
        for (std::size_t channel = 0; channel < a.size(); ++channel) {
            if (has(channel) && (format().scalar.isInteger() || !realsAgree(format().scalar, a[channel], b[channel]))) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] double distanceTo(const Texels& other, std::size_t at) const {
        const Texel a = (*this)[at];
        const Texel b = other[at];
        double largest = 0;
        for (std::size_t channel = 0; channel < a.size(); ++channel) {
            largest = has(channel) ? std::max(largest, distanceBetween(a[channel], b[channel])) : largest;
        }
        return largest;
    }

private:
    const Image& image_;
    const Output& output_;
    View bytes_;
    /// The twin's texels, if that is the one that was written.
    Bytes narrowed_;
};

std::pair<double, double> rangeFor(Tone tone, const Texels& texels, std::size_t count) {
    if (tone != Tone::Ranged) {
        return {tone == Tone::Signed ? -1 : 0, 1};
    }
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t at = 0; at < count; ++at) {
        const Texel texel = texels[at];
        for (std::size_t channel = 0; channel < 3 && texels.isDrawn(at); ++channel) {
            if (texels.has(channel) && std::isfinite(texel[channel])) {
                low = std::min(low, texel[channel]);
                high = std::max(high, texel[channel]);
            }
        }
    }
    // What is near is bright.
    if (low < high && texels.format().scalar.numeric == Numeric::Depth) {
        return {high + (high - low) / 8, low};
    }
    return low < high ? std::pair(low, high) : std::pair(high - 0.5, high + 0.5);
}

/// These call `note(place, agrees, distance)` for each number or pixel whose bits differ, and return how many there
/// are in all.
template <typename Note>
std::size_t compareBuffers(const Plan& plan, const Output& output, View a, View b, Note note) {
    if (std::ranges::equal(a, b)) {
        return 0;
    }
    std::size_t total = 0;
    std::vector<bool> described(a.size());
    contentsOf(plan, output).forEachNumber([&](Scalar scalar, std::size_t at) {
        ++total;
        const View first = a.subspan(at);
        const View second = b.subspan(at);
        if (readBits(scalar, first) != readBits(scalar, second)) {
            note(at, agree(scalar, first, second),
                 distanceBetween(readScalar(scalar, first), readScalar(scalar, second)));
        }
        std::fill_n(described.begin() + static_cast<std::ptrdiff_t>(at), scalar.size(), true);
    });
    for (std::size_t at = 0; at < described.size(); ++at) {
        if (!described[at] && a[at] != b[at]) {
            ++total;
            at |= 3U;
            note(at, false, HUGE_VAL);
        }
    }
    return total;
}

template <typename Note>
std::size_t compareOutput(const Plan& plan, const Output& output, const Outcome& a, const Outcome& b, Note note) {
    if (!output.isImage) {
        return compareBuffers(plan, output, bytesOf(output, a), bytesOf(output, b), note);
    }
    const Texels first(plan, output, a);
    const Texels second(plan, output, b);
    for (std::size_t at = 0; at < first.count(); ++at) {
        if (!std::ranges::equal(first.raw(at), second.raw(at))) {
            note(at, first.agreesWith(second, at), first.distanceTo(second, at));
        }
    }
    return first.count();
}

bool isFlatImage(const Texels& texels, const Bytes& before) {
    std::optional<View> colour;
    for (std::size_t at = 0; at < texels.count(); ++at) {
        const View texel = texels.raw(at);
        const bool written = before.empty()
                                 ? texels.isDrawn(at)
                                 : !std::ranges::equal(texel, View(before).subspan(at * texel.size(), texel.size()));
        if (written && !std::ranges::equal(texel, *(colour = colour.value_or(texel)))) {
            return false;
        }
    }
    return true;
}

bool isFlatBuffer(const Output& output, const Buffer& before, Bytes after) {
    if (output.rows > 1 && std::equal(after.begin() + output.stride, after.end(), after.begin())) {
        return true;
    }
    for (const Address& address : before.addresses) {
        std::fill_n(after.begin() + address.offset, 8, 0);
    }
    for (std::size_t at = 0; at + 4 <= after.size(); at += 4) {
        if (std::memcmp(&after[at], &before.bytes[at], 4) != 0 && readBits({}, View(after).subspan(at)) != 0) {
            return false;
        }
    }
    return true;
}

} // namespace

const Bytes& bytesOf(const Output& output, const Outcome& outcome) {
    return (output.isImage ? outcome.images : outcome.buffers).at(output.index);
}

bool agree(Scalar scalar, View a, View b) {
    // An address is new in every run.
    return scalar.numeric == Numeric::Address || readBits(scalar, a) == readBits(scalar, b) ||
           (scalar.isReal() && realsAgree(scalar, readScalar(scalar, a), readScalar(scalar, b)));
}

Picture pictureOf(const Plan& plan, const Output& output, const Outcome& outcome) {
    const Texels texels(plan, output, outcome);
    Picture picture = texels.blankPicture();
    const auto [low, high] = rangeFor(output.tone, texels, picture.pixels.size());
    const bool grey = output.channels == 1;
    for (std::size_t at = 0; at < picture.pixels.size(); ++at) {
        if (!texels.isDrawn(at)) {
            continue;
        }
        const Texel texel = texels[at];
        picture.pixels[at][3] = 255;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const double share = (texel[grey ? 0 : channel] - low) / (high - low);
            if ((grey || texels.has(channel)) && share > 0) {
                picture.pixels[at][channel] = static_cast<std::uint8_t>(std::lrint(255 * std::min(share, 1.0)));
            }
        }
    }
    return picture;
}

std::string describePixel(const Plan& plan, const Output& output, const Outcome& outcome, std::size_t pixel) {
    const Texels texels(plan, output, outcome);
    std::string text;
    for (std::size_t channel = 0; channel < texels.format().channels && texels.isDrawn(pixel); ++channel) {
        if (texels.has(channel)) {
            const int digits = texels.format().scalar.isInteger() ? 20 : 4;
            text += (text.empty() ? "" : ", ") + numberText(texels[pixel][channel], digits);
        }
    }
    return text;
}

std::vector<Difference> compare(const Plan& plan, const Outcome& a, const Outcome& b) {
    std::vector<Difference> differences;
    for (std::size_t index = 0; index < plan.outputs.size(); ++index) {
        std::size_t count = 0;
        const std::size_t total = compareOutput(plan, plan.outputs[index], a, b,
                                                [&](std::size_t, bool agrees, double) { count += agrees ? 0 : 1; });
        if (count > 0) {
            differences.push_back({index, count, total});
        }
    }
    return differences;
}

std::vector<std::pair<std::size_t, std::size_t>> placesThatDiffer(const Plan& plan, const Outcome& a,
                                                                  const Outcome& b) {
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (std::size_t index = 0; index < plan.outputs.size(); ++index) {
        compareOutput(plan, plan.outputs[index], a, b, [&](std::size_t place, bool agrees, double) {
            if (!agrees) {
                places.emplace_back(index, place);
            }
        });
    }
    std::ranges::sort(places);
    return places;
}

void forEachDistance(const Plan& plan, const Outcome& a, const Outcome& b,
                     const std::function<void(std::size_t, std::size_t, double)>& visit) {
    for (std::size_t index = 0; index < plan.outputs.size(); ++index) {
        compareOutput(plan, plan.outputs[index], a, b,
                      [&](std::size_t place, bool, double distance) { visit(index, place, distance); });
    }
}

std::string describe(const Plan& plan, const Difference& difference) {
    const Output& output = plan.outputs.at(difference.output);
    return fmt::format("{} of {} {} of '{}'", difference.count, difference.total, output.isImage ? "pixels" : "numbers",
                       output.name);
}

Picture differencePicture(const Plan& plan, const Output& output, const Outcome& a, const Outcome& b) {
    const Texels first(plan, output, a);
    const Texels second(plan, output, b);
    Picture picture = pictureOf(plan, output, a);
    std::vector<std::size_t> differing;
    for (std::size_t at = 0; at < picture.pixels.size(); ++at) {
        Colour& pixel = picture.pixels[at];
        const auto faint = static_cast<std::uint8_t>(16 + (pixel[0] + 2 * pixel[1] + pixel[2]) / 16);
        pixel = {faint, faint, faint, 255};
        if (!first.agreesWith(second, at)) {
            differing.push_back(at);
        }
    }
    // A few lone pixels would vanish when the picture is shown small, so each gets a halo.
    const std::size_t reach = differing.size() * 500 < picture.pixels.size() ? picture.width / 100 : 0;
    for (const std::size_t at : differing) {
        const std::size_t x = at % picture.width;
        const std::size_t y = at / picture.width;
        for (std::size_t row = y - std::min(y, reach); row <= y + reach && row < picture.height; ++row) {
            for (std::size_t column = x - std::min(x, reach); column <= x + reach && column < picture.width; ++column) {
                picture.pixels[row * picture.width + column] = {200, 120, 0, 255};
            }
        }
    }
    for (const std::size_t at : differing) {
        picture.pixels[at] = {255, 176, 0, 255};
    }
    return picture;
}

bool isFlat(const Plan& plan, const Outcome& outcome) {
    return std::ranges::all_of(plan.outputs, [&](const Output& output) {
        return output.isImage ? isFlatImage(Texels(plan, output, outcome), plan.job.images[output.index].texels)
                              : isFlatBuffer(output, plan.job.buffers[output.index], bytesOf(output, outcome));
    });
}

} // namespace phiscope::gpu
