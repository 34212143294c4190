#pragma once

#include "core/gpu/inputs/inputs.h"
#include "core/spirv/initial_values.h"

#include <unordered_map>

namespace phiscope::gpu {

struct GuessRule;

/// Gives each field a value from the scene, by its name and type.
class Guesser {
public:
    Guesser(const Shader& shader, const Inputs& inputs);

    /// `block` is the name of what the field is in, and `given` the user's bytes for that, if there are any.
    Guess guess(const Field& field, InputKey key, const std::string& block, std::span<const std::uint8_t> given = {});

private:
    void invent(const Field& field, Guess& guess);
    /// Returns false if the source gives it no initializer.
    bool takeInitialValue(const Field& field, Guess& guess) const;
    void guessMatrix(const Field& field, Guess& guess);
    void guessVector(const Field& field, Guess& guess);
    void guessUnnamed(const Field& field, Guess& guess) const;
    const GuessRule* findRule(const Field& field, const std::string& block);

    const Inputs& inputs_;
    Stage stage_;
    /// What a field that is named for a count gets.
    std::uint32_t elementCount_;
    spirv::InitialValues initialValues_;
    /// Which steps from object to clip space some matrix takes.
    bool hasModel_ = false;
    bool hasView_ = false;
    bool hasProjection_ = false;
    /// The elements of an array share a rule.
    std::unordered_map<std::string, const GuessRule*> rules_;
};

/// What each input of a stage is taken for.
std::vector<scene::Role> guessRoles(Stage stage, std::span<const Varying> varyings);

/// The most elements that the user gave an array of no stated length, if any.
std::optional<std::uint32_t> longestGivenArray(const Interface& interface, const Inputs& inputs);

/// Brings a number that picks a descriptor into range. With no `choices`, it stays.
double withinChoices(double value, std::uint32_t choices);

/// Applies a variation to one number.
double vary(double value, Scalar scalar, std::uint64_t seed, const Variation& variation);

} // namespace phiscope::gpu
