#include "core/cf/tree.h"

#include <algorithm>
#include <map>

namespace phiscope::cf {

NodeId Tree::nextSibling(NodeId id) const {
    const Node& node = (*this)[id];
    if (!node.parent) {
        return {};
    }
    const auto& siblings = (*this)[node.parent].children;
    return node.row + 1 < siblings.size() ? siblings[node.row + 1] : NodeId();
}

std::vector<NodeId> Tree::casesInOrder(NodeId construct) const {
    const Tree& tree = *this;
    const auto& cases = tree[construct].children;
    std::map<spirv::BlockId, NodeId> startingAt;
    for (const NodeId each : cases) {
        startingAt[tree[each].block] = each;
    }
    std::vector<bool> isFallenInto(cases.size());
    for (const NodeId each : cases) {
        if (tree[each].merge) {
            auto fallenInto = isFallenInto[tree[startingAt[tree[each].merge]].row];
            if (fallenInto) {
                return {};
            }
            fallenInto = true;
        }
    }
    std::vector<NodeId> order;
    std::vector<NodeId> withDefault;
    for (const NodeId head : cases) {
        std::vector<NodeId> chain;
        for (NodeId at = isFallenInto[tree[head].row] ? NodeId() : head; at;) {
            chain.push_back(at);
            at = tree[at].merge ? startingAt[tree[at].merge] : NodeId();
        }
        const bool hasDefault = std::ranges::any_of(chain, [&](NodeId each) { return tree[each].isDefault; });
        std::ranges::copy(chain, std::back_inserter(hasDefault ? withDefault : order));
    }
    order.insert(order.end(), withDefault.begin(), withDefault.end());
    return order.size() == cases.size() ? order : std::vector<NodeId>();
}

std::string_view nameOf(NodeKind kind) {
    constexpr std::array names = {"function", "block", "if",   "loop", "switch", "case",    "region",
                                  "dispatch", "entry", "then", "else", "body",   "continue"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view nameOf(BranchKind kind) {
    constexpr std::array names = {"plain",    "merge",     "if-break", "switch break", "fallthrough", "loop break",
                                  "continue", "back edge", "return",   "discard",      "unreachable"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace phiscope::cf
