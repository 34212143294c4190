#pragma once

#include "core/base/ids.h"

#include <array>
#include <string_view>
#include <vector>

namespace phiscope::cf {

enum class NodeKind : std::uint8_t {
    Function,
    Block,
    If,
    Loop,
    Switch,
    Case,
    /// Paths that meet at a block which no merge instruction names. It holds the construct that they part in.
    Region,
    /// Inside the loop of a cycle that is entered at several blocks: the choice among them. Its children are entries.
    Dispatch,
    Entry,
    // The two lists of an if, and those of a loop.
    Then,
    Else,
    Body,
    Continue,
};

enum class BranchKind : std::uint8_t {
    /// Into the block that comes next in the tree.
    Plain,
    /// To the merge of an if, from the end of one of its lists.
    Merge,
    /// To the merge of an if, from anywhere else.
    IfBreak,
    SwitchBreak,
    Fallthrough,
    LoopBreak,
    Continue,
    BackEdge,
    Return,
    Discard,
    Unreachable,
};

/// One edge out of a block, or the end of a path.
struct Branch {
    BranchKind kind = BranchKind::Plain;
    spirv::BlockId from;
    spirv::BlockId to;
    /// The list that it ends, or for a plain branch the one that it stays in or enters.
    NodeId list;
    /// The if, region, switch, case or loop that it leaves or repeats.
    NodeId construct;
    /// Running off the end of its list gets there too, so it needs no jump.
    bool isTail = false;
    /// If its target is one of a cycle's several entries: the first of them, and the target's number among them.
    spirv::BlockId firstEntry;
    std::uint32_t entry = 0;
    trace::StepId step;
};

/// A Block node is followed in its list by the construct that its terminator opens, if it opens one.
/// A loop's header is the first block of its body, unless it has several entries and so starts with a dispatch.
struct Node {
    NodeKind kind = NodeKind::Block;
    NodeId parent;
    /// Its position among its parent's children.
    std::uint32_t row = 0;
    std::vector<NodeId> children;
    spirv::FunctionId function;
    /// The block itself, a construct's header, or the block that a case or a continue list starts at.
    spirv::BlockId block;
    /// Where a construct goes on, if any run gets there. For a case, the case that it falls into.
    spirv::BlockId merge;
    /// A block's branches, in its terminator's order.
    BranchId firstBranch;
    std::uint32_t branchCount = 0;
    /// The branch that ends a list.
    BranchId exit;
    /// For a loop, the break that shares its terminator with the back edge.
    BranchId exitOnBackEdge;
    /// Some branch leaves it early, so it needs a one-trip loop to break out of.
    bool isLeftEarly = false;
    bool isDefault = false;
    /// It is a loop that starts with a dispatch.
    bool hasSeveralEntries = false;
    std::vector<std::uint64_t> literals;
    /// The step that made it. A view of an earlier step leaves it out.
    trace::StepId step;
};

/// The control-flow trees of a module's functions. Nodes and branches are only ever added.
struct Tree {
    std::vector<Node> nodes;
    std::vector<Branch> branches;
    /// By the function's index. None for one that was left out.
    std::vector<NodeId> functions;
    /// By the block's index. None for one that is unreachable.
    std::vector<NodeId> blocks;

    const Node& operator[](NodeId id) const { return nodes[id.index]; }
    const Branch& operator[](BranchId id) const { return branches[id.index]; }
    NodeId nodeOf(spirv::BlockId block) const { return block.index < blocks.size() ? blocks[block.index] : NodeId(); }
    NodeId nextSibling(NodeId id) const;
    /// A switch's cases in the order they are tested: each is followed by the one that it falls into, and the run of
    /// cases with the default comes last. Empty if two fall into the same one, or some fall in a circle.
    std::vector<NodeId> casesInOrder(NodeId construct) const;
};

/// `if`, `loop`, `case`
std::string_view nameOf(NodeKind kind);
/// `loop break`, `back edge`
std::string_view nameOf(BranchKind kind);

} // namespace phiscope::cf
