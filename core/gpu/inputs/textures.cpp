#include "core/gpu/inputs/textures.h"

#include "core/gpu/reflect/names.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace phiscope::gpu {
namespace {

using scene::Vec3;

constexpr double tau = 2 * std::numbers::pi;
constexpr std::uint32_t arrayLayers = 4;
constexpr std::uint32_t cubeFaces = 6;

/// Where a texel is: three coordinates from 0 to 1, and its layer.
struct Spot {
    double u = 0;
    double v = 0;
    double w = 0;
    std::uint32_t layer = 0;
};

/// Hue across, brightness down, and a checker over both: any flip, shift or filter shows.
Texel chart(const Spot& spot, std::uint32_t variant) {
    const bool dark =
        (static_cast<int>(spot.u * 8) + static_cast<int>(spot.v * 8) + static_cast<int>(spot.w * 4)) % 2 != 0;
    const double shade = (dark ? 0.72 : 1) * (1 - 0.35 * spot.v);
    const double hue = spot.u + 0.3 * spot.w + 0.17 * (variant + spot.layer);
    const auto channel = [&](double phase) { return shade * (0.62 + 0.36 * std::cos(tau * (hue - phase))); };
    return {channel(0), channel(1.0 / 3), channel(2.0 / 3), 1};
}

Vec3 cubeDirection(const Spot& spot) {
    const double s = 2 * spot.u - 1;
    const double t = 2 * spot.v - 1;
    const Vec3 faces[cubeFaces] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    return scene::normalized(faces[spot.layer % cubeFaces]);
}

Texel sky(const Spot& spot) {
    const Vec3 ray = cubeDirection(spot);
    if (ray[1] < -0.02) {
        const bool dark = static_cast<int>(std::floor(2 * ray[0] / ray[1]) + std::floor(2 * ray[2] / ray[1])) % 2 != 0;
        const double shade = 0.45 + (dark ? 0.25 : -0.15) * ray[1];
        return {shade, 0.9 * shade, 0.75 * shade, 1};
    }
    const double sun = std::pow(std::max(scene::dot(ray, scene::normalized(scene::lightPosition(0))), 0.0), 40);
    return {0.8 - 0.6 * ray[1] + sun, 0.85 - 0.45 * ray[1] + sun, 0.95 - 0.1 * ray[1], 1};
}

/// The point of the sphere that the camera sees at this spot.
std::optional<Vec3> visiblePoint(const Spot& spot) {
    const double reach = std::tan(scene::fieldOfView / 2);
    const Texel ahead =
        scene::transform(scene::view(scene::eye, true), {(2 * spot.u - 1) * reach, (1 - 2 * spot.v) * reach, -1});
    const Vec3 ray = scene::normalized(scene::minus({ahead[0], ahead[1], ahead[2]}, scene::eye));
    const double along = -scene::dot(scene::eye, ray);
    const double inside = along * along - scene::dot(scene::eye, scene::eye) + 1;
    if (inside < 0) {
        return std::nullopt;
    }
    const double distance = along - std::sqrt(inside);
    return Vec3{scene::eye[0] + distance * ray[0], scene::eye[1] + distance * ray[1],
                scene::eye[2] + distance * ray[2]};
}

Texel patternAt(Pattern pattern, const Spot& spot, std::uint32_t variant) {
    const auto grey = [](double value) { return Texel{value, value, value, 1}; };
    switch (pattern) {
    case Pattern::Bumps: {
        const Vec3 normal = scene::normalized({0.3 * std::sin(8 * tau * spot.u), 0.3 * std::sin(8 * tau * spot.v), 1});
        return {0.5 + 0.5 * normal[0], 0.5 + 0.5 * normal[1], 0.5 + 0.5 * normal[2], 1};
    }
    case Pattern::Grey: return grey(0.6 + 0.25 * std::sin(2 * tau * spot.u) * std::sin(2 * tau * spot.v));
    case Pattern::Noise: {
        const auto seed =
            std::bit_cast<std::uint64_t>(spot.u + 4099 * spot.v + 65537 * (spot.w + spot.layer + variant));
        return {scene::noise(seed), scene::noise(seed + 1), scene::noise(seed + 2), scene::noise(seed + 3)};
    }
    case Pattern::Sky: return sky(spot);
    case Pattern::Depth: return grey(std::min(0.3 + 4 * std::hypot(spot.u - 0.6, spot.v - 0.6), 1.0));
    case Pattern::Positions:
    case Pattern::Normals: {
        const auto point = visiblePoint(spot);
        return point ? Texel{(*point)[0], (*point)[1], (*point)[2], 1}
                     : Texel{0, 0, pattern == Pattern::Normals ? 1.0 : -3.0, 1};
    }
    case Pattern::Chart: break;
    }
    return chart(spot, variant);
}

Texel pictureAt(const Picture& picture, const Spot& spot) {
    const Colour colour = picture.pixels[static_cast<std::size_t>(spot.v * picture.height) * picture.width +
                                         static_cast<std::size_t>(spot.u * picture.width)];
    return {colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0, colour[3] / 255.0};
}

Extent extentFor(ImageShape shape, const Picture* picture, std::optional<Extent> frame) {
    switch (shape.dimension) {
    case Dimension::Line: return {runtimeArrayLength, 1, 1};
    case Dimension::Volume: return {16, 16, 16};
    case Dimension::Cube: return {64, 64, 1};
    case Dimension::Plane: break;
    }
    if (frame || picture == nullptr) {
        return frame.value_or(Extent{128, 128, 1});
    }
    return {std::min(picture->width, Inputs::maxTextureSide), std::min(picture->height, Inputs::maxTextureSide), 1};
}

Format formatFor(const Resource& resource, Pattern pattern) {
    const ResourceKey& key = resource.key;
    const bool sampled = key.kind == DescriptorKind::SampledImage || key.kind == DescriptorKind::CombinedImageSampler;
    if (!sampled || key.format.scalar.numeric != Numeric::Float) {
        return key.format;
    }
    if (resource.compared || resource.holdsDepth) {
        return {{Numeric::Depth, 32}, 1};
    }
    // Every device filters these two.
    const bool isSigned = pattern == Pattern::Positions || pattern == Pattern::Normals;
    return {isSigned ? Scalar{Numeric::Float, 16} : Scalar{Numeric::Unorm, 8}, 4};
}

/// The next mip level of a stack of 2D layers.
std::vector<Texel> halve(const std::vector<Texel>& texels, Extent extent) {
    const Extent half = extent.atLevel(1);
    std::vector<Texel> smaller(texels.size() / extent.count() * half.count());
    for (std::size_t at = 0; at < smaller.size(); ++at) {
        for (std::size_t corner = 0; corner < 4; ++corner) {
            const std::size_t x = std::min<std::size_t>(at % half.width * 2 + corner % 2, extent.width - 1);
            const std::size_t y =
                std::min<std::size_t>(at / half.width % half.height * 2 + corner / 2, extent.height - 1);
            const Texel& source = texels[at / half.count() * extent.count() + y * extent.width + x];
            for (std::size_t channel = 0; channel < 4; ++channel) {
                smaller[at][channel] += source[channel] / 4;
            }
        }
    }
    return smaller;
}

} // namespace

Pattern guessPattern(const Resource& resource, bool inGBuffer) {
    const Name name(resource.name);
    if (resource.compared || resource.holdsDepth || name.matches("depth|shadow")) {
        return Pattern::Depth;
    }
    if (resource.key.shape.dimension == Dimension::Cube) {
        return Pattern::Sky;
    }
    if (name.matches("position|pos")) {
        return Pattern::Positions;
    }
    if (name.matches("normal|bump|nrm")) {
        return inGBuffer ? Pattern::Normals : Pattern::Bumps;
    }
    if (name.matches("noise|random|dither")) {
        return Pattern::Noise;
    }
    return name.matches("rough|metal|occlusion|ao|height|mask|gloss|specular") ? Pattern::Grey : Pattern::Chart;
}

std::string_view patternName(Pattern pattern) {
    constexpr std::array names{
        "test chart",         "normal map", "grey waves", "noise", "sky", "depth map", "the scene's positions",
        "the scene's normals"};
    return names.at(static_cast<std::size_t>(pattern));
}

Image makeImage(const Resource& resource, Pattern pattern, const Picture* picture, std::optional<Extent> frame,
                std::uint32_t variant) {
    const ImageShape shape = resource.key.shape;
    Image image{shape, formatFor(resource, pattern), extentFor(shape, picture, frame),
                (shape.arrayed ? arrayLayers : 1) * (shape.dimension == Dimension::Cube ? cubeFaces : 1)};
    const bool integer = image.format.scalar.isInteger();
    if (shape.multisampled) {
        // Nothing can be copied into these.
        image.clearBits = integer ? 3 : std::bit_cast<std::uint32_t>(0.6F);
        return image;
    }
    const auto [width, height, depth] = image.extent;
    const double scale = !integer ? 1 : picture != nullptr ? 255 : 15;
    std::vector<Texel> texels(image.extent.count() * image.layers);
    for (std::size_t at = 0; at < texels.size(); ++at) {
        const auto centre = [](std::size_t index, std::uint32_t size) {
            return (static_cast<double>(index % size) + 0.5) / size;
        };
        const Spot spot{centre(at, width), centre(at / width, height), centre(at / width / height, depth) - 0.5 / depth,
                        static_cast<std::uint32_t>(at / image.extent.count())};
        texels[at] = picture != nullptr ? pictureAt(*picture, spot) : patternAt(pattern, spot, variant);
        std::ranges::for_each(texels[at], [&](double& channel) { channel *= scale; });
    }
    const DescriptorKind kind = resource.key.kind;
    if (depth == 1 && (kind == DescriptorKind::SampledImage || kind == DescriptorKind::CombinedImageSampler)) {
        image.levels = std::bit_width(std::max(width, height));
    }
    for (std::uint32_t level = 0; level < image.levels; ++level) {
        if (level > 0) {
            texels = halve(texels, image.extent.atLevel(level - 1));
        }
        for (const Texel& texel : texels) {
            appendTexel(image.format, texel, image.texels);
        }
    }
    return image;
}

std::string imageTypeName(const ResourceKey& key) {
    using enum DescriptorKind;
    const Numeric numeric = key.format.scalar.numeric;
    std::string name = numeric == Numeric::Int ? "i" : numeric == Numeric::Uint ? "u" : "";
    if (key.kind == InputAttachment) {
        return name + "subpassInput";
    }
    name += key.kind == CombinedImageSampler                             ? "sampler"
            : key.kind == StorageImage || key.kind == StorageTexelBuffer ? "image"
                                                                         : "texture";
    if (key.kind == UniformTexelBuffer || key.kind == StorageTexelBuffer) {
        return name + "Buffer";
    }
    constexpr std::array dimensions{"1D", "2D", "3D", "Cube"};
    return name + dimensions.at(static_cast<std::size_t>(key.shape.dimension)) + (key.shape.multisampled ? "MS" : "") +
           (key.shape.arrayed ? "Array" : "");
}

} // namespace phiscope::gpu
