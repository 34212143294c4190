#pragma once

#include "core/gpu/plan/plan.h"

// Showing and comparing what runs leave behind.

namespace phiscope::gpu {

/// Two floats agree if they are this close, or this close relative to the larger. Narrower formats may differ by a
/// step of their own. Integers must be equal, and one NaN is as good as another.
constexpr double absoluteTolerance = 1e-4;
constexpr double relativeTolerance = 1e-3;

const Bytes& bytesOf(const Output& output, const Outcome& outcome);

/// Whether the numbers at the start of two spans agree.
bool agree(Scalar scalar, std::span<const std::uint8_t> a, std::span<const std::uint8_t> b);

/// The first layer or slice of an image output. Alpha is ignored, and what was not drawn is transparent.
Picture pictureOf(const Plan& plan, const Output& output, const Outcome& outcome);

/// The numbers at a pixel of that picture, or nothing where it was not drawn.
std::string describePixel(const Plan& plan, const Output& output, const Outcome& outcome, std::size_t pixel);

struct Difference {
    /// An index into the plan's outputs.
    std::size_t output = 0;
    /// Pixels of an image, or numbers of a buffer.
    std::size_t count = 0;
    std::size_t total = 0;
};

/// Only the outputs that differ.
std::vector<Difference> compare(const Plan& plan, const Outcome& a, const Outcome& b);

/// Each pixel and number that differs, as its output's index and its place in that. They are sorted.
std::vector<std::pair<std::size_t, std::size_t>> placesThatDiffer(const Plan& plan, const Outcome& a, const Outcome& b);

/// Calls `visit(output, place, distance)` for each pixel and number that is not the very same in both, with places
/// as in `placesThatDiffer`. The distance is infinite where there is no measuring it.
void forEachDistance(const Plan& plan, const Outcome& a, const Outcome& b,
                     const std::function<void(std::size_t, std::size_t, double)>& visit);

/// `37 of 4096 pixels of 'colour'`.
std::string describe(const Plan& plan, const Difference& difference);

/// The first picture faint and grey, with the pixels that differ bright.
Picture differencePicture(const Plan& plan, const Output& output, const Outcome& a, const Outcome& b);

/// Whether agreeing on it would prove next to nothing: each image is one colour or untouched, every vertex is alike,
/// and no buffer received anything but zero. One sum in a buffer is a result.
bool isFlat(const Plan& plan, const Outcome& outcome);

} // namespace phiscope::gpu
