#include "core/cf/build_tree.h"

#include "core/base/reserve.h"
#include "core/cf/classify.h"
#include "core/cf/plan.h"
#include "core/spirv/branches.h"
#include "core/spirv/program_kind.h"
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

/// Each branch climbs the constructs around it. Past SPIR-V's own limit there is room to show a module that breaks it.
constexpr std::uint32_t deepestTree = 4096;

/// No other plan is tried after this.
struct TooDeep : Error {
    explicit TooDeep(const Error& error) : Error(error) {}
};

bool hasMerge(const spirv::Block& block) {
    return static_cast<bool>(block.merge);
}

class TreeBuilder {
public:
    TreeBuilder(const spirv::Module& module, spirv::FunctionId function, const Plan& plan, Tree& tree,
                trace::Recorder& recorder)
        : module_(module), function_(function), plan_(plan), tree_(tree), recorder_(recorder),
          facts_(plan.blocks.size()), firstNode_(tree.nodes.size()) {}

    /// Throws Error if no tree fits the plan.
    void build() {
        const NodeId root = add(NodeKind::Function, {}, facts_.empty() ? BlockId() : plan_.first);
        tree_.functions[function_.index] = root;
        if (facts_.empty()) {
            return;
        }
        pending_.push_back({root, plan_.first});
        while (!pending_.empty()) {
            const Placement next = pending_.back();
            pending_.pop_back();
            place(next.list, next.block);
        }
        for (const NodeId each : switches_) {
            if (tree_.casesInOrder(each).size() != node(each).children.size()) {
                throw module_.errorAt(module_[node(each).block].terminator,
                                      "two cases fall into the same one, or cases fall into each other in a circle");
            }
        }
        for (BlockId block = plan_.first; block.index < plan_.first.index + facts_.size(); ++block.index) {
            if (!plan_[block].isReachable) {
                recorder_.record(
                    {.kind = StepKind::SkipUnreachable, .instruction = module_[block].first, .detail = block.index});
            }
        }
    }

private:
    struct Facts {
        /// Some construct in the tree starts, continues or ends at it, so a branch to it is an exit.
        bool isClaimed = false;
        NodeId startsCase;
    };

    struct Placement {
        NodeId list;
        BlockId block;
    };

    Facts& factsOf(BlockId block) { return facts_[plan_.standIn(block).index - plan_.first.index]; }
    Node& node(NodeId id) { return tree_.nodes[id.index]; }
    BlockId unclaimed(BlockId block) { return block && !factsOf(block).isClaimed ? block : BlockId(); }

    NodeId add(NodeKind kind, NodeId parent, BlockId block) {
        const NodeId id(tree_.nodes.size());
        const auto row = static_cast<std::uint32_t>(parent ? node(parent).children.size() : 0);
        tree_.nodes.push_back({.kind = kind,
                               .parent = parent,
                               .row = row,
                               .function = function_,
                               .block = block,
                               .step = recorder_.upcoming()});
        depths_.push_back(parent ? depths_[parent.index - firstNode_] : 0);
        if (parent) {
            node(parent).children.push_back(id);
        }
        return id;
    }

    /// Adds a construct, and arranges for its merge to be placed behind it once its contents are.
    NodeId addConstruct(NodeKind kind, NodeId list, BlockId header, BlockId merge) {
        const NodeId construct = add(kind, list, header);
        if (++depths_.back() > deepestTree) {
            throw TooDeep(
                module_.errorAt(module_[header].terminator,
                                fmt::format("constructs nest deeper than the limit of {} levels", deepestTree)));
        }
        node(construct).merge = merge;
        if (merge) {
            factsOf(merge).isClaimed = true;
            pending_.push_back({list, merge});
        }
        return construct;
    }

    void announce(NodeId construct) {
        const spirv::Block& header = module_[node(construct).block];
        const NodeKind kind = node(construct).kind;
        const bool isWritten =
            kind == NodeKind::Loop ? static_cast<bool>(header.merge) : plan_[node(construct).block].headsSelection;
        recorder_.record({.kind = StepKind::FindConstruct,
                          .isDecision = isWritten || kind == NodeKind::Loop || kind == NodeKind::Dispatch,
                          .instruction = isWritten ? header.merge : header.terminator,
                          .construct = construct});
    }

    void place(NodeId list, BlockId block) {
        if (tree_.nodeOf(block)) {
            throw module_.errorAt(module_[block].first, "this block is entered from two different constructs, or by a "
                                                        "branch back that no OpLoopMerge announces");
        }
        if (plan_[block].headsLoop && (node(list).kind != NodeKind::Entry || node(list).block != block)) {
            list = openLoop(openRegions(list, block, plan_[block].exits), block);
            if (plan_[block].isEntry()) {
                return openDispatch(list, plan_.tangles[plan_[block].tangle]);
            }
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
        const NodeId loop = addConstruct(NodeKind::Loop, list, header, unclaimed(plan_[header].merge));
        node(loop).hasSeveralEntries = plan_[header].isEntry();
        const NodeId body = add(NodeKind::Body, loop, header);
        const BlockId continueTarget = unclaimed(plan_[header].continueTarget);
        const NodeId continueList = add(NodeKind::Continue, loop, continueTarget);
        if (continueTarget) {
            factsOf(continueTarget).isClaimed = true;
            pending_.push_back({continueList, continueTarget});
        }
        announce(loop);
        return body;
    }

    void openDispatch(NodeId body, const Plan::Tangle& tangle) {
        const NodeId dispatch =
            add(NodeKind::Dispatch, openRegions(body, tangle.entries[0], tangle.joins), tangle.entries[0]);
        for (const BlockId entry : tangle.entries) {
            add(NodeKind::Entry, dispatch, entry);
        }
        for (const NodeId entry : node(dispatch).children | std::views::reverse) {
            pending_.push_back({entry, node(entry).block});
        }
        announce(dispatch);
    }

    void followTerminator(NodeId list, BlockId block) {
        const spirv::Instruction& terminator = module_[module_[block].terminator];
        const Op opcode = terminator.opcode();
        if (opcode != Op::OpBranch && opcode != Op::OpBranchConditional && opcode != Op::OpSwitch) {
            return endPath(list, block);
        }
        const bool isSelection = plan_[block].headsSelection;
        BlockId merge = isSelection ? unclaimed(plan_[block].merge) : BlockId();
        // The blocks that go on after this one's construct, outermost first.
        std::vector<BlockId> joins = plan_[block].joins;
        if (opcode == Op::OpSwitch) {
            // The branch to a switch's merge may have no block of its own, in which to say which entry it is for.
            if (!isSelection && !joins.empty() && !plan_[joins.back()].isEntry()) {
                merge = joins.back();
                joins.pop_back();
            }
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
        if ((node(list).kind != NodeKind::Continue && !isWholeLoop) || plan_[onTrue].isEntry() ||
            plan_[onFalse].isEntry() ||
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
        switches_.push_back(construct);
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
        Branch branch{.from = block, .list = list};
        classifyEnd(module_, tree_, branch);
        node(list).exit = record(branch);
    }

    BranchId addBranch(NodeId list, BlockId from, BlockId to) {
        Branch branch{.from = from, .to = to, .list = list};
        if (plan_[to].isEntry()) {
            branch.firstEntry = plan_.standIn(to);
            branch.entry = plan_[to].entry;
        }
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
        if (branch.kind == BranchKind::Merge && left.block == from && !plan_[from].headsSelection) {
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
    const Plan& plan_;
    Tree& tree_;
    trace::Recorder& recorder_;
    std::vector<Facts> facts_;
    std::size_t firstNode_;
    /// By node from the first on, the constructs that it is or is in.
    std::vector<std::uint32_t> depths_;
    std::vector<NodeId> switches_;
    /// Blocks still to place, the next one last.
    std::vector<Placement> pending_;
};

} // namespace

void buildTree(const spirv::Module& module, spirv::FunctionId function, Tree& tree, trace::Recorder& recorder,
               std::vector<Diagnostic>& diagnostics) {
    tree.functions.resize(module.functions().size());
    tree.blocks.resize(module.blocks().size());
    if (tree.nodes.empty()) {
        reserveTable(tree.nodes, module.blocks().size() * 3);
    }
    Plan plan = writtenPlan(module, function);
    const auto build = [&] { TreeBuilder(module, function, plan, tree, recorder).build(); };
    const auto forget = [&, nodes = tree.nodes.size(), branches = tree.branches.size()] {
        tree.nodes.resize(nodes);
        tree.branches.resize(branches);
        tree.functions[function.index] = {};
        std::ranges::fill(std::span(tree.blocks).subspan(plan.first.index, plan.blocks.size()), NodeId());
    };
    // Three-address code has no merge instructions to follow, and that is no fault of it.
    if (plan.blocks.size() > 1 &&
        std::ranges::none_of(module.blocks().subspan(plan.first.index, plan.blocks.size()), hasMerge) &&
        spirv::programKindOf(module) == spirv::ProgramKind::ThreeAddressCode) {
        plan = inferredPlan(module, function);
        try {
            return build();
        } catch (const Error&) {
            forget();
            throw;
        }
    }
    const auto warn = [&](const Error& cause, std::string_view remedy) {
        Diagnostic& warning = diagnostics.emplace_back(cause.diagnostic());
        warning.severity = Severity::Warning;
        warning.message = fmt::format("the control flow is not structured, so {} from the branches alone: {}", remedy,
                                      warning.message);
    };
    // A tree that does not fit must leave no steps behind.
    try {
        const bool isBuilt = recorder.rehearse(build);
        if (plan.bareBranch) {
            warn(module.errorAt(plan.bareBranch, "this branch has no merge instruction"), "its merge is worked out");
        }
        if (isBuilt) {
            return;
        }
        forget();
    } catch (const TooDeep&) {
        forget();
        throw;
    } catch (const Error& misfit) {
        plan = inferredPlan(module, function);
        warn(misfit, "it is rebuilt");
        forget();
        recorder.record({.kind = StepKind::Restructure,
                         .isDecision = true,
                         .instruction = misfit.diagnostic().instruction,
                         .detail = static_cast<std::uint32_t>(diagnostics.size() - 1)});
    }
    build();
}

} // namespace phiscope::cf
