#include "core/eval/evaluate.h"
#include "tests/support/suite.h"

#include <QTest>

#include <cmath>
#include <random>

namespace phiscope::eval {
namespace {

using ir::Op;

Numbers i32(std::int64_t value) {
    return Numbers::integers({value});
}

Numbers i64(std::int64_t value) {
    return Numbers::integers({value}, 64);
}

Numbers f32(double value) {
    return Numbers::floats({value});
}

Numbers f16(double value) {
    return Numbers::floats({value}, 16);
}

Numbers truth(bool value) {
    return Numbers::integers({value}, 1);
}

struct Example {
    Op op;
    std::vector<Numbers> operands;
    Numbers expected;
    bool defined = true;
    std::vector<spirv::Word> literals;
};

std::vector<Example> examples() {
    constexpr bool undefined = false;
    return {
        {Op::FAdd, {f16(2048), f16(1)}, f16(2048)},
        {Op::FAdd, {f16(2050), f16(1)}, f16(2052)},
        {Op::FMul, {f16(256), f16(256)}, f16(INFINITY)},
        {Op::Fma, {f32(1 + 0x1p-23), f32(1 - 0x1p-23), f32(-1)}, f32(-0x1p-46)},
        {Op::FMod, {f32(-1), f32(3)}, f32(2)},
        {Op::FRem, {f32(-1), f32(3)}, f32(-1)},
        {Op::RoundEven, {f32(2.5)}, f32(2)},
        {Op::Round, {f32(2.5)}, f32(2), undefined},
        {Op::Log2, {f32(0)}, f32(-INFINITY), undefined},
        {Op::FClamp, {f32(0), f32(2), f32(1)}, f32(1), undefined},
        {Op::Ldexp, {f32(0x1p100), i32(-120)}, f32(0x1p-20)},
        {Op::QuantizeToF16, {f32(-1e-5)}, f32(-0.0)},
        {Op::Scale, {Numbers::floats({1, 2}), f32(3)}, Numbers::floats({3, 6})},
        {Op::Dot, {Numbers::floats({2048, 1, 1}, 16), Numbers::floats({1, 1, 1}, 16)}, f16(2048)},
        {Op::FOrdNotEqual, {f32(NAN), f32(1)}, truth(false)},
        {Op::FUnordEqual, {f32(NAN), f32(1)}, truth(true)},

        {Op::SDiv, {i32(-7), i32(2)}, i32(-3)},
        {Op::SDiv, {i64(INT64_MIN), i64(-1)}, i64(INT64_MIN), undefined},
        {Op::SMod, {i32(7), i32(-3)}, i32(-2)},
        {Op::SRem, {i32(7), i32(-3)}, i32(1)},
        {Op::UDiv, {i32(7), i32(0)}, i32(-1), undefined},
        {Op::ShiftLeft, {i32(1), i32(32)}, i32(1), undefined},
        {Op::ShiftRightSigned, {i64(-8), i32(2)}, i64(-2)},
        {Op::FindSMsb, {i32(-1)}, i32(-1)},
        {Op::FindILsb, {i32(12)}, i32(2)},
        {Op::BitReverse, {Numbers::integers({3}, 8)}, Numbers::integers({0xC0}, 8)},
        {Op::BitFieldSExtract, {i32(0xA0), i32(4), i32(4)}, i32(-6)},
        {Op::BitFieldSExtract, {i32(-1), i32(32), i32(0)}, i32(0)},
        {Op::BitFieldInsert, {i64(1), i64(-2), i32(0), i32(64)}, i64(-2)},
        {Op::SDot, {i32(0x01FF0203), i32(0x02020202)}, i32(10)},
        {Op::SUDotAccSat, {i32(0xFF), i32(0xFF), i32(INT32_MIN + 5)}, i32(INT32_MIN)},

        {Op::FloatToUnsigned, {f32(-0.5)}, i32(0)},
        {Op::FloatToSigned, {f32(0x1p31)}, i32(INT32_MAX), undefined},
        {Op::FloatToSigned, {f32(-0x1p63)}, i64(INT64_MIN)},
        {Op::SignedToFloat, {i64((std::int64_t{1} << 60) + (std::int64_t{1} << 36) + 1)}, f32(0x1p60 + 0x1p37)},
        {Op::SConvert, {Numbers::integers({-2}, 8)}, i64(-2)},
        {Op::Bitcast, {Numbers::integers({1, 2})}, i64(0x200000001)},
        {Op::PackSnorm4x8, {Numbers::floats({-2, 1, 0, 0.25})}, i32(0x20007F81)},
        {Op::UnpackSnorm2x16, {i32(0x7FFF8000)}, Numbers::floats({-1, 1})},
        {Op::PackHalf2x16, {Numbers::floats({1, -2})}, i32(0xC0003C00)},

        {Op::Shuffle, {Numbers::integers({1, 2}), Numbers::integers({3, 4})}, Numbers::integers({4, 1}), true, {3, 0}},
        {Op::Insert, {i32(9), Numbers::integers({1, 2})}, Numbers::integers({1, 9}), true, {1}},
        {Op::ExtractLane, {Numbers::integers({1, 2}), i32(2)}, i32(0), undefined},
        {Op::Select, {truth(false), Numbers::floats({1, 2}), Numbers::floats({3, 4})}, Numbers::floats({3, 4})},
        {Op::All, {Numbers::integers({1, 1}, 1)}, truth(true)},
    };
}

Evaluated applied(Op op, const std::vector<Numbers>& operands) {
    return evaluate(op, operands[0].shape, operands).value();
}

} // namespace

class EvaluateTest : public QObject {
    Q_OBJECT

private slots:
    void givesKnownResults() {
        for (const Example& example : examples()) {
            const auto result = evaluate(example.op, example.expected.shape, example.operands, example.literals);
            const std::string name(ir::info(example.op).name);
            QVERIFY2(result && result->value == example.expected, name.c_str());
            QVERIFY2(result->defined == example.defined, name.c_str());
        }
    }

    void givesBothHalvesOfAPair() {
        QCOMPARE(applied(Op::IAddCarry, {i64(-1), i64(1)}).second, i64(1));
        QCOMPARE(applied(Op::ISubBorrow, {i32(0), i32(1)}).second, i32(1));
        QCOMPARE(applied(Op::UMulExtended, {i64(-1), i64(-1)}).second, i64(-2));
        QCOMPARE(applied(Op::SMulExtended, {i32(-2), i32(3)}).second, i32(-1));
    }

    void roundsEveryHalfAndEveryTie() {
        constexpr std::uint64_t largest = 0x7BFF;
        QCOMPARE(decodeFloat(1, 16), 0x1p-24);
        QCOMPARE(decodeFloat(largest, 16), 65504.0);
        for (std::uint64_t bits = 0; bits <= largest; ++bits) {
            const double value = decodeFloat(bits, 16);
            const double tie = (value + (bits == largest ? 65536 : decodeFloat(bits + 1, 16))) / 2;
            QCOMPARE(encodeFloat(-value, 16), bits | 0x8000);
            QCOMPARE(encodeFloat(tie, 16), bits + bits % 2);
            QCOMPARE(encodeFloat(std::nextafter(tie, 0), 16), bits);
        }
    }

    // The translator takes invalid modules too, so operands can be anything.
    void staysInsideItsResultOnAnyOperands() {
        std::mt19937_64 random(1);
        const auto anyNumbers = [&] {
            Numbers numbers{{random() % 2 == 0 ? Kind::Int : Kind::Float, static_cast<std::uint8_t>(16 << random() % 3),
                             static_cast<std::uint8_t>(1 + random() % maxLanes)}};
            for (unsigned lane = 0; lane < numbers.shape.lanes; ++lane) {
                numbers.setInteger(lane, random() % 2 == 0 ? random() : (random() % 3 - 1) << random() % 64);
            }
            return numbers;
        };
        for (const ir::OpInfo& row : ir::opTable()) {
            for (int round = 0; round < 200 && canEvaluate(row.op); ++round) {
                QCOMPARE(row.effect, ir::Effect::Pure);
                const std::array operands{anyNumbers(), anyNumbers(), anyNumbers(), anyNumbers()};
                const Numbers result = evaluate(row.op, anyNumbers().shape, operands).value().value;
                QVERIFY(std::ranges::max(result.bits) <= lowBits(result.shape.width));
            }
        }
    }
};

PHISCOPE_TEST_SUITE(EvaluateTest)

} // namespace phiscope::eval

#include "evaluate_test.moc"
