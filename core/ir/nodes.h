#pragma once

#include "core/base/ids.h"
#include "core/ir/interface.h"
#include "core/ir/op.h"

#include <array>
#include <string>
#include <vector>

namespace phiscope::ir {

struct Flags {
    /// NoContraction: it must be computed as written.
    bool exact : 1 = false;
    bool relaxed : 1 = false;
    bool nonUniform : 1 = false;
    /// It is the direct translation of its origin, and keeps that instruction's other decorations.
    bool decorated : 1 = false;
    /// It is part of the formula that its origin was expanded to.
    bool expanded : 1 = false;
    /// It belongs to the module, not to a block: a constant, a global or a specialization constant's expression.
    bool global : 1 = false;
    /// Its origin has an FPFastMathMode of its own, which holds for all that is made from it.
    bool ownFastMath : 1 = false;
    /// A local variable or a parameter that is decorated Volatile.
    bool isVolatile : 1 = false;

    friend bool operator==(Flags, Flags) = default;
};

struct Instruction {
    Op op = Op::Undef;
    Flags flags;
    TypeId type;
    /// None for globals and parameters, and for what is removed or not made yet at the current step.
    NodeId block;
    ValueId previous;
    ValueId next;
    /// What took its place. `Module::operands` follows this, so no use has to be rewritten.
    ValueId replacement;
    NameId name;
    spirv::InstructionId origin;
    /// Where its operands and literals lie in the module's pool.
    std::uint32_t payload = 0;
};

enum class NodeKind : std::uint8_t { Root, Function, Block, If, Loop };

/// Why an if or a loop exists.
enum class Purpose : std::uint8_t {
    /// The module has it.
    Written,
    /// An if that tests a switch's selector.
    Case,
    /// An if that carries an exit on across one more level.
    Flag,
    /// An if that picks one of the entries of a cycle that has several.
    Entry,
    // One-trip loops, each there to be left by a break:
    Switch,
    IfBreak,
    Fallthrough,
    Return,
};

/// Which of a node's lists. A function and the root have only the first.
enum class Arm : std::uint8_t { Then = 0, Else = 1, Body = 0, Continue = 1 };

/// What is known of a block or a construct when it is made.
struct Provenance {
    Purpose purpose = Purpose::Written;
    /// The SPIR-V block that ends with this block. None if translation made the block.
    spirv::BlockId ends;
    /// The node of the control-flow tree that it comes from.
    cf::NodeId construct;
    /// `case 2`, or the name of an inlined function.
    SymbolId detail;
};

/// In a finished function, each list starts and ends with a block, and each if and loop stands between two blocks.
struct Node {
    NodeKind kind = NodeKind::Block;
    /// The list of its parent that it is in.
    Arm arm = Arm::Body;
    /// A loop is left at its back edge when its condition equals this.
    bool exitsWhen = true;
    Provenance from;
    /// None for what is removed or not made yet at the current step. `Module::isPresent` also looks above it.
    NodeId parent;
    NodeId previous;
    NodeId next;
    NodeId function;
    std::array<NodeId, 2> first;
    std::array<NodeId, 2> last;
    ValueId firstValue;
    ValueId lastValue;
    /// Read it through `Module::condition`, which follows replacements.
    ValueId condition;
    /// A block's number in its function, as in `b7`; a function's index in `Module::functions`.
    std::uint32_t number = 0;
    /// Where the selection or loop control words lie in the module's pool.
    std::uint32_t control = 0;

    NodeId firstIn(Arm list) const { return first[static_cast<std::size_t>(list)]; }
    NodeId lastIn(Arm list) const { return last[static_cast<std::size_t>(list)]; }
    bool isOneTripLoop() const { return kind == NodeKind::Loop && from.purpose != Purpose::Written; }
};

/// Functions have the same index here as in the SPIR-V module. Those that the builder adds come after them.
struct Function {
    NodeId node;
    /// What a call names.
    ValueId value;
    spirv::Id spirvId = 0;
    /// Demangled, and unique in the module.
    std::string name;
    TypeId returnType;
    /// The OpTypeFunction and the function control that it is emitted with. With no signature, one is made.
    spirv::Id signature = 0;
    spirv::Word control = 0;
    std::vector<ValueId> parameters;
    std::uint32_t blocksMade = 0;
    /// Imported or exported, so other modules may name it.
    bool isLinked = false;
};

struct EntryPoint {
    spv::ExecutionModel model = spv::ExecutionModel::Vertex;
    std::string name;
    NodeId function;
    /// The globals that it lists. The emitter adds those that the builder made and that it uses.
    std::vector<ValueId> variables;
    std::vector<ExecutionMode> modes;
    spirv::InstructionId origin;

    /// Null if it has no such mode.
    const ExecutionMode* findMode(spv::ExecutionMode mode) const;
};

} // namespace phiscope::ir
