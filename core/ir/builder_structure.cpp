// The half of the builder that makes and takes apart functions, blocks, ifs and loops.

#include "core/ir/builder.h"

#include <ranges>

namespace phiscope::ir {
namespace {

Edit linkOf(EditKind kind, NodeId node, NodeId parent, Arm arm, NodeId after) {
    return {kind, node.index, parent.index, static_cast<std::uint32_t>(arm), after.index};
}

Edit unlinkOf(const Module& module, NodeId node) {
    const Node linked = module[node];
    return linkOf(EditKind::RemoveNode, node, linked.parent, linked.arm, linked.previous);
}

} // namespace

NodeId Builder::make(NodeKind kind, Provenance from, std::span<const spirv::Word> control) {
    Node node{.kind = kind, .from = from, .function = function(), .control = store({}, control)};
    if (kind == NodeKind::Block) {
        node.number = module_.functions_[module_[node.function].number].blocksMade++;
    }
    module_.nodes_.push_back(node);
    return NodeId(module_.nodes_.size() - 1);
}

void Builder::insert(NodeId node) {
    change(linkOf(EditKind::InsertNode, node, parent_, arm_, lastNode_));
    lastNode_ = node;
    lastValue_ = {};
}

void Builder::enter(NodeId parent, Arm arm) {
    parent_ = parent;
    arm_ = arm;
    lastNode_ = {};
    lastValue_ = {};
}

NodeId Builder::declareFunction(Function function) {
    const auto index = static_cast<std::uint32_t>(module_.functions_.size());
    function.node = NodeId(module_.nodes_.size());
    module_.nodes_.push_back({.kind = NodeKind::Function, .function = function.node, .number = index});
    function.value = addGlobal(Op::Function, function.returnType, {}, {index});
    module_.functions_.push_back(std::move(function));
    return module_.functions_.back().node;
}

ValueId Builder::addParameter(NodeId function, TypeId type) {
    const std::uint32_t index = module_[function].number;
    auto& parameters = module_.functions_[index].parameters;
    parameters.push_back(
        make(Op::Parameter, type, {}, std::array{index, static_cast<std::uint32_t>(parameters.size())}));
    return parameters.back();
}

void Builder::beginFunction(NodeId function) {
    enter(Module::root(), Arm::Body);
    lastNode_ = module_[Module::root()].lastIn(Arm::Body);
    insert(function);
    enter(function, Arm::Body);
}

NodeId Builder::startBlock(Provenance from) {
    insert(make(NodeKind::Block, from));
    return lastNode_;
}

NodeId Builder::block() {
    if (lastNode_ && module_[lastNode_].kind == NodeKind::Block) {
        return lastNode_;
    }
    const NodeId waiting = lastNode_ ? module_[lastNode_].next : module_[parent_].firstIn(arm_);
    if (waiting && module_[waiting].kind == NodeKind::Block) {
        moveToStart(waiting);
        return waiting;
    }
    return startBlock({.construct = module_[lastNode_ ? lastNode_ : parent_].from.construct});
}

NodeId Builder::beginIf(ValueId condition, Provenance from, Items<spirv::Word> control) {
    block();
    const NodeId construct = make(NodeKind::If, from, control);
    setCondition(construct, condition);
    insert(construct);
    enter(construct, Arm::Then);
    return construct;
}

NodeId Builder::beginLoop(Provenance from, Items<spirv::Word> control) {
    block();
    const NodeId construct = make(NodeKind::Loop, from, control);
    insert(construct);
    enter(construct, Arm::Body);
    return construct;
}

void Builder::beginSecondArm() {
    block();
    enter(parent_, Arm::Else);
}

void Builder::endConstruct(ValueId exitCondition, bool exitsWhen) {
    if (arm_ == Arm::Then) {
        beginSecondArm();
    }
    block();
    const NodeId construct = parent_;
    if (exitCondition) {
        // It means nothing until the condition is set, so history need not know of it.
        module_.nodes_[construct.index].exitsWhen = exitsWhen;
        setCondition(construct, exitCondition);
    }
    enter(module_[construct].parent, module_[construct].arm);
    lastNode_ = construct;
}

void Builder::split() {
    const NodeId tail = block();
    const ValueId last = lastValue_;
    lastNode_ = module_[tail].previous;
    startBlock({.construct = module_[tail].from.construct, .detail = module_[tail].from.detail});
    while (last && lastValue_ != last) {
        move(module_[tail].firstValue);
    }
}

void Builder::remove(NodeId node) {
    std::vector<NodeId> contents;
    for (NodeId at = node; at; at = module_.nextInOrder(at, node)) {
        contents.push_back(at);
    }
    for (const NodeId inner : contents | std::views::reverse) {
        while (const ValueId last = module_[inner].lastValue) {
            remove(last);
        }
        change(unlinkOf(module_, inner));
    }
}

void Builder::dissolve(NodeId construct, Arm kept) {
    const Node place = module_[construct];
    for (const NodeId child : module_.children(construct, kept)) {
        change(unlinkOf(module_, child));
        change(linkOf(EditKind::InsertNode, child, place.parent, place.arm, module_[construct].previous));
    }
    remove(construct);
}

} // namespace phiscope::ir
