#include "core/ir/expression_words.h"
#include "tests/core/ir/scratch_function.h"
#include "tests/support/suite.h"

#include <QTest>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace phiscope::ir::expr {
namespace {

/// Composes from parameters whose values it knows.
class Bench : public test::ScratchFunction {
public:
    Composer composer{builder};

    Value f(std::initializer_list<double> lanes, unsigned width = 32) {
        return given(eval::Numbers::floats(lanes, width), Shape::floats(width));
    }
    Value i(std::initializer_list<std::int64_t> lanes, unsigned width = 32) {
        return given(eval::Numbers::integers(lanes, width), Shape::ints(width));
    }
    Value u(std::initializer_list<std::int64_t> lanes, unsigned width = 32) {
        return given(eval::Numbers::integers(lanes, width), Shape::uints(width));
    }
    Value b(std::initializer_list<std::int64_t> lanes) {
        eval::Numbers truths = eval::Numbers::integers(lanes, 1);
        truths.shape.kind = eval::Kind::Bool;
        return given(truths, Shape::bools());
    }

    /// `fadd -> f32x2 1 2.5`: the ops that were written, the type, and the lanes.
    std::string outcome(Value value) {
        const ValueId written = composer.write(value);
        run();
        const eval::Numbers& result = numbers(written);
        const Shape shape = Shape::of(module.types, module[written].type);
        std::string text = fmt::format("{} -> {}", ops(), shape.name());
        for (unsigned lane = 0; lane < shape.lanes; ++lane) {
            text += shape.isFloat()                     ? fmt::format(" {:.7g}", result.asFloat(lane))
                    : shape.kind == Shape::Kind::Signed ? fmt::format(" {}", result.asSigned(lane))
                                                        : fmt::format(" {}", result.asUnsigned(lane));
        }
        return text;
    }

private:
    Value given(const eval::Numbers& lanes, Shape kind) {
        const ValueId value = parameter(kind.withLanes(lanes.shape.lanes));
        numbers(value) = lanes;
        return composer.value(value);
    }
};

struct Example {
    const char* source;
    Value (*compose)(Bench&);
    const char* expected;
};

// clang-format off
#define GIVES(expected, ...) {#__VA_ARGS__, [](Bench& t) -> Value { return __VA_ARGS__; }, expected}

const Example examples[] = {
    GIVES("fneg -> f32 -2", -t.f({2})),
    GIVES("ineg -> i32 -2", -t.i({2})),
    GIVES("fadd -> f32x2 2 3", t.f({1, 2}) + 1),
    GIVES("fadd -> f16 1.099609", t.f({1}, 16) + 0.1),
    GIVES("construct fsub -> f64x2 4 3", t.f({5}, 64) - t.f({1, 2}, 64)),
    GIVES("iadd -> u8 4", t.u({5}, 8) + 255),
    GIVES("isub -> i64 -4294967297", -1 - t.i({0x100000000}, 64)),
    GIVES("fmul -> f32x2 3 8", t.f({1, 2}) * t.f({3, 4})),
    GIVES("scale -> f32x2 3 6", t.f({3}) * t.f({1, 2})),
    GIVES("scale -> f32x2 3 6", t.f({1, 2}) * t.f({3})),
    GIVES("scale -> f32x2 2 4", 2 * t.f({1, 2})),
    GIVES("construct imul -> i32x2 -3 -6", t.i({1, 2}) * t.i({-3})),
    GIVES("fdiv -> f32 0.25", 1 / t.f({4})),
    GIVES("sdiv -> i32 -3", t.i({-7}) / 2),
    GIVES("udiv -> u32 2147483644", t.u({-7}) / 2),
    GIVES("frem -> f32 -1", t.f({-7}) % 3),
    GIVES("srem -> i32 -1", t.i({-7}) % 3),
    GIVES("umod -> u32 1", t.u({7}) % 3),
    GIVES("fmod -> f32 2", mod(t.f({-7}), 3)),
    GIVES("smod -> i32 2", mod(t.i({-7}), 3)),
    GIVES("fmul fadd fsub -> f32 -1", t.f({2}) * t.f({3}) - (t.f({3}) + t.f({4}))),

    GIVES("feq -> boolx3 1 0 0", t.f({1, 2, NAN}) == 1),
    GIVES("fune -> boolx3 0 1 1", t.f({1, 2, NAN}) != 1),
    GIVES("flt -> boolx4 1 0 0 0", t.f({0, 1, 2, NAN}) < 1),
    GIVES("fle -> boolx4 1 1 0 0", t.f({0, 1, 2, NAN}) <= 1),
    GIVES("fgt -> boolx4 0 0 1 0", t.f({0, 1, 2, NAN}) > 1),
    GIVES("fge -> boolx4 0 1 1 0", t.f({0, 1, 2, NAN}) >= 1),
    GIVES("ieq -> boolx2 0 1", t.i({-1, 1}) == 1),
    GIVES("ine -> boolx2 1 0", t.u({-1, 1}) != 1),
    GIVES("slt -> boolx2 1 0", t.i({-1, 1}) < 1),
    GIVES("sle -> boolx2 1 1", t.i({-1, 1}) <= 1),
    GIVES("sgt -> boolx2 0 0", t.i({-1, 1}) > 1),
    GIVES("sge -> boolx2 0 1", t.i({-1, 1}) >= 1),
    GIVES("ult -> boolx2 0 0", t.u({-1, 1}) < 1),
    GIVES("ule -> boolx2 0 1", t.u({-1, 1}) <= 1),
    GIVES("ugt -> boolx2 1 0", t.u({-1, 1}) > 1),
    GIVES("uge -> boolx2 1 1", t.u({-1, 1}) >= 1),
    GIVES("beq -> boolx2 0 1", t.b({0, 1}) == true),
    GIVES("bne -> boolx2 1 0", t.b({0, 1}) != true),
    GIVES("is_nan -> boolx2 1 0", isNan(t.f({NAN, INFINITY}))),
    GIVES("is_inf -> boolx2 0 1", isInf(t.f({NAN, INFINITY}))),
    GIVES("bnot -> boolx2 1 0", !t.b({0, 1})),
    GIVES("band -> boolx3 0 0 1", t.b({0, 1, 1}) && t.b({1, 0, 1})),
    GIVES("bor -> boolx3 0 1 1", t.b({0, 1, 0}) || t.b({0, 0, 1})),
    GIVES("any -> bool 1", any(t.b({0, 1}))),
    GIVES("all -> bool 0", all(t.b({0, 1}))),
    GIVES(" -> bool 1", all(t.b({1}))),
    GIVES("construct select -> f32x2 1 2", select(t.b({1}), t.f({1, 2}), 0)),
    GIVES("construct select -> i32x2 7 5", select(t.b({1, 0}), 7, t.i({5}))),

    GIVES("fabs -> f32 2", abs(t.f({-2}))),
    GIVES("iabs -> i32 2", abs(t.i({-2}))),
    GIVES("fsign -> f32 -1", sign(t.f({-2}))),
    GIVES("isign -> i32 -1", sign(t.i({-2}))),
    GIVES("fmin -> f32 -1", min(t.f({-1}), 1)),
    GIVES("smin -> i32 -1", min(t.i({-1}), 1)),
    GIVES("umin -> u32 1", min(t.u({-1}), 1)),
    GIVES("fmax -> f32 1", max(t.f({-1}), 1)),
    GIVES("smax -> i32 1", max(t.i({-1}), 1)),
    GIVES("umax -> u32 4294967295", max(t.u({-1}), 1)),
    GIVES("fclamp -> f32x3 1 2 3", clamp(t.f({-1, 2, 5}), 1, 3)),
    GIVES("sclamp -> i32x3 1 2 3", clamp(t.i({-1, 2, 5}), 1, 3)),
    GIVES("uclamp -> u32x3 3 2 3", clamp(t.u({-1, 2, 5}), 1, 3)),
    GIVES("fclamp -> f32x3 0 0.5 1", saturate(t.f({-1, 0.5, 5}))),
    GIVES("construct mix -> f32x2 1 4", mix(t.f({0, 4}), 4, t.f({0.25}))),
    GIVES("fma -> f32 7", fma(t.f({2}), 3, 1)),
    GIVES("dot -> f32 11", dot(t.f({1, 2}), t.f({3, 4}))),
    GIVES("fmul -> f32 6", dot(t.f({2}), t.f({3}))),
    GIVES("floor -> f32 -2", floor(t.f({-1.5}))),
    GIVES("ceil -> f32 2", ceil(t.f({1.25}))),
    GIVES("trunc -> f32 -1", trunc(t.f({-1.5}))),
    GIVES("round_even -> f32 2", roundEven(t.f({2.5}))),
    GIVES("fract -> f32 0.75", fract(t.f({-1.25}))),
    GIVES("sqrt -> f32 2", sqrt(t.f({4}))),
    GIVES("rsqrt -> f32 0.5", inverseSqrt(t.f({4}))),
    GIVES("sin -> f32 0", sin(t.f({0}))),
    GIVES("cos -> f32 1", cos(t.f({0}))),
    GIVES("exp2 -> f32 8", exp2(t.f({3}))),
    GIVES("log2 -> f32 3", log2(t.f({8}))),
    GIVES("pow -> f32 9", pow(t.f({3}), 2)),
    GIVES("ldexp -> f32x2 0.25 0.75", ldexp(t.f({1, 3}), -2)),

    GIVES("not -> i32 -6", ~t.i({5})),
    GIVES("and -> u32 8", t.u({12}) & 10),
    GIVES("or -> u32 14", t.u({12}) | 10),
    GIVES("xor -> u32 6", t.u({12}) ^ 10),
    GIVES("construct shl -> u64x2 8 16", t.u({1, 2}, 64) << t.i({3})),
    GIVES("shl -> u32 8", 1 << t.u({3})),
    GIVES("sshr -> i32 -1", t.i({-8}) >> 28),
    GIVES("ushr -> u32 15", t.u({-8}) >> 28),
    GIVES("bit_count -> u32 3", bitCount(t.u({13}))),
    GIVES("bit_reverse -> u32 2147483648", bitReverse(t.u({1}))),
    GIVES("find_lsb -> i32 2", findLsb(t.i({12}))),
    GIVES("find_smsb -> i32 2", findMsb(t.i({-8}))),
    GIVES("find_umsb -> u32 31", findMsb(t.u({-8}))),
    GIVES("bitfield_sextract -> i32x2 -1 7", bitFieldExtract(t.i({0xf0, 0x70}), 4, 4)),
    GIVES("bitfield_uextract -> u32 15", bitFieldExtract(t.u({0xf0}), t.i({4}), 4)),
    GIVES("bitfield_insert -> u32 95", bitFieldInsert(t.u({0xff}), 5, 4, 4)),
    GIVES("add_carry extract -> u32 2", addCarry(t.u({-1}), 3).low),
    GIVES("add_carry extract -> u32x2 1 0", addCarry(t.u({-1, 1}), 3).high),
    GIVES("sub_borrow extract -> u32 4294967294", subBorrow(t.u({1}), 3).low),
    GIVES("sub_borrow extract -> u32 1", subBorrow(t.u({1}), 3).high),
    GIVES("umul_extended extract -> u32 3", multiplyWide(t.u({-1}), 4).high),
    GIVES("smul_extended extract -> i32 -1", multiplyWide(t.i({-1}), 4).high),
    GIVES("smul_extended extract -> i32 -4", multiplyWide(t.i({-1}), 4).low),

    GIVES(" -> f32x2 1 2", convert(t.f({1, 2}), Shape::floats())),
    GIVES("f2f -> f16x2 1 2048", convert(t.f({1, 2049}), Shape::floats(16))),
    GIVES("f2i -> i32 -1", convert(t.f({-1.5}), Shape::ints())),
    GIVES("f2u -> u64 1", convert(t.f({1.5}), Shape::uints(64))),
    GIVES("i2f -> f64 -1", convert(t.i({-1}), Shape::floats(64))),
    GIVES("u2f -> f32 255", convert(t.u({-1}, 8), Shape::floats())),
    GIVES("i2i -> i32 -1", convert(t.i({-1}, 8), Shape::ints())),
    GIVES("i2i bitcast -> u16 65535", convert(t.i({-1}, 8), Shape::uints(16))),
    GIVES("u2u bitcast -> i32 255", convert(t.u({-1}, 8), Shape::ints())),
    GIVES("bitcast -> u32 4294967295", convert(t.i({-1}), Shape::uints())),
    GIVES("fune -> boolx2 0 1", convert(t.f({0, 0.5}), Shape::bools())),
    GIVES("select -> f32x2 0 1", convert(t.b({0, 1}), Shape::floats())),
    GIVES("bitcast -> u32 1065353216", bitcast(t.f({1}), Shape::uints())),
    GIVES("bitcast -> u32x2 0 1072693248", bitcast(t.f({1}, 64), Shape::uints(32, 2))),
    GIVES("quantize16 -> f32 2048", quantizeToHalf(t.f({2048.5}))),
    GIVES("pack_snorm4x8 -> u32 33151", pack(Packing::Snorm4x8, t.f({1, -1, 0, 0}))),
    GIVES("pack_unorm4x8 -> u32 65280", pack(Packing::Unorm4x8, t.f({0, 1, 0, 0}))),
    GIVES("pack_snorm2x16 -> u32 32767", pack(Packing::Snorm2x16, t.f({1, 0}))),
    GIVES("pack_unorm2x16 -> u32 65535", pack(Packing::Unorm2x16, t.f({1, 0}))),
    GIVES("pack_half2x16 -> u32 15360", pack(Packing::Half2x16, t.f({1, 0}))),
    GIVES("unpack_snorm4x8 -> f32x4 1 -1 0 0", unpack(Packing::Snorm4x8, t.u({33151}))),
    GIVES("unpack_unorm4x8 -> f32x4 0 1 0 0", unpack(Packing::Unorm4x8, t.u({65280}))),
    GIVES("unpack_snorm2x16 -> f32x2 1 0", unpack(Packing::Snorm2x16, t.u({32767}))),
    GIVES("unpack_unorm2x16 -> f32x2 1 0", unpack(Packing::Unorm2x16, t.u({65535}))),
    GIVES("unpack_half2x16 -> f32x2 1 0", unpack(Packing::Half2x16, t.u({15360}))),

    GIVES(" -> f32x2 3 3", like(t.f({1, 2}), 3)),
    GIVES("construct -> f32x4 1 2 3 4", join({t.f({1, 2}), 3, t.f({4})})),
    GIVES("extract -> f32 2", t.f({1, 2})[1]),
    GIVES("extract -> f32 2", t.f({1, 2}).swizzle("y")),
    GIVES("shuffle -> i32x4 3 1 1 2", t.i({1, 2, 3}).swizzle("zxxy")),
    GIVES("construct -> f32x2 5 5", t.f({5}).swizzle("xx")),
    GIVES("insert -> f32x3 1 9 3", t.f({1, 2, 3}).with("y", 9)),
    GIVES("shuffle -> f32x3 8 2 7", t.f({1, 2, 3}).with("zx", t.f({7, 8}))),
    GIVES(" -> f32 9", t.f({1}).with("x", 9)),
};

const Example illTyped[] = {
    GIVES("expected f32, not i32", t.f({1}) + t.i({1})),
    GIVES("expected i32, not u32", t.i({1}) < t.u({1})),
    GIVES("expected f32, not f16", t.f({1, 2}) * t.f({1}, 16)),
    GIVES("expected f32x3, not f32x2", t.f({1, 2}) - t.f({1, 2, 3})),
    GIVES("0.5 is not a value of i32", t.i({1}) * 0.5),
    GIVES("-1 is not a value of u32", t.u({1}) + -1),
    GIVES("128 is not a value of i8", t.i({1}, 8) + 128),
    GIVES("true is not a value of f32", t.f({1}) + true),
    GIVES("1 is not a value of bool", t.b({1}) && 1),
    GIVES("a literal has no type until it meets a value", select(t.b({1}), 1, 0)),
    GIVES("expected bool, not i32", select(t.i({1}), t.i({1}), 0)),
    GIVES("expected boolx3, not boolx2", select(t.b({1, 0}), t.i({1, 2, 3}), 0)),
    GIVES("fadd does not take bool", t.b({1}) + t.b({1})),
    GIVES("band does not take f32", t.f({1}) && t.f({1})),
    GIVES("any does not take i32x2", any(t.i({1, 2}))),
    GIVES("sqrt does not take i32", sqrt(t.i({4}))),
    GIVES("fabs does not take u32", abs(t.u({4}))),
    GIVES("dot does not take i32", dot(t.i({1}), t.i({1}))),
    GIVES("and does not take f32", t.f({1}) & 1),
    GIVES("add_carry does not take i32", addCarry(t.i({1}), 1).high),
    GIVES("expected an integer, not f32", t.i({1}) << t.f({1})),
    GIVES("expected i32, not i32x2", bitFieldExtract(t.u({1, 2}), t.i({1, 2}), 1)),
    GIVES("the bits of f32 do not make u64", bitcast(t.f({1}), Shape::uints(64))),
    GIVES("the bits of bool do not make boolx2", bitcast(t.b({1}), Shape::bools(2))),
    GIVES("there is no arithmetic on f8", convert(t.f({1}), Shape::floats(8))),
    GIVES("expected f32, not f64", quantizeToHalf(t.f({1}, 64))),
    GIVES("expected f32x2, not f32x3", pack(Packing::Half2x16, t.f({1, 2, 3}))),
    GIVES("expected u32, not f32", unpack(Packing::Half2x16, t.f({1}))),
    GIVES("expected f32, not i32", join({t.f({1}), t.i({1})})),
    GIVES("f32x2 has no lane 2", t.f({1, 2})[2]),
    GIVES("f32x2 has no lanes .xz", t.f({1, 2}).swizzle("xz")),
    GIVES("the mask .xx names a lane twice", t.f({1, 2}).with("xx", 0)),
    GIVES("expected f32x2, not f32x3", t.f({1, 2, 3}).with("xy", t.f({1, 2, 3}))),
};
// clang-format on

void addRows(std::span<const Example> rows) {
    QTest::addColumn<int>("row");
    for (int row = 0; const Example& example : rows) {
        QTest::newRow(example.source) << row++;
    }
}

} // namespace

class ExpressionWordsTest : public QObject {
    Q_OBJECT

private slots:
    void picksItsOpAndComputes_data() { addRows(examples); }
    void picksItsOpAndComputes() {
        QFETCH(int, row);
        Bench bench;
        QCOMPARE(bench.outcome(examples[row].compose(bench)).c_str(), examples[row].expected);
    }

    void refusesWhereItIsMade_data() { addRows(illTyped); }
    void refusesWhereItIsMade() {
        QFETCH(int, row);
        Bench bench;
        std::string message;
        try {
            illTyped[row].compose(bench);
        } catch (const TypeError& error) {
            message = error.what();
        }
        QCOMPARE(message.c_str(), illTyped[row].expected);
    }
};

PHISCOPE_TEST_SUITE(ExpressionWordsTest)

} // namespace phiscope::ir::expr

#include "expression_words_test.moc"
