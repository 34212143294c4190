#pragma once

#include "core/ir/module.h"

namespace phiscope::ir {

/// Those of its op, narrowed down by what this instruction works on: a volatile read counts as a write, a load of
/// memory that cannot change does not read, an image is bound to its block, and a reduction is uniform.
Effects effectsOf(const Module& module, ValueId value);

/// Whether an access to memory or to an image must happen even if nothing depends on it.
bool isVolatile(const Module& module, ValueId access);

/// Whether a load gives the same value whenever the invocation runs it.
bool readsConstantMemory(const Module& module, ValueId load);

/// What a pointer is made from by access chains and copies: a variable, or else a parameter, a phi or the like.
ValueId rootOf(const Module& module, ValueId pointer);

/// Whether a pointer has no address, so that SPIR-V restricts where it can flow.
bool isLogicalPointer(const Module& module, TypeId type);

} // namespace phiscope::ir
