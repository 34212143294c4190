#pragma once

#include "core/compare/proof/storage.h"

#include <memory>

namespace phiscope::compare {

/// What stays the same for a module in every run.
struct Subject {
    const ir::Module& module;
    const ir::EntryPoint& entry;
    const Declarations& declarations;
    const Places& places;
    Storage& storage;
};

/// A loop that goes round, from when a run enters it.
struct LoopVisit {
    LoopVisit* outer = nullptr;
    LoopExit exit;
    bool hasEnded = false;
};

/// Where a run is.
struct Path {
    Condition reached = Condition::Always;
    Cells cells;
};

/// The values of one symbolic run, and the instructions that make them, but for phis and jumps.
class SymbolicValues {
public:
    SymbolicValues(const Subject& subject, Expressions& expressions, Algebra& algebra, Budget& budget);

    /// The innermost that the run is in, or null.
    LoopVisit* loop = nullptr;

    Cells initialCells();
    Expression undefined(eval::Shape shape) { return expressions_.opaque(hashOf(ir::Op::Undef), shape); }
    /// As simple as it is where `reached` holds.
    Scalars read(ir::ValueId value, Condition reached);
    void define(ir::ValueId value, Scalars scalars);
    void execute(ir::ValueId value, Path& path);

private:
    struct Slot {
        bool isDefined = false;
        Scalars scalars;
        /// For a pointer whose target is known.
        std::shared_ptr<const Address> address;
        /// The loop in whose trips it is expressed.
        LoopVisit* loop = nullptr;
    };

    const Slot& slotOf(ir::ValueId value);
    void defineGlobal(ir::ValueId value);
    void defineVariable(ir::ValueId variable);
    std::pair<Address, Scalars> addressOf(ir::ValueId pointer, Condition reached);
    void access(ir::ValueId chain, Condition reached);
    Scalars pickAmongPlaces(ir::ValueId load, const Address& address, const Scalars& indices);
    Scalars load(ir::ValueId value, Path& path);
    void store(ir::ValueId value, Path& path);
    Expression pick(const Cells& cells, std::uint32_t cell, std::span<const Address::Step> steps,
                    std::span<const Expression> indices);
    void put(Cells& cells, std::uint32_t cell, std::span<const Address::Step> steps, Hash position,
             const Scalars& given);
    std::optional<Scalars> rearrange(ir::ValueId value, std::span<const Scalars> operands);
    Scalars uninterpreted(ir::ValueId value, std::span<const Scalars> operands, Path& path);
    Expression sharedQuadWork(Hash label, Scalars operands, Condition reached);
    Hash labelOf(ir::ValueId value) const;
    /// Of what is said of it beside its op. Zero for most.
    Hash marksOf(ir::ValueId value) const;

    const Subject& subject_;
    const ir::Module& module_;
    Expressions& expressions_;
    Algebra& algebra_;
    Budget& budget_;
    std::vector<Slot> slots_;
    std::uint32_t variablesInMemory_ = 0;
    std::uint32_t globalDepth_ = 0;
    /// Where each derivative or sample was last taken.
    std::unordered_map<Expression, Condition> quadWork_;
};

} // namespace phiscope::compare
