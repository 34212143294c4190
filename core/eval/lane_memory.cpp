// A lane's variables, pointers and atomics.

#include "core/eval/evaluate.h"
#include "core/eval/lane.h"

#include <algorithm>

namespace phiscope::eval {

using ir::Op;

void Lane::declareVariable(ir::ValueId variable, const Step& step) {
    // A local variable keeps its memory from one call to the next.
    if (cells_[step.result.first] == 0) {
        current_ = variable;
        give(memory_.declare(variable).cells());
    }
    if (!step.operands.empty()) {
        memory_.store(pointerOf(step.result), step.pointee, cellsOf(step.operands[0]));
    }
}

bool Lane::mayWriteThrough(Pointer pointer) const {
    if (!isHelper_) {
        return true;
    }
    using enum spv::StorageClass;
    const spv::StorageClass storage = memory_.contentsOf(pointer.object).storage;
    return storage == Function || storage == Private || storage == Output;
}

void Lane::load(const Step& step) {
    memory_.load(pointerOf(step.operands[0]), step.pointee, cellsOf(step.result));
}

void Lane::store(const Step& step) {
    if (const Pointer pointer = pointerOf(step.operands[0]); mayWriteThrough(pointer)) {
        memory_.store(pointer, step.pointee, cellsOf(step.operands[1]));
    }
}

std::uint64_t Lane::strideOf(ir::ValueId pointer) const {
    const std::uint64_t stated = program_.layouts[module_[pointer].type].stride;
    return stated != 0 ? stated : std::max<std::uint64_t>(program_.layouts[module_.typeOf(pointer).element].bytes, 1);
}

void Lane::access(ir::ValueId instruction, const Step& step) {
    const auto indexAt = [&](std::size_t at) {
        return signExtend(cells_[step.operands[at].first], step.operands[at].width);
    };
    Pointer pointer = pointerOf(step.operands[0]);
    ir::TypeId type = step.pointee;
    std::size_t at = 1;
    if (step.op == Op::PointerAccess) {
        pointer = pointer.advancedBy(indexAt(at++), strideOf(module_.operands(instruction)[0]));
    }
    for (; at < step.operands.size() && pointer.offset != Pointer::outside; ++at) {
        const std::int64_t index = indexAt(at);
        const auto length = static_cast<std::uint32_t>(program_.layouts[type].count);
        const Pointer inside = program_.layouts.enter(pointer, type, index);
        pointer = memory_.enterDescriptors(pointer, index).value_or(inside);
        if (pointer.offset == Pointer::outside) {
            pointer = Pointer::strayed(pointer.object, index, length);
        }
    }
    std::ranges::copy(pointer.cells(), &cells_[step.result.first]);
}

void Lane::arrayLength() {
    const Pointer block = pointerOf(operand(0));
    ir::TypeId type = module_.typeOf(operand(0)).element;
    const Pointer array = program_.layouts.enter(block, type, module_.literals(current_)[0]);
    give(memory_.bytesLeft(array) / std::max<std::uint64_t>(program_.layouts[type].stride, 1));
}

void Lane::atomic(ir::ValueId instruction, const Step& step) {
    current_ = instruction;
    const Op op = step.op;
    const Pointer pointer = pointerOf(step.operands[0]);
    const auto write = [&](const Numbers& numbers) {
        if (mayWriteThrough(pointer)) {
            memory_.store(pointer, step.pointee, numbers.bits);
        }
    };
    if (op == Op::AtomicStore) {
        return write(numbersOf(operand(3)));
    }
    load(step);
    const Numbers old = numbersOf(current_);
    if (const auto combiner = combinerOfAtomic(op)) {
        const bool byOne = op == Op::AtomicIIncrement || op == Op::AtomicIDecrement;
        const Numbers other = byOne ? Numbers{old.shape, {1}} : numbersOf(operand(3));
        write(evaluate(*combiner, old.shape, std::array{old, other}).value().value);
    } else if (op == Op::AtomicExchange) {
        write(numbersOf(operand(3)));
    } else if (op == Op::AtomicCompareExchange && old.bits == numbersOf(operand(5)).bits) {
        write(numbersOf(operand(4)));
    }
}

} // namespace phiscope::eval
