#pragma once

#include "core/eval/evaluate.h"
#include "core/ir/builder.h"

// What an instruction gives on known operands, where a pass may rely on every device giving the same.

namespace phiscope::passes {

/// Whether the module asks for a rounding or a treatment of denormals that is not the one evaluation has.
bool hasFloatControls(const ir::Module& module);

/// Whether the instruction's result follows from its operands, and the module may have a constant in its place.
bool canBeKnown(const ir::Module& module, ir::ValueId value);

/// None unless it `canBeKnown`, and none where SPIR-V leaves the result open or devices differ.
std::optional<eval::Evaluated> knownResult(const ir::Module& module, ir::ValueId value,
                                           std::span<const eval::Numbers> operands);

/// The same as a constant of the module. None too if one of `operands` is no constant.
ir::ValueId constantResult(ir::Builder& builder, ir::ValueId value, std::span<const ir::ValueId> operands);

} // namespace phiscope::passes
