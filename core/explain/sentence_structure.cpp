#include "core/explain/sentence_parts.h"
#include "core/explain/sentence_pattern.h"

namespace phiscope::report {
namespace {

using cf::BranchKind;
using cf::NodeKind;
using trace::StepKind;

bool isAnnounced(const spirv::Module& module, spirv::BlockId header) {
    return module[header].merge && module[module[header].merge].opcode() == spv::Op::OpLoopMerge;
}

void tellConstruct(Phrase& say, const Translation& translation, const trace::Step& step) {
    const cf::Tree& tree = translation.tree;
    const cf::Node& node = tree[step.construct];
    switch (node.kind) {
    case NodeKind::Loop:
        say << node.block
            << (node.hasSeveralEntries ? " is on a cycle that can be entered at several blocks, which becomes one loop"
                : isAnnounced(*translation.spirv, node.block) ? " has an OpLoopMerge, so it heads a loop"
                                                              : " is where a cycle is entered, so it heads a loop");
        if (const spirv::BlockId target = tree[node.children[1]].block) {
            say << " that continues at " << target;
        }
        break;
    case NodeKind::Switch:
        say << node.block << " ends with an OpSwitch, so it heads a switch of " << Count{node.children.size(), "case"};
        break;
    case NodeKind::Dispatch:
        say << "A loop has one way in, so each trip starts with a choice among the cycle's "
            << Count{node.children.size(), "entry", "entries"} << ".";
        return;
    case NodeKind::Region: say << "The paths that part at " << node.block << " form a region"; break;
    default:
        say << node.block
            << (step.isDecision ? " has an OpSelectionMerge, so it heads an if"
                                : " branches two ways, which makes an if with no OpSelectionMerge to go by");
    }
    if (node.merge) {
        say << ". After it comes " << node.merge << ".";
    } else {
        say << ". No run gets to a block after it.";
    }
}

void tellBranch(Phrase& say, const cf::Branch& branch) {
    if (!branch.to) {
        say << branch.from
            << (branch.kind == BranchKind::Return    ? " returns from the function."
                : branch.kind == BranchKind::Discard ? " ends the invocation: a discard."
                                                     : " says that no run gets to its end.");
        return;
    }
    say << branch.from << " branches to " << branch.to;
    if (branch.firstEntry) {
        say << ", which is entry " << std::to_string(branch.entry)
            << " of a cycle. It says so, and goes to the start of that loop.";
        return;
    }
    switch (branch.kind) {
    case BranchKind::Plain: say << ", which nothing around it names: a plain branch."; return;
    case BranchKind::Fallthrough:
        say << ", where another case starts, so " << branch.construct << " falls through.";
        return;
    case BranchKind::Continue: say << ", the continue target of " << branch.construct << ": a "; break;
    case BranchKind::BackEdge: say << ", the header of the loop that it is in: the "; break;
    default:
        say << ", the merge of " << branch.construct
            << (branch.kind == BranchKind::IfBreak ? ", before its list is over: an " : ": a ");
    }
    say.add(cf::nameOf(branch.kind), text::Style::Keyword);
    say << ".";
}

} // namespace

void tellStructure(Phrase& say, const Translation& translation, const trace::Step& step) {
    switch (step.kind) {
    case StepKind::PlaceBlock:
        say << step.construct << " goes into " << translation.tree[step.construct].parent << ".";
        break;
    case StepKind::FindConstruct: tellConstruct(say, translation, step); break;
    case StepKind::ClassifyBranch: tellBranch(say, translation.tree[step.branch()]); break;
    default: tellFromTable(say, translation, step, trace::Family::Structure);
    }
}

} // namespace phiscope::report
