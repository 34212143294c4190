// An invocation's variables, pointers and atomics.

#include "core/eval/evaluate.h"
#include "core/eval/invocation.h"

namespace phiscope::eval {
namespace {

using ir::Op;

/// The op that makes an atomic's new value from the old one and its operand.
std::optional<Op> combinerOf(Op atomic) {
    switch (atomic) {
    case Op::AtomicIIncrement:
    case Op::AtomicIAdd: return Op::IAdd;
    case Op::AtomicIDecrement:
    case Op::AtomicISub: return Op::ISub;
    case Op::AtomicSMin: return Op::SMin;
    case Op::AtomicUMin: return Op::UMin;
    case Op::AtomicSMax: return Op::SMax;
    case Op::AtomicUMax: return Op::UMax;
    case Op::AtomicAnd: return Op::BitwiseAnd;
    case Op::AtomicOr: return Op::BitwiseOr;
    case Op::AtomicXor: return Op::BitwiseXor;
    case Op::AtomicFAdd: return Op::FAdd;
    case Op::AtomicFMin: return Op::FMin;
    case Op::AtomicFMax: return Op::FMax;
    default: return std::nullopt;
    }
}

} // namespace

void Invocation::declareVariable() {
    // A local variable keeps its memory from one call to the next.
    if (cellsOf(current_)[0] == 0) {
        give(machine_.memory.declare(current_).cells());
    }
    if (!module_.operands(current_).empty()) {
        store(current_, module_[operand(0)].type, cellsOf(operand(0)));
    }
}

void Invocation::store(ir::ValueId pointer, ir::TypeId type, std::span<const Cell> cells) {
    countSteps(cells.size() / maxLanes);
    const spv::StorageClass storage = module_.typeOf(pointer).storage;
    // A helper changes nothing that outlives it.
    if (!discarded_ || storage == spv::StorageClass::Function || storage == spv::StorageClass::Private) {
        machine_.memory.store(pointerOf(pointer), type, cells);
    }
}

std::uint64_t Invocation::strideOf(ir::ValueId pointer) const {
    const std::uint64_t stated = program_.layouts[module_[pointer].type].stride;
    return stated != 0 ? stated : std::max<std::uint64_t>(program_.layouts[module_.typeOf(pointer).element].bytes, 1);
}

void Invocation::access(bool steps) {
    Pointer pointer = pointerOf(operand(0));
    ir::TypeId type = module_.typeOf(operand(0)).element;
    if (steps) {
        pointer = pointer.advancedBy(numbersOf(operand(1)).asSigned(), strideOf(operand(0)));
    }
    for (std::size_t at = steps ? 2 : 1; at < module_.operands(current_).size(); ++at) {
        const std::int64_t index = numbersOf(operand(at)).asSigned();
        const Pointer inside = program_.layouts.enter(pointer, type, index);
        pointer = machine_.memory.enterDescriptors(pointer, index).value_or(inside);
    }
    give(pointer.cells());
}

void Invocation::arrayLength() {
    const Pointer block = pointerOf(operand(0));
    ir::TypeId type = module_.typeOf(operand(0)).element;
    const Pointer array = program_.layouts.enter(block, type, module_.literals(current_)[0]);
    give(machine_.memory.bytesLeft(array) / std::max<std::uint64_t>(program_.layouts[type].stride, 1));
}

bool Invocation::isAtomic(Op op) {
    return combinerOf(op) || op == Op::AtomicLoad || op == Op::AtomicStore || op == Op::AtomicExchange ||
           op == Op::AtomicCompareExchange;
}

void Invocation::atomic() {
    const Op op = module_[current_].op;
    if (op == Op::AtomicStore) {
        return store(operand(0), module_[operand(3)].type, cellsOf(operand(3)));
    }
    const ir::TypeId type = module_[current_].type;
    machine_.memory.load(pointerOf(operand(0)), type, cellsOf(current_));
    const Numbers old = numbersOf(current_);
    if (const auto combiner = combinerOf(op)) {
        const bool byOne = op == Op::AtomicIIncrement || op == Op::AtomicIDecrement;
        const Numbers other = byOne ? Numbers{old.shape, {1}} : numbersOf(operand(3));
        store(operand(0), type, evaluate(*combiner, old.shape, std::array{old, other})->value.bits);
    } else if (op == Op::AtomicExchange) {
        store(operand(0), type, numbersOf(operand(3)).bits);
    } else if (op == Op::AtomicCompareExchange && old.bits == numbersOf(operand(5)).bits) {
        store(operand(0), type, numbersOf(operand(4)).bits);
    }
}

} // namespace phiscope::eval
