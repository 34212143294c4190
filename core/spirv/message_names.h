#pragma once

#include "core/spirv/listing.h"

namespace phiscope::spirv {

/// A message of the validator with ids as the listing spells them, in all the ways that it writes them: `'4[%buf]'`,
/// `id <4>`, `id 4`. A struct's member gets its name beside its number.
std::string withFileNames(const Module& module, const Listing& listing, std::string_view message);

/// Only the first of those ways.
std::string withBracketedIdsNamed(const Listing& listing, std::string_view message);

} // namespace phiscope::spirv
