#pragma once

#include "core/ir/module.h"

#include <functional>
#include <initializer_list>
#include <stdexcept>

namespace phiscope::ir {

/// Thrown where an instruction is made that its op's typing rule forbids.
class TypeError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A span that can also be written as a braced list at a call.
template <typename Item>
struct Items : std::span<const Item> {
    using std::span<const Item>::span;
    Items(std::span<const Item> items) : std::span<const Item>(items) {} // NOLINT(google-explicit-constructor)
    Items(std::initializer_list<Item> items) : std::span<const Item>(items.begin(), items.size()) {}
};

/// The only way to make or change IR, and so the place where history is recorded.
class Builder {
public:
    /// Each change is appended to `journal`, if there is one.
    explicit Builder(Module& module, std::vector<Edit>* journal = nullptr) : module_(module), journal_(journal) {}

    const Module& module() const { return module_; }
    Types& types() { return module_.types; }
    Names& names() { return module_.names; }
    TypeId typeOf(ValueId value) const { return module_[value].type; }

    /// What every new instruction inherits.
    struct Context {
        spirv::InstructionId origin;
        Flags flags;
    };
    Context context;
    /// Called after each `add`, which is how the parts of a formula become steps.
    std::function<void(ValueId)> onAdded;
    /// The context for instructions that stand in for an existing one.
    void inheritFrom(ValueId value);

    // The cursor.
    void moveBefore(ValueId value);
    void moveAfter(ValueId value);
    /// Behind the block's phis.
    void moveToStart(NodeId block);
    /// In front of the block's jump.
    void moveToEnd(NodeId block);
    /// The cursor's block, which is made now if a construct or a list has just begun or ended.
    NodeId block();
    NodeId function() const { return module_[parent_].function; }

    // Instructions. Each throws TypeError if it is ill-typed.
    ValueId add(Op op, TypeId type, Items<ValueId> operands = {}, Items<spirv::Word> literals = {});
    /// For ops whose result type follows from their operands: arithmetic, logic, comparisons, extracts, loads.
    ValueId infer(Op op, Items<ValueId> operands, Items<spirv::Word> literals = {});
    /// With no sources yet, at the top of a block. The cursor stays where it is.
    ValueId addPhi(NodeId block, TypeId type);

    // Module-level values. Equal constants are the same value.
    /// A scalar or a vector, from the bits of each lane. One lane is repeated over all.
    ValueId constant(TypeId type, Items<std::uint64_t> lanes);
    ValueId boolean(bool value) { return constant(types().boolean(), {std::uint64_t{value}}); }
    ValueId index(std::uint32_t value) { return constant(types().integer(), {std::uint64_t{value}}); }
    ValueId undef(TypeId type);
    /// A Constant for a scalar or a vector, and Null for anything else.
    ValueId zero(TypeId type);
    /// Constants, Null, Undef and constant aggregates (Construct) are shared; every other op gives a new value.
    ValueId addGlobal(Op op, TypeId type, Items<ValueId> operands = {}, Items<spirv::Word> literals = {});

    // The interface. Like constants, these are no edits: once made, they are there at every step.
    /// A global variable, which the emitter lists in the entry points that use it.
    ValueId addVariable(std::string_view name, spv::StorageClass storage, TypeId pointee,
                        const Decorations& decorations = {}, ValueId initializer = {});
    /// For a global variable or a specialization constant that is being made; the input's are emitted as they came.
    void decorate(ValueId global, const Decorations& decorations);
    /// A stride of zero means none, as an array outside a block must have.
    TypeId arrayOf(TypeId element, std::uint32_t count, std::uint32_t stride = 0);
    /// The emitter adds by itself what the widths of numbers and the subgroup operations need.
    void require(spv::Capability capability, std::string_view extension = {});

    // Changes.
    /// Gives a phi one empty source for each predecessor, dropping those it had.
    void setPredecessors(ValueId phi, std::span<const NodeId> predecessors);
    void setOperand(ValueId value, std::uint32_t index, ValueId operand);
    void setCondition(NodeId construct, ValueId condition);
    void rename(ValueId value, NameId name);
    /// Gives it the next name of its kind in the cursor's function.
    void rename(ValueId value, NameKind kind, SymbolId symbol);
    /// Gives a copy the next name of its original's kind.
    void nameLike(ValueId copy, ValueId original);
    /// Removes `value` and makes all its uses mean `by`.
    void replace(ValueId value, ValueId by);
    void remove(ValueId value);
    /// To the cursor.
    void move(ValueId value);
    void remove(NodeId node);
    /// Puts the nodes of one list of a construct in the construct's place.
    void dissolve(NodeId construct, Arm kept);

    // Functions.
    /// Declares a function, which joins the module when `beginFunction` is called.
    NodeId declareFunction(Function function);
    ValueId addParameter(NodeId function, TypeId type);
    void beginFunction(NodeId function);

    // Structure. Blocks that the shape of a list needs are made on the way.
    NodeId startBlock(Provenance from = {});
    NodeId beginIf(ValueId condition, Provenance from = {}, Items<spirv::Word> control = {});
    NodeId beginLoop(Provenance from = {}, Items<spirv::Word> control = {});
    /// Goes on from the then list to the else list, or from the body to the continue list.
    void beginSecondArm();
    /// Ends the innermost if or loop. A loop with an exit condition is left when that equals `exitsWhen`.
    void endConstruct(ValueId exitCondition = {}, bool exitsWhen = true);
    /// Makes room for constructs in the middle of a block. What precedes the cursor moves to a new block, so the old
    /// one keeps its successors; building goes on in it after the next `endConstruct`.
    void split();

    std::size_t changeCount() const { return changeCount_; }
    /// Tells the builder that a step has seen the module. Until then, changes to new values need no record.
    void markObserved() { firstUnobserved_ = module_.valueCount(); }

private:
    void change(const Edit& edit);
    void changeValue(const Edit& edit);
    std::uint32_t store(std::span<const ValueId> operands, std::span<const spirv::Word> literals);
    ValueId make(Op op, TypeId type, std::span<const ValueId> operands, std::span<const spirv::Word> literals);
    NodeId make(NodeKind kind, Provenance from, std::span<const spirv::Word> control = {});
    void insert(NodeId node);
    void enter(NodeId parent, Arm arm);
    void moveInto(NodeId block, ValueId after);
    ValueId lastPhi(NodeId block);

    Module& module_;
    std::vector<Edit>* journal_;
    std::size_t changeCount_ = 0;
    std::size_t firstUnobserved_ = SIZE_MAX;

    // The next node goes behind `lastNode_` in this list; if that is a block, the next instruction goes behind
    // `lastValue_` in it.
    NodeId parent_ = Module::root();
    Arm arm_ = Arm::Body;
    NodeId lastNode_;
    ValueId lastValue_;
    /// By block, a phi near the last, which saves passing all the others to add one more.
    std::vector<ValueId> recentPhis_;
};

} // namespace phiscope::ir
