#include "tests/core/translate/formulas/cases.h"
#include "tests/support/suite.h"

#include <QTest>
#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace phiscope::test {
namespace {

using ir::expr::Shape;

/// The first case of a formula, which has the fewest lanes.
const FormulaCase& caseNamed(std::string_view name) {
    return *std::ranges::find(formulaCases(), name, &FormulaCase::name);
}

/// As text, which tells the zeros apart and makes all NaNs equal.
QString resultsOf(std::string_view name, std::initializer_list<double> operands, unsigned width = 32) {
    Trial trial(caseNamed(name), width);
    trial.build();
    std::vector<Lanes> inputs;
    for (const double operand : operands) {
        inputs.push_back({vulkan::Number::exactly(operand, width)});
    }
    const std::string text = fmt::format("{:.6g}", fmt::join(trial.compute(inputs), " "));
    return QString::fromStdString(text).replace("-nan", "nan");
}

/// Whether a formula throws TypeError without having written anything, once `spoil` has changed its instruction.
bool refuses(const FormulaCase& subject, const std::function<void(Trial&)>& spoil, unsigned width = 32) {
    Trial trial(subject, width);
    spoil(trial);
    try {
        trial.build();
    } catch (const ir::TypeError&) {
        return trial.body().empty();
    }
    return false;
}

} // namespace

class FormulaTest : public QObject {
    Q_OBJECT

private slots:
    void everyInstructionIsAnOpOrAFormula() {
        for (std::uint32_t number = 0; number <= GLSLstd450Count; ++number) {
            const bool exists = number != GLSLstd450Bad && number != GLSLstd450IMix && number != GLSLstd450Count;
            const int meanings =
                int{ir::opForGlsl(number).has_value()} + int{translator::formulaForGlsl(number) != nullptr};
            QVERIFY2(meanings == int{exists}, std::to_string(number).c_str());
        }
    }

    void keepsTheSignOfZero() {
        for (const char* odd : {"Radians", "Degrees", "Tan", "Asin", "Atan", "Sinh", "Tanh", "Asinh", "Atanh"}) {
            QCOMPARE(resultsOf(odd, {0.0}), "0");
            QCOMPARE(resultsOf(odd, {-0.0}), "-0");
        }
        QCOMPARE(resultsOf("Atan2", {-0.0, 1}), "-0");
        QCOMPARE(resultsOf("Atan2", {-0.0, -1}), "-3.14159");
        QCOMPARE(resultsOf("Modf", {-3}), "-0 -3");
        QCOMPARE(resultsOf("ModfStruct", {-0.25}), "-0.25 -0");
        QCOMPARE(resultsOf("Frexp", {-0.0}), "-0 0");
    }

    void takesLargeAndInfiniteOperands() {
        QCOMPARE(resultsOf("Tanh", {1e30}), "1");
        QCOMPARE(resultsOf("Tanh", {-HUGE_VAL}, 16), "-1");
        QCOMPARE(resultsOf("Exp", {100}), "inf");
        QCOMPARE(resultsOf("Exp", {-HUGE_VAL}), "0");
        QCOMPARE(resultsOf("Log", {0}), "-inf");
        QCOMPARE(resultsOf("Sinh", {-HUGE_VAL}), "-inf");
        QCOMPARE(resultsOf("Asinh", {-3e38}), "-89.29");
        QCOMPARE(resultsOf("Atanh", {-1}), "-inf");
        QCOMPARE(resultsOf("Atan2", {HUGE_VAL, -HUGE_VAL}), "2.35619");
        QCOMPARE(resultsOf("Modf", {-HUGE_VAL}), "-0 -inf");
        QCOMPARE(resultsOf("FrexpStruct", {0x1p-1074}, 64), "0.5 -1073");
    }

    void givesWhatShadersExpectWhereTheResultIsUndefined() {
        QCOMPARE(resultsOf("Atan2", {0, 0}), "0");
        QCOMPARE(resultsOf("Log", {-1}), "nan");
        QCOMPARE(resultsOf("Asin", {1.5}), "nan");
        QCOMPARE(resultsOf("Acosh", {0.5}), "nan");
    }

    void passesNanOn() {
        for (const char* name :
             {"Asin", "Acos", "Atan", "Exp", "Log", "Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh"}) {
            QCOMPARE(resultsOf(name, {NAN}), "nan");
        }
        QCOMPARE(resultsOf("Atan2", {1, NAN}), "nan");
        QCOMPARE(resultsOf("Atan2", {NAN, 1}), "nan");
        QCOMPARE(resultsOf("NMin", {NAN, NAN}), "nan");
    }

    void skipsNanWhateverMinAndMaxDo() {
        const auto preferNan = [](ir::Op op, std::span<const eval::Numbers> operands, eval::Numbers& result) {
            if ((op == ir::Op::FMin || op == ir::Op::FMax) &&
                std::isnan(operands[0].asFloat() + operands[1].asFloat())) {
                result.setFloat(0, NAN);
            }
        };
        for (const char* name : {"NMin", "NMax", "NClamp"}) {
            const std::size_t count = caseNamed(name).operands.size();
            Trial trial(caseNamed(name), 32);
            trial.build();
            for (std::size_t spoiled = 0; spoiled < count; ++spoiled) {
                std::vector<Lanes> inputs(count, {vulkan::Number::exactly(2, 32)});
                inputs[spoiled][0].exact = NAN;
                QCOMPARE(trial.compute(inputs, preferNan)[0], 2.0);
            }
        }
    }

    void refractTakesAnEtaOfAnotherWidth() {
        Trial trial(caseNamed("Refract"), 64);
        trial.operands[2] = {trial.parameter(Shape::floats(32))};
        trial.build();
        const auto scalar = [](double value) { return Lanes{vulkan::Number::exactly(value, 64)}; };
        QCOMPARE(trial.compute(std::array{scalar(-1), scalar(1), scalar(0.5)})[0], -1.0);
    }

    void frexpTakesAnyIntegerForItsExponent() {
        for (const Shape exponent : {Shape::uints(32), Shape::ints(16)}) {
            Trial trial(caseNamed("Frexp"), 32);
            trial.operands[1] = {trial.pointer(exponent)};
            trial.build();
            QCOMPARE(trial.compute(std::array{Lanes{vulkan::Number::exactly(0.125, 32)}}), (std::vector{0.5, -2.0}));
        }
    }

    void exactAndRelaxedFollow() {
        for (const FormulaCase& subject : formulaCases()) {
            Trial trial(subject, 32);
            trial.builder.context.flags = {.exact = true, .relaxed = true};
            trial.build();
            for (const ir::ValueId value : trial.body()) {
                const ir::Instruction made = trial.module[value];
                const bool readsBits =
                    subject.name.starts_with("Frexp") || made.op == ir::Op::Bitcast || made.op == ir::Op::SLessThan;
                QVERIFY2(made.flags.exact, subject.name.data());
                QVERIFY2(made.op == ir::Op::Store || made.flags.relaxed == !readsBits, subject.name.data());
            }
        }
    }

    void needsNothingThatTheModuleMayLack() {
        for (const FormulaCase& subject : formulaCases()) {
            for (unsigned width = 16; width <= subject.widest; width *= 2) {
                Trial trial(subject, width);
                trial.build();
                const ir::Types& types = trial.module.types;
                for (ir::TypeId id(0); id.index < types.size(); ++id.index) {
                    const ir::Type& type = types[id];
                    QVERIFY2(type.kind != ir::TypeKind::Int || type.width == 32, subject.name.data());
                    QVERIFY2(type.kind != ir::TypeKind::Float || type.width == 32 || type.width == width,
                             subject.name.data());
                }
                for (const ir::ValueId value : trial.body()) {
                    if (trial.module[value].op == ir::Op::Select) {
                        const ir::ValueId condition = trial.module.operands(value)[0];
                        QCOMPARE(types.lanes(trial.module[condition].type), types.lanes(trial.module[value].type));
                    }
                }
            }
        }
    }

    void refusesAWrongInstruction() {
        for (const FormulaCase& subject : formulaCases()) {
            const char* name = subject.name.data();
            QVERIFY2(refuses(subject, [](Trial& t) { t.operands.pop_back(); }), name);
            QVERIFY2(refuses(subject, [](Trial& t) { t.operands.push_back(t.operands[0]); }), name);
            QVERIFY2(refuses(subject, [](Trial& t) { t.resultType = {}; }), name);
            QVERIFY2(refuses(subject, [](Trial& t) { t.resultType = t.module.types.voidType(); }), name);
            QVERIFY2(refuses(subject, [](Trial& t) { t.resultType = t.type(Shape::floats(64, 2)); }), name);
            QVERIFY2(refuses(subject, [](Trial&) {}, 64) == (subject.widest < 64), name);
        }
    }

    void refusesAWrongOperand() {
        for (const FormulaCase& subject : formulaCases()) {
            for (std::size_t at = 0; at < subject.operands.size(); ++at) {
                const char* name = subject.name.data();
                const std::uint32_t lanes = subject.operands[at].lanes;
                const auto refusesLeaf = [&](const std::function<ir::ValueId(Trial&)>& leaf) {
                    return refuses(subject, [&](Trial& t) { t.operands[at].back() = leaf(t); });
                };
                QVERIFY2(refuses(subject, [&](Trial& t) { t.operands[at].clear(); }), name);
                QVERIFY2(refuses(subject, [&](Trial& t) { t.operands[at].push_back(t.operands[at][0]); }), name);
                QVERIFY2(refusesLeaf([](Trial&) { return ir::ValueId(); }), name);
                QVERIFY2(refusesLeaf([&](Trial& t) { return t.parameter(Shape::ints(32, lanes)); }), name);
                QVERIFY2(refusesLeaf([&](Trial& t) { return t.pointer(Shape::bools(lanes)); }), name);
                // Any number of lanes has a length.
                QVERIFY2(refusesLeaf([&](Trial& t) { return t.parameter(Shape::floats(32, lanes % 4 + 1)); }) ==
                             (subject.name != "Length"),
                         name);
            }
        }
    }
};

PHISCOPE_TEST_SUITE(FormulaTest)

} // namespace phiscope::test

#include "formula_test.moc"
