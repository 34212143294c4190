#pragma once

#include <cstdint>
#include <string>

namespace phiscope::test {

/// How many invocations a random shader has, and words its buffer.
constexpr std::uint32_t randomShaderWords = 16;

/// The assembly of a valid compute shader with control flow and values of the kinds that glslang never makes.
/// Each invocation replaces its word of the buffer at 0:0 with a hash of the path it took and the values it saw.
/// Nothing in it is undefined, so every correct way of running it gives the same words.
std::string randomShader(std::uint32_t seed);

} // namespace phiscope::test
