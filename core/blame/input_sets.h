#pragma once

#include "core/gpu/plan/plan.h"

namespace phiscope::blame {

/// As many sets of inputs as are wanted, the same on every call: the defaults first, and then small, large and negative
/// numbers, the constants that the shaders compare with, other specialization constants, matrices that are no
/// camera's, and pictures of noise that are not square.
class InputSets {
public:
    /// What `users` sets stays so in every set. `size` is that of pictures, unless they set another.
    InputSets(std::span<const gpu::Shader> shaders, std::optional<gpu::Inputs> users, gpu::Extent size);

    [[nodiscard]] gpu::Inputs operator[](std::uint32_t index) const;

private:
    [[nodiscard]] gpu::Variation variation(std::uint32_t index) const;
    void specialize(gpu::Inputs& inputs, std::uint32_t variant) const;
    void scramble(gpu::Inputs& inputs, std::uint32_t index) const;
    void addNoisePictures(gpu::Inputs& inputs, std::uint32_t index) const;

    std::optional<gpu::Inputs> users_;
    gpu::Extent size_;
    bool takesSphere_ = false;
    /// Of what the user left open, the matrices and the 64-bit integers, and the textures.
    std::vector<gpu::Guess> tameGuesses_;
    std::vector<gpu::InputKey> textures_;
    std::vector<double> comparedIntegers_;
    std::vector<double> comparedReals_;
    /// Those that every shader has. A compiler that froze one was told to.
    std::vector<gpu::SpecConstant> specConstants_;
};

/// For a shader that ran past the end of a guessed array, as one does that has its count of elements built in: the same
/// inputs with such arrays far longer, and one workgroup. None if it has no such array. `plan` is that of `inputs`.
std::optional<gpu::Inputs> withLongerArrays(const gpu::Shader& shader, const gpu::Plan& plan, gpu::Inputs inputs);

} // namespace phiscope::blame
