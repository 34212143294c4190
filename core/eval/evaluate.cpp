#include "core/eval/evaluate.h"

#include "core/eval/lane_math.h"
#include "core/eval/vector_math.h"
#include "core/ir/types.h"

#include <type_traits>

namespace phiscope::eval {
namespace {

template <typename Number>
Number read(const Application& applied, std::size_t operand, unsigned lane) {
    if (operand >= applied.operands.size()) {
        return 0;
    }
    const Numbers& numbers = applied.operands[operand];
    if constexpr (std::is_floating_point_v<Number>) {
        return numbers.shape.kind == Kind::Float ? numbers.asFloat(lane) : static_cast<double>(numbers.asSigned(lane));
    } else if constexpr (std::is_signed_v<Number>) {
        return numbers.asSigned(lane);
    } else {
        return numbers.asUnsigned(lane);
    }
}

template <typename Number>
void write(Evaluated& result, unsigned lane, Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
        result.value.setFloat(lane, number);
    } else {
        result.value.setInteger(lane, static_cast<std::uint64_t>(number));
    }
}

template <typename Number>
void write(Evaluated& result, unsigned lane, Partial<Number> partial) {
    write(result, lane, partial.value);
    result.defined = result.defined && partial.defined;
}

void write(Evaluated& result, unsigned lane, Halves halves) {
    result.value.setInteger(lane, halves.first);
    result.second.setInteger(lane, halves.second);
}

template <typename Number, typename Formula>
Evaluated eachLane(const Application& applied, Formula formula) {
    Evaluated result{{applied.result}, {applied.result}};
    for (unsigned lane = 0; lane < applied.result.lanes; ++lane) {
        const auto operand = [&](std::size_t index) { return read<Number>(applied, index, lane); };
        write(result, lane, formula(operand(0), operand(1), operand(2), operand(3), applied.result.width));
    }
    return result;
}

// The op table's evaluation column. A formula sees one lane of the operands as a, b, c and d, and the result's width.
#define EACH_LANE(Number, formula)                                                                                     \
    [](const Application& applied) {                                                                                   \
        return eachLane<Number>(applied,                                                                               \
                                []([[maybe_unused]] Number a, [[maybe_unused]] Number b, [[maybe_unused]] Number c,    \
                                   [[maybe_unused]] Number d, [[maybe_unused]] unsigned width) { return formula; });   \
    }
#define FLOATS(formula) EACH_LANE(double, formula)
#define SIGNED(formula) EACH_LANE(std::int64_t, formula)
#define BITS(formula) EACH_LANE(std::uint64_t, formula)
#define WHOLE(call) [](const Application& all) { return call; }
#define NONE nullptr
#define OP(enumerator, name, arity, typing, effect, encoding, evaluation, help) evaluation,

using Evaluation = Evaluated (*)(const Application&);
constexpr Evaluation evaluations[] = {
#include "core/ir/ops.def"
};

#undef OP
#undef NONE
#undef WHOLE
#undef BITS
#undef SIGNED
#undef FLOATS
#undef EACH_LANE

} // namespace

bool canEvaluate(ir::Op op) {
    return evaluations[static_cast<std::size_t>(op)] != nullptr;
}

std::optional<Evaluated> evaluate(ir::Op op, Shape result, std::span<const Numbers> operands,
                                  std::span<const spirv::Word> literals) {
    if (!canEvaluate(op) || operands.size() < ir::info(op).arity.operands) {
        return std::nullopt;
    }
    const Evaluated evaluated = evaluations[static_cast<std::size_t>(op)]({result, operands, literals});
    // Some ops are typed as the module gives them, which need not be as their operands say.
    return evaluated.value.shape.lanes == result.lanes ? evaluated : Evaluated{{result}, {result}, false};
}

std::optional<Evaluated> evaluate(const ir::Types& types, ir::Op op, ir::TypeId result,
                                  std::span<const Numbers> operands, std::span<const spirv::Word> literals) {
    const bool pair = ir::info(op).typing == ir::Typing::Pair && !types[result].members.empty();
    const auto shape = shapeOf(types, pair ? types[result].members.front() : result);
    return shape ? evaluate(op, *shape, operands, literals) : std::nullopt;
}

} // namespace phiscope::eval
