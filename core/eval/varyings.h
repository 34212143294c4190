#pragma once

#include "core/eval/memory.h"
#include "core/eval/program.h"

// Between an invocation's input and output variables and their locations and built-ins.

namespace phiscope::eval {

void storeInputs(const Program& program, Memory& memory, ir::ValueId variable, Pointer pointer, const Varyings& inputs);

void loadOutputs(const Program& program, const Memory& memory, ir::ValueId variable, Pointer pointer,
                 Varyings& outputs);

} // namespace phiscope::eval
