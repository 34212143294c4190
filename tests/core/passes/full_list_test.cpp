// The passes that `full` adds: what they change, what they leave and say so, and that they keep the meaning.

#include "core/emit/emit.h"
#include "core/explain/sentence.h"
#include "core/ir/printer.h"
#include "core/passes/catalogue.h"
#include "core/passes/passes.h"
#include "core/spirv/assemble.h"
#include "core/spirv/listing.h"
#include "core/spirv/validate.h"
#include "tests/core/eval/runs.h"
#include "tests/core/passes/random_loops.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <map>

namespace phiscope::passes {
namespace {

using eval::test::translateChecked;

constexpr auto furtherPasses = std::to_array<std::string_view>({"sccp", "licm", "unroll", "flatten"});

test::ModulePointer fragmentWith(const QString& body) {
    return test::compiled(R"(#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) buffer Data { uint u[8]; };
layout(binding = 1) buffer Other { uint other[]; };
layout(binding = 2) coherent buffer Flag { uint flag; };
layout(binding = 3) volatile buffer Port { uint port; };
layout(binding = 4) uniform Settings { uint bound; };
layout(binding = 5) uniform sampler2D picture;
layout(push_constant) uniform Pushed { uint pushed[2]; };
layout(constant_id = 0) const uint special = 2;
layout(location = 0) in vec2 uv;
uint g, h;
void touch() { u[7] = 1; }
void main() { uint x = u[0], y = u[1], s = 0; vec2 v = uv, f = v;
)" + body.toStdString() + "\nu[2] = s + uint(f.x); }",
                          "frag");
}

/// The sentences of the last pass, a line each.
QString saidBy(const Translation& translation) {
    const spirv::Listing listing(*translation.spirv);
    const trace::Phase& phase = translation.history.phases[translation.history.phases.size() - 2];
    QString said;
    for (trace::StepId step = phase.first; step <= phase.last; ++step.index) {
        said += QString::fromStdString(report::sentence(translation, listing, translation.history[step]).text()) + '\n';
    }
    return said;
}

QString validatorsVerdict(const ir::Module& module) {
    const auto verdict = spirv::validate(spirv::Module(emitter::toSpirv(module).words));
    return verdict ? QString::fromStdString(verdict->message) : QString();
}

} // namespace

class FullListTest : public QObject {
    Q_OBJECT
private slots:
    void fullAddsFourPassesToAll() {
        QCOMPARE(parsePassList("all"), parsePassList("inline,promote,fold,cse,dce"));
        QCOMPARE(parsePassList("full"), parsePassList("inline,promote,sccp,licm,unroll,flatten,fold,cse,dce"));
        QCOMPARE(findPass("licm").name, "licm");
    }

    void anOwnPassTakesThePlaceOfItsNamesake() {
        const std::array own = {Definition{"licm", "Mine", [](Context&) {}}};
        const Catalogue catalogue(own);
        QCOMPARE(catalogue.find("licm").help, "Mine");
        QCOMPARE(catalogue.parseList("full"), parsePassList("full"));
    }

    void changeOrSayWhyNot_data() {
        QTest::addColumn<QString>("pass");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("words");
        const auto row = [](const QString& name, const QString& body, const char* words) {
            QTest::newRow(qPrintable(name)) << name.section(':', 0, 0) << body << words;
        };
        const auto counted = [](const QString& body) { return "for (uint i = 0; i < 4; ++i) { " + body + " }"; };
        const auto open = [](const QString& body) { return "for (uint i = 0; i < x; ++i) { " + body + " }"; };

        row("sccp: a specialization constant", "s = 1; s += special;", "because special is not known before the run");
        row("sccp: a float times zero", "float zero = 0; f.x *= zero;", "drops from ⊤ to ⊥, because f.x is ⊥");
        row("sccp: a shift too far", "s = 40; s = 1u << s;", "left to the device");
        row("sccp: two constants", "s = 1; if (x > 0) s = 2;", "two different constants meet in ⊥");

        row("licm: out of two loops", open("for (uint j = 0; j < y; ++j) s += x * y;"),
            "imul x.1, y.1 is the same on every trip of the loop at b1,");
        row("licm: out of the inner loop alone", open(counted("s += x / y;")), "It stays in the loop at b1 ");
        row("licm: a uniform, on a sure trip", counted("s += bound;"), "load &bound is the same on every trip");
        row("licm: a uniform, with perhaps no trip", open("s += bound;"), "that the pipeline did not provide");
        row("licm: a push constant", open("s += pushed[1];"), "load &pushed[1] is the same on every trip");
        row("licm: an index", open("s += pushed[y];"), "may point out of range");
        row("licm: a guarded division", counted("if (y != 0) s += x / y;"), "may divide by zero");
        row("licm: a division behind a break", counted("if (y == 0) break; s += x / y;"), "may divide by zero");
        row("licm: a division by -1", open("s += uint(int(y) / -1);"), "may divide by zero or overflow");
        row("licm: another buffer", counted("s += u[3]; other[i] = s;"), "may change what it reads");
        row("licm: another variable", counted("s += g; h = s;"), "load &g is the same on every trip");
        row("licm: a call", counted("s += g; touch();"), "may change what it reads");
        row("licm: coherent", counted("s += flag;"), "its memory may change");
        row("licm: volatile", counted("s += port;"), "it is volatile");
        row("licm: a derivative", counted("f += dFdx(v);"), "takes derivatives");
        row("licm: a subgroup", counted("s += subgroupAdd(x);"), "which invocations run it together");
        row("licm: an image", counted("f += textureLod(picture, v, 0).xy;"), "in the block that loads it");

        row("unroll: down in steps", "for (int i = 9; i > 0; i -= 2) s += x;", "makes 5 trips");
        row("unroll: floats", "for (float t = 0; t < 1; t += 0.25) f *= t;", "makes 4 trips");
        row("unroll: a second condition", "for (uint i = 0; i < 3 && s < x; ++i) s += y;", "makes at most 3 trips");
        row("unroll: a triangle", counted("for (uint j = 0; j < i; ++j) s += x;"), "makes 3 trips");
        row("unroll: an open count", open("s += y;"), "does not follow from constants");
        row("unroll: a specialization constant", "for (uint i = 0; i < special; ++i) s += y;", "does not follow");
        row("unroll: a test that can be skipped", "for (uint i = 0;; ++i) { if (++s < x) continue; if (i > 2) break; }",
            "does not follow");
        row("unroll: no end", "for (uint i = 0; i != 7; i += 2) s += y;", "more than 4096");
        row("unroll: too long", "for (uint i = 0; i < 500; ++i) s += y;", "more than 4096");
        row("unroll: on request", "[[unroll]] for (uint i = 0; i < 500; ++i) s += y;", "makes 500 trips");
        row("unroll: DontUnroll", "[[dont_unroll]] " + counted("s += y;"), "marked DontUnroll");
        row("unroll: growth", QString("[[unroll]] for (uint i = 0; i < 5000; ++i) {}").repeated(5),
            "grown the module as far as it may");
        row("unroll: a deep nest", QString("for (uint i = 0; i < 1; ++i) ").repeated(9) + "s += y;", "wait for 8");

        const QString much = QString("s = s * y + x; ").repeated(40);
        row("flatten: vectors", "if (x > 1) f *= 2;", "its phi becomes");
        row("flatten: precise", "precise float p = v.x; if (x > 1) p = p * v.y + 1; f.x = p;", "its phi becomes");
        row("flatten: a store", "if (x > 1) g = y;", "has an effect");
        row("flatten: a load", "if (x < 8) s = u[x];", "may point out of range");
        row("flatten: a conversion", "if (v.x > 0) s = uint(v.x);", "undefined for some operands");
        row("flatten: a derivative", "if (x > 1) f = dFdx(v);", "takes derivatives");
        row("flatten: a subgroup", "if (x > 1) s = subgroupAdd(y);", "which invocations run it together");
        row("flatten: an image", "if (x > 1) f = texture(picture, v).xy;", "in the block that loads it");
        row("flatten: a jump", "if (x > 1) discard;", "one arm ends with the discard");
        row("flatten: a loop", "if (x > 1) " + open("s += y;"), "it holds the loop");
        row("flatten: too dear", "if (x > 1) {" + much + "}", "would pay for 81 instructions");
        row("flatten: on request", "[[flatten]] if (x > 1) {" + much + "}", "its phi becomes");
        row("flatten: DontFlatten", "[[dont_flatten]] if (x > 1) s = y;", "marked DontFlatten");
    }
    void changeOrSayWhyNot() {
        QFETCH(QString, pass);
        QFETCH(QString, body);
        QFETCH(QString, words);
        const Translation translation = translateChecked(fragmentWith(body), "promote," + pass.toStdString(), true);
        const QString said = saidBy(translation);
        QVERIFY2(said.contains(words), qPrintable(said));
        QCOMPARE(validatorsVerdict(translation.ir), QString());
    }

    void aSelectOfVectorsFitsTheVersion() {
        const std::string body = R"(
%uvec2 = OpTypeVector %uint 2
%main = OpFunction)";
        for (const bool isOld : {true, false}) {
            QString assembly = QString::fromStdString(test::assemblyWith(R"(
%a = OpCompositeConstruct %uvec2 %x %y
OpSelectionMerge %join None
OpBranchConditional %p %then %join
%then = OpLabel
%b = OpIAdd %uvec2 %a %a
OpBranch %join
%join = OpLabel
%r = OpPhi %uvec2 %b %then %a %entry
OpReturn)"));
            assembly.replace("%main = OpFunction", body.c_str());
            if (!isOld) {
                assembly.replace("Version: 1.3", "Version: 1.4").replace("\"main\"", "\"main\" %data");
            }
            const auto module = std::make_shared<spirv::Module>(spirv::assemble(assembly.toStdString()));
            const ir::Module flat = translateChecked(module, "flatten").ir;
            QCOMPARE(validatorsVerdict(flat), QString());
            const QString text = QString::fromStdString(ir::toText(flat));
            QCOMPARE(text.contains("construct p, p"), isOld);
            QCOMPARE(text.contains("select p, b, a"), !isOld);
        }
    }

    void theLatticeOnlyGoesDownAndEachDropIsAStep() {
        const Translation translation = translateChecked(
            fragmentWith("uint c = 1; for (uint i = 0; i < x; ++i) if (c != 1) c = 2; s = c;"), "promote,sccp", true);
        const auto lattice = std::ranges::find(translation.history.states, "Lattice", &trace::StateTable::title);
        QVERIFY(lattice != translation.history.states.end());
        std::map<std::string, QStringList> statesOf;
        for (trace::StepId step = lattice->from; step < lattice->until; ++step.index) {
            const ir::Module module = translation.irAt(step);
            for (const trace::StateRow& row : trace::rowsAt(*lattice, step)) {
                const ir::ValueId value = std::get<ir::ValueId>(row.cells[0]);
                const auto* constant = std::get_if<ir::ValueId>(&row.cells[1]);
                if (row.change == trace::RowChange::Changed) {
                    QVERIFY(translation.history[step].value == value);
                }
                if (row.change != trace::RowChange::Kept) {
                    statesOf[ir::valueName(module, value)] << QString::fromStdString(
                        constant ? ir::valueName(module, *constant) : std::get<std::string>(row.cells[1]));
                }
            }
        }
        QCOMPARE(statesOf["c.1"], (QStringList{"⊤", "1"}));
        QCOMPARE(statesOf["i.1"], (QStringList{"⊤", "0", "⊥"}));
        QCOMPARE(statesOf["x.1"], (QStringList{"⊤", "⊥"}));
    }

    /// PHISCOPE_SEEDS takes more than the few that are quick.
    void keepTheMeaningOfRandomShaders() {
        const auto seeds = static_cast<std::uint32_t>(std::max(qEnvironmentVariableIntValue("PHISCOPE_SEEDS"), 25));
        std::map<std::string, std::uint32_t> changes;
        for (std::uint32_t seed = 0; seed < seeds; ++seed) {
            const auto flow = std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed)));
            for (const test::ModulePointer& module :
                 {test::compiled(test::randomLoops(seed)), test::ModulePointer(flow)}) {
                checkMeaning(module, seed, changes);
            }
        }
        for (const std::string_view pass : furtherPasses) {
            QVERIFY2(changes[std::string(pass)] >= seeds, pass.data());
        }
    }

private:
    static void checkMeaning(const test::ModulePointer& module, std::uint32_t seed,
                             std::map<std::string, std::uint32_t>& changes) {
        const ir::Module before = translateChecked(module, "none").ir;
        for (const char* passes : {"promote,sccp", "promote,licm", "promote,unroll", "promote,flatten", "full",
                                   "promote,flatten,unroll,licm,sccp,unroll"}) {
            const QByteArray where = QString("seed %1, %2").arg(seed).arg(passes).toUtf8();
            const Translation after = translateChecked(module, passes);
            for (const trace::Phase& phase : after.history.phases) {
                changes[phase.name] += phase.changedIr ? 1 : 0;
            }
            for (const std::uint32_t first : {0U, 3U, 1000U}) {
                eval::test::Words words(test::randomShaderWords);
                std::ranges::generate(words, [&, at = 0U]() mutable { return first * (1 + at++); });
                QVERIFY2(eval::test::interpret(after.ir, words) == eval::test::interpret(before, words), where);
            }
        }
        QCOMPARE(validatorsVerdict(translateChecked(module, "full").ir), QString());
    }
};

PHISCOPE_TEST_SUITE(FullListTest)

} // namespace phiscope::passes

#include "full_list_test.moc"
