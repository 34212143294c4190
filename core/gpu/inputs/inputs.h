#pragma once

#include "core/gpu/inputs/scene.h"
#include "core/gpu/job/picture.h"
#include "core/gpu/reflect/interface.h"
#include "core/gpu/reflect/shader.h"

#include <map>

namespace phiscope::gpu {

enum class InputKind : std::uint8_t { Field, PushConstant, Pointee, SpecConstant, Attribute, Texture, Groups };

/// Names an input by where it lies and not by what it is called, so an edit carries over to another build.
struct InputKey {
    InputKind kind{};
    /// For a pointee, the binding is its number.
    Slot slot;
    /// Bytes into a block, a SpecId, or four times an attribute's location plus its component.
    std::uint32_t offset = 0;

    [[nodiscard]] std::uint64_t seed() const {
        return ((static_cast<std::uint64_t>(kind) * 61 + slot.set) * 1021 + slot.binding) * 0x100000001B3 + offset;
    }
    auto operator<=>(const InputKey&) const = default;
};

/// Moves every guess away from its default, to reach other paths.
struct Variation {
    /// Zero leaves the defaults.
    std::uint32_t seed = 0;
    /// The values that numbers are drawn from. With none, they are drawn from around the default.
    std::vector<double> integers;
    std::vector<double> reals;
};

/// What the user chose. Everything else is guessed.
struct Inputs {
    static constexpr std::uint32_t maxSide = 4096;
    static constexpr std::uint32_t maxTextureSide = 2048;
    static constexpr std::uint32_t maxGroups = 1U << 24U;

    Extent size{256, 256, 1};
    double time = 1;
    std::optional<scene::Mesh> mesh;
    /// A matrix goes column by column, and an attribute's one value is its scene::Role.
    std::map<InputKey, std::vector<double>> values;
    std::map<InputKey, std::shared_ptr<const Picture>> textures;
    /// Feeds a fragment shader in place of the generated stage.
    std::optional<Shader> vertexShader;
    /// Whole buffers, in place of guesses. `values` still apply on top of them.
    std::map<Slot, Words> buffers;
    /// Whatever `groups` says.
    bool oneWorkgroup = false;
    Variation variation;
    /// With none, there are enough to cover the first storage image or the longest array of no stated length.
    std::optional<Extent> groups;
    /// Numbers in blocks that are not given start as zero, and not as guesses.
    bool zeroesRest = false;
    /// The user asked for `size`, so it holds even where a smaller picture would be drawn for speed.
    bool sizeIsChosen = false;
};

/// Texts by SpecId.
using SpecValues = std::map<spirv::Word, std::string>;

/// The specialization constants among the values.
SpecValues specValuesOf(const Inputs& inputs);

/// An input, with the value that it got and why.
struct Guess {
    InputKey key;
    /// The block that it is in.
    std::string group;
    std::string name;
    std::string type;
    /// What it was taken for: "light position".
    std::string meaning;
    Scalar scalar;
    std::uint32_t rows = 1;
    std::vector<double> value;
    /// A range for a slider.
    double minimum = 0;
    double maximum = 1;
    bool followsTime = false;
    bool edited = false;
    /// The value was read from one of the inputs' whole buffers.
    bool isFromBuffer = false;
    /// As in Field.
    bool isTransposed = false;
};

} // namespace phiscope::gpu
