#include "core/explain/sentence.h"
#include "core/ir/printer.h"
#include "core/passes/passes.h"
#include "core/spirv/listing.h"
#include "tests/core/eval/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::passes {
namespace {

using eval::test::translateChecked;

const std::string buffer = "layout(binding = 0) buffer Data { uint u[4]; float f[4]; };\n";

int countOf(const ir::Module& module, const QString& op) {
    int count = 0;
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        for (const ir::ValueId value : module.instructions(block)) {
            count += ir::opName(module, value) == op.toStdString() ? 1 : 0;
        }
    }
    return count;
}

} // namespace

class PassesTest : public QObject {
    Q_OBJECT
private slots:
    void changeWhatTheyMayAndNoMore_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("op");
        QTest::addColumn<int>("count");
        const auto row = [](const char* name, const QString& body, const char* passes, const char* op, int count,
                            const char* before = "") {
            QTest::newRow(name) << before + ("void main() {" + body + "}") << passes << op << count;
        };
        const QString sum = "uint s = 0; for (uint i = 0; i < u[0]; ++i) s += i; u[1] = s;";
        row("no passes, no phis", sum, "none", "phi", 0);
        row("promote: a phi for each variable of a loop", sum, "promote", "phi", 2);
        row("promote: only the element that is set",
            "uint a[3] = {1, 2, 3}; if (u[0] > 0) a[1] = 7; u[1] = a[0] + a[1] + a[2];", "promote", "phi", 1);
        row("promote: a store to one lane", "uvec2 v = uvec2(u[0]); if (u[1] > 0) v.y = 7; u[2] = v.x + v.y;",
            "promote", "store", 1);
        row("dce: phis that only feed each other", "uint s = 0; for (uint i = 0; i < u[0]; ++i) s += i;", "promote,dce",
            "phi", 1);
        row("dce: an atomic stays", "uint old = atomicAdd(u[0], 1);", "all", "atomic_iadd", 1);
        row("fold: constants", "uint a = 2, b = 3; u[0] = a * b;", "promote,fold", "imul", 0);
        row("fold: times one", "uint one = 1; u[0] *= one;", "promote,fold", "imul", 0);
        row("fold: a float times zero may be NaN", "float zero = 0; f[0] *= zero;", "promote,fold", "fmul", 1);
        row("fold: a float less itself may be NaN", "float x = f[0]; f[1] = x - x;", "promote,fold", "fsub", 1);
        row("fold: a part of what was just built", "uvec2 v = uvec2(u[0], u[1]); u[2] = v.y;", "promote,fold,dce",
            "construct", 0);
        row("fold: a constant branch", "bool no = false; if (no) u[0] = 1; else u[1] = 2;", "promote,fold", "store", 1);
        row("fold: not a specialization constant", "if (isOn) u[0] = 1; else u[1] = 2;", "all", "store", 2,
            "layout(constant_id = 0) const bool isOn = false;");
        row("cse: what dominates", "uint x = u[0]; u[1] = x * x; if (x > 1) u[2] = x * x;", "promote,cse", "imul", 1);
        row("cse: not across arms", "uint x = u[0]; if (x > 1) u[1] = x * x; else u[2] = x * x;", "promote,cse", "imul",
            2);
        row("cse: not a load across a store", "u[1] = u[0]; u[u[3] & 1] = 5; u[2] = u[0];", "all", "load", 3);
        const char* const clip = "uint clip(inout uint x) { if (x > 9) return 9; x += 1; return x; }";
        const QString calls = "uint a = u[0]; u[1] = clip(a) + clip(a); u[2] = a;";
        row("inline: every call", calls, "inline", "call", 0, clip);
        row("inline: frees a pointer parameter", calls, "all", "load", 1, clip);
    }
    void changeWhatTheyMayAndNoMore() {
        QFETCH(QString, source);
        QFETCH(QString, passes);
        QFETCH(QString, op);
        QFETCH(int, count);
        const auto module = test::compiled(buffer + source.toStdString());
        const ir::Module before = translateChecked(module, "none").ir;
        const ir::Module after = translateChecked(module, passes.toStdString()).ir;
        QVERIFY2(op == "phi" || countOf(before, op) > 0, ir::toText(before).c_str());
        QVERIFY2(countOf(after, op) == count, ir::toText(after).c_str());
        for (const std::uint32_t first : {0U, 3U, 9U}) {
            const eval::test::Words words = {first, 1, 2, 3, 0x7F800000, 0, 0, 0};
            QVERIFY(eval::test::interpret(after, words) == eval::test::interpret(before, words));
        }
    }

    void sayWhyTheyLeaveSomething_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("words");
        QTest::newRow("an index") << "void main() { uint a[2] = {1, 2}; a[u[0]] = 3; u[1] = a[0]; }" << "promote"
                                  << "indexes it with something other than a constant";
        QTest::newRow("a call") << "void set(out uint x) { x = 1; } void main() { set(u[0]); }" << "promote"
                                << "stays in memory: a pointer to it is passed to set";
        QTest::newRow("a discard") << "void test() { if (u[0] > 1) discard; } void main() { for (; u[1] > 0; test()); }"
                                   << "inline" << "The call to test stays: it is in a continue list";
        QString chain = "uint f0(uint x) { return x * u[1]; }";
        for (int level = 1; level <= 24; ++level) {
            chain += QString("uint f%1(uint x) { return f%2(f%2(x)); }").arg(level).arg(level - 1);
        }
        QTest::newRow("growth") << chain + "void main() { u[0] = f24(u[0]); }" << "inline"
                                << "inlining has grown the module as far as it may";
    }
    void sayWhyTheyLeaveSomething() {
        QFETCH(QString, source);
        QFETCH(QString, passes);
        QFETCH(QString, words);
        const auto module = test::compiled(buffer + source.toStdString(), "frag");
        const Translation translation = translateChecked(module, passes.toStdString(), true);
        const spirv::Listing listing(*module);
        QString said;
        for (const trace::Step& step : translation.history.steps) {
            if (step.kind == trace::StepKind::KeepVariable || step.kind == trace::StepKind::KeepCall) {
                said += QString::fromStdString(report::sentence(translation, listing, step).text());
            }
        }
        QVERIFY2(said.contains(words), qPrintable(said));
    }

    void aListTakesAnyOrderAndNamesAnUnknownPass() {
        QVERIFY(parsePassList("dce, fold,dce") == (std::vector<std::string>{"dce", "fold", "dce"}));
        QVERIFY(parsePassList("none").empty());
        QCOMPARE(parsePassList("all").size(), passTable().size());
        QVERIFY_THROWS_EXCEPTION(Error, parsePassList("promote,gvn"));
    }
};

PHISCOPE_TEST_SUITE(PassesTest)

} // namespace phiscope::passes

#include "passes_test.moc"
