#pragma once

#include "core/base/ids.h"

namespace phiscope::trace {

/// `core/trace/step_table.h` gives the family, traits, fields and sentence of each. Their order means nothing.
enum class StepKind : std::uint8_t {
    Phase,
    Function,
    Finish,
    Fail,

    ReadModule,

    PlaceBlock,
    FindConstruct,
    ClassifyBranch,
    SkipUnreachable,
    Restructure,

    StartBlock,
    Translate,
    Carry,
    Expand,
    ExpandPart,
    EmptyPhi,
    AddSelector,
    OpenConstruct,
    OpenOneTripLoop,
    CloseConstruct,
    Jump,
    PassExitOn,

    ResolvePhi,
    FillSource,

    WalkFound,
    WalkUndefined,
    WalkRemembered,
    WalkThrough,
    WalkSkip,
    WalkAsk,
    WalkPlaceholder,
    WalkAgree,
    WalkPlacePhi,
    RemoveTrivialPhi,

    RepairUse,
    Repaired,
    Rebuild,

    PromoteVariable,
    KeepVariable,
    ReadVariable,
    ReplaceLoad,
    RemoveStore,
    RemoveVariable,

    RemoveDead,
    InlineCall,
    KeepCall,
    Fold,
    FoldBranch,
    Reuse,

    Divergent,
    PeakPressure,
    ParallelCopy,
    Move,

    /// Any change or finding, with a sentence of its own.
    Rewrite,
    UntoldChanges,
    RollBack,
};

enum class UndefinedReason : std::uint8_t { NeverSet, NotAParent, BeforeDefinition };

enum class KeepReason : std::uint8_t {
    PassedToCall,
    Escapes,
    DynamicIndex,
    TypeCannotBePhi,
    TooManyLeaves,
    Volatile,
    DiscardInContinue,
    TooLarge,
    Recursive,
    NoBody,
    DontInline,
};

enum class FoldReason : std::uint8_t { Constant, Copy, PartOfComposite, Algebra, ConstantCondition };

enum class MoveReason : std::uint8_t { Plain, SaveForCycle, FromSaved };

/// One decision: what it concerns, and through `editsEnd` what it changed. Its sentence is made on demand.
/// The module at a step is the module after that step's edits. A step that opens others comes before them.
struct Step {
    StepKind kind = StepKind::Phase;
    std::uint8_t reason = 0;
    /// Worth stopping at. Next and Play pass over the rest unless they are asked for every step.
    bool isDecision = false;
    spirv::InstructionId instruction;
    cf::NodeId construct;
    ir::NodeId node;
    ir::NodeId asker;
    ir::ValueId value;
    ir::ValueId other;
    /// Read it through the functions below.
    std::uint32_t detail = 0;

    // Filled when it is recorded.
    StepId parent;
    std::uint32_t editsEnd = 0;

    /// Whether it is a visit of the walk.
    bool isWalk() const;

    // Each is none, or zero, for a kind whose `detail` holds something else.
    spirv::FunctionId function() const;
    spirv::BlockId block() const;
    cf::BranchId branch() const;
    ir::SymbolId symbol() const;
    std::uint32_t count() const;
    // Into `History::phases`, `Translation::diagnostics` and `History::narrations`. For other kinds, past any end.
    std::size_t phaseIndex() const;
    std::size_t diagnosticIndex() const;
    std::size_t narrationIndex() const;
};

} // namespace phiscope::trace
