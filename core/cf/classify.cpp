#include "core/cf/classify.h"

#include "core/spirv/module.h"

#include <fmt/format.h>
#include <optional>
#include <utility>

namespace phiscope::cf {
namespace {

constexpr std::size_t mostConstructsNamed = 8;

std::string labelOf(const spirv::Module& module, spirv::BlockId block) {
    const std::string_view name = module.name(module[block].label);
    return name.empty() ? fmt::format("%{}", module[block].label) : fmt::format("%{}", name);
}

std::string chainFrom(const spirv::Module& module, const Tree& tree, NodeId list) {
    std::string chain;
    std::size_t named = 0;
    for (NodeId at = list; tree[at].kind != NodeKind::Function && named < mostConstructsNamed; at = tree[at].parent) {
        const Node& node = tree[at];
        if (node.kind <= NodeKind::Region) {
            chain += fmt::format("the {} at {}{}, ", nameOf(node.kind), labelOf(module, node.block),
                                 node.merge ? fmt::format(" (on to {})", labelOf(module, node.merge)) : "");
            ++named;
        }
    }
    return chain + (named < mostConstructsNamed ? "the function" : "and further out");
}

/// What a branch means to one construct, which it reaches from the child `via`.
std::optional<BranchKind> meaningFor(const Tree& tree, NodeId construct, NodeId via, NodeId targetCase,
                                     spirv::BlockId to) {
    const Node& node = tree[construct];
    switch (node.kind) {
    case NodeKind::If:
    case NodeKind::Region: return node.merge == to ? std::optional(BranchKind::IfBreak) : std::nullopt;
    case NodeKind::Switch: return node.merge == to ? std::optional(BranchKind::SwitchBreak) : std::nullopt;
    case NodeKind::Case: {
        const bool isSibling = targetCase && targetCase != construct && tree[targetCase].parent == node.parent;
        return isSibling && (!node.merge || node.merge == to) ? std::optional(BranchKind::Fallthrough) : std::nullopt;
    }
    case NodeKind::Loop: {
        const spirv::BlockId continueTarget = tree[node.children[1]].block;
        const bool fromBody = tree[via].kind == NodeKind::Body;
        if (to == node.block && !(fromBody && continueTarget)) {
            return BranchKind::BackEdge;
        }
        if (to == continueTarget && fromBody) {
            return BranchKind::Continue;
        }
        return node.merge == to ? std::optional(BranchKind::LoopBreak) : std::nullopt;
    }
    default: return std::nullopt;
    }
}

bool isTail(const Tree& tree, const Branch& branch) {
    for (NodeId list = branch.list;;) {
        const Node& node = tree[list];
        switch (node.kind) {
        case NodeKind::Then:
        case NodeKind::Else:
        case NodeKind::Region: {
            const NodeId owner = node.kind == NodeKind::Region ? list : node.parent;
            if (tree[owner].merge) {
                return owner == branch.construct;
            }
            // Nothing follows the owner, so its end is the end of the list that it is in.
            list = tree[owner].parent;
            break;
        }
        case NodeKind::Case: return branch.construct == list;
        case NodeKind::Body:
        case NodeKind::Continue: return branch.construct == node.parent && branch.kind != BranchKind::LoopBreak;
        default: return false;
        }
    }
}

} // namespace

void classifyExit(const spirv::Module& module, const Tree& tree, NodeId targetCase, Branch& branch) {
    bool leavesContinue = false;
    NodeId via = branch.list;
    for (NodeId at = branch.list; at; via = std::exchange(at, tree[at].parent)) {
        leavesContinue = leavesContinue || tree[at].kind == NodeKind::Continue;
        const auto meaning = meaningFor(tree, at, via, targetCase, branch.firstEntry ? branch.firstEntry : branch.to);
        if (!meaning) {
            continue;
        }
        branch.kind = *meaning;
        branch.construct = at;
        branch.isTail = isTail(tree, branch);
        if (branch.isTail && branch.kind == BranchKind::IfBreak) {
            branch.kind = BranchKind::Merge;
        }
        if (leavesContinue && !branch.isTail) {
            throw module.errorAt(module[branch.from].terminator,
                                 fmt::format("the branch to {} leaves a continue construct, which only the block with "
                                             "the back edge may do",
                                             labelOf(module, branch.to)));
        }
        return;
    }
    throw module.errorAt(module[branch.from].terminator,
                         fmt::format("the branch to {} fits none of the constructs around it. Climbed: {}",
                                     labelOf(module, branch.to), chainFrom(module, tree, branch.list)));
}

void classifyEnd(const spirv::Module& module, const Tree& tree, Branch& branch) {
    const spirv::InstructionId terminator = module[branch.from].terminator;
    const spv::Op opcode = module[terminator].opcode();
    branch.kind = opcode == spv::Op::OpReturn || opcode == spv::Op::OpReturnValue ? BranchKind::Return
                  : opcode == spv::Op::OpUnreachable                              ? BranchKind::Unreachable
                                                                                  : BranchKind::Discard;
    for (NodeId at = branch.list; at; at = tree[at].parent) {
        if (tree[at].kind == NodeKind::Continue) {
            throw module.errorAt(terminator, fmt::format("{} leaves a continue construct, where every path must reach "
                                                         "the back edge",
                                                         spirv::opcodeName(opcode)));
        }
    }
}

} // namespace phiscope::cf
