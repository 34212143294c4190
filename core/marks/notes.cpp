#include "core/marks/notes.h"

#include "core/explain/ref_text.h"
#include "core/ir/printer.h"
#include "core/marks/breakpoint.h"

#include <fmt/format.h>

namespace phiscope::report {
namespace {

using Kind = Anchor::Kind;

Kind kindOf(const Target& target) {
    return target.step                                        ? Kind::Step
           : std::holds_alternative<cf::NodeId>(target.ref)   ? Kind::TreeNode
           : std::holds_alternative<cf::BranchId>(target.ref) ? Kind::Branch
           : std::holds_alternative<ir::ValueId>(target.ref)  ? Kind::Value
           : std::holds_alternative<ir::NodeId>(target.ref)   ? Kind::IrNode
                                                              : Kind::Instruction;
}

Target targetAt(Kind kind, std::size_t index) {
    switch (kind) {
    case Kind::Instruction: return {spirv::InstructionId(index)};
    case Kind::TreeNode: return {cf::NodeId(index)};
    case Kind::Branch: return {cf::BranchId(index)};
    case Kind::Value: return {ir::ValueId(index)};
    case Kind::IrNode: return {ir::NodeId(index)};
    case Kind::Step: return {.step = trace::StepId(index)};
    }
    return {};
}

} // namespace

Anchors::Anchors(const Translation& translation) : translation_(translation), homes_(translation.ir.valueCount()) {
    for (const ir::Edit& edit : translation.history.edits) {
        if (edit.kind == ir::EditKind::InsertValue && !homes_[edit.target]) {
            homes_[edit.target] = ir::NodeId(edit.slot);
        }
    }
}

std::size_t Anchors::countOf(Kind kind) const {
    switch (kind) {
    case Kind::Instruction: return translation_.spirv->instructions().size();
    case Kind::TreeNode: return translation_.tree.nodes.size();
    case Kind::Branch: return translation_.tree.branches.size();
    case Kind::Value: return translation_.ir.valueCount();
    case Kind::IrNode: return translation_.ir.nodeCount();
    case Kind::Step: return translation_.history.steps.size();
    }
    return 0;
}

spirv::InstructionId Anchors::placeOf(cf::NodeId node) const {
    const cf::Tree& tree = translation_.tree;
    while (node && !tree[node].block && tree[node].parent) {
        node = tree[node].parent;
    }
    const spirv::Module& module = *translation_.spirv;
    return !node              ? spirv::InstructionId()
           : tree[node].block ? module[tree[node].block].first
                              : module[tree[node].function].first;
}

spirv::InstructionId Anchors::placeOf(ir::NodeId id) const {
    const ir::Node node = id ? translation_.ir[id] : ir::Node();
    const spirv::Module& module = *translation_.spirv;
    return node.kind == ir::NodeKind::Function ? module[spirv::FunctionId(node.number)].first
           : node.from.ends                    ? module[node.from.ends].first
                                               : placeOf(node.from.construct);
}

spirv::InstructionId Anchors::originOf(const Target& target) const {
    switch (kindOf(target)) {
    case Kind::Instruction: return std::get<spirv::InstructionId>(target.ref);
    case Kind::TreeNode: return placeOf(std::get<cf::NodeId>(target.ref));
    case Kind::Branch:
        return (*translation_.spirv)[translation_.tree[std::get<cf::BranchId>(target.ref)].from].terminator;
    case Kind::Value: return translation_.ir[std::get<ir::ValueId>(target.ref)].origin;
    case Kind::IrNode: return placeOf(std::get<ir::NodeId>(target.ref));
    case Kind::Step: return translation_.history[target.step].instruction;
    }
    return {};
}

Anchor Anchors::withoutRepeat(const Target& target) const {
    Anchor anchor{.kind = kindOf(target), .instruction = originOf(target)};
    const ir::Module& module = translation_.ir;
    if (target.step) {
        const trace::Step& step = translation_.history[target.step];
        anchor.what = nameOf(step.kind);
        anchor.phase = translation_.history.phaseOf(target.step).name;
        anchor.place = step.node ? placeOf(step.node) : placeOf(step.construct);
    } else if (const auto* value = std::get_if<ir::ValueId>(&target.ref)) {
        // A constant that translation made comes from no instruction, and is known by its value.
        anchor.what = anchor.instruction || !module[*value].flags.global ? ir::opName(module, *value)
                                                                         : ir::valueName(module, *value);
        anchor.place = module[*value].op == ir::Op::Phi ? placeOf(homes_[value->index]) : spirv::InstructionId();
    } else if (const auto* node = std::get_if<ir::NodeId>(&target.ref)) {
        anchor.what = ir::nameOf(module[*node].kind);
    } else if (const auto* construct = std::get_if<cf::NodeId>(&target.ref)) {
        anchor.what = cf::nameOf(translation_.tree[*construct].kind);
    } else if (const auto* branch = std::get_if<cf::BranchId>(&target.ref);
               branch != nullptr && translation_.tree[*branch].to) {
        anchor.place = (*translation_.spirv)[translation_.tree[*branch].to].first;
    }
    return anchor;
}

Anchor Anchors::of(const Target& target) const {
    Anchor anchor = withoutRepeat(target);
    std::uint32_t repeat = 0;
    for (std::size_t index = 0; targetAt(anchor.kind, index) != target; ++index) {
        const Target other = targetAt(anchor.kind, index);
        repeat += originOf(other) == anchor.instruction && withoutRepeat(other) == anchor ? 1 : 0;
    }
    anchor.repeat = repeat;
    return anchor;
}

Target Anchors::find(const Note& note) const {
    Anchor wanted = note.anchor;
    std::uint32_t toPass = std::exchange(wanted.repeat, 0);
    for (std::size_t index = 0, count = note.isOrphan ? 0 : countOf(wanted.kind); index < count; ++index) {
        const Target target = targetAt(wanted.kind, index);
        if (originOf(target) == wanted.instruction && withoutRepeat(target) == wanted && toPass-- == 0) {
            return target;
        }
    }
    return {};
}

std::vector<PlacedNote> placeNotes(const Translation& translation, std::span<const Note> notes) {
    std::vector<PlacedNote> placed;
    if (!notes.empty()) {
        const Anchors anchors(translation);
        for (const Note& note : notes) {
            placed.push_back({note, anchors.find(note)});
        }
    }
    return placed;
}

std::string describeTarget(const Translation& translation, const spirv::Listing& listing, const PlacedNote& note) {
    if (const trace::StepId step = note.target.step) {
        return fmt::format("step {}: {}", step.index + 1, nameOf(translation.history[step].kind));
    }
    return note.target ? printRef(translation, listing, note.target.ref).text()
                       : "gone from this translation: " + note.note.label;
}

} // namespace phiscope::report
