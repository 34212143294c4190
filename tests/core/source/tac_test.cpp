#include "core/source/tac/tac.h"
#include "core/spirv/branches.h"
#include "core/spirv/diagnose.h"
#include "core/spirv/embedded_source.h"
#include "core/spirv/program_kind.h"
#include "core/spirv/validate.h"
#include "tests/core/source/running.h"
#include "tests/support/suite.h"

#include <QTest>
#include <fmt/format.h>

#include <random>

namespace phiscope::test {
namespace {

source::Compiled tac(const QString& text) {
    return source::compileTac(text.toStdString(), "a.tac");
}

/// `entry>B1 B1>B1,B2 B2>`
QString shapeOf(const spirv::Module& module) {
    const auto nameOf = [&](spirv::Id label) { return QString::fromStdString(std::string(module.name(label))); };
    QStringList blocks;
    for (const spirv::Block& block : module.blocks().first(module.functions().front().blockCount)) {
        QStringList targets;
        spirv::forEachTarget(module[block.terminator], [&](spirv::Id label) { targets << nameOf(label); });
        blocks << nameOf(block.label) + u'>' + targets.join(u',');
    }
    return blocks.join(u' ');
}

QString inputNamesOf(const spirv::Module& module) {
    QStringList names;
    for (spirv::Id id = 1; id < module.idBound(); ++id) {
        for (spirv::Word member = 0; module.name(id) == "Inputs" && !module.memberName(id, member).empty(); ++member) {
            names << QString::fromStdString(std::string(module.memberName(id, member)));
        }
    }
    return names.join(u' ');
}

/// Any graph at all. Each block mixes its number into `h`, which picks the way on, until the fuel is gone.
struct RandomJumps {
    explicit RandomJumps(std::uint32_t seed) {
        std::mt19937 random(seed);
        targets.resize(2 + random() % 9);
        for (std::vector<std::size_t>& ways : targets) {
            ways.resize(1 + random() % 4);
            std::ranges::generate(ways, [&] { return random() % targets.size(); });
        }
    }

    std::string text() const {
        std::string text;
        for (std::size_t block = 0; block < targets.size(); ++block) {
            text += fmt::format("L{0}: h = (h * 31 + {0}) & 65535; fuel = fuel - 1\nif fuel < 0 goto out\n", block);
            text += fmt::format("switch h / 7 % {} goto L{}", targets[block].size(), targets[block].front());
            for (const std::size_t target : std::span(targets[block]).subspan(1)) {
                text += fmt::format(", L{}", target);
            }
            text += '\n';
        }
        return text + "out: return h";
    }

    std::size_t result(std::size_t h, int fuel) const {
        for (std::size_t block = 0;; block = targets[block][h / 7 % targets[block].size()]) {
            h = (h * 31 + block) & 65535U;
            if (--fuel < 0) {
                return h;
            }
        }
    }

    std::vector<std::vector<std::size_t>> targets;
};

} // namespace

class TacTest : public QObject {
    Q_OBJECT

private slots:
    void runs_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("output");
        const auto row = [](const char* name, const char* text, const char* inputs, const char* output) {
            QTest::newRow(name) << text << inputs << output;
        };
        row("a loop", "B0: i = 1\nB1: i = i + n\n  if i < 100 goto B1\nB2: return i", "n=7", "106");
        row("signs of assignment", "a := 1; b <- 2; c ← 3; d<-4; d += 1; d++; return a, b, c, d", "", "1, 2, 3, 6");
        row("less than minus one", "if a<-1 goto y\nreturn 0\ny: return 1", "a=-2", "1");
        row("typeset", "\uFEFFx ← a × 2 − 1\r\nif x ≥ 3 ∧ x ≠ 4 ∧ ¬(x ≤ 0) goto\u00A0L\r\nx ← 0\r\nL: return x", "a=3",
            "5");
        row("else", "if a = 1 goto A else B\nA: return 1\nB: IF a <> 2 THEN GOTO A\nELSE GOTO C\nC: return 2", "a=2",
            "2");
        row("negated", "ifFalse a goto A\nreturn 1\nA: if not b < 3 goto B\nreturn 2\nB: return 3", "a=0 b=5", "3");
        row("arrows", "B0: → B1\nB1: (a < c) → B2,B5\nB2: return 2\nB5: return 5", "a=2 c=1", "5");
        row("numbered", "(1) s = 0\n(2) s = s + n\n3) n = n - 1\n4. if n > 0 goto (2)\n5: return s", "n=4", "10");
        row("a list switch", "switch x goto A, B, C\nA: print 0\nB: print 1\nC: print 2", "x=1", "1\n2");
        row("its last takes the rest", "switch x goto A, B\nA: return 0\nB: return 1", "x=-9", "1");
        row("its default", "switch x goto A, B else C\nA: return 0\nB: return 1\nC: return 2", "x=2", "2");
        row("cases", "switch x case -1: A, case 5, 6: B\nreturn 9\nA: return 0\nB: return 1", "x=6", "1");
        row("no case fits", "switch x case 1: A\nreturn 9\nA: return 0", "x=2", "9");
        row("C's switch", "switch (x) {\ncase 1:\ncase 2: goto A;\ndefault: goto B;\n}\nA: return 0\nB: return 1",
            "x=1", "0");
        row("precedence", "return 1 + 2 * 3 << 1, (1 + 2) * 3, 7 - 2 - 1, -7 / 2, -7 % 2, 6 & 3 | 8, minus 2", "",
            "14, 9, 4, -3, -1, 10, -2");
        row("brackets", "print(1, 2); return (1 + 2) * 2", "", "1\n2\n6");
        row("floats spread", "y = 0\nL: z = y / 2\ny = 1.5\nif z == 0 goto L\nreturn z", "", "0.75");
        row("declared", "float x; int k = x * 2; return k, sqrt(x), max(x, 3), (int) x", "x=2.25", "4, 1.5, 3, 2");
        row("truth", "t = a < 3; u = t + 1; if t goto L\nu = 0\nL: return t, u, t ? 5 : 6", "a=1", "1, 2, 5");
        row("arrays", "t = a[0]; a[0] = a[2]; a[2] = t; return a[1]", "a=4,5,6", "a[0] = 6\na[2] = 4\n5");
        row("guards", "return b != 0 && 6 / b > 1, b == 0 || a[b - 1] > 0, b ? 1 / b : 7", "b=0", "0, 1, 7");
        row("unknowns", "read n; x ← ···; x = x + n; x = ...; ... = x; return n", "n=1 x=2 x_2=3", "3\n1");
        row("no value on this path", "if a goto L\nreturn 7\nL:", "a=1", "");
        row("keywords as names", "end = 1; print = 2; read = end + print\ngoto exit\nexit: return read", "", "3");
        row("comments", "# one\nx = 1 // two\n/* three\n*/ return x", "", "1");
        row("extremes", "return -2147483648, 0xffffffff, 1e2", "", "-2147483648, -1, 100");
        row("irreducible", "if n > 2 goto B\nA: n = n + 3\nB: n = n * 2\nif n < 20 goto A\nreturn n", "n=1", "22");
        row("division by zero", "x = 1\nreturn x / n", "n=0", "2: division by zero");
    }

    void runs() {
        QFETCH(QString, text);
        QFETCH(QString, inputs);
        QFETCH(QString, output);
        const source::Compiled compiled = tac(text);
        QCOMPARE(outputOf(compiled, inputs), output);
        QVERIFY(!spirv::diagnose(spirv::Module(compiled.words)));
    }

    void stopsWhatNeverEnds() {
        QVERIFY(outputOf(tac("L: goto L")).contains("does a loop never end?"));
        QVERIFY(outputOf(tac("if n goto B\nA: n = n + 1\nB: goto A")).contains("does a loop never end?"));
        QVERIFY(outputOf(tac("i = 0\nL: print i; i++; if i < 1003 goto L")).endsWith("999\n... and 3 more"));
    }

    void mirrorsTheText_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("shape");
        QTest::addColumn<QString>("inputs");
        const auto row = [](const char* name, const char* text, const char* shape, const char* inputs) {
            QTest::newRow(name) << text << shape << inputs;
        };
        row("labels", "B0: i = 1\nB1: i = i + n\nif i < 100 goto B1\nB2: return i", "B0>B1 B1>B1,B2 B2>", "n");
        row("the first is a target", "L: i = i - 1\nif i goto L", "entry>L L>L,L_2 L_2>", "i");
        row("taken names",
            "entry: if a goto entry\nb = 1\nentry_2:", "entry_3>entry entry>entry,entry_4 entry_4>entry_2 entry_2>",
            "a");
        row("empty blocks", "A:\nB:\nC: return", "A>B B>C C>", "");
        row("numbers", "(1) x = 1\n(2) y = 2\n(3) x = y\n(4) if x goto (3)\n(5) return", "1>3 3>3,5 5>", "");
        row("set on one path", "if p goto L\nx = 1\nL: return x", "entry>L,entry_2 entry_2>L L>", "p x");
        row("set further down", "goto B\nA: return x\nB: x = 1; goto A", "entry>B A> B>A", "");
        row("unreachable", "return 1\nx = y", "entry> entry_2>", "");
        row("a switch", "switch k goto A, B, C\nA:\nB:\nC:", "entry>C,A,B A>B B>C C>", "k");
    }

    void mirrorsTheText() {
        QFETCH(QString, text);
        QFETCH(QString, shape);
        QFETCH(QString, inputs);
        const spirv::Module module(tac(text).words);
        QCOMPARE(shapeOf(module), shape);
        QCOMPARE(inputNamesOf(module), inputs);
        QVERIFY(!spirv::diagnose(module));
    }

    void keepsLinesAndText() {
        const QString text = "A:\n  x = 1\n\nB:\n  y = 2\n  goto B\n";
        const spirv::Module module(tac(text).words);
        QCOMPARE(QString::fromStdString(spirv::sourceFilesOf(module).at(0).text), text);
        const spirv::Block& second = module.blocks()[1];
        QCOMPARE(module.sourcePosition(second.first).line, 4U);
        QCOMPARE(module.sourcePosition(spirv::InstructionId(second.terminator.index - 2)).line, 5U);
        QCOMPARE(module.sourcePosition(second.terminator).line, 6U);
        QCOMPARE(tac("return\n\nL: print 1").diagnostics.at(0).line, 3U);
    }

    void explainsMistakes_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("start");
        const auto row = [](const QString& text, const char* start) { QTest::newRow(start) << text << start; };
        row("Loop: x = 1\ngoto lop", "2: there is no label lop: did you mean Loop?");
        row("A:\nB: goto done", "2: there is no label done; the labels are A, B");
        row("A:\n\nA:", "3: the label A is already on line 1");
        row("x = 1 +\n", "1: expected a value, but the line ends");
        row("x = (1\n", "1: expected ')'");
        row("x = 1 y = 2", "1: expected the end of the statement, but found 'y'");
        row("L1 x = 2", "1: expected '=' after the variable L1, or ':'");
        row("if x < 1\ngoto L", "1: expected 'goto' after the condition");
        row("if x then y = 1", "1: only a jump can be conditional");
        row("\nwhile x do", "2: three-address code has no 'while'");
        row("x = f(1)", "1: 'f' cannot be called");
        row("x = φ(a, b)", "1: phis are placed for you");
        row("x = *p", "1: there are no pointers");
        row("x = 3000000000", "1: 3000000000 does not fit");
        row("x = 12ab", "1: '12ab' is not a number");
        row("x = 1.5\ny = x & 1", "2: what a bit operator works on must be an integer");
        row("a[0] = 1\nreturn a", "2: a needs an index here");
        row("int a[2]\nreturn a[2]", "2: a has the elements 0 to 1");
        row("return n / 0", "1: this divides by zero");
        row("switch x case 1: A, case 1: A\nA:", "1: this switch has two cases for 1");
        row("x = 1\n/* open\n", "2: this comment is never closed");
        row("print \"x\"", "1: there are no strings");
        row("# nothing", "1: there is no statement here yet");
        row("x = " + QString(100'000, u'('), "1: this expression nests deeper");
        row("\nx = 1" + QString("+1").repeated(100'000), "2: this expression nests deeper");
    }

    void explainsMistakes() {
        QFETCH(QString, text);
        QFETCH(QString, start);
        QCOMPARE(outputOf(tac(text)).left(start.size()), start);
    }

    void isToldFromOtherText() {
        QVERIFY(source::looksLikeTac("B0: i = 1\nB1: goto B0"));
        QVERIFY(source::looksLikeTac("x = 1\ny = x +\nreturn y"));
        QVERIFY(!source::looksLikeTac("Note: this is prose.\n"));
        QVERIFY(!source::looksLikeTac("int f(int a) {\n a = 1;\n return a;\n}"));
        QVERIFY(!source::looksLikeTac("float x;\nuniform vec2 y;"));
    }

    void anyGraphRunsAsItReadsAndSoDoesItsTwin() {
        for (std::uint32_t seed = 0; seed < 100; ++seed) {
            const RandomJumps graph(seed);
            const auto module = std::make_shared<const spirv::Module>(source::compileTac(graph.text(), "a.tac").words);
            const QString expected = QString::number(graph.result(seed, 40));
            const QString inputs = QString("h=%1 fuel=40").arg(seed);
            QCOMPARE(outputOf(module, inputs), expected);
            const auto twin = spirv::asToolsTakeIt(module);
            QVERIFY(spirv::validate(*module) && !spirv::validate(*twin, "vulkan1.1"));
            QCOMPARE(outputOf(twin, inputs, {}), expected);
        }
    }
};

PHISCOPE_TEST_SUITE(TacTest)

} // namespace phiscope::test

#include "tac_test.moc"
