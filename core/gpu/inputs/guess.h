#pragma once

#include "core/gpu/inputs/inputs.h"

#include <unordered_map>

namespace phiscope::gpu {

struct GuessRule;

/// Gives each field a value from the scene, by its name and type.
class Guesser {
public:
    Guesser(const Interface& interface, const Inputs& inputs);

    /// `block` is the name of what the field is in.
    Guess guess(const Field& field, InputKey key, const std::string& block);

private:
    void guessMatrix(const Field& field, Guess& guess);
    void guessVector(const Field& field, Guess& guess);
    void guessUnnamed(const Field& field, Guess& guess) const;
    const GuessRule* findRule(const Field& field, const std::string& block);

    const Inputs& inputs_;
    Stage stage_;
    /// Which steps from object to clip space some matrix takes.
    bool hasModel_ = false;
    bool hasView_ = false;
    bool hasProjection_ = false;
    /// The elements of an array share a rule.
    std::unordered_map<std::string, const GuessRule*> rules_;
};

/// What each input of a stage is taken for.
std::vector<scene::Role> guessRoles(Stage stage, std::span<const Varying> varyings);

/// Applies a variation to one number.
double vary(double value, Scalar scalar, std::uint64_t seed, const Variation& variation);

} // namespace phiscope::gpu
