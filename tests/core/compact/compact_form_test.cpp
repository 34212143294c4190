#include "core/dump/dump.h"
#include "core/explain/compact/form.h"
#include "core/explain/compact/notation.h"
#include "core/explain/links.h"
#include "core/ir/builder.h"
#include "core/ir/effects.h"
#include "core/spirv/assemble.h"
#include "tests/support/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <QTest>

#include <algorithm>
#include <set>

namespace phiscope::compact {
namespace {

QString textOf(const Form& form, std::span<const text::Ref> unfolded = {}) {
    QString text;
    for (const Line& line : form.lines(unfolded)) {
        text += QString(2 * qsizetype{line.row.depth}, u' ') + QString::fromStdString(form.print(line).text()) + u'\n';
    }
    return text;
}

/// The lines between the braces of the first function, without their indentation.
QStringList bodyOf(const ir::Module& module) {
    QStringList lines = textOf(Form(module, module.functions()[0].node)).split(u'\n');
    std::ranges::transform(lines, lines.begin(), [](const QString& line) { return line.trimmed(); });
    return lines.mid(1, lines.size() - 3);
}

test::ModulePointer fragmentWith(const QString& body) {
    return test::compiled(R"(
        layout(location = 0) in vec4 v;
        layout(location = 1) flat in ivec2 n;
        layout(location = 2) flat in uvec2 m;
        layout(location = 0) out vec4 o;
        struct Light { vec4 color; float power; };
        layout(binding = 0) uniform U { Light lights[4]; mat4 view; mat4 model; } ubo;
        layout(binding = 1) buffer B { int a; int b; int list[]; } data;
        layout(binding = 2) uniform sampler2D image;
        int bump();
        void main() {)" + body.toStdString() +
                              "}\nint bump() { return ++data.a; }",
                          "frag");
}

/// What is wrong with what the lines hide, judged from the module alone.
std::string firstUnsoundFold(const ir::Module& module, const Form& form) {
    for (const Line& line : form.lines()) {
        const ir::NodeId home = line.row.value ? line.row.node : ir::NodeId();
        const text::StyledText printed = form.print(line);
        const std::vector<text::Ref> parts = form.partsOf(line);
        for (const text::Span& span : printed.spans()) {
            const auto* named = std::get_if<ir::ValueId>(&span.ref);
            if (named != nullptr && module[*named].block && std::ranges::count(parts, span.ref) == 0 &&
                form.lineOf(*named).value != *named && module[*named].op != ir::Op::Variable &&
                !module[*named].flags.expanded) {
                return printed.text() + " names a value that has no line";
            }
        }
        for (const text::Ref& part : parts) {
            const auto* value = std::get_if<ir::ValueId>(&part);
            if (value == nullptr || ir::isJump(module[*value].op)) {
                continue;
            }
            const ir::Effects effects = ir::effectsOf(module, *value);
            if (effects.writes || (home && module[*value].block != home)) {
                return printed.text() + " hides a write, or something of another block";
            }
            for (ir::ValueId at = *value; effects.reads && at && at != line.row.value; at = module[at].next) {
                const auto storageOf = [&](ir::ValueId access) {
                    return module.typeOf(module.operands(access)[0]).storage;
                };
                const bool isElsewhere = module[at].op == ir::Op::Store && storageOf(at) != storageOf(*value);
                if (ir::effectsOf(module, at).writes && !isElsewhere) {
                    return printed.text() + " reads past a write";
                }
            }
        }
    }
    return {};
}

/// Unfolds what can be seen, as a user does, and compares with the printer of the full form.
void checkUnfolding(const ir::Module& module, ir::NodeId function) {
    const Form form(module, function);
    std::vector<text::Ref> shown;
    std::set<text::Ref> accountedFor;
    for (const Line& line : form.lines()) {
        shown.push_back(line.row.ref());
        accountedFor.insert(line.row.ref());
        const std::vector<text::Ref> parts = form.partsOf(line);
        accountedFor.insert(parts.begin(), parts.end());
    }
    std::set<text::Ref> all;
    for (const ir::Row& row : ir::outline(module, function)) {
        all.insert(row.ref());
    }
    QVERIFY(accountedFor == all);
    QCOMPARE(textOf(form, shown), QString::fromStdString(ir::toText(module, function)));
}

void checkEveryStep(Translation translation) {
    const trace::History& history = translation.history;
    for (trace::StepId step(0); step <= history.lastStep() && !QTest::currentTestFailed(); ++step.index) {
        translation.seek(step);
        const ir::Module& module = translation.ir;
        const spirv::FunctionId workedOn = history.functionOf(step);
        const std::vector<text::Ref> subjects = report::subjectsOf(history[step]);
        for (const ir::NodeId function : module.children(ir::Module::root())) {
            if (workedOn && module.functions()[workedOn.index].node != function) {
                continue;
            }
            const Form form(module, function);
            for (const Line& line : form.lines(subjects)) {
                const bool isSubject =
                    line.row.kind != ir::RowKind::Close && std::ranges::count(subjects, line.row.ref()) > 0;
                QVERIFY(!(line.isCompact && isSubject));
            }
            if (!history.editsOf(step).empty() || step == history.lastStep()) {
                checkUnfolding(module, function);
            }
        }
    }
}

} // namespace

class CompactFormTest : public QObject {
    Q_OBJECT

private slots:
    void readsAsCode_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QStringList>("lines");
        const auto row = [](const char* name, const char* source, const QStringList& lines) {
            QTest::newRow(name) << source << lines;
        };
        row("precedence", "o = (v + v.x) * v - (v - v / (v * v));", {"o := (v + vec4(v.x)) * v - (v - v / (v * v))"});
        row("signs", "o = -(v + v) * -v;", {"o := -(v + v) * -v"});
        row("bits", "data.a = (n.x + 1 << 2 | n.y) & ~n.x;", {"data.a := (((n.x + 1) << 2) | n.y) & ~n.x"});
        row("paths", "o = ubo.lights[n.x + 1].color.wzyx * ubo.lights[2].power;",
            {"o := ubo.lights[n.x + 1].color.wzyx * ubo.lights[2].power"});
        row("formulas", "o = vec4(normalize(reflect(v.xyz, v.zyx)), smoothstep(0.0, 1.0, length(v)));",
            {"o := vec4(normalize(reflect(v.xyz, v.zyx)), smoothstep(0.0, 1.0, length(v)))"});
        row("matrices", "o = ubo.view * ubo.model * v;", {"o := ubo.view * ubo.model * v"});
        row("variables keep their rows", "float d = max(dot(v, v), 0.0); o = v * d;",
            {"d.1 = max(dot(v, v), 0.0)", "o := v * d.1"});
        row("unsigned", "data.a = n.x / 3 >> 1; o.x = float(m.x / 3u >> 1u);",
            {"data.a := (n.x / 3) >> 1", "o.x := u2f((m.x /u 3) >>u 1)"});
        row("a load stays before a store", "int old = data.a; data.a = 1; data.b = old;",
            {"old.1 = data.a", "data.a := 1", "data.b := old.1"});
        row("a load stays before a call", "data.b = data.a + bump();",
            {"data.a' = data.a", "% = bump()", "data.b := data.a' + %"});
        row("a uniform passes a call", "o.x = v.x + float(bump());", {"% = bump()", "o.x := v.x + float(%)"});
        row("one place is written twice", "data.list[n.x] += 2;", {"data.list[n.x] := data.list[n.x] + 2"});
        row("a sample is not made to look conditional", "o = mix(v, texture(image, v.xy), bvec4(v.x > 0.0));",
            {"% = sample(image, v.xy)", "o := bvec4(v.x > 0.0) ? % : v"});
        row("while", "float s = 0.0; for (int i = 0; i < n.x; ++i) s += ubo.lights[i].power; o.x = s;",
            {"while i.1 < n.x {", "s.1 = phi(before: 0.0, repeat: s.2)", "i.1 = phi(before: 0, repeat: i.2)",
             "s.2 = s.1 + ubo.lights[i.1].power", "i.2 = i.1 + 1", "}", "o.x := s.1"});
        row("a test that calls stays in its loop", "while (bump() < 3) {}",
            {"loop {", "% = bump()", "if !(% < 3) { break }", "}"});
        row("edges", "float s = 0.0; if (v.x > 0.0) s = v.y + 1.0; if (s < v.z) discard; o.x = s;",
            {"if v.x > 0.0 {", "s.1 = v.y + 1.0", "}", "s.2 = phi(then: s.1, else: 0.0)", "if s.2 < v.z { discard }",
             "o.x := s.2"});
    }

    void readsAsCode() {
        QFETCH(QString, source);
        QFETCH(QStringList, lines);
        QStringList found = bodyOf(translate(fragmentWith(source)).ir);
        found.replaceInStrings(QRegularExpression("%\\d+"), "%");
        QCOMPARE(found.join(u'\n'), lines.join(u'\n'));
    }

    void noTwoOpsOfOneKindShareASign() {
        std::set<std::pair<bool, std::string_view>> taken;
        for (const ir::OpInfo& op : ir::opTable()) {
            const bool takesFloats = op.typing == ir::Typing::FloatMath || op.typing == ir::Typing::FloatCompare;
            if (const auto infix = infixOf(op.op); infix && op.op != ir::Op::Scale && op.typing != ir::Typing::Logic) {
                QVERIFY2(taken.emplace(takesFloats, infix->sign).second, std::string(op.name).c_str());
            }
        }
        QVERIFY(taken.size() > 30);
    }

    void aFormulaThatAPassChangedLosesItsName() {
        Translation translation = translate(fragmentWith("o.x = smoothstep(0.0, 1.0, v.x);"));
        QVERIFY(bodyOf(translation.ir).join(u' ').contains("smoothstep"));
        ir::Builder builder(translation.ir);
        for (const ir::ValueId value :
             translation.ir.instructions(translation.ir.blocksIn(ir::Module::root()).front())) {
            if (translation.ir[value].op == ir::Op::FClamp) {
                builder.setOperand(value, 2, translation.ir.operands(value)[1]);
            }
        }
        const QString changed = bodyOf(translation.ir).join(u' ');
        QVERIFY2(!changed.contains("smoothstep") && changed.contains("0.0, 0.0)"), qPrintable(changed));
    }

    void aLongChainIsCutIntoLines() {
        const QStringList lines =
            bodyOf(translate(fragmentWith("o = v" + QString(" * v.x + v").repeated(600) + ";")).ir);
        QVERIFY(lines.size() < 200);
        for (const QString& line : lines) {
            QVERIFY2(line.size() <= Form::columns + 10, qPrintable(line));
        }
    }

    void unfoldingGivesTheFullFormAtEveryStep_data() {
        QTest::addColumn<QString>("name");
        for (const QString& name : test::exampleNames()) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }

    void unfoldingGivesTheFullFormAtEveryStep() {
        QFETCH(QString, name);
        checkEveryStep(translate(test::example(name), {.keepHistory = true}));
    }

    void nothingFoldsOutOfItsPlace() {
        std::vector<test::ModulePointer> modules;
        std::ranges::transform(test::exampleNames(), std::back_inserter(modules), test::example);
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            modules.push_back(std::make_shared<spirv::Module>(spirv::assemble(test::randomShader(seed))));
        }
        using Passes = std::vector<std::string>;
        for (const test::ModulePointer& module : modules) {
            for (const Passes& passes : {Passes(), Passes{"inline", "promote", "fold", "cse", "dce"}}) {
                const ir::Module finished = translate(module, {.passes = passes}).ir;
                for (const ir::NodeId function : finished.children(ir::Module::root())) {
                    QCOMPARE(firstUnsoundFold(finished, Form(finished, function)), std::string());
                    checkUnfolding(finished, function);
                }
            }
        }
    }

    void theFragmentExamplesHaveAThirdOfTheRows() {
        std::size_t full = 0;
        std::size_t compact = 0;
        for (const QString& name : test::exampleNames().filter(".frag")) {
            const ir::Module module = translate(test::example(name)).ir;
            for (const ir::NodeId function : module.children(ir::Module::root())) {
                full += ir::outline(module, function).size();
                compact += Form(module, function).lines().size();
            }
        }
        QVERIFY2(compact > 0 && 3 * compact <= full, qPrintable(QString("%1 of %2").arg(compact).arg(full)));
    }

    void theDumpOffersIt() {
        const Translation translation = translate(fragmentWith("o = v * v.x;"), {.keepHistory = true});
        report::DumpOptions options;
        QVERIFY(report::dumpText(translation, options).find("o := ") == std::string::npos);
        options.views.isSsaCompact = true;
        QVERIFY(report::dumpText(translation, options).find("function main() {\n  o := v * v.x\n}\n") !=
                std::string::npos);
    }
};

PHISCOPE_TEST_SUITE(CompactFormTest)

} // namespace phiscope::compact

#include "compact_form_test.moc"
