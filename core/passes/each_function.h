#pragma once

#include "core/ir/builder.h"
#include "core/ir/effects.h"
#include "core/trace/function_step.h"

// What every pass is made of, and the passes themselves, a file each.

namespace phiscope::passes {

void inlineCalls(ir::Builder& builder, trace::Recorder& recorder);
void promoteVariables(ir::Builder& builder, trace::Recorder& recorder);
void foldConstants(ir::Builder& builder, trace::Recorder& recorder);
void reuseCommonValues(ir::Builder& builder, trace::Recorder& recorder);
void removeDeadCode(ir::Builder& builder, trace::Recorder& recorder);

// These were released under this namespace.
using trace::forEachFunction;
using trace::functionStep;

using ir::isVolatile;
using ir::readsConstantMemory;

/// Names survive passes: a value that takes another's place takes its name too, unless its own is as good.
void passNameOn(ir::Builder& builder, ir::ValueId from, ir::ValueId to);

} // namespace phiscope::passes
