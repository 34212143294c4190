#include "core/trace/step_table.h"

#include <array>
#include <optional>

namespace phiscope::trace {
namespace {

constexpr Meanings ofVisit(std::string_view value, std::string_view reason = {}) {
    return {.reason = reason,
            .node = "the block that the walk is at",
            .asker = "the block that it came back from",
            .value = value,
            .detail = "the variable"};
}

constexpr auto stepRows = std::to_array<StepInfo>({
    {.kind = StepKind::Phase,
     .name = "start phase",
     .family = Family::Overview,
     .detail = Detail::Phase,
     .meanings = {.detail = "the phase that it opens"}},
    {.kind = StepKind::Function,
     .name = "start function",
     .family = Family::Overview,
     .detail = Detail::Function,
     .meanings = {.node = "the function", .detail = "the same in SPIR-V"}},
    {.kind = StepKind::Finish,
     .name = "finish",
     .family = Family::Overview,
     .detail = Detail::Count,
     .meanings = {.detail = "how many phis there are"}},
    {.kind = StepKind::Fail,
     .name = "fail",
     .family = Family::Overview,
     .detail = Detail::Diagnostic,
     .meanings = {.detail = "why the function was given up"},
     .sentence = "This function cannot be translated: {detail}"},
    {.kind = StepKind::ReadModule, .name = "read module", .family = Family::Overview},
    {.kind = StepKind::PlaceBlock,
     .name = "place block",
     .family = Family::Structure,
     .detail = Detail::Block,
     .meanings = {.construct = "its node in the tree", .detail = "the block"}},
    {.kind = StepKind::FindConstruct,
     .name = "find construct",
     .family = Family::Structure,
     .meanings = {.construct = "the if, loop, switch or region"}},
    {.kind = StepKind::ClassifyBranch,
     .name = "classify branch",
     .family = Family::Structure,
     .detail = Detail::Branch,
     .meanings = {.construct = "the block that branches", .detail = "the branch"}},
    {.kind = StepKind::SkipUnreachable,
     .name = "skip unreachable",
     .family = Family::Structure,
     .detail = Detail::Block,
     .meanings = {.detail = "the block"},
     .sentence = "No run gets to {detail}, so it is left out."},
    {.kind = StepKind::Restructure,
     .name = "restructure",
     .family = Family::Structure,
     .detail = Detail::Diagnostic,
     .meanings = {.detail = "why no tree fits the merge instructions"},
     .sentence = "Warning: {detail}"},
    {.kind = StepKind::StartBlock,
     .name = "start block",
     .family = Family::Translation,
     .meanings = {.construct = "the block in the tree", .node = "the block in the IR"},
     .sentence = "Starting {node} for {construct}."},
    {.kind = StepKind::Translate,
     .name = "translate instruction",
     .family = Family::Translation,
     .traits = {.givesResult = true},
     .meanings = {.node = "the block", .value = "the result"}},
    {.kind = StepKind::Carry,
     .name = "carry instruction",
     .family = Family::Translation,
     .traits = {.givesResult = true},
     .meanings = {.node = "the block", .value = "the result"},
     .sentence = "The IR does not model {instruction}, so it is carried: it keeps its operands, stays in its place and "
                 "is emitted as it came."},
    {.kind = StepKind::Expand,
     .name = "expand formula",
     .family = Family::Translation,
     .traits = {.givesContext = true},
     .meanings = {.node = "the block"}},
    {.kind = StepKind::ExpandPart,
     .name = "part of formula",
     .family = Family::Translation,
     .meanings = {.node = "the block", .value = "the part"},
     .sentence = "Part of {instruction}: {value in full}."},
    {.kind = StepKind::EmptyPhi,
     .name = "empty phi",
     .family = Family::Translation,
     .traits = {.givesResult = true},
     .detail = Detail::Count,
     .meanings = {.node = "the block", .value = "the first phi", .detail = "how many leaves get one"}},
    {.kind = StepKind::AddSelector,
     .name = "add selector",
     .family = Family::Translation,
     .meanings = {.construct = "the loop", .node = "its header", .value = "the phi that picks an entry"},
     .sentence = "The phi {value} in {node} will say which entry of {construct} a run is for. Each branch to an entry "
                 "gives it that entry's number."},
    {.kind = StepKind::OpenConstruct,
     .name = "open construct",
     .family = Family::Translation,
     .meanings = {.construct = "the construct in the tree", .node = "the if or loop, if it needs one"}},
    {.kind = StepKind::OpenOneTripLoop,
     .name = "one-trip loop",
     .family = Family::Translation,
     .meanings = {.construct = "what is left early", .node = "the loop"}},
    {.kind = StepKind::CloseConstruct,
     .name = "close construct",
     .family = Family::Translation,
     .meanings = {.construct = "the construct in the tree", .node = "the construct in the IR"},
     .sentence = "That is the end of {construct}."},
    {.kind = StepKind::Jump,
     .name = "translate branch",
     .family = Family::Translation,
     .detail = Detail::Branch,
     .meanings = {.construct = "the block in the tree",
                  .node = "the block in the IR",
                  .value = "the jump, if it needs one",
                  .detail = "the branch"}},
    {.kind = StepKind::PassExitOn,
     .name = "pass exit on",
     .family = Family::Translation,
     .traits = {.startsPhi = true},
     .detail = Detail::Symbol,
     .meanings = {.node = "the loop that was crossed",
                  .value = "the flag, unless every path needs the jump",
                  .other = "the jump",
                  .detail = "the exit's name"}},
    {.kind = StepKind::ResolvePhi,
     .name = "resolve phi",
     .family = Family::Walk,
     .traits = {.opensWalk = true, .givesContext = true, .startsPhi = true},
     .detail = Detail::Symbol,
     .meanings = {.node = "its block", .value = "the phi", .detail = "the variable"}},
    {.kind = StepKind::FillSource,
     .name = "fill source",
     .family = Family::Walk,
     .meanings = {.node = "the predecessor", .asker = "the phi's block", .value = "the phi", .other = "the source"},
     .sentence = "{value} takes {other} when it comes from {node}."},
    {.kind = StepKind::WalkFound,
     .name = "walk finds",
     .family = Family::Walk,
     .traits = {.isVisit = true, .looksBack = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the answer")},
    {.kind = StepKind::WalkUndefined,
     .name = "walk finds undef",
     .family = Family::Walk,
     .traits = {.isVisit = true, .looksBack = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the answer", "an UndefinedReason")},
    {.kind = StepKind::WalkRemembered,
     .name = "walk remembers",
     .family = Family::Walk,
     .traits = {.isVisit = true, .looksBack = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the answer"),
     .sentence = "{node} was asked before: {detail} is {value} there."},
    {.kind = StepKind::WalkThrough,
     .name = "walk goes through",
     .family = Family::Walk,
     .traits = {.isVisit = true, .looksBack = true, .passesAnswerOn = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the placeholder that is being filled")},
    {.kind = StepKind::WalkSkip,
     .name = "walk skips",
     .family = Family::Walk,
     .traits = {.isVisit = true, .looksBack = true, .passesAnswerOn = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("")},
    {.kind = StepKind::WalkAsk,
     .name = "walk asks",
     .family = Family::Walk,
     .traits = {.isVisit = true, .looksBack = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the placeholder that is being filled")},
    {.kind = StepKind::WalkPlaceholder,
     .name = "place placeholder",
     .family = Family::Walk,
     .traits = {.isVisit = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the empty phi"),
     .sentence = "{node} heads a loop that sets {detail}, and asking its back edge would lead back here. The empty phi "
                 "{value} stands in until the rest is known."},
    {.kind = StepKind::WalkAgree,
     .name = "walk agrees",
     .family = Family::Walk,
     .traits = {.isVisit = true, .concludes = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the answer"),
     .sentence = "The predecessors of {node} agree that {detail} is {value}, so it needs no phi."},
    {.kind = StepKind::WalkPlacePhi,
     .name = "place phi",
     .family = Family::Walk,
     .traits = {.isVisit = true, .concludes = true, .startsPhi = true},
     .detail = Detail::Symbol,
     .meanings = ofVisit("the phi")},
    {.kind = StepKind::RemoveTrivialPhi,
     .name = "remove trivial phi",
     .family = Family::Walk,
     .meanings = {.node = "its block", .value = "the phi", .other = "what takes its place"},
     .sentence = "All sources of {value} in {node} come to {other}, which takes its place."},
    {.kind = StepKind::RepairUse,
     .name = "repair use",
     .family = Family::Walk,
     .traits = {.opensWalk = true, .givesContext = true},
     .meanings = {.node = "the block of the use", .value = "what no longer dominates its use", .other = "the user"},
     .sentence = "{value} is used in {node}, but lowering opened a way there that passes it by. No run takes that way; "
                 "the walk leads the value past it."},
    {.kind = StepKind::Repaired,
     .name = "use repaired",
     .family = Family::Walk,
     .meanings = {.node = "the block of the use", .value = "what was used", .other = "what the walk found"},
     .sentence = "{node} now uses {other} for {value}."},
    {.kind = StepKind::Rebuild,
     .name = "rebuild value",
     .family = Family::Walk,
     .meanings = {.node = "the block of the use", .value = "what was used", .other = "its copy there"}},
    {.kind = StepKind::PromoteVariable,
     .name = "promote variable",
     .family = Family::Pass,
     .traits = {.givesContext = true},
     .detail = Detail::Count,
     .meanings = {.value = "the variable", .detail = "how many accesses it has"}},
    {.kind = StepKind::KeepVariable,
     .name = "keep variable",
     .family = Family::Pass,
     .meanings = {.reason = "a KeepReason", .value = "the variable", .other = "the instruction to blame"}},
    {.kind = StepKind::ReadVariable,
     .name = "read variable",
     .family = Family::Pass,
     .traits = {.opensWalk = true, .givesContext = true},
     .detail = Detail::Symbol,
     .meanings = {.node = "its block", .value = "the load", .detail = "the variable"},
     .sentence = "{node} reads {detail} before it sets it. The walk starts here."},
    {.kind = StepKind::ReplaceLoad,
     .name = "replace load",
     .family = Family::Pass,
     .detail = Detail::Symbol,
     .meanings = {.node = "its block", .value = "the load", .other = "what takes its place", .detail = "the variable"},
     .sentence = "The load of {detail} in {node} gives way to {other}."},
    {.kind = StepKind::RemoveStore,
     .name = "remove store",
     .family = Family::Pass,
     .detail = Detail::Symbol,
     .meanings = {.node = "its block", .value = "the store", .other = "what it stored", .detail = "the variable"},
     .sentence = "From here on in {node}, {detail} is {other}. The store goes."},
    {.kind = StepKind::RemoveVariable,
     .name = "remove variable",
     .family = Family::Pass,
     .meanings = {.value = "the variable"}},
    {.kind = StepKind::RemoveDead,
     .name = "remove dead",
     .family = Family::Pass,
     .meanings = {.construct = "the construct in the tree",
                  .node = "the value's block, or else the construct or function that goes",
                  .value = "the value that goes"}},
    {.kind = StepKind::InlineCall,
     .name = "inline call",
     .family = Family::Pass,
     .meanings = {.node = "the one-trip loop around the copy", .value = "the call", .other = "its result now"}},
    {.kind = StepKind::KeepCall,
     .name = "keep call",
     .family = Family::Pass,
     .meanings = {.reason = "a KeepReason", .value = "the call"}},
    {.kind = StepKind::Fold,
     .name = "fold value",
     .family = Family::Pass,
     .meanings = {.reason = "a FoldReason", .value = "what goes", .other = "what takes its place"}},
    {.kind = StepKind::FoldBranch,
     .name = "fold branch",
     .family = Family::Pass,
     .meanings = {.construct = "the construct in the tree",
                  .node = "the construct that goes",
                  .value = "its constant condition"}},
    {.kind = StepKind::Reuse,
     .name = "reuse value",
     .family = Family::Pass,
     .meanings = {.node = "its block", .value = "what goes", .other = "the earlier value"},
     .sentence = "{value in full} was computed before on every path, as {other}."},
    {.kind = StepKind::Divergent,
     .name = "find divergence",
     .family = Family::Backend,
     .meanings = {.reason = "an analysis::DivergenceReason",
                  .construct = "the construct in the tree",
                  .node = "the value's block, or else the construct that diverges",
                  .asker = "the construct to blame",
                  .value = "the value that diverges",
                  .other = "the value to blame"}},
    {.kind = StepKind::PeakPressure,
     .name = "peak pressure",
     .family = Family::Backend,
     .detail = Detail::Count,
     .meanings = {.node = "its block", .value = "where the most registers are live", .detail = "how many"}},
    {.kind = StepKind::ParallelCopy,
     .name = "parallel copy",
     .family = Family::Backend,
     .detail = Detail::Count,
     .meanings = {.node = "the block that ends with the copy",
                  .asker = "the block of the phis",
                  .detail = "how many values are copied"}},
    {.kind = StepKind::Move,
     .name = "move value",
     .family = Family::Backend,
     .meanings = {.reason = "a MoveReason",
                  .node = "the block that ends with the copy",
                  .asker = "the block of the phis",
                  .value = "the destination",
                  .other = "the source"}},
    {.kind = StepKind::Rewrite,
     .name = "rewrite",
     .family = Family::Pass,
     .traits = {.givesContext = true},
     .detail = Detail::Narration,
     .meanings = {.reason = "1 if an algorithm's picture is laid out anew from it on",
                  .node = "the first block or construct that it names",
                  .value = "the first value that it names",
                  .other = "the second",
                  .detail = "its sentence"},
     .sentence = "{detail}"},
    {.kind = StepKind::UntoldChanges,
     .name = "untold changes",
     .family = Family::Pass,
     .sentence = "The pass made these last changes and gave no account of them."},
    {.kind = StepKind::RollBack,
     .name = "roll back",
     .family = Family::Pass,
     .detail = Detail::Diagnostic,
     .meanings = {.detail = "what went wrong"},
     .sentence = "The IR is put back as it was, since {detail}"},
});

constexpr bool eachRowIsAtItsKind() {
    for (std::size_t index = 0; index < stepRows.size(); ++index) {
        if (static_cast<std::size_t>(stepRows[index].kind) != index) {
            return false;
        }
    }
    return true;
}
static_assert(eachRowIsAtItsKind(), "a new kind goes at the end of both the enum and the table");

std::optional<std::uint32_t> detailAs(const Step& step, Detail wanted) {
    return info(step.kind).detail == wanted ? std::optional(step.detail) : std::nullopt;
}

template <typename Id>
Id idFrom(const Step& step, Detail wanted) {
    return Id(detailAs(step, wanted).value_or(Id::noIndex));
}

} // namespace

std::span<const StepInfo> stepTable() {
    return stepRows;
}

const StepInfo& info(StepKind kind) {
    return stepRows.at(static_cast<std::size_t>(kind));
}

bool startsPhi(const Step& step) {
    return info(step.kind).traits.startsPhi && step.value;
}

bool Step::isWalk() const {
    return info(kind).traits.isVisit;
}

spirv::FunctionId Step::function() const {
    return idFrom<spirv::FunctionId>(*this, Detail::Function);
}

spirv::BlockId Step::block() const {
    return idFrom<spirv::BlockId>(*this, Detail::Block);
}

cf::BranchId Step::branch() const {
    return idFrom<cf::BranchId>(*this, Detail::Branch);
}

ir::SymbolId Step::symbol() const {
    return idFrom<ir::SymbolId>(*this, Detail::Symbol);
}

std::uint32_t Step::count() const {
    return detailAs(*this, Detail::Count).value_or(0);
}

std::size_t Step::phaseIndex() const {
    return detailAs(*this, Detail::Phase).value_or(UINT32_MAX);
}

std::size_t Step::diagnosticIndex() const {
    return detailAs(*this, Detail::Diagnostic).value_or(UINT32_MAX);
}

std::size_t Step::narrationIndex() const {
    return detailAs(*this, Detail::Narration).value_or(UINT32_MAX);
}

} // namespace phiscope::trace
