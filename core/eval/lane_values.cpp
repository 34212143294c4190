// A lane's cells, and the instructions that it runs by itself and that are too rare to have a kind of step.

#include "core/eval/evaluate.h"
#include "core/eval/lane.h"
#include "core/eval/varyings.h"

#include <algorithm>

namespace phiscope::eval {

using ir::Op;

Lane::Lane(Machine& machine)
    : memory_(machine.memory), program_(machine.program), module_(program_.module), cells_(program_.cellCount()) {}

void Lane::restart(bool isHelper, Position pixel) {
    pixel_ = pixel;
    isHelper_ = isHelper;
    isDiscarded_ = false;
}

void Lane::discard() {
    isHelper_ = true;
    isDiscarded_ = true;
}

Outcome Lane::outcome() const {
    Outcome outcome{.discarded = isDiscarded_};
    for (const ir::ValueId global : program_.globals()) {
        // The second source of a blend shares its location with the first, and reaches no attachment by itself.
        if (module_[global].op == Op::Variable && module_.typeOf(global).storage == spv::StorageClass::Output &&
            module_.decorations(global).index.value_or(0) == 0) {
            loadOutputs(program_, memory_, global, pointerOf(global), outcome.outputs);
        }
    }
    return outcome;
}

std::span<Cell> Lane::cellsOf(ir::ValueId value) {
    Cell* first = &cells_[program_.firstCell(value)];
    return {first, program_.layouts[module_[value].type].cells};
}

std::span<const Cell> Lane::cellsOf(ir::ValueId value) const {
    const Cell* first = &cells_[program_.firstCell(value)];
    return {first, program_.layouts[module_[value].type].cells};
}

ir::ValueId Lane::operand(std::size_t index) const {
    const auto operands = module_.operands(current_);
    if (index >= operands.size() || !operands[index]) {
        refuse("with an operand missing");
    }
    return operands[index];
}

Shape Lane::shapeOfValue(ir::ValueId value) const {
    const std::optional<Shape>& shape = program_.layouts[module_[value].type].shape;
    if (!shape) {
        refuse();
    }
    return *shape;
}

Numbers Lane::numbersOf(ir::ValueId value) const {
    Numbers numbers{shapeOfValue(value)};
    std::ranges::copy(cellsOf(value), numbers.bits.begin());
    return numbers;
}

Pointer Lane::pointerOf(ir::ValueId value) const {
    if (module_.typeOf(value).kind != ir::TypeKind::Pointer || !module_.typeOf(value).element) {
        refuse();
    }
    return Pointer::fromCells(cellsOf(value)[0], cellsOf(value)[1]);
}

void Lane::give(std::span<const Cell> cells) {
    const std::span<Cell> target = cellsOf(current_);
    for (std::size_t cell = 0; cell < target.size(); ++cell) {
        target[cell] = cell < cells.size() ? cells[cell] : 0;
    }
}

void Lane::giveFloats(const Floats& floats) {
    Numbers result{shapeOfValue(current_)};
    for (unsigned component = 0; component < result.shape.lanes; ++component) {
        result.setFloat(component, floats[component]);
    }
    give(result.bits);
}

void Lane::refuse(std::string_view why) const {
    eval::refuse(module_, current_, why);
}

void Lane::execute(ir::ValueId instruction) {
    current_ = instruction;
    texelAccess_.reset();
    const Op op = module_[current_].op;
    if (canEvaluate(op) && evaluateNumbers()) {
        return;
    }
    const auto address = [&](std::size_t index) { return cellsOf(operand(index))[0]; };
    switch (op) {
    case Op::Constant:
    case Op::SpecConstant:
        if (!program_.constants.contains(current_)) {
            refuse();
        }
        return give(program_.constants.at(current_).bits);
    case Op::IsHelper: return give(Cell{isHelper_});
    case Op::ArrayLength: return arrayLength();
    case Op::Select:
        if (shapeOfValue(operand(0)).lanes != 1) {
            refuse();
        }
        return give(cellsOf(operand(cellsOf(operand(0))[0] != 0 ? 1 : 2)));
    case Op::Bitcast:
    case Op::PointerToUnsigned:
    case Op::UnsignedToPointer: return castPointer();
    case Op::PtrEqual: return give(Cell{address(0) == address(1)});
    case Op::PtrNotEqual: return give(Cell{address(0) != address(1)});
    case Op::PtrDiff: {
        const auto distance = std::int64_t{pointerOf(operand(0)).offset} - pointerOf(operand(1)).offset;
        const auto stride = static_cast<std::int64_t>(strideOf(operand(0)));
        return give(Numbers::integers({distance / stride}, shapeOfValue(current_).width).bits);
    }
    default: return executeImage(nullptr);
    }
}

bool Lane::evaluateNumbers() {
    // No op that is evaluated here has more, or reads a literal.
    std::array<Numbers, 4> operands;
    const std::size_t count = std::min<std::size_t>(module_.operands(current_).size(), operands.size());
    for (std::size_t at = 0; at < count; ++at) {
        if (!program_.layouts[module_[operand(at)].type].shape) {
            return false;
        }
        operands[at] = numbersOf(operand(at));
    }
    const auto result =
        evaluate(module_.types, module_[current_].op, module_[current_].type, std::span(operands).first(count));
    if (result) {
        std::array<Cell, std::size_t{2} * maxLanes> both{};
        std::ranges::copy(result->value.bits, both.begin());
        std::ranges::copy(result->second.bits, both.begin() + result->value.shape.lanes);
        give(both);
    }
    return result.has_value();
}

/// On its side of the cast, a pointer is its 64-bit address.
void Lane::castPointer() {
    constexpr Shape addressShape{Kind::Int, 64, 1};
    const auto isPointer = [&](ir::ValueId value) { return module_.typeOf(value).kind == ir::TypeKind::Pointer; };
    const Numbers from =
        isPointer(operand(0)) ? Numbers{addressShape, {cellsOf(operand(0))[0]}} : numbersOf(operand(0));
    const Shape to = isPointer(current_) ? addressShape : shapeOfValue(current_);
    give(evaluate(Op::Bitcast, to, std::array{from}).value().value.bits);
}

} // namespace phiscope::eval
