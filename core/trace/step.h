#pragma once

#include "core/base/ids.h"

namespace phiscope::trace {

/// Each comment names the fields that the kind fills, beyond `instruction`, which all do where they can.
enum class StepKind : std::uint8_t {
    /// Opens a phase. `detail` is its index in `History::phases`.
    Phase,
    /// Opens the work on a function within a phase. `detail` is the function's index.
    Function,
    /// The last step of all, inside the backend phase. `detail` is how many phis there are.
    Finish,
    /// A function could not be translated. `detail` is the index of the diagnostic.
    Fail,

    ReadModule,

    // Structure. `construct` is the tree node, and `detail` the branch or the block.
    PlaceBlock,
    FindConstruct,
    ClassifyBranch,
    SkipUnreachable,
    /// No tree fits the merge instructions, so it is made from the branches alone. `detail` is the warning's index.
    Restructure,

    // Translation. `node` is the IR block or construct, `construct` the tree node, `value` the result.
    StartBlock,
    Translate,
    Carry,
    /// Opens the steps of a formula.
    Expand,
    ExpandPart,
    EmptyPhi,
    /// The empty phi `value` will say which entry of the loop `construct` a run is for.
    AddSelector,
    OpenConstruct,
    OpenOneTripLoop,
    CloseConstruct,
    /// `detail` is the branch, and `value` its jump if it needs one.
    Jump,
    /// `value` is the flag, none if every path needs the jump `other`; `node` is the loop that was crossed.
    PassExitOn,

    /// Opens the second pass over the phi `value`.
    ResolvePhi,
    /// The phi `value` takes `other` from the block `node`.
    FillSource,

    // The walk. It is at the block `node`, having come back from `asker`, about the symbol `detail`.
    // `value` is the answer, where there is one yet.
    WalkFound,
    /// `reason` is an UndefinedReason.
    WalkUndefined,
    WalkRemembered,
    /// Opens the visit to its only predecessor.
    WalkThrough,
    /// Opens the visit to a dominator, passing over constructs that have nothing to say.
    WalkSkip,
    /// Opens the visits to its several predecessors.
    WalkAsk,
    WalkPlaceholder,
    WalkAgree,
    WalkPlacePhi,
    /// `other` takes the place of the phi `value`.
    RemoveTrivialPhi,

    /// Opens the walk from a use in `node` of `value`, whose definition no longer dominates it.
    RepairUse,
    /// `other` now stands for `value` in `node`: found by the walk, or made again there.
    Repaired,
    Rebuild,

    /// Opens the work on the variable `value`.
    PromoteVariable,
    /// `reason` is a KeepReason, and `other` the instruction to blame.
    KeepVariable,
    /// Opens the walk for the load `value` in `node`.
    ReadVariable,
    /// `other` takes the place of the load `value`.
    ReplaceLoad,
    /// The store `value` of `other` goes.
    RemoveStore,
    RemoveVariable,

    /// `value`, or else the construct or function `node`.
    RemoveDead,
    /// The call `value`, whose result is now `other`.
    InlineCall,
    /// `reason` is a KeepReason.
    KeepCall,
    /// `other` takes the place of `value`. `reason` is a FoldReason.
    Fold,
    /// The construct `node` goes, since its condition `value` is constant or it is never left early.
    FoldBranch,
    /// The earlier `other` takes the place of `value`.
    Reuse,

    // The backend.
    /// `value`, or the construct `node`, can differ between invocations because of `other`. `reason` says how.
    Divergent,
    /// The most registers are live at `value`; `detail` is how many.
    PeakPressure,
    /// The phis of `asker` become a parallel copy at the end of `node`; `detail` is how many copies.
    ParallelCopy,
    /// One move of that copy: `other` into `value`. `reason` is a MoveReason.
    Move,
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
    std::uint32_t detail = 0;

    // Filled when it is recorded.
    StepId parent;
    std::uint32_t editsEnd = 0;

    bool isWalk() const { return kind >= StepKind::WalkFound && kind <= StepKind::WalkPlacePhi; }
};

} // namespace phiscope::trace
