#pragma once

#include "core/ir/edit.h"
#include "core/ir/lists.h"
#include "core/ir/names.h"
#include "core/ir/nodes.h"
#include "core/ir/types.h"

#include <memory>

namespace phiscope::spirv {
class Module;
}

namespace phiscope::ir {

/// A shader as structured SSA, at one step of its translation. A copy is independent of its original.
/// Only the Builder changes it, and history moves it between steps with `apply` and `revert`.
class Module {
    struct OperandSource {
        const Module* module;
        ValueId operator()(std::uint32_t at) const { return module->resolve(ValueId(module->pool_[at])); }
    };
    struct WordSource {
        const Module* module;
        spirv::Word operator()(std::uint32_t at) const { return module->pool_[at]; }
    };

public:
    using Operands = IndexedList<OperandSource>;
    using Literals = IndexedList<WordSource>;

    explicit Module(std::shared_ptr<const spirv::Module> source = {});

    /// The module that origins refer to. It is there for provenance and for what is carried: ask the IR for the rest.
    const spirv::Module& source() const { return *source_; }
    bool hasSource() const { return source_ != nullptr; }

    Types types;
    Names names;
    std::vector<EntryPoint> entryPoints;
    Target target;
    /// The constant that is decorated as the built-in WorkgroupSize, if one is. See `workgroupSize`.
    ValueId workgroupSizeConstant;

    // Instructions and nodes are returned by value, so that no reference outlives the growth of an arena.
    Instruction operator[](ValueId id) const { return values_[id.index]; }
    Node operator[](NodeId id) const { return nodes_[id.index]; }
    /// Counts include what is removed or not made yet, so they size side tables.
    std::size_t valueCount() const { return values_.size(); }
    std::size_t nodeCount() const { return nodes_.size(); }
    const Type& typeOf(ValueId id) const { return types[values_[id.index].type]; }

    /// The value that stands for one now: itself, unless it was replaced.
    ValueId resolve(ValueId id) const {
        while (id && values_[id.index].replacement) {
            id = values_[id.index].replacement;
        }
        return id;
    }
    /// Resolved. A phi's source is none until the walk has filled it.
    Operands operands(ValueId id) const {
        const std::uint32_t at = values_[id.index].payload;
        return {{this}, at + 2, pool_[at]};
    }
    Literals literals(ValueId id) const { return literalsAt(values_[id.index].payload); }
    /// The block that source number `index` of a phi arrives from.
    NodeId phiPredecessor(ValueId phi, std::size_t index) const { return NodeId(literals(phi)[index]); }
    /// The bits of one lane of a Constant or a SpecConstant's default, filled with zeros.
    std::uint64_t constantBits(ValueId id, std::uint32_t lane = 0) const;
    /// Constants, globals and the like, in the order they were declared.
    std::span<const ValueId> globals() const { return globals_; }
    /// The id that the module declares a global under, or zero if translation made it.
    spirv::Id spirvIdOf(ValueId global) const;
    /// Where the pipeline finds a global variable or a specialization constant. Empty for any other value.
    const Decorations& decorations(ValueId global) const;
    /// Whether any variable, parameter or member is decorated Volatile.
    bool hasVolatile() const { return hasVolatile_ || types.hasVolatile(); }
    /// From the constant for it if there is one, and otherwise from the entry point's modes. 1 where none is given.
    std::array<Dimension, 3> workgroupSize(const EntryPoint& entry) const;

    /// Its children are the functions that exist at the current step.
    static constexpr NodeId root() { return NodeId(0); }
    LinkedList<NodeId, Module> children(NodeId parent, Arm arm = Arm::Body) const {
        return {this, nodes_[parent.index].firstIn(arm)};
    }
    LinkedList<ValueId, Module> instructions(NodeId block) const { return {this, nodes_[block.index].firstValue}; }
    /// The blocks under a node, in program order.
    std::vector<NodeId> blocksIn(NodeId node) const;
    /// The node after one in program order that is still under `within`, children first.
    NodeId nextInOrder(NodeId node, NodeId within) const;
    /// The jump that ends a block, if one does.
    ValueId jumpOf(NodeId block) const;
    /// An if's condition, or the exit condition on a loop's back edge if it has one.
    ValueId condition(NodeId construct) const { return resolve(nodes_[construct.index].condition); }
    Literals control(NodeId construct) const { return literalsAt(nodes_[construct.index].control); }
    NodeId innermostLoop(NodeId node) const;
    /// Whether it is part of the module at the current step.
    bool isPresent(NodeId node) const;
    bool isPresent(ValueId value) const;

    std::span<const Function> functions() const { return functions_; }
    /// The function that a node is, or is in.
    const Function& functionOf(NodeId node) const { return functions_[(*this)[(*this)[node].function].number]; }
    /// The function that a Call calls.
    const Function& calleeOf(ValueId call) const { return functions_[literals(operands(call)[0])[0]]; }

    void apply(const Edit& edit);
    void revert(const Edit& edit);

private:
    friend class Builder;

    Literals literalsAt(std::uint32_t at) const { return {{this}, at + 2 + pool_[at], pool_[at + 1]}; }
    void link(ValueId value, NodeId block, ValueId after);
    void unlink(ValueId value);
    void link(NodeId node, NodeId parent, Arm arm, NodeId after);
    void unlink(NodeId node);
    void set(const Edit& edit, std::uint32_t to);

    std::shared_ptr<const spirv::Module> source_;
    std::vector<Instruction> values_;
    std::vector<Node> nodes_;
    /// Records of: the number of operands, the number of literals, the operands, the literals. The first is empty.
    std::vector<std::uint32_t> pool_;
    std::vector<Function> functions_;
    std::vector<ValueId> globals_;
    std::map<std::vector<std::uint32_t>, ValueId> constants_;
    std::map<ValueId, Decorations> decorations_;
    bool hasVolatile_ = false;
};

} // namespace phiscope::ir
