#pragma once

#include "core/base/handle.h"

// Every stage's handles, so that a step or a span can point anywhere without including the stages.
// All of them are dense, unique in their module and never reused.

namespace phiscope::spirv {
using Word = std::uint32_t;
/// A SPIR-V result id. Zero is none.
using Id = std::uint32_t;
using InstructionId = Handle<struct InstructionTag>;
using BlockId = Handle<struct BlockTag>;
using FunctionId = Handle<struct FunctionTag>;
} // namespace phiscope::spirv

namespace phiscope::cf {
using NodeId = Handle<struct NodeTag>;
using BranchId = Handle<struct BranchTag>;
} // namespace phiscope::cf

namespace phiscope::ir {
using TypeId = Handle<struct TypeTag>;
/// An instruction, and the value it gives if it has one.
using ValueId = Handle<struct ValueTag>;
/// A function, block, if or loop.
using NodeId = Handle<struct NodeTag>;
using SymbolId = Handle<struct SymbolTag>;
using NameId = Handle<struct NameTag>;
} // namespace phiscope::ir

namespace phiscope::trace {
using StepId = Handle<struct StepTag>;
} // namespace phiscope::trace
