#pragma once

#include <cstddef>
#include <cstdint>

namespace phiscope::fuzz {

/// Changes an input in place and returns its new size. Nearly any change to a binary's bytes stops the parser, so most
/// changes to one are made to whole instructions and operands.
std::size_t mutate(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed);

} // namespace phiscope::fuzz
