#pragma once

#include <cstdint>
#include <string>

namespace phiscope::test {

constexpr std::uint32_t randomLoopsWords = 8;

/// The GLSL of a compute shader that is rich in what the passes of `full` look for: short counted loops of every form
/// with breaks, continues and returns, invariants, constants, small ifs, and guarded loads and divisions. It works on
/// the words of the buffer at 0:0, and nothing that it runs is undefined.
std::string randomLoops(std::uint32_t seed);

} // namespace phiscope::test
