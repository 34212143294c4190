#include "core/cf/build_tree.h"

#include "core/cf/classify.h"
#include "core/cf/flow_graph.h"
#include "core/spirv/branches.h"
#include "core/trace/recorder.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <ranges>

namespace phiscope::cf {
namespace {

using spirv::BlockId;
using spv::Op;
using trace::StepKind;

class TreeBuilder {
public:
    TreeBuilder(const spirv::Module& module, spirv::FunctionId function, Tree& tree, trace::Recorder& recorder)
        : module_(module), function_(function), tree_(tree), recorder_(recorder), facts_(module[function].blockCount) {}

    void build() {
        const NodeId root =
            add(NodeKind::Function, {}, module_[function_].blockCount != 0 ? module_[function_].firstBlock : BlockId());
        tree_.functions[function_.index] = root;
        if (facts_.empty()) {
            return;
        }
        survey(inputGraph(module_, function_));
        pending_.push_back({root, module_[function_].firstBlock});
        while (!pending_.empty()) {
            const Placement next = pending_.back();
            pending_.pop_back();
            place(next.list, next.block);
        }
        for (std::uint32_t index = 0; index < facts_.size(); ++index) {
            if (const BlockId block(module_[function_].firstBlock.index + index); !facts_[index].isReachable) {
                recorder_.record(
                    {.kind = StepKind::SkipUnreachable, .instruction = module_[block].first, .detail = block.index});
            }
        }
    }

private:
    struct Facts {
        bool isReachable = false;
        /// Some construct in the tree starts, continues or ends at it, so a branch to it is an exit.
        bool isClaimed = false;
        NodeId startsCase;
        /// The blocks that it immediately dominates where paths meet with no merge instruction to say so, last first.
        std::vector<BlockId> unnamedJoins;
    };

    struct Placement {
        NodeId list;
        BlockId block;
    };

    Facts& factsOf(BlockId block) { return facts_[block.index - module_[function_].firstBlock.index]; }
    Node& node(NodeId id) { return tree_.nodes[id.index]; }

    /// A block that a merge instruction names, if it is one of this function's that a run can get to.
    BlockId namedBy(BlockId header, std::size_t operand) {
        const spirv::InstructionId merge = module_[header].merge;
        const BlockId block = merge ? module_.blockLabelled(module_[merge].operand(operand)) : BlockId();
        return block && module_[block].function == function_ && factsOf(block).isReachable ? block : BlockId();
    }
    bool hasMerge(BlockId block, Op opcode) const {
        return module_[block].merge && module_[module_[block].merge].opcode() == opcode;
    }
    BlockId unclaimed(BlockId block) { return block && !factsOf(block).isClaimed ? block : BlockId(); }

    void survey(const InputGraph& input) {
        for (const BlockId block : input.blocks) {
            factsOf(block).isReachable = true;
        }
        std::vector<bool> isNamed(facts_.size());
        const auto name = [&](BlockId block) {
            if (block) {
                isNamed[block.index - module_[function_].firstBlock.index] = true;
            }
        };
        for (const BlockId block : input.blocks) {
            name(namedBy(block, 0));
            name(hasMerge(block, Op::OpLoopMerge) ? namedBy(block, 1) : BlockId());
            if (const auto& terminator = module_[module_[block].terminator]; terminator.opcode() == Op::OpSwitch) {
                spirv::forEachTarget(terminator, [&](spirv::Id label) { name(module_.blockLabelled(label)); });
            }
        }
        for (auto number = static_cast<FlowGraph::Block>(input.blocks.size()); number-- > 0;) {
            const BlockId block = input.blocks[number];
            const auto sources = input.graph.predecessors(number);
            if (sources.size() > 1 && sources[1] < number &&
                !isNamed[block.index - module_[function_].firstBlock.index]) {
                factsOf(input.blocks[input.graph.immediateDominator(number)]).unnamedJoins.push_back(block);
            }
        }
    }

    NodeId add(NodeKind kind, NodeId parent, BlockId block) {
        const NodeId id(tree_.nodes.size());
        const auto row = static_cast<std::uint32_t>(parent ? node(parent).children.size() : 0);
        tree_.nodes.push_back({.kind = kind,
                               .parent = parent,
                               .row = row,
                               .function = function_,
                               .block = block,
                               .step = recorder_.upcoming()});
        if (parent) {
            node(parent).children.push_back(id);
        }
        return id;
    }

    /// Adds a construct, and arranges for its merge to be placed behind it once its contents are.
    NodeId addConstruct(NodeKind kind, NodeId list, BlockId header, BlockId merge) {
        const NodeId construct = add(kind, list, header);
        node(construct).merge = merge;
        if (merge) {
            factsOf(merge).isClaimed = true;
            pending_.push_back({list, merge});
        }
        return construct;
    }

    void announce(NodeId construct) {
        const spirv::Block& header = module_[node(construct).block];
        const bool isWritten = hasMerge(
            node(construct).block, node(construct).kind == NodeKind::Loop ? Op::OpLoopMerge : Op::OpSelectionMerge);
        recorder_.record({.kind = StepKind::FindConstruct,
                          .isDecision = isWritten,
                          .instruction = isWritten ? header.merge : header.terminator,
                          .construct = construct});
    }

    void place(NodeId list, BlockId block) {
        if (tree_.nodeOf(block)) {
            throw module_.errorAt(module_[block].first, "this block is entered from two different constructs, or by a "
                                                        "branch back that no OpLoopMerge announces");
        }
        if (hasMerge(block, Op::OpLoopMerge)) {
            list = openLoop(list, block);
        }
        const NodeId placed = add(NodeKind::Block, list, block);
        tree_.blocks[block.index] = placed;
        node(placed).firstBranch = BranchId(tree_.branches.size());
        recorder_.record({.kind = StepKind::PlaceBlock,
                          .instruction = module_[block].first,
                          .construct = placed,
                          .detail = block.index});
        followTerminator(list, block);
    }

    /// Returns the loop's body.
    NodeId openLoop(NodeId list, BlockId header) {
        factsOf(header).isClaimed = true;
        const NodeId loop = addConstruct(NodeKind::Loop, list, header, unclaimed(namedBy(header, 0)));
        const NodeId body = add(NodeKind::Body, loop, header);
        const BlockId continueTarget = unclaimed(namedBy(header, 1));
        const NodeId continueList = add(NodeKind::Continue, loop, continueTarget);
        if (continueTarget) {
            factsOf(continueTarget).isClaimed = true;
            pending_.push_back({continueList, continueTarget});
        }
        announce(loop);
        return body;
    }

    void followTerminator(NodeId list, BlockId block) {
        const spirv::Instruction& terminator = module_[module_[block].terminator];
        const Op opcode = terminator.opcode();
        if (opcode != Op::OpBranch && opcode != Op::OpBranchConditional && opcode != Op::OpSwitch) {
            return endPath(list, block);
        }
        const bool isSelection = hasMerge(block, Op::OpSelectionMerge);
        const BlockId merge = isSelection ? unclaimed(namedBy(block, 0)) : BlockId();
        // The blocks that go on after this one's construct, outermost first.
        std::vector<BlockId> joins = factsOf(block).unnamedJoins;
        if (opcode == Op::OpSwitch) {
            return openSwitch(openRegions(list, block, joins), block, merge);
        }
        if (merge) {
            joins.insert(joins.begin(), merge);
        }
        const BlockId onTrue = module_.blockLabelled(terminator.operand(opcode == Op::OpBranch ? 0 : 1));
        const BlockId onFalse = opcode == Op::OpBranch ? onTrue : module_.blockLabelled(terminator.operand(2));
        if (onTrue == onFalse) {
            const NodeId inner = openRegions(list, block, joins);
            return enter(inner, addBranch(inner, block, onTrue));
        }
        if (joins.empty() && closesLoop(list, block, onTrue, onFalse)) {
            return;
        }
        BlockId ifMerge;
        if (!joins.empty()) {
            ifMerge = joins.back();
            joins.pop_back();
        } else if (!isSelection && factsOf(onTrue).isClaimed != factsOf(onFalse).isClaimed) {
            // A conditional exit: the other side is simply what comes next.
            ifMerge = factsOf(onTrue).isClaimed ? onFalse : onTrue;
        }
        const NodeId construct = addConstruct(NodeKind::If, openRegions(list, block, joins), block, ifMerge);
        const NodeId thenList = add(NodeKind::Then, construct, block);
        const NodeId elseList = add(NodeKind::Else, construct, block);
        announce(construct);
        const BranchId thenBranch = addBranch(thenList, block, onTrue);
        enter(elseList, addBranch(elseList, block, onFalse));
        enter(thenList, thenBranch);
    }

    /// Returns the innermost.
    NodeId openRegions(NodeId list, BlockId header, std::span<const BlockId> joins) {
        for (const BlockId join : joins) {
            list = addConstruct(NodeKind::Region, list, header, join);
            announce(list);
        }
        return list;
    }

    /// Handles a conditional back edge, which becomes its loop's exit condition.
    bool closesLoop(NodeId list, BlockId block, BlockId onTrue, BlockId onFalse) {
        const NodeId loop = node(list).parent;
        const bool isWholeLoop = node(list).kind == NodeKind::Body && node(loop).block == block;
        if ((node(list).kind != NodeKind::Continue && !isWholeLoop) ||
            std::minmax(onTrue, onFalse) != std::minmax(node(loop).block, node(loop).merge)) {
            return false;
        }
        for (const BlockId target : {onTrue, onFalse}) {
            const bool repeats = target == node(loop).block;
            const BranchId branch = record({.kind = repeats ? BranchKind::BackEdge : BranchKind::LoopBreak,
                                            .from = block,
                                            .to = target,
                                            .list = list,
                                            .construct = loop,
                                            .isTail = true});
            (repeats ? node(list).exit : node(loop).exitOnBackEdge) = branch;
        }
        return true;
    }

    void openSwitch(NodeId list, BlockId header, BlockId merge) {
        const spirv::Instruction& terminator = module_[module_[header].terminator];
        const BlockId defaultTarget = module_.blockLabelled(terminator.operand(1));
        std::map<BlockId, std::vector<std::uint64_t>> literals{{defaultTarget, {}}};
        for (const spirv::SwitchCase& each : spirv::switchCases(terminator)) {
            literals[module_.blockLabelled(each.target)].push_back(each.literal);
        }
        const NodeId construct = addConstruct(NodeKind::Switch, list, header, merge);
        // With no default, whatever no case takes goes to the merge anyway.
        const bool defaultIsMerge = defaultTarget == merge;
        if (defaultIsMerge) {
            literals.erase(merge);
        }
        for (auto& [target, values] : literals) {
            Node& added = node(add(NodeKind::Case, construct, target));
            added.isDefault = target == defaultTarget;
            added.literals = std::move(values);
        }
        announce(construct);

        const std::size_t firstBranch = tree_.branches.size();
        for (const NodeId each : node(construct).children) {
            addBranch(each, header, node(each).block);
        }
        for (const NodeId each : node(construct).children | std::views::reverse) {
            if (!node(each).exit) {
                factsOf(node(each).block).isClaimed = true;
                factsOf(node(each).block).startsCase = each;
            }
            enter(each, BranchId(firstBranch + node(each).row));
        }
        if (defaultIsMerge) {
            record({.kind = BranchKind::SwitchBreak,
                    .from = header,
                    .to = merge,
                    .list = construct,
                    .construct = construct});
        }
    }

    void endPath(NodeId list, BlockId block) {
        const spirv::Instruction& last = module_[module_[block].terminator];
        if (last.result() != 0 || last.opcode() == Op::OpStore || module_[block].terminator == module_[block].merge) {
            throw module_.errorAt(module_[block].terminator, "the block ends here without a branch or a return");
        }
        Branch branch{.from = block, .list = list};
        classifyEnd(module_, tree_, branch);
        node(list).exit = record(branch);
    }

    BranchId addBranch(NodeId list, BlockId from, BlockId to) {
        Branch branch{.from = from, .to = to, .list = list};
        if (!factsOf(to).isClaimed) {
            return record(branch);
        }
        classifyExit(module_, tree_, factsOf(to).startsCase, branch);
        Node& left = node(branch.construct);
        if (branch.kind == BranchKind::Fallthrough) {
            left.merge = to;
        }
        if (!branch.isTail && (branch.kind == BranchKind::IfBreak || branch.kind == BranchKind::Fallthrough)) {
            left.isLeftEarly = true;
        }
        if (branch.kind == BranchKind::Merge && left.block == from && !hasMerge(from, Op::OpSelectionMerge)) {
            branch.kind = BranchKind::Plain;
        }
        return node(list).exit = record(branch);
    }

    /// Arranges for a branch's target to be placed, unless the branch ends its list.
    void enter(NodeId list, BranchId branch) {
        if (node(list).exit != branch) {
            pending_.push_back({list, tree_[branch].to});
        }
    }

    BranchId record(Branch branch) {
        const BranchId id(tree_.branches.size());
        branch.step = recorder_.upcoming();
        tree_.branches.push_back(branch);
        const NodeId block = tree_.nodeOf(branch.from);
        ++node(block).branchCount;
        const bool isOrdinary = branch.kind == BranchKind::Plain || branch.kind == BranchKind::Merge ||
                                (branch.kind == BranchKind::Continue && branch.isTail) ||
                                (branch.kind == BranchKind::Return && node(branch.list).kind == NodeKind::Function);
        recorder_.record({.kind = StepKind::ClassifyBranch,
                          .isDecision = !isOrdinary,
                          .instruction = module_[branch.from].terminator,
                          .construct = block,
                          .detail = id.index});
        return id;
    }

    const spirv::Module& module_;
    spirv::FunctionId function_;
    Tree& tree_;
    trace::Recorder& recorder_;
    std::vector<Facts> facts_;
    /// Blocks still to place, the next one last.
    std::vector<Placement> pending_;
};

} // namespace

void buildTree(const spirv::Module& module, spirv::FunctionId function, Tree& tree, trace::Recorder& recorder) {
    tree.functions.resize(module.functions().size());
    tree.blocks.resize(module.blocks().size());
    tree.nodes.reserve(module.blocks().size() * 3);
    TreeBuilder(module, function, tree, recorder).build();
}

} // namespace phiscope::cf
