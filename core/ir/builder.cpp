#include "core/ir/builder.h"

#include "core/ir/typing.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace phiscope::ir {
namespace {

[[noreturn]] void refuse(const Module& module, Op op, TypeId type, std::span<const ValueId> operands,
                         std::string_view fault) {
    std::string given;
    for (const ValueId operand : operands) {
        given += (given.empty() ? "" : ", ") + (operand ? module.typeOf(operand).name : "nothing");
    }
    throw TypeError(fmt::format("{}({}){} is ill-typed: {}", info(op).name, given,
                                type ? " giving " + module.types[type].name : "", fault));
}

} // namespace

void Builder::change(const Edit& edit) {
    module_.apply(edit);
    ++changeCount_;
    if (journal_ != nullptr) {
        journal_->push_back(edit);
    }
}

void Builder::changeValue(const Edit& edit) {
    if (edit.target >= firstUnobserved_) {
        module_.apply(edit);
    } else {
        change(edit);
    }
}

std::uint32_t Builder::store(std::span<const ValueId> operands, std::span<const spirv::Word> literals) {
    if (operands.empty() && literals.empty()) {
        return 0;
    }
    auto& pool = module_.pool_;
    const auto at = static_cast<std::uint32_t>(pool.size());
    pool.push_back(static_cast<std::uint32_t>(operands.size()));
    pool.push_back(static_cast<std::uint32_t>(literals.size()));
    for (const ValueId operand : operands) {
        pool.push_back(operand.index);
    }
    pool.insert(pool.end(), literals.begin(), literals.end());
    return at;
}

ValueId Builder::make(Op op, TypeId type, std::span<const ValueId> operands, std::span<const spirv::Word> literals) {
    if (const auto fault = typingFault(module_, op, type, operands, literals); !fault.empty()) {
        refuse(module_, op, type, operands, fault);
    }
    module_.hasVolatile_ = module_.hasVolatile_ || context.flags.isVolatile;
    module_.values_.push_back({.op = op,
                               .flags = context.flags,
                               .type = type,
                               .origin = context.origin,
                               .payload = store(operands, literals)});
    return ValueId(module_.values_.size() - 1);
}

void Builder::inheritFrom(ValueId value) {
    context = {module_[value].origin, module_[value].flags};
    context.flags.decorated = false;
    context.flags.global = false;
    context.flags.isVolatile = false;
}

ValueId Builder::add(Op op, TypeId type, Items<ValueId> operands, Items<spirv::Word> literals) {
    const ValueId value = make(op, type, operands, literals);
    const NodeId into = block();
    change({EditKind::InsertValue, value.index, into.index, 0, lastValue_.index});
    lastValue_ = value;
    if (onAdded) {
        onAdded(value);
    }
    return value;
}

ValueId Builder::infer(Op op, Items<ValueId> operands, Items<spirv::Word> literals) {
    const TypeId type = inferType(module_, op, operands, literals);
    if (!type) {
        refuse(module_, op, type, operands, "no result type follows from these operands");
    }
    return add(op, type, operands, literals);
}

ValueId Builder::lastPhi(NodeId block) {
    if (block.index >= recentPhis_.size()) {
        recentPhis_.resize(module_.nodeCount());
    }
    ValueId& phi = recentPhis_[block.index];
    if (phi && module_[phi].block != block) {
        phi = {};
    }
    for (ValueId next = phi ? module_[phi].next : module_[block].firstValue; next && module_[next].op == Op::Phi;
         next = module_[next].next) {
        phi = next;
    }
    return phi;
}

ValueId Builder::addPhi(NodeId block, TypeId type) {
    const ValueId after = lastPhi(block);
    const ValueId phi = make(Op::Phi, type, {}, {});
    change({EditKind::InsertValue, phi.index, block.index, 0, after.index});
    if (lastNode_ == block && lastValue_ == after) {
        lastValue_ = phi;
    }
    return phi;
}

ValueId Builder::addGlobal(Op op, TypeId type, Items<ValueId> operands, Items<spirv::Word> literals) {
    const bool isShared = op == Op::Constant || op == Op::Null || op == Op::Undef || op == Op::Construct;
    std::vector<std::uint32_t> key;
    if (isShared) {
        key.reserve(2 + operands.size() + literals.size());
        key.push_back(static_cast<std::uint32_t>(op));
        key.push_back(type.index);
        std::ranges::transform(operands, std::back_inserter(key), &ValueId::index);
        key.insert(key.end(), literals.begin(), literals.end());
        if (const auto known = module_.constants_.find(key); known != module_.constants_.end()) {
            return known->second;
        }
    }
    const ValueId value = make(op, type, operands, literals);
    // Only a declaration is the origin of a global; a constant made on the way to something else has none.
    Instruction& made = module_.values_.back();
    made.origin = context.flags.global ? context.origin : spirv::InstructionId();
    made.flags = {.global = true};
    module_.globals_.push_back(value);
    if (isShared) {
        module_.constants_.emplace(std::move(key), value);
    }
    return value;
}

ValueId Builder::addVariable(std::string_view name, spv::StorageClass storage, TypeId pointee,
                             const Decorations& decorations, ValueId initializer) {
    const TypeId pointer = types().pointer(storage, pointee);
    const std::span<const ValueId> operands(&initializer, initializer ? 1 : 0);
    if (storage == spv::StorageClass::Function ||
        (initializer && (!module_[initializer].flags.global || typeOf(initializer) != pointee))) {
        refuse(module_, Op::Variable, pointer, operands,
               "a global is not in Function storage, and starts as nothing or as a constant of its type");
    }
    const Context user = std::exchange(context, {});
    const ValueId variable = addGlobal(Op::Variable, pointer, operands);
    context = user;
    // Its name, like itself, is there at every step.
    module_.values_[variable.index].name = names().next(NameKind::Pointer, names().symbol(name), {});
    decorate(variable, decorations);
    return variable;
}

void Builder::decorate(ValueId global, const Decorations& decorations) {
    module_.decorations_[global] = decorations;
    module_.hasVolatile_ = module_.hasVolatile_ || decorations.isVolatile;
}

TypeId Builder::arrayOf(TypeId element, std::uint32_t count, std::uint32_t stride) {
    if (count == 0) {
        throw TypeError("an array needs at least one element");
    }
    return types().declare({.kind = TypeKind::Array,
                            .element = element,
                            .count = count,
                            .length = index(count),
                            .decorations = {.arrayStride = stride != 0 ? std::optional(stride) : std::nullopt}});
}

void Builder::require(spv::Capability capability, std::string_view extension) {
    module_.target.require(capability, extension);
}

ValueId Builder::constant(TypeId type, Items<std::uint64_t> lanes) {
    const std::uint32_t count = types().lanes(type);
    const TypeKind kind = types().scalarKind(type);
    if ((kind != TypeKind::Bool && kind != TypeKind::Int && kind != TypeKind::Float) ||
        (lanes.size() != count && lanes.size() != 1)) {
        refuse(module_, Op::Constant, type, {}, "it needs a scalar or vector type, and a number for each lane");
    }
    const std::uint32_t width = kind == TypeKind::Bool ? 1 : types()[type].width;
    const std::uint64_t mask = width >= 64 ? UINT64_MAX : (std::uint64_t{1} << width) - 1;
    std::vector<spirv::Word> words;
    for (std::uint32_t lane = 0; lane < count; ++lane) {
        const std::uint64_t bits = lanes[lanes.size() == 1 ? 0 : lane] & mask;
        words.insert(words.end(), {static_cast<spirv::Word>(bits), static_cast<spirv::Word>(bits >> 32U)});
    }
    return addGlobal(Op::Constant, type, {}, words);
}

ValueId Builder::undef(TypeId type) {
    return addGlobal(Op::Undef, type);
}

ValueId Builder::zero(TypeId type) {
    const TypeKind kind = types().scalarKind(type);
    const bool hasLanes = kind == TypeKind::Bool || kind == TypeKind::Int || kind == TypeKind::Float;
    return hasLanes ? constant(type, {std::uint64_t{0}}) : addGlobal(Op::Null, type);
}

void Builder::setPredecessors(ValueId phi, std::span<const NodeId> predecessors) {
    auto& pool = module_.pool_;
    const auto at = static_cast<std::uint32_t>(pool.size());
    pool.insert(pool.end(), 2, static_cast<std::uint32_t>(predecessors.size()));
    pool.insert(pool.end(), predecessors.size(), ValueId::noIndex);
    std::ranges::transform(predecessors, std::back_inserter(pool), &NodeId::index);
    changeValue({EditKind::SetPayload, phi.index, 0, module_[phi].payload, at});
}

void Builder::setOperand(ValueId value, std::uint32_t index, ValueId operand) {
    if (module_[value].op == Op::Phi && typeOf(operand) != typeOf(value)) {
        refuse(module_, Op::Phi, typeOf(value), std::span(&operand, 1), "every source must have the phi's type");
    }
    changeValue(
        {EditKind::SetOperand, value.index, index, module_.pool_[module_[value].payload + 2 + index], operand.index});
}

void Builder::setCondition(NodeId construct, ValueId condition) {
    if (condition && module_.typeOf(condition).kind != TypeKind::Bool) {
        throw TypeError(fmt::format("a branch needs a bool, not {}", module_.typeOf(condition).name));
    }
    change({EditKind::SetCondition, construct.index, 0, module_[construct].condition.index, condition.index});
}

void Builder::rename(ValueId value, NameId name) {
    changeValue({EditKind::SetName, value.index, 0, module_[value].name.index, name.index});
}

void Builder::rename(ValueId value, NameKind kind, SymbolId symbol) {
    const Instruction named = module_[value];
    const NodeId scope = named.flags.global ? NodeId() : named.block ? module_[named.block].function : function();
    rename(value, names().next(kind, symbol, scope));
}

void Builder::nameLike(ValueId copy, ValueId original) {
    if (const NameId name = module_[original].name) {
        const NameKind kind = names()[name].kind;
        rename(copy, kind == NameKind::SpirvId ? NameKind::Path : kind, names().stem(name));
    }
}

void Builder::replace(ValueId value, ValueId by) {
    by = module_.resolve(by);
    if (typeOf(by) != typeOf(value) || by == value) {
        throw TypeError(fmt::format("a {} cannot be replaced by {}", module_.typeOf(value).name,
                                    by == value ? "itself" : "a " + module_.typeOf(by).name));
    }
    changeValue({EditKind::SetReplacement, value.index, 0, ValueId::noIndex, by.index});
    remove(value);
}

void Builder::remove(ValueId value) {
    const Instruction removed = module_[value];
    if (lastValue_ == value) {
        lastValue_ = removed.previous;
    }
    change({EditKind::RemoveValue, value.index, removed.block.index, 0, removed.previous.index});
}

void Builder::move(ValueId value) {
    remove(value);
    const NodeId into = block();
    change({EditKind::InsertValue, value.index, into.index, 0, lastValue_.index});
    lastValue_ = value;
}

void Builder::moveInto(NodeId block, ValueId after) {
    const Node node = module_[block];
    parent_ = node.parent;
    arm_ = node.arm;
    lastNode_ = block;
    lastValue_ = after;
}

void Builder::moveBefore(ValueId value) {
    moveInto(module_[value].block, module_[value].previous);
}

void Builder::moveAfter(ValueId value) {
    const NodeId block = module_[value].block;
    moveInto(block, module_[value].op == Op::Phi ? lastPhi(block) : value);
}

void Builder::moveToStart(NodeId block) {
    moveInto(block, lastPhi(block));
}

void Builder::moveToEnd(NodeId block) {
    const ValueId jump = module_.jumpOf(block);
    moveInto(block, jump ? module_[jump].previous : module_[block].lastValue);
}

} // namespace phiscope::ir
