#include "core/cf/tree.h"

namespace phiscope::cf {

NodeId Tree::nextSibling(NodeId id) const {
    const Node& node = (*this)[id];
    if (!node.parent) {
        return {};
    }
    const auto& siblings = (*this)[node.parent].children;
    return node.row + 1 < siblings.size() ? siblings[node.row + 1] : NodeId();
}

std::string_view nameOf(NodeKind kind) {
    constexpr std::array names = {"function", "block", "if",   "loop", "switch",  "case",
                                  "region",   "then",  "else", "body", "continue"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view nameOf(BranchKind kind) {
    constexpr std::array names = {"plain",    "merge",     "if-break", "switch break", "fallthrough", "loop break",
                                  "continue", "back edge", "return",   "discard",      "unreachable"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace phiscope::cf
