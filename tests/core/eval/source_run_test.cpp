#include "core/base/diagnostic.h"
#include "core/eval/source_run.h"
#include "tests/core/eval/runs.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::eval::test {
namespace {

constexpr const char* steppedSource = R"(layout(local_size_x = 4) in; layout(binding = 0) buffer B { uint w[]; };
struct Pair { uint n; vec2 v; };
uint triple(uint x, const int bias) {
    uint y = 3 * x;
    return y + bias;
}
void main() {
    uint sum = 0;
    for (uint i = 0; i < gl_LocalInvocationIndex; ++i) {
        sum += triple(i, 1);
    }
    Pair pair = Pair(sum, vec2(0.1, 2));
    for (uint i = 7; i < 9; ++i) w[gl_LocalInvocationIndex] += i;
    w[gl_LocalInvocationIndex] += pair.n;
})";

/// The last invocation.
struct SteppedRun {
    explicit SteppedRun(std::string_view passes = "none")
        : module(fromGlsl("comp", steppedSource, passes)), lane(module), wave(module) {
        Resources resources{.buffers = {{{}, Bytes(16)}}};
        runWorkgroup(module, resources, {.recording = &lane, .recorded = 3, .subgroupSize = 4, .wave = &wave});
    }

    ir::Module module;
    Recording lane;
    WaveRecording wave;
};

QString localsText(const std::vector<SourceRun::Local>& locals) {
    QStringList parts;
    for (const SourceRun::Local& local : locals) {
        parts.append(QString::fromStdString(local.path + "=" + local.text));
    }
    return parts.join(' ');
}

} // namespace

class SourceRunTest : public QObject {
    Q_OBJECT

private slots:
    void stepsByLineBothWays() {
        const SteppedRun recorded;
        const SourceRun run(recorded.lane, recorded.wave);
        const auto walk = [&](std::size_t at, SourceRun::Stride stride, SourceRun::Way way, std::size_t count) {
            Words lines;
            while (lines.size() < count) {
                at = run.step(at, stride, way);
                lines.push_back(run.stops()[at].line);
            }
            return lines;
        };
        using enum SourceRun::Stride;
        using enum SourceRun::Way;
        QCOMPARE(run.stops()[0].line, 9U);
        QCOMPARE(walk(0, Over, Forward, 8), (Words{10, 11, 10, 11, 10, 11, 10, 13}));
        QCOMPARE(walk(0, Into, Forward, 6), (Words{10, 11, 5, 6, 11, 10}));
        QCOMPARE(walk(3, Out, Forward, 1), Words{11});
        QCOMPARE(walk(6, Over, Backward, 3), (Words{11, 10, 9}));
        QCOMPARE(std::ranges::count(run.stops(), 14U, &SourceRun::Stop::line), 3);
    }

    void stopsWhereAConditionHolds() {
        const SteppedRun recorded;
        const SourceRun run(recorded.lane, recorded.wave);
        const auto hit = [&](std::uint32_t line, const char* condition) {
            return run.runToBreakpoint(0, std::array{SourceRun::Breakpoint{0, line, condition}},
                                       SourceRun::Way::Forward);
        };
        const SourceRun::Time time = run.stops()[hit(6, "x == 2 && bias > 0").value().stop].time;
        const std::vector<SourceRun::Frame> stack = run.stackAt(time);
        QCOMPARE(stack.size(), 2U);
        QCOMPARE(recorded.module.functionOf(stack[0].function).name, "triple");
        QCOMPARE(stack[1].line, 11U);
        QCOMPARE(localsText(run.localsAt(time, 0)), "x=2 bias=1 y=6");
        QCOMPARE(localsText(run.localsAt(time, 1)), "sum=5 i=2 pair.n=? pair.v=(?, ?)");
        QCOMPARE(localsText(run.globalsAt(time)), "gl_LocalInvocationIndex=3");

        QVERIFY(hit(14, "pair.v.x == 0.1 && i == 8 && w[pair.n / 5 + 1] == 7").value().fault.empty());
        QVERIFY(!hit(11, "sum > 5"));
        QVERIFY(!hit(11, "i > 5 && w[99] == 0"));
        QCOMPARE(hit(11, "y > 5").value().fault, "there is no number y here");
        QCOMPARE(hit(14, "pair.v > 5").value().fault, "pair.v is no single number, but of a vec2");
    }

    void readsConditions() {
        const QuantityOf seven = [](const std::string&) { return Quantity{7}; };
        for (const char* text : {"", "1 + 2 * 3 == n", "n / 2 == 3 && n / 2.0 == 3.5", "!(n % 2 == 0) || false",
                                 "-n < 0x1fu", "abs(1 - n) >= 6", "isnan(0.0 / 0.0) && !isinf(n)"}) {
            QVERIFY2(holds(text, seven), text);
        }
        QVERIFY(!holds("n != 7", seven));
        for (const char* text : {"n =", "n = 3", "(n", "n[1", "sin(n)", "n.", "1 2", "."}) {
            QVERIFY_THROWS_EXCEPTION(Error, holds(text, seven));
        }
    }

    void findsTheWrittenMomentOfAnOptimisedOne() {
        const SteppedRun written;
        const SteppedRun optimised("all");
        const SourceRun run(written.lane, written.wave);
        const std::vector<Recording::Time> aligned = alignRuns(optimised.lane, written.lane);
        QStringList seen;
        for (Recording::Time time = 0; time < aligned.size(); ++time) {
            const ir::ValueId value = optimised.lane.moments()[time].value;
            if (value && optimised.module[value].op == ir::Op::IMul) {
                seen.append(localsText(run.localsAt(aligned[time], 0)));
            }
        }
        QCOMPARE(seen, (QStringList{"x=0 bias=1 y=?", "x=1 bias=1 y=?", "x=2 bias=1 y=?"}));
    }
};

PHISCOPE_TEST_SUITE(SourceRunTest)

} // namespace phiscope::eval::test

#include "source_run_test.moc"
