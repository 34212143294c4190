#include "core/eval/kernels.h"

#include "core/eval/lane_math.h"

#include <type_traits>

namespace phiscope::eval {
namespace {

constexpr unsigned singleWidth = 32;
/// The most that a formula of the op table reads.
constexpr std::size_t formulaOperands = 4;

double singleOf(Cell cell) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(cell));
}

template <typename Number>
Number fromCell(Cell cell, unsigned width) {
    if constexpr (std::is_floating_point_v<Number>) {
        return singleOf(cell);
    } else if constexpr (std::is_signed_v<Number>) {
        return signExtend(cell, width);
    } else {
        return cell;
    }
}

template <typename Number>
Cell toCell(Number number, Cell mask) {
    if constexpr (std::is_floating_point_v<Number>) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    } else {
        return static_cast<Cell>(number) & mask;
    }
}

template <typename Number>
Cell toCell(Partial<Number> partial, Cell mask) {
    return toCell(partial.value, mask);
}

/// Where one component of each operand lies. A scalar reads the same in every component, and a formula does not look
/// at an operand that its op lacks.
struct Sources {
    Sources(const Step& step, std::uint32_t component) {
        for (std::size_t at = 0; at < formulaOperands; ++at) {
            const Cells operand = step.operands[at < step.operands.size() ? at : 0];
            cells[at] = operand.first + (component < operand.count ? component : 0);
            widths[at] = operand.width;
        }
    }

    std::array<std::uint32_t, formulaOperands> cells{};
    std::array<unsigned, formulaOperands> widths{};
};

template <typename Number, typename Formula>
void applyFormula(const Step& step, std::span<Cell* const> lanes) {
    const unsigned width = std::is_floating_point_v<Number> ? singleWidth : step.result.width;
    const Cell mask = lowBits(step.result.width);
    for (std::uint32_t component = 0; component < step.result.count; ++component) {
        const Sources from(step, component);
        const std::uint32_t to = step.result.first + component;
        for (Cell* const cells : lanes) {
            cells[to] = toCell(Formula()(fromCell<Number>(cells[from.cells[0]], from.widths[0]),
                                         fromCell<Number>(cells[from.cells[1]], from.widths[1]),
                                         fromCell<Number>(cells[from.cells[2]], from.widths[2]),
                                         fromCell<Number>(cells[from.cells[3]], from.widths[3]), width),
                               mask);
        }
    }
}

void applyDot(const Step& step, std::span<Cell* const> lanes) {
    const Cells a = step.operands[0];
    const Cells b = step.operands[1];
    for (Cell* const cells : lanes) {
        double sum = -0.0;
        for (std::uint32_t at = 0; at < std::min(a.count, b.count); ++at) {
            const double product = static_cast<float>(singleOf(cells[a.first + at]) * singleOf(cells[b.first + at]));
            sum = static_cast<float>(sum + product);
        }
        cells[step.result.first] = toCell(sum, 0);
    }
}

struct FormulaKernel {
    Step::Kernel kernel = nullptr;
    bool readsFloats = false;
};

template <typename Number, typename Formula>
constexpr FormulaKernel kernelOf(Formula formula) {
    if constexpr (std::is_same_v<decltype(formula(0, 0, 0, 0, 0)), Halves>) {
        return {};
    } else {
        return {applyFormula<Number, Formula>, std::is_floating_point_v<Number>};
    }
}

#define EACH_LANE(Number, formula)                                                                                     \
    kernelOf<Number>([]([[maybe_unused]] Number a, [[maybe_unused]] Number b, [[maybe_unused]] Number c,               \
                        [[maybe_unused]] Number d, [[maybe_unused]] unsigned width) { return formula; })
#define FLOATS(formula) EACH_LANE(double, formula)
#define SIGNED(formula) EACH_LANE(std::int64_t, formula)
#define BITS(formula) EACH_LANE(std::uint64_t, formula)
#define WHOLE(call) FormulaKernel()
#define NONE FormulaKernel()
#define OP(enumerator, name, arity, typing, effect, encoding, evaluation, help) evaluation,

constexpr FormulaKernel formulaKernels[] = {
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

Step::Kernel kernelFor(const Program& program, ir::ValueId instruction) {
    const ir::Module& module = program.module;
    const ir::Op op = module[instruction].op;
    const FormulaKernel found =
        op == ir::Op::Dot ? FormulaKernel{applyDot, true} : formulaKernels[static_cast<std::size_t>(op)];
    const std::optional<Shape>& result = program.layouts[module[instruction].type].shape;
    if (!result) {
        return nullptr;
    }
    const bool needsSingleWidth = result->kind == Kind::Float || (found.readsFloats && result->kind == Kind::Int);
    if (needsSingleWidth && result->width != singleWidth) {
        return nullptr;
    }
    for (const ir::ValueId operand : module.operands(instruction)) {
        const std::optional<Shape>& shape = program.layouts[module[operand].type].shape;
        if (!shape || (found.readsFloats && (shape->kind != Kind::Float || shape->width != singleWidth))) {
            return nullptr;
        }
    }
    return found.kernel;
}

} // namespace phiscope::eval
