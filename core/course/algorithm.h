#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace phiscope::course {

enum class Algorithm : std::uint8_t {
    Minimal,
    SemiPruned,
    Pruned,
    Braun,
    Liveness,
    Reaching,
    NaiveCopies,
    LeaveSsa,
    Allocate,
};

struct AlgorithmInfo {
    Algorithm algorithm;
    /// As commands, lessons and projects spell it.
    std::string_view name;
    /// For a menu.
    std::string_view title;
    /// One line, with no full stop.
    std::string_view help;
    /// It leaves other code than it found, which can be run.
    bool rewrites = false;
};

/// In the order of a course.
std::span<const AlgorithmInfo> algorithms();
const AlgorithmInfo& info(Algorithm algorithm);

constexpr std::uint32_t usualRegisters = 3;
constexpr std::uint32_t mostRegisters = 256;

/// An algorithm with its setting.
struct Topic {
    Algorithm algorithm = Algorithm::Pruned;
    /// Only `Allocate` heeds it.
    std::uint32_t registers = usualRegisters;

    bool operator==(const Topic&) const = default;
};

/// `braun`, or `allocate:4`.
std::string nameOf(const Topic& topic);
/// None for what `nameOf` never gives. `allocate` alone has the usual number of registers.
std::optional<Topic> findTopic(std::string_view name);
/// The same, but throws Error with the names that there are.
Topic topicNamed(std::string_view name);

} // namespace phiscope::course
