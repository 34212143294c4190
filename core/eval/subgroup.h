#pragma once

#include "core/eval/lane.h"
#include "core/eval/mask.h"

namespace phiscope::eval {

/// Runs a subgroup operation for the active lanes of a wave of a size. Where SPIR-V leaves the result open, as for a
/// shuffle from a lane that is off, it is zero.
void executeInSubgroup(const Program& program, ir::ValueId instruction, const Step& step, std::span<Lane> lanes,
                       const Mask& active, std::uint32_t size);

/// Lane 0 is the lowest bit of the first component.
Numbers ballotOf(const Mask& mask, Shape shape);

} // namespace phiscope::eval
