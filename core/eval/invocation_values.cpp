// An invocation's cells, and the choice of what runs each instruction that is not control flow.

#include "core/base/diagnostic.h"
#include "core/eval/evaluate.h"
#include "core/eval/invocation.h"

#include <algorithm>

namespace phiscope::eval {

using ir::Op;

std::span<Cell> Invocation::cellsOf(ir::ValueId value) {
    Cell* first = &cells_[program_.firstCell(value)];
    return {first, program_.layouts[module_[value].type].cells};
}

std::span<const Cell> Invocation::cellsOf(ir::ValueId value) const {
    const Cell* first = &cells_[program_.firstCell(value)];
    return {first, program_.layouts[module_[value].type].cells};
}

ir::ValueId Invocation::operand(std::size_t index) const {
    const auto operands = module_.operands(current_);
    if (index >= operands.size() || !operands[index]) {
        refuse("with an operand missing");
    }
    return operands[index];
}

Shape Invocation::shapeOfValue(ir::ValueId value) const {
    const std::optional<Shape>& shape = program_.layouts[module_[value].type].shape;
    if (!shape) {
        refuse();
    }
    return *shape;
}

Numbers Invocation::numbersOf(ir::ValueId value) const {
    Numbers numbers{shapeOfValue(value)};
    std::ranges::copy(cellsOf(value), numbers.bits.begin());
    return numbers;
}

Pointer Invocation::pointerOf(ir::ValueId value) const {
    if (module_.typeOf(value).kind != ir::TypeKind::Pointer || !module_.typeOf(value).element) {
        refuse();
    }
    return Pointer::fromCells(cellsOf(value)[0], cellsOf(value)[1]);
}

void Invocation::assign(ir::ValueId value, std::span<const Cell> cells) {
    const std::span<Cell> target = cellsOf(value);
    countSteps(target.size() / (4 * maxLanes));
    for (std::size_t cell = 0; cell < target.size(); ++cell) {
        target[cell] = cell < cells.size() ? cells[cell] : 0;
    }
}

void Invocation::giveFloats(const Lanes& lanes) {
    Numbers result{shapeOfValue(current_)};
    for (unsigned lane = 0; lane < result.shape.lanes; ++lane) {
        result.setFloat(lane, lanes[lane]);
    }
    give(result.bits);
}

void Invocation::execute() {
    const Op op = module_[current_].op;
    if (canEvaluate(op) && evaluateNumbers()) {
        return;
    }
    switch (op) {
    // Cells start as zero.
    case Op::Null:
    case Op::Undef:
    case Op::Function:
    case Op::Declared:
    // Invocations take turns, so every write is seen at once.
    case Op::MemoryBarrier: return;
    case Op::Constant:
    case Op::SpecConstant:
        if (!program_.constants.contains(current_)) {
            refuse();
        }
        return give(program_.constants.at(current_).bits);
    case Op::Carried:
    case Op::CarriedExit:
        if (!isNonSemantic()) {
            refuse();
        }
        return;
    case Op::IsHelper: return give(Cell{discarded_});

    case Op::Variable: return declareVariable();
    // With one sample at the pixel's centre, that is where an input is wherever it is asked for.
    case Op::InterpolateAtCentroid:
    case Op::InterpolateAtSample:
    case Op::Load:
        countSteps(cellsOf(current_).size() / maxLanes);
        return machine_.memory.load(pointerOf(operand(0)), module_[current_].type, cellsOf(current_));
    case Op::Store: return store(operand(0), module_[operand(1)].type, cellsOf(operand(1)));
    case Op::Access:
    case Op::PointerAccess: return access(op == Op::PointerAccess);
    case Op::ArrayLength: return arrayLength();
    default: return isAtomic(op) ? atomic() : moveCells();
    }
}

bool Invocation::evaluateNumbers() {
    operands_.clear();
    for (const ir::ValueId each : module_.operands(current_)) {
        if (!program_.layouts[module_[each].type].shape) {
            return false;
        }
        operands_.push_back(numbersOf(each));
    }
    const auto literals = module_.literals(current_);
    literals_.assign(literals.begin(), literals.end());
    const auto result = evaluate(module_.types, module_[current_].op, module_[current_].type, operands_, literals_);
    if (result) {
        std::array<Cell, std::size_t{2} * maxLanes> both{};
        std::ranges::copy(result->value.bits, both.begin());
        std::ranges::copy(result->second.bits, both.begin() + result->value.shape.lanes);
        give(both);
    }
    return result.has_value();
}

/// The ops that only rearrange aggregates, pointers and images.
void Invocation::moveCells() {
    const auto path = [&](ir::ValueId whole) {
        return program_.layouts.firstCell(module_[whole].type, module_.literals(current_).toVector());
    };
    const auto address = [&](std::size_t index) { return cellsOf(operand(index))[0]; };
    switch (module_[current_].op) {
    case Op::Copy:
    case Op::CopyLogical:
    case Op::SampledImage:
    case Op::Image: return give(cellsOf(operand(0)));
    case Op::Select:
        if (shapeOfValue(operand(0)).lanes != 1) {
            refuse();
        }
        return give(cellsOf(operand(cellsOf(operand(0))[0] != 0 ? 1 : 2)));
    case Op::Extract: return give(cellsOf(operand(0)).subspan(path(operand(0))));
    case Op::Insert: {
        const std::uint64_t first = path(current_);
        give(cellsOf(operand(1)));
        std::ranges::copy(cellsOf(operand(0)), cellsOf(current_).subspan(first).begin());
        return;
    }
    case Op::Construct:
        spareCells_.clear();
        for (const ir::ValueId part : module_.operands(current_)) {
            std::ranges::copy(cellsOf(part), std::back_inserter(spareCells_));
        }
        return give(spareCells_);

    case Op::Bitcast:
    case Op::PointerToUnsigned:
    case Op::UnsignedToPointer: {
        // On its side of the cast, a pointer is its 64-bit address.
        constexpr Shape addressShape{Kind::Int, 64, 1};
        const auto isPointer = [&](ir::ValueId value) { return module_.typeOf(value).kind == ir::TypeKind::Pointer; };
        const Numbers from = isPointer(operand(0)) ? Numbers{addressShape, {address(0)}} : numbersOf(operand(0));
        const Shape to = isPointer(current_) ? addressShape : shapeOfValue(current_);
        return give(evaluate(Op::Bitcast, to, std::array{from})->value.bits);
    }
    case Op::PtrEqual: return give(Cell{address(0) == address(1)});
    case Op::PtrNotEqual: return give(Cell{address(0) != address(1)});
    case Op::PtrDiff: {
        const auto distance = std::int64_t{pointerOf(operand(0)).offset} - pointerOf(operand(1)).offset;
        const auto stride = static_cast<std::int64_t>(strideOf(operand(0)));
        return give(Numbers::integers({distance / stride}, shapeOfValue(current_).width).bits);
    }
    default: return executeImage({});
    }
}

} // namespace phiscope::eval
