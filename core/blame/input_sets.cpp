#include "core/blame/input_sets.h"

#include "core/gpu/reflect/usage.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

namespace phiscope::blame {
namespace {

enum class Flavour : std::uint8_t { NearDefaults, Wide, Small, Compared, Medium, Mixed, OneConstant, Tiny };

constexpr std::array flavours{Flavour::Wide,   Flavour::NearDefaults, Flavour::Small,       Flavour::Compared,
                              Flavour::Medium, Flavour::Mixed,        Flavour::OneConstant, Flavour::Tiny};
constexpr std::size_t poolSize = 128;
/// Each is another module to validate and translate.
constexpr std::uint32_t mostSpecializations = 8;

template <typename Draw>
std::vector<double> poolOf(std::uint64_t seed, Draw draw) {
    std::vector<double> pool(poolSize);
    for (std::size_t at = 0; at < pool.size(); ++at) {
        pool[at] = draw(gpu::scene::noise(seed * 4099 + 2 * at), gpu::scene::noise(seed * 4099 + 2 * at + 1));
    }
    return pool;
}

double pick(const std::vector<double>& values, double noise) {
    return values[static_cast<std::size_t>(noise * static_cast<double>(values.size()))];
}

std::vector<double> smallestFirst(std::set<double> constants) {
    constants.insert({0, 1});
    std::vector<double> sorted(constants.begin(), constants.end());
    std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
    std::ranges::stable_sort(sorted, {}, [](double value) { return std::abs(value); });
    return sorted;
}

bool liesInBlock(const gpu::Guess& guess) {
    using enum gpu::InputKind;
    return guess.key.kind == Field || guess.key.kind == PushConstant || guess.key.kind == Pointee;
}

} // namespace

InputSets::InputSets(std::span<const gpu::Shader> shaders, std::optional<gpu::Inputs> users, gpu::Extent size)
    : users_(std::move(users)), size_(size), specConstants_(shaders.front().interface().specConstants) {
    const gpu::Plan plan = gpu::makePlan(shaders.front(), (*this)[0]);
    takesSphere_ = plan.mesh == gpu::scene::Mesh::Sphere;
    // The user's own vertex shader needs its camera, or nothing would be drawn.
    const bool needsCamera = users_ && users_->vertexShader;
    const bool zeroesRest = users_ && users_->zeroesRest;
    for (const gpu::Guess& guess : plan.guesses) {
        if (guess.edited || guess.isFromBuffer) {
            continue;
        }
        const bool isMatrix = guess.value.size() > guess.rows && !needsCamera;
        const bool isLong = guess.scalar.isInteger() && guess.scalar.bits == 64;
        if (guess.key.kind == gpu::InputKind::Texture) {
            textures_.push_back(guess.key);
        } else if ((isMatrix || isLong) && liesInBlock(guess) && !zeroesRest) {
            tameGuesses_.push_back(guess);
        }
    }
    gpu::BranchConstants compared;
    for (const gpu::Shader& shader : shaders) {
        gpu::BranchConstants more = gpu::findBranchConstants(shader.module(), shader.entry());
        compared.integers.merge(more.integers);
        compared.reals.merge(more.reals);
        std::erase_if(specConstants_, [&](const gpu::SpecConstant& constant) {
            return std::ranges::count(shader.interface().specConstants, constant.id, &gpu::SpecConstant::id) == 0;
        });
    }
    comparedIntegers_ = smallestFirst(compared.integers);
    comparedReals_ = smallestFirst(compared.reals);
}

gpu::Variation InputSets::variation(std::uint32_t index) const {
    const auto round = static_cast<std::uint32_t>((index - 1) / flavours.size());
    const auto wide = [](double a, double b) { return std::floor(b < 0.25 ? -a * 0x1p31 : a * 0x1p32); };
    const auto small = [](double a, double) { return std::floor(12 * a) - 3; };
    const auto real = [](double a, double) { return 4 * a - 2; };
    const auto nearInteger = [&](double a, double b) { return pick(comparedIntegers_, a) + std::floor(3 * b) - 1; };
    const auto nearReal = [&](double a, double b) { return pick(comparedReals_, a) + (b < 0.3 ? 0 : b - 0.65); };
    switch (flavours[(index - 1) % flavours.size()]) {
    case Flavour::Wide: return {index, poolOf(index, wide), poolOf(index, [](double a, double) { return a; })};
    case Flavour::Small: return {index, poolOf(index, small), poolOf(index, real)};
    case Flavour::Compared: return {index, poolOf(index, nearInteger), poolOf(index, nearReal)};
    case Flavour::Medium:
        return {index, poolOf(index, [](double a, double b) { return std::floor(a * (b < 0.5 ? 64 : 256)); }),
                poolOf(index, [](double a, double b) { return (a - 0.3) * std::pow(100, b); })};
    case Flavour::Mixed:
        return {index, poolOf(index, [&](double a, double b) { return b < 0.3 ? wide(a, 3 * b) : std::floor(4 * a); }),
                poolOf(index, [&](double a, double b) { return b < 0.3 ? std::round(real(a, b)) : real(a, b); })};
    case Flavour::OneConstant: {
        const double integer = comparedIntegers_[round % comparedIntegers_.size()];
        return {index,
                {integer},
                round % 2 == 0 ? std::vector<double>()
                               : std::vector{comparedReals_[round / 2 % comparedReals_.size()]}};
    }
    case Flavour::Tiny:
        return {index, {0, 1, 1, 2}, poolOf(index, [&](double a, double) { return (a - 0.25 * (round % 3)) * 0.1; })};
    case Flavour::NearDefaults: break;
    }
    return {index};
}

void InputSets::specialize(gpu::Inputs& inputs, std::uint32_t variant) const {
    for (const gpu::SpecConstant& constant : specConstants_) {
        const double noise = gpu::scene::noise(std::uint64_t{constant.id} * 131 + variant);
        double value = constant.value * (0.5 + noise) + noise - 0.5;
        if (constant.scalar.numeric == gpu::Numeric::Bool) {
            value = variant == 0 ? 1 - constant.value : std::floor(2 * noise);
        } else if (constant.scalar.isInteger()) {
            const double compared = comparedIntegers_[(variant / 2 + constant.id) % comparedIntegers_.size()];
            value = std::max(variant % 2 == 0 ? compared : constant.value + std::floor(5 * noise) - 1, 0.0);
        }
        inputs.values.try_emplace({gpu::InputKind::SpecConstant, {}, constant.id}, std::vector{value});
    }
}

/// A variation leaves a matrix near a camera's or the identity, and the upper half of a 64-bit integer empty.
void InputSets::scramble(gpu::Inputs& inputs, std::uint32_t index) const {
    for (const gpu::Guess& guess : tameGuesses_) {
        const double lowest = guess.scalar.numeric == gpu::Numeric::Int ? -0x1p63 : 0;
        std::vector<double>& numbers = inputs.values[guess.key];
        for (std::size_t at = 0; at < guess.value.size(); ++at) {
            const double noise = gpu::scene::noise((guess.key.seed() * 16 + at) * 7919 + index);
            numbers.push_back(guess.scalar.isInteger() ? lowest + std::floor(noise * 0x1p64)
                                                       : std::round(48 * noise - 16) / 20);
        }
    }
}

/// A guessed texture is square, opaque and flat in patches, which hides a wrong size, channel or coordinate.
void InputSets::addNoisePictures(gpu::Inputs& inputs, std::uint32_t index) const {
    // As large as the picture that is drawn, for a shader that fetches the texel at its pixel.
    const std::uint32_t width = std::min(inputs.size.width, gpu::Inputs::maxTextureSide);
    const std::uint32_t height = std::min(inputs.size.height, gpu::Inputs::maxTextureSide);
    for (const gpu::InputKey& key : textures_) {
        gpu::Picture picture{width, height, std::vector<gpu::Colour>(std::size_t{width} * height)};
        std::uint64_t seed = (key.seed() * 7919 + index) << 24U;
        for (gpu::Colour& pixel : picture.pixels) {
            std::ranges::generate(pixel, [&] { return static_cast<std::uint8_t>(256 * gpu::scene::noise(++seed)); });
        }
        inputs.textures[key] = std::make_shared<gpu::Picture>(std::move(picture));
    }
}

gpu::Inputs InputSets::operator[](std::uint32_t index) const {
    gpu::Inputs inputs = users_.value_or(gpu::Inputs());
    inputs.size = inputs.sizeIsChosen ? inputs.size : size_;
    if (index == 0) {
        return inputs;
    }
    inputs.variation = variation(index);
    // These periods share no factor with that of the flavours, so each meets them all.
    if (index % 3 == 1 && !inputs.sizeIsChosen) {
        inputs.size = {size_.width * 5 / 4, size_.height * 3 / 4, 1};
    }
    if (index % 3 == 1 && index > 1) {
        addNoisePictures(inputs, index);
    }
    if (index % 5 == 0 || index % 5 == 3) {
        scramble(inputs, index);
    }
    // A sphere has thousands of vertices, so few sets can afford it.
    if (takesSphere_ && !inputs.mesh && index % 16 != 2) {
        inputs.mesh = gpu::scene::Mesh::Quad;
    }
    if (index % 3 == 0 || index > 2 * flavours.size()) {
        specialize(inputs, (index > 2 * flavours.size() ? index + index / 8 : index / 3 - 1) % mostSpecializations);
    }
    return inputs;
}

std::optional<gpu::Inputs> withLongerArrays(const gpu::Shader& shader, const gpu::Plan& plan, gpu::Inputs inputs) {
    constexpr std::size_t times = 16;
    constexpr std::size_t mostGuessedBytes = std::size_t{1} << 20U;
    const std::size_t given = inputs.buffers.size();
    for (const gpu::Resource& resource : shader.interface().resources) {
        const gpu::Series* array = gpu::openArrayOf(resource.layout);
        if (array == nullptr || resource.count != 1 || inputs.buffers.contains(resource.key.slot)) {
            continue;
        }
        const auto binding = std::ranges::find(plan.job.bindings, plan.boundAt.at(resource.key), &gpu::Binding::slot);
        gpu::Bytes bytes = plan.job.buffers[binding->resources.front()].bytes;
        const std::size_t period = std::size_t{array->count} * array->stride;
        if (period == 0 || bytes.size() > mostGuessedBytes) {
            continue;
        }
        bytes.resize(std::max(bytes.size(), array->offset + times * period));
        for (std::size_t at = array->offset + period; at < bytes.size(); ++at) {
            bytes[at] = bytes[at - period];
        }
        gpu::Words& words = inputs.buffers[resource.key.slot];
        words.resize((bytes.size() + 3) / 4);
        std::memcpy(words.data(), bytes.data(), bytes.size());
    }
    if (inputs.buffers.size() == given) {
        return std::nullopt;
    }
    // A guessed count of elements would grow with the arrays.
    for (const gpu::Guess& guess : plan.guesses) {
        const bool isInGivenBuffer = guess.key.kind == gpu::InputKind::Field && inputs.buffers.contains(guess.key.slot);
        if (liesInBlock(guess) && guess.scalar.isInteger() && !isInGivenBuffer) {
            inputs.values.try_emplace(guess.key, guess.value);
        }
    }
    inputs.oneWorkgroup = inputs.oneWorkgroup || !inputs.groups;
    return inputs;
}

} // namespace phiscope::blame
