#include "core/ir/module.h"

#include "core/base/reserve.h"
#include "core/spirv/module.h"

#include <algorithm>

namespace phiscope::ir {
namespace {

PhiCapabilities phiCapabilitiesOf(const spirv::Module* source) {
    if (source == nullptr) {
        return {};
    }
    using spv::Capability;
    const bool variablePointers = source->declares(Capability::VariablePointers);
    return {.int8 = source->declares(Capability::Int8),
            .int16 = source->declares(Capability::Int16),
            .float16 = source->declares(Capability::Float16),
            .storageBufferPointers = variablePointers || source->declares(Capability::VariablePointersStorageBuffer),
            .workgroupPointers = variablePointers,
            .allPointers = source->declares(Capability::Addresses)};
}

Target targetOf(const spirv::Module& source) {
    Target target{.version = source.words()[1], .capabilities = {}};
    for (const spirv::Instruction& instruction : source.instructions()) {
        const spv::Op opcode = instruction.opcode();
        if (opcode == spv::Op::OpCapability) {
            target.require(static_cast<spv::Capability>(instruction.operand(0)));
        } else if (opcode == spv::Op::OpExtension) {
            target.extensions.push_back(instruction.string(0));
        } else if (opcode == spv::Op::OpMemoryModel) {
            target.addressing = static_cast<spv::AddressingModel>(instruction.operand(0));
            target.memoryModel = static_cast<spv::MemoryModel>(instruction.operand(1));
        } else if (opcode == spv::Op::OpFunction) {
            break;
        }
    }
    return target;
}

Dimension dimensionOf(const Module& module, ValueId constant) {
    const Op op = module[constant].op;
    Dimension dimension{.specialized = op == Op::Constant ? ValueId() : constant};
    if (op == Op::Constant || op == Op::SpecConstant) {
        dimension.size = static_cast<std::uint32_t>(module.constantBits(constant));
    }
    return dimension;
}

} // namespace

const ExecutionMode* EntryPoint::findMode(spv::ExecutionMode mode) const {
    const auto found = std::ranges::find(modes, mode, &ExecutionMode::mode);
    return found != modes.end() ? &*found : nullptr;
}

Module::Module(std::shared_ptr<const spirv::Module> source)
    : types(phiCapabilitiesOf(source.get())), source_(std::move(source)), nodes_{{.kind = NodeKind::Root}},
      pool_{0, 0} {
    if (source_) {
        target = targetOf(*source_);
        reserveTable(values_, source_->instructions().size() * 2);
        reserveTable(nodes_, source_->blocks().size() * 3);
        reserveTable(pool_, source_->words().size() * 2);
    }
}

std::uint64_t Module::constantBits(ValueId id, std::uint32_t lane) const {
    const Literals words = literals(id);
    return words[std::size_t{2} * lane] | (std::uint64_t{words[std::size_t{2} * lane + 1]} << 32U);
}

spirv::Id Module::spirvIdOf(ValueId global) const {
    const spirv::InstructionId origin = (*this)[global].origin;
    return origin ? source()[origin].result() : 0;
}

const Decorations& Module::decorations(ValueId global) const {
    static constexpr Decorations none;
    const auto found = decorations_.find(global);
    return found != decorations_.end() ? found->second : none;
}

std::array<Dimension, 3> Module::workgroupSize(const EntryPoint& entry) const {
    const ValueId constant = workgroupSizeConstant;
    const Op op = constant && types.lanes((*this)[constant].type) == 3 ? (*this)[constant].op : Op::Undef;
    const ExecutionMode* byId = entry.findMode(spv::ExecutionMode::LocalSizeId);
    const ExecutionMode* plain = entry.findMode(spv::ExecutionMode::LocalSize);
    std::array<Dimension, 3> size{};
    for (std::uint32_t axis = 0; axis < size.size(); ++axis) {
        if (op == Op::Constant) {
            size[axis].size = static_cast<std::uint32_t>(constantBits(constant, axis));
        } else if (op == Op::Construct && operands(constant).size() == size.size()) {
            size[axis] = dimensionOf(*this, operands(constant)[axis]);
        } else if (byId != nullptr && axis < byId->operands.size()) {
            size[axis] = dimensionOf(*this, byId->operands[axis]);
        } else if (plain != nullptr && axis < plain->literals.size()) {
            size[axis].size = plain->literals[axis];
        }
    }
    return size;
}

NodeId Module::nextInOrder(NodeId node, NodeId within) const {
    for (const NodeId child : nodes_[node.index].first) {
        if (child) {
            return child;
        }
    }
    for (; node != within; node = nodes_[node.index].parent) {
        const Node& left = nodes_[node.index];
        if (left.next) {
            return left.next;
        }
        if (const NodeId second = nodes_[left.parent.index].firstIn(Arm::Else); left.arm == Arm::Then && second) {
            return second;
        }
    }
    return {};
}

std::vector<NodeId> Module::blocksIn(NodeId node) const {
    std::vector<NodeId> blocks;
    for (NodeId at = node; at; at = nextInOrder(at, node)) {
        if (nodes_[at.index].kind == NodeKind::Block) {
            blocks.push_back(at);
        }
    }
    return blocks;
}

ValueId Module::jumpOf(NodeId block) const {
    const ValueId last = nodes_[block.index].lastValue;
    return last && isJump(values_[last.index].op) ? last : ValueId();
}

NodeId Module::innermostLoop(NodeId node) const {
    do {
        node = nodes_[node.index].parent;
    } while (node && nodes_[node.index].kind != NodeKind::Loop);
    return node;
}

bool Module::isPresent(NodeId node) const {
    // The builder takes a node's contents out with it, so its own link says it all.
    return node == root() || (node.index < nodes_.size() && nodes_[node.index].parent);
}

bool Module::isPresent(ValueId value) const {
    if (value.index >= values_.size()) {
        return false;
    }
    const Instruction& instruction = values_[value.index];
    if (instruction.op == Op::Parameter) {
        return isPresent(functions_[literals(value)[0]].node);
    }
    return instruction.flags.global || instruction.block;
}

void Module::link(ValueId value, NodeId block, ValueId after) {
    Node& owner = nodes_[block.index];
    ValueId& forward = after ? values_[after.index].next : owner.firstValue;
    Instruction& linked = values_[value.index];
    linked.block = block;
    linked.previous = after;
    linked.next = forward;
    (forward ? values_[forward.index].previous : owner.lastValue) = value;
    forward = value;
}

void Module::unlink(ValueId value) {
    Instruction& linked = values_[value.index];
    Node& owner = nodes_[linked.block.index];
    (linked.previous ? values_[linked.previous.index].next : owner.firstValue) = linked.next;
    (linked.next ? values_[linked.next.index].previous : owner.lastValue) = linked.previous;
    linked.block = {};
    linked.previous = linked.next = {};
}

void Module::link(NodeId node, NodeId parent, Arm arm, NodeId after) {
    Node& owner = nodes_[parent.index];
    const auto list = static_cast<std::size_t>(arm);
    NodeId& forward = after ? nodes_[after.index].next : owner.first[list];
    Node& linked = nodes_[node.index];
    linked.parent = parent;
    linked.arm = arm;
    linked.previous = after;
    linked.next = forward;
    (forward ? nodes_[forward.index].previous : owner.last[list]) = node;
    forward = node;
}

void Module::unlink(NodeId node) {
    Node& linked = nodes_[node.index];
    Node& owner = nodes_[linked.parent.index];
    const auto list = static_cast<std::size_t>(linked.arm);
    (linked.previous ? nodes_[linked.previous.index].next : owner.first[list]) = linked.next;
    (linked.next ? nodes_[linked.next.index].previous : owner.last[list]) = linked.previous;
    linked.parent = linked.previous = linked.next = {};
}

void Module::set(const Edit& edit, std::uint32_t to) {
    switch (edit.kind) {
    case EditKind::SetReplacement: values_[edit.target].replacement = ValueId(to); break;
    case EditKind::SetName: values_[edit.target].name = NameId(to); break;
    case EditKind::SetPayload: values_[edit.target].payload = to; break;
    case EditKind::SetOperand: pool_[values_[edit.target].payload + 2 + edit.slot] = to; break;
    default: nodes_[edit.target].condition = ValueId(to);
    }
}

void Module::apply(const Edit& edit) {
    switch (edit.kind) {
    case EditKind::InsertValue: return link(ValueId(edit.target), NodeId(edit.slot), ValueId(edit.after));
    case EditKind::RemoveValue: return unlink(ValueId(edit.target));
    case EditKind::InsertNode:
        return link(NodeId(edit.target), NodeId(edit.slot), static_cast<Arm>(edit.before), NodeId(edit.after));
    case EditKind::RemoveNode: return unlink(NodeId(edit.target));
    default: return set(edit, edit.after);
    }
}

void Module::revert(const Edit& edit) {
    const auto applyAs = [&](EditKind kind) { apply({kind, edit.target, edit.slot, edit.before, edit.after}); };
    switch (edit.kind) {
    case EditKind::InsertValue: return applyAs(EditKind::RemoveValue);
    case EditKind::RemoveValue: return applyAs(EditKind::InsertValue);
    case EditKind::InsertNode: return applyAs(EditKind::RemoveNode);
    case EditKind::RemoveNode: return applyAs(EditKind::InsertNode);
    default: return set(edit, edit.before);
    }
}

} // namespace phiscope::ir
