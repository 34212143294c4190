#pragma once

#include "core/spirv/listing.h"

namespace phiscope::spirv {

/// For an instruction whose types do not fit: the two among them that are alike, and all that sets them apart.
/// Failing that, for a store or a load, the two types. Empty if there is nothing to add.
std::string explainLookalikeTypes(const Module& module, const Listing& listing, InstructionId instruction);

} // namespace phiscope::spirv
