#include "tests/core/translate/formulas/cases.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <spirv/unified1/GLSL.std.450.h>

namespace phiscope::test {
namespace {

using namespace vulkan;
using Operands = std::span<const Lanes>;

constexpr Real pi = std::numbers::pi_v<Real>;

template <typename Make>
Lanes each(std::size_t count, Make make) {
    Lanes lanes;
    for (std::size_t index = 0; index < count; ++index) {
        lanes.push_back(make(index));
    }
    return lanes;
}

Number sinh(Number x) {
    return (exp(x) - exp(-x)) * x.constant(0.5);
}

Number cosh(Number x) {
    return (exp(x) + exp(-x)) * x.constant(0.5);
}

Number otherLeg(Number x) {
    return sqrt(x.constant(1) - x * x);
}

void addElementary(std::vector<FormulaCase>& cases) {
    // The C library gives the exact number, and Vulkan's formula the range around it.
    const auto add = [&](std::string_view name, Real (*library)(Real), Number (*bound)(Number)) {
        cases.push_back({name, {{}}, {{}}, 32, Domain::All, [=](Operands in) {
                             Number result = bound(in[0][0]);
                             result.exact = library(in[0][0].exact);
                             return Lanes{result};
                         }});
    };
    // clang-format off
    add("Radians", [](Real x) { return x * pi / 180; }, [](Number x) { return x * x.constant(pi / 180); });
    add("Degrees", [](Real x) { return x * 180 / pi; }, [](Number x) { return x * x.constant(180 / pi); });
    add("Tan", tanl, [](Number x) { return sin(x) / cos(x); });
    add("Asin", asinl, [](Number x) { return atan2(x, otherLeg(x)); });
    add("Acos", acosl, [](Number x) { return atan2(otherLeg(x), x); });
    add("Atan", atanl, [](Number x) { return atan2(x, x.constant(1)); });
    add("Exp", expl, vulkan::exp);
    add("Log", logl, vulkan::log);
    add("Sinh", sinhl, sinh);
    add("Cosh", coshl, cosh);
    add("Tanh", tanhl, [](Number x) { return sinh(x) / cosh(x); });
    add("Asinh", asinhl, [](Number x) { return log(x + sqrt(x * x + x.constant(1))); });
    add("Acosh", acoshl, [](Number x) { return log(x + sqrt(x * x - x.constant(1))); });
    add("Atanh", atanhl, [](Number x) { return log((x.constant(1) + x) / (x.constant(1) - x)) * x.constant(0.5); });
    cases.push_back({"Atan2", {{}, {}}, {{}}, 32, Domain::All, [](Operands in) { return Lanes{atan2(in[0][0], in[1][0])}; }});
    // clang-format on
}

Number smoothStep(Number edge0, Number edge1, Number x) {
    Number t = (x - edge0) / (edge1 - edge0);
    if (!(edge0.exact < edge1.exact) || !t.isBounded()) {
        return Number::anything(NAN, x.width);
    }
    for (Real* part : {&t.exact, &t.low, &t.high}) {
        *part = std::clamp<Real>(*part, 0, 1);
    }
    return t * t * (x.constant(3) - x.constant(2) * t);
}

/// The fraction of each lane, then the rest of each.
Lanes split(const Lanes& x, Form::Kind rest) {
    return each(2 * x.size(), [&](std::size_t index) {
        const Number whole = x[index % x.size()];
        Real wholePart = 0;
        int exponent = 0;
        const bool isModf = rest == Form::Floats;
        const Real fraction = isModf ? std::modf(whole.exact, &wholePart) : std::frexp(whole.exact, &exponent);
        const Real result = index < x.size() ? fraction : isModf ? wholePart : exponent;
        return isModf || std::isfinite(whole.exact) ? Number::exactly(result, whole.width)
                                                    : Number::anything(NAN, whole.width);
    });
}

void addCommon(std::vector<FormulaCase>& cases, std::uint32_t lanes) {
    const Form vector{lanes};
    const auto addExact = [&](std::string_view name, std::size_t count, Real (*rule)(Real, Real, Real)) {
        cases.push_back({name, std::vector(count, vector), {vector}, 64, Domain::All, [=](Operands in) {
                             return each(lanes, [&](std::size_t lane) {
                                 const Real result = rule(in[0][lane].exact, in[1][lane].exact, in.back()[lane].exact);
                                 return Number::exactly(result, in[0][0].width);
                             });
                         }});
    };
    addExact("Step", 2, [](Real edge, Real x, Real) -> Real { return x < edge ? 0 : 1; });
    addExact("NMin", 2, [](Real x, Real y, Real) { return std::fmin(x, y); });
    addExact("NMax", 2, [](Real x, Real y, Real) { return std::fmax(x, y); });
    addExact("NClamp", 3, [](Real x, Real low, Real high) { return std::fmin(std::fmax(x, low), high); });
    cases.push_back({"SmoothStep", {vector, vector, vector}, {vector}, 64, Domain::Unit, [=](Operands in) {
                         return each(lanes, [&](std::size_t i) { return smoothStep(in[0][i], in[1][i], in[2][i]); });
                     }});
    for (const Form::Kind rest : {Form::Floats, Form::Exponents}) {
        const auto expected = [=](Operands in) { return split(in[0], rest); };
        const bool isModf = rest == Form::Floats;
        cases.push_back(
            {isModf ? "Modf" : "Frexp", {vector, {lanes, 1, rest, true}}, {vector}, 64, Domain::All, expected});
        cases.push_back(
            {isModf ? "ModfStruct" : "FrexpStruct", {vector}, {vector, {lanes, 1, rest}}, 64, Domain::All, expected});
    }
}

Lanes length(const Lanes& x) {
    return {sqrt(dot(x, x))};
}

Lanes refract(Operands in) {
    const Number eta = in[2][0];
    const Number one = eta.constant(1);
    const Number cosine = dot(in[1], in[0]);
    const Number k = one - eta * eta * (one - cosine * cosine);
    return each(in[0].size(), [&](std::size_t i) {
        return ifNegative(k, eta.constant(0), eta * in[0][i] - (eta * cosine + sqrt(k)) * in[1][i]);
    });
}

void addGeometry(std::vector<FormulaCase>& cases, std::uint32_t lanes) {
    const Form vector{lanes};
    const auto add = [&](std::string_view name, std::vector<Form> operands, Number (*lane)(Operands, std::size_t)) {
        cases.push_back({name, std::move(operands), {vector}, 64, Domain::Unit, [=](Operands in) {
                             return each(lanes, [&](std::size_t i) { return lane(in, i); });
                         }});
    };
    cases.push_back({"Length", {vector}, {{}}, 64, Domain::Unit, [](Operands in) { return length(in[0]); }});
    cases.push_back({"Distance", {vector, vector}, {{}}, 64, Domain::Unit, [=](Operands in) {
                         return length(each(lanes, [&](std::size_t i) { return in[0][i] - in[1][i]; }));
                     }});
    add("Normalize", {vector}, [](Operands in, std::size_t i) { return in[0][i] * inverseSqrt(dot(in[0], in[0])); });
    add("FaceForward", {vector, vector, vector},
        [](Operands in, std::size_t i) { return ifNegative(dot(in[2], in[1]), in[0][i], -in[0][i]); });
    add("Reflect", {vector, vector},
        [](Operands in, std::size_t i) { return in[0][i] - in[0][i].constant(2) * dot(in[1], in[0]) * in[1][i]; });
    cases.push_back({"Refract", {vector, vector, {}}, {vector}, 64, Domain::Unit, refract});
    if (lanes == 3) {
        add("Cross", {vector, vector}, [](Operands in, std::size_t i) {
            return in[0][(i + 1) % 3] * in[1][(i + 2) % 3] - in[1][(i + 1) % 3] * in[0][(i + 2) % 3];
        });
    }
}

/// Of any two matrices, rows and columns among them, whose sizes meet in `inner`.
Lanes product(const Lanes& left, const Lanes& right, std::size_t inner) {
    const std::size_t rows = left.size() / inner;
    return each(rows * right.size() / inner, [&](std::size_t at) {
        const Lanes row = each(inner, [&](std::size_t k) { return left[k * rows + at % rows]; });
        return dot(row, std::span(right).subspan(at / rows * inner, inner));
    });
}

void addProducts(std::vector<FormulaCase>& cases, std::uint32_t rows, std::uint32_t columns) {
    const Form matrix{rows, columns};
    const auto add = [&](std::string_view name, Form left, Form right, Form result, std::size_t inner) {
        cases.push_back({name, {left, right}, {result}, 64, Domain::Unit, [=](Operands in) {
                             return product(in[0], in[1], inner);
                         }});
    };
    add("OpMatrixTimesScalar", matrix, {}, matrix, 1);
    add("OpVectorTimesMatrix", {rows}, matrix, {columns}, rows);
    add("OpMatrixTimesVector", matrix, {columns}, {rows}, columns);
    add("OpMatrixTimesMatrix", matrix, {columns, 3}, {rows, 3}, columns);
    add("OpOuterProduct", {rows}, {columns}, matrix, 1);
    cases.push_back({"OpTranspose", {matrix}, {{columns, rows}}, 64, Domain::Unit, [=](Operands in) {
                         return each(in[0].size(),
                                     [&](std::size_t at) { return in[0][at % columns * rows + at / columns]; });
                     }});
}

/// By Gauss and Jordan, which shares nothing with cofactors. Vulkan sets no bound for either.
std::pair<Number, Lanes> determinantAndInverse(Lanes m, std::size_t size) {
    Number determinant = Number::anything(1, m[0].width);
    Lanes inverse = each(m.size(), [&](std::size_t at) { return Number::anything(at % (size + 1) == 0, m[0].width); });
    for (std::size_t pivot = 0; pivot < size; ++pivot) {
        const Real diagonal = m[pivot * (size + 1)].exact;
        determinant.exact *= diagonal;
        for (std::size_t offset = 1; offset <= size; ++offset) {
            const std::size_t column = (pivot + offset) % size;
            const Real factor = column == pivot ? 1 - 1 / diagonal : m[column * size + pivot].exact / diagonal;
            for (std::size_t row = 0; row < size; ++row) {
                m[column * size + row].exact -= factor * m[pivot * size + row].exact;
                inverse[column * size + row].exact -= factor * inverse[pivot * size + row].exact;
            }
        }
    }
    return {determinant, inverse};
}

std::vector<FormulaCase> makeCases() {
    std::vector<FormulaCase> cases;
    addElementary(cases);
    addCommon(cases, 1);
    addCommon(cases, 3);
    for (std::uint32_t lanes = 1; lanes <= 4; ++lanes) {
        addGeometry(cases, lanes);
    }
    for (std::uint32_t size = 2; size <= 4; ++size) {
        const Form square{size, size};
        cases.push_back({"Determinant", {square}, {{}}, 64, Domain::Regular, [=](Operands in) {
                             return Lanes{determinantAndInverse(in[0], size).first};
                         }});
        cases.push_back({"MatrixInverse", {square}, {square}, 64, Domain::Regular, [=](Operands in) {
                             return determinantAndInverse(in[0], size).second;
                         }});
    }
    addProducts(cases, 2, 3);
    addProducts(cases, 3, 2);
    addProducts(cases, 4, 4);
    return cases;
}

} // namespace

const std::vector<FormulaCase>& formulaCases() {
    static const std::vector<FormulaCase> cases = makeCases();
    return cases;
}

std::vector<const translator::Formula*> allFormulas() {
    std::vector<const translator::Formula*> formulas;
    for (std::uint32_t number = 0; number < GLSLstd450Count; ++number) {
        formulas.push_back(translator::formulaForGlsl(number));
    }
    for (std::uint32_t opcode = 0; opcode <= spv::OpCodeMask; ++opcode) {
        formulas.push_back(translator::formulaForOpcode(static_cast<spv::Op>(opcode)));
    }
    std::erase(formulas, nullptr);
    return formulas;
}

const translator::Formula& formulaNamed(std::string_view name) {
    static const std::vector<const translator::Formula*> formulas = allFormulas();
    return *formulas.at(std::ranges::find(formulas, name, &translator::Formula::name) - formulas.begin());
}

Trial::Trial(const FormulaCase& subject, unsigned width) : subject_(subject) {
    for (const Form& form : subject.operands) {
        translator::Leaves& leaves = operands.emplace_back();
        for (std::uint32_t column = 0; column < form.columns; ++column) {
            leaves.push_back(form.isPointer ? pointer(form.leaf(width)) : parameter(form.leaf(width)));
        }
    }
    const Form first = subject.results[0];
    resultType = type(first.leaf(width));
    if (subject.results.size() == 2) {
        const ir::TypeId second = type(subject.results[1].leaf(width));
        resultType = module.types.declare({.kind = ir::TypeKind::Struct, .count = 2, .members = {resultType, second}});
    } else if (first.columns > 1) {
        resultType = module.types.matrix(resultType, first.columns);
    }
}

void Trial::build() {
    outputs_ = formulaNamed(subject_.name).build(builder, resultType, operands);
    if (subject_.operands.back().isPointer) {
        outputs_.push_back(operands.back()[0]);
    }
}

std::vector<double> Trial::compute(std::span<const Lanes> inputs, const Hardware& hardware) {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const unsigned lanes = subject_.operands[index].lanes;
        for (unsigned at = 0; at < inputs[index].size(); ++at) {
            numbers(operands[index][at / lanes]).setFloat(at % lanes, static_cast<double>(inputs[index][at].exact));
        }
    }
    run(hardware);
    std::vector<double> results;
    for (const ir::ValueId output : outputs_) {
        const eval::Numbers& leaf = numbers(output);
        for (unsigned lane = 0; lane < leaf.shape.lanes; ++lane) {
            const bool isFloat = leaf.shape.kind == eval::Kind::Float;
            results.push_back(isFloat ? leaf.asFloat(lane) : static_cast<double>(leaf.asSigned(lane)));
        }
    }
    return results;
}

} // namespace phiscope::test
