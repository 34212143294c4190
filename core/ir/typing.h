#pragma once

#include "core/ir/module.h"

namespace phiscope::ir {

/// Why an instruction breaks its op's arity or typing rule, or nothing if it does not.
std::string_view typingFault(const Module& module, Op op, TypeId type, std::span<const ValueId> operands,
                             std::span<const spirv::Word> literals);

/// The result type that an op's operands imply, or none if they do not.
TypeId inferType(Module& module, Op op, std::span<const ValueId> operands, std::span<const spirv::Word> literals);

/// The type that a path of constant indices leads to, or none if it leads nowhere.
TypeId typeAtPath(const Types& types, TypeId type, std::span<const spirv::Word> path);

} // namespace phiscope::ir
