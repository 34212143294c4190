#include "core/ir/cfg.h"

#include <algorithm>

namespace phiscope::ir {
namespace {

template <typename Visit>
void forEachSuccessor(const Module& module, NodeId block, Visit visit) {
    if (const ValueId jump = module.jumpOf(block)) {
        const Op op = module[jump].op;
        const NodeId loop = op == Op::Break || op == Op::Continue ? module.innermostLoop(block) : NodeId();
        if (loop && op == Op::Break) {
            visit(module[loop].next, EdgeKind::Break);
        } else if (loop) {
            visit(module[loop].firstIn(Arm::Continue), EdgeKind::Continue);
        }
        return;
    }
    const Node node = module[block];
    if (node.next) {
        const Node next = module[node.next];
        if (next.kind == NodeKind::If) {
            visit(next.firstIn(Arm::Then), EdgeKind::Then);
            visit(next.firstIn(Arm::Else), EdgeKind::Else);
        } else {
            visit(next.kind == NodeKind::Loop ? next.firstIn(Arm::Body) : node.next, EdgeKind::Next);
        }
        return;
    }
    const Node parent = module[node.parent];
    if (parent.kind == NodeKind::If) {
        visit(parent.next, EdgeKind::Next);
    } else if (parent.kind == NodeKind::Loop && node.arm == Arm::Body) {
        visit(parent.firstIn(Arm::Continue), EdgeKind::Next);
    } else if (parent.kind == NodeKind::Loop) {
        visit(parent.firstIn(Arm::Body), EdgeKind::BackEdge);
        visit(parent.condition ? parent.next : NodeId(), EdgeKind::Exit);
    }
}

} // namespace

Cfg::Cfg(const Module& module, NodeId function) : blocks_(module.blocksIn(function)) {
    if (blocks_.empty()) {
        return;
    }
    const auto [lowest, highest] = std::ranges::minmax(blocks_);
    lowestNode_ = lowest.index;
    numbers_.resize(highest.index - lowest.index + 1, cf::FlowGraph::noBlock);
    for (Block number = 0; number < blocks_.size(); ++number) {
        numbers_[blocks_[number].index - lowestNode_] = number;
    }
    std::vector<cf::FlowGraph::Edge> numbered;
    numbered.reserve(blocks_.size() * 2);
    edges_.reserve(blocks_.size() * 2);
    for (const NodeId block : blocks_) {
        forEachSuccessor(module, block, [&](NodeId to, EdgeKind kind) {
            if (to && module[to].kind == NodeKind::Block) {
                edges_.push_back({block, to, kind});
                numbered.push_back({numberOf(block), numberOf(to)});
            }
        });
    }
    graph_ = cf::FlowGraph(blocks_.size(), numbered);
}

std::vector<NodeId> Cfg::predecessors(NodeId block) const {
    std::vector<NodeId> found;
    for (const Block predecessor : graph_.predecessors(numberOf(block))) {
        found.push_back(blocks_[predecessor]);
    }
    return found;
}

NodeId blockOfCondition(const Module& module, NodeId construct) {
    const Node node = module[construct];
    return node.kind == NodeKind::If ? node.previous : node.lastIn(Arm::Continue);
}

} // namespace phiscope::ir
