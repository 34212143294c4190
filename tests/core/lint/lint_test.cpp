#include "core/lint/lint.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <set>

namespace phiscope::lint {
namespace {

/// `race`, with `?` behind one that depends on guesses and in brackets for a note.
QString summaryOf(const Report& report) {
    QStringList parts;
    for (const Finding& finding : report.findings) {
        const QString kind = QString::fromUtf8(nameOf(finding.kind)) + (finding.dependsOnGuesses ? "?" : "");
        parts << (finding.isNote ? '(' + kind + ')' : kind);
    }
    parts.removeDuplicates();
    return parts.join(' ');
}

/// `body` is main, for a workgroup of 64 in which `l` is the local index and `g` the global one.
test::ModulePointer computeWith(const QString& body, const QString& declarations = {}) {
    return test::compiled(
        QString("#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                "layout(local_size_x = 64) in; layout(binding = 0) buffer W { uint w[]; };\n"
                "layout(binding = 1) readonly buffer R { uint r[]; };\n"
                "layout(push_constant) uniform P { uint n; uint pick; }; shared uint s[64]; %1\n"
                "void main() { uint l = gl_LocalInvocationIndex; uint g = gl_GlobalInvocationID.x;\n%2\n}")
            .arg(declarations, body)
            .toStdString());
}

test::ModulePointer fragmentWith(const QString& body, const QString& declarations = {}) {
    return test::compiled(
        QString("#extension GL_EXT_nonuniform_qualifier : require\n"
                "#extension GL_KHR_shader_subgroup_ballot : require\n"
                "#extension GL_EXT_demote_to_helper_invocation : require\n"
                "layout(location = 0) in vec2 uv; layout(location = 1) flat in int which;\n"
                "layout(location = 0) out vec4 c; layout(binding = 0) uniform sampler2D t;\n"
                "layout(binding = 1) uniform sampler2D many[4]; layout(push_constant) uniform P { int mode; }; %1\n"
                "void main() { c = vec4(0);\n%2\n}")
            .arg(declarations, body)
            .toStdString(),
        "frag");
}

} // namespace

class LintTest : public QObject {
    Q_OBJECT

private slots:
    void judgesComputeShaders_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* body, const char* expected) {
            QTest::newRow(name) << body << expected;
        };
        row("a neighbour, with no barrier", "s[l] = l; w[g] = s[l ^ 1];", "race");
        row("a neighbour, behind a barrier", "s[l] = l; barrier(); w[g] = s[l ^ 1];", "");
        row("a race under a guard", "if (g < n) { s[l] = l; w[g] = s[l ^ 1]; }", "race?");
        row("a plain counter", "w[0] += l;", "race");
        row("an atomic counter", "atomicAdd(w[0], l);", "");
        row("a flag that all set", "w[0] = 1;", "(race)");
        row("a scatter by guessed indices", "w[r[g] / 1000] = l;", "(race?)");
        row("one result for all workgroups", "if (l == 0) w[0] = g;", "(race?)");
        row("past the end of shared memory", "s[l] = l; barrier(); w[g] = s[l + 1];", "out-of-range");
        row("past the end of a guessed buffer", "w[g] = r[100000 + g];", "");
        row("an index from a guess", "uint a[2] = {1, 2}; w[g] = a[pick + 2];", "(out-of-range?)");
        row("a sum that starts nowhere", "uint sum; for (uint i = 0; i < 3; ++i) sum += i; w[g] = sum;",
            "read-before-write");
        row("half of a vector", "uvec2 v; v.x = l; w[g] = v.x;", "");
        row("a barrier under an if", "if (l < 8) barrier();", "divergent-barrier");
        row("a barrier behind a return", "if (g >= n) return; barrier();", "divergent-barrier");
        row("a barrier that only far workgroups miss", "if (g >= 1000001) return; barrier();", "divergent-barrier");
        row("a barrier in a loop of own length", "for (uint i = 0; i < l; ++i) barrier();", "divergent-barrier");
        row("a barrier behind a continue", "for (uint i = 0; i < 4; ++i) { if (i == l) continue; barrier(); }",
            "divergent-barrier");
        row("a barrier by a subgroup's sum", "if (subgroupAdd(r[g]) > n) barrier();", "divergent-barrier");
        row("a barrier behind a divergent if", "if (l < 8) w[g] = 1; barrier();", "");
        row("a barrier behind a divergent loop", "for (uint i = 0; i < l; ++i) { if (i == 5) break; } barrier();", "");
        row("a barrier under a uniform if", "if (gl_WorkGroupID.x < n) barrier();", "");
        row("a barrier by an axis that is one thick", "if (gl_GlobalInvocationID.y >= n) return; barrier();", "");
        row("a barrier by a shared value", "if (l == 0) s[0] = r[g]; barrier(); if (s[0] > 3) barrier();", "");
        row("a barrier in a strided loop", "for (uint i = l; i < 256; i += 64) barrier();", "");
        row("a barrier in the other arm of a return", "if (n == 7) { if (l == 0) return; } else { barrier(); }", "");
    }
    void judgesComputeShaders() {
        QFETCH(const QString, body);
        QFETCH(const QString, expected);
        const Report report = lint(computeWith(body));
        QCOMPARE(summaryOf(report), expected);
        QVERIFY(report.gaps.empty());
    }

    void judgesFragmentShaders_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* body, const char* expected) {
            QTest::newRow(name) << body << expected;
        };
        row("a sample under an if", "if (uv.x > 0.5) c = texture(t, uv);", "divergent-derivative");
        row("a derivative behind a return", "if (uv.x > 0.5) return; c.x = fwidth(uv.y);", "divergent-derivative");
        row("a sample before a later return",
            "for (int i = 0; i < 3; ++i) { c += texture(t, uv * i); if (c.x > 0.5) return; }", "divergent-derivative");
        row("a sample with a level", "if (uv.x > 0.5) c = textureLod(t, uv, 0);", "");
        row("a sample under a uniform", "if (mode > 0) c = texture(t, uv);", "");
        row("a sample under a flat input", "if (which > 0 && gl_FrontFacing) c = texture(t, uv);", "");
        row("a sample behind a discard", "if (uv.x > 0.9) discard; c = texture(t, uv);", "(divergent-derivative)");
        row("a sample behind a demote", "if (uv.x > 0.9) demote; c = texture(t, uv);", "");
        row("a plain divergent index", "c = texture(many[which], uv);", "missing-nonuniform");
        row("a marked index", "c = texture(many[nonuniformEXT(which)], uv);", "");
        row("a uniform index", "c = texture(many[mode & 3], uv);", "");
        row("one index at a time", "int i = which; if (i == subgroupBroadcastFirst(i)) c = textureLod(many[i], uv, 0);",
            "");
        row("a colour that one mode forgets", "vec4 v; if (mode == 12345) v = vec4(1); c = v;", "read-before-write?");
    }
    void judgesFragmentShaders() {
        QFETCH(const QString, body);
        QFETCH(const QString, expected);
        QCOMPARE(summaryOf(lint(fragmentWith(body))), expected);
    }

    void tellsTheCallsOfOneFunctionApart() {
        const QString wait = "void wait(uint trips) { for (uint i = 0; i < trips; ++i) barrier(); }"
                             "uint twice(uint x) { return 2 * x; }";
        QCOMPARE(summaryOf(lint(computeWith("w[g] = twice(l); wait(twice(n & 1));", wait))), "");
        QCOMPARE(summaryOf(lint(computeWith("wait(twice(l & 1));", wait))), "divergent-barrier");
    }

    void namesEachUnwrittenVariableOfALine() {
        const Report report =
            lint(fragmentWith("glow(c);", "void glow(out vec4 o) { for (float i; i++ < 3;) o += i * uv.x; }"));
        QCOMPARE(report.findings.size(), 2);
    }

    void aRaceHasBothAccessesAndItsInvocation() {
        const test::ModulePointer module = computeWith("s[l] = l;\nw[g] = s[63 - l];");
        const Report report = lint(module);
        QCOMPARE(report.findings.size(), 1);
        const Finding& race = report.findings.front();
        const std::set lines{module->sourcePosition(race.instruction).line, module->sourcePosition(race.other).line};
        QCOMPARE(lines, std::set({7U, 8U}));
        QVERIFY(race.pick && race.pick->x < 64);
        QVERIFY2(race.reason.find("a barrier() is missing") != std::string::npos, race.reason.c_str());
    }

    void givenInputsSettleANote() {
        const test::ModulePointer module = computeWith("uint a[2] = {1, 2}; w[g] = a[pick];");
        const auto withPick = [&](double pick) {
            const gpu::Inputs inputs{.values = {{{gpu::InputKind::PushConstant, {}, 4}, {pick}}}};
            return summaryOf(lint(module, {.inputsOf = [&](const gpu::EntryChoice&) { return inputs; }}));
        };
        QCOMPARE(withPick(1), "");
        QCOMPARE(withPick(2), "out-of-range");
    }

    void saysWhatItCouldNotRun() {
        const Report endless = lint(computeWith("while (w[g] != 0xdeadbeef) {}"), {.stepLimit = 10'000});
        QCOMPARE(endless.gaps.size(), 1);
        const Report control = lint(
            test::compiled("layout(vertices = 3) out; void main() { gl_TessLevelInner[0] = 1; barrier(); }", "tesc"));
        QVERIFY(control.findings.empty() && control.gaps.size() == 1);
    }

    void theExamplesHaveNoFinding() {
        for (const QString& name : test::exampleNames()) {
            const QString summary = summaryOf(lint(test::example(name), {.stepBudget = 100'000}));
            QVERIFY2(summary.isEmpty(), qPrintable(name + ": " + summary));
        }
    }
};

PHISCOPE_TEST_SUITE(LintTest)

} // namespace phiscope::lint

#include "lint_test.moc"
