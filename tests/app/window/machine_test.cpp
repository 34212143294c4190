#include "core/explain/sentence.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/common/machine_builds.h"
#include "views/machine/two_builds_pane.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"
#include "views/why/why_view.h"

#include <QComboBox>
#include <QLabel>
#include <QScrollBar>
#include <QTest>
#include <QTreeWidget>

namespace phiscope::test {
namespace {

const QByteArray blurSource = R"(#version 450
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform Frame { int rounds; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

float ripple(float x) { return sin(x); }

void main() {
    vec4 taps[12];
    vec4 mean = vec4(0);
    for (int i = 0; i < 12; ++i) {
        taps[i] = texture(picture, uv + float(i) * 0.01);
        mean += taps[i];
    }
    vec4 spread = vec4(0);
    for (int i = 0; i < 12; ++i) {
        spread += abs(taps[i] - mean);
    }
    float root = sqrt(spread.x);
    for (int i = 0; i < rounds; ++i) {
        root = ripple(root);
    }
    colour = spread * root;
}
)";

/// The mnemonics of the lines of machine code that are lit.
QStringList litInstructions(WindowFixture& ui) {
    const views::LineModel& model = ui.lines("machine").lines();
    QStringList lit;
    for (int index = 0; index < model.lineCount(); ++index) {
        if (const views::Line line = model.lineAt(index); ui.workspace().relatives().contains(line.ref)) {
            lit << QString::fromStdString(line.text.text()).section(' ', 0, 0);
        }
    }
    return lit;
}

void openInMachineLayout(WindowFixture& ui, const QByteArray& source) {
    ui.open(ui.write("blur.frag", source));
    ui.show("machine");
    ui.settle();
}

} // namespace

class MachineLayoutTest : public QObject {
    Q_OBJECT
private slots:
    void goesFromALineToItsInstructionsAndFromThePeakToALine() {
        WindowFixture ui;
        ui.testModels();
        openInMachineLayout(ui, blurSource);
        auto& source = ui.part<views::SourcePane>();
        QVERIFY(ui.pane("machine").findChild<QLabel*>("caveat")->text().endsWith("not a driver's."));

        source.chooseLine(20);
        QCOMPARE(litInstructions(ui), QStringList{"v_sqrt_f32_e32"});
        QVERIFY(ui.textAtCursor("machine").startsWith("v_sqrt_f32"));
        QVERIFY(ui.pane("machine").findChild<QLabel*>("instructionHelp")->text().contains("square root"));
        QVERIFY(ui.textAtCursor("llvm").contains("@llvm.sqrt.f32"));
        ui.screenshot("machine-llvm");
        // A call stands for its callee.
        source.chooseLine(22);
        QVERIFY(litInstructions(ui).contains("v_sin_f32_e32"));
        QVERIFY(source.editor().costs().at(22) >= source.editor().costs().at(7));
        QVERIFY(!source.editor().costs().contains(9));

        ui.show("ssa");
        ui.trigger("registerPeak");
        const views::MachineBuild& built = *ui.part<views::MachineBuilds>().current();
        const views::Line peak = ui.lines("machine").lines().lineAt(ui.lines("machine").cursorLine());
        QVERIFY(built.build.peakVgprs() >= 48 &&
                peak.gutter.startsWith(QString::number(built.build.peakVgprs()) + ' '));
        const auto marks = source.editor().marks();
        QVERIFY(!marks.empty() && marks.begin()->first >= 11 && marks.rbegin()->first <= 18);
        ui.screenshot("machine");

        // The first of the values that are live there is the array of samples.
        ui.lines("registers").goTo(1);
        QVERIFY(source.editor().marks().contains(13));
        QCOMPARE(litInstructions(ui).count("image_sample"), 12);
    }

    void lightsEveryFormFromAnInstruction() {
        WindowFixture ui;
        ui.showFullForm();
        ui.window().resize(1280, 720);
        openInMachineLayout(ui, blurSource);
        ui.click("machine", "v_sqrt_f32");
        QVERIFY(ui.part<views::SourcePane>().editor().marks().contains(20));
        QVERIFY(ui.textAtCursor("ssa").contains("sqrt"));
        QVERIFY(ui.textOf("registers").at(0).startsWith("Live after v_sqrt_f32"));
        ui.screenshot("machine-1280");
        QVERIFY(ui.textAtCursor("listing").contains("Sqrt"));

        // The margin counts the array of twelve samples, as the chip does.
        const int sum = ui.lineWith("ssa", "fadd mean");
        QVERIFY(ui.lines("ssa").lines().lineAt(sum).gutter.toInt() >= 48);

        ui.click("registers", "Go to the peak");
        QVERIFY(ui.textOf("registers").at(0).startsWith("Live at the peak"));
    }

    void findsThePeakOfAFileThatIsStillCompiling() {
        WindowFixture ui;
        ui.open(ui.write("blur.frag", blurSource));
        ui.trigger("registerPeak");
        const views::LineView& code = ui.lines("machine");
        QVERIFY(code.cursorLine() != views::LineModel::none && code.isInSight(code.cursorLine()));
        QVERIFY(code.lines().lineAt(code.cursorLine()).note.text().starts_with("peak"));

        ui.open(":/examples/ribbons.frag");
        QCOMPARE(ui.lineWith("machine", "image_sample"), views::LineModel::none);
        ui.screenshot("machine-ribbons");
    }

    void showsADriversCodeForTheOriginalFirst() {
        WindowFixture ui;
        ui.open(ui.write("blur.frag", blurSource));
        const auto* build = ui.show("driver").findChild<QComboBox*>("build");
        ui.settle();
        ui.screenshot("driver");
        if (!build->isEnabled()) {
            QSKIP("no driver here reports machine code");
        }
        QCOMPARE(build->currentText(), "Original");
        for (const QLabel* label : ui.pane("driver").findChildren<QLabel*>()) {
            QVERIFY(!label->text().startsWith("Translated"));
        }
        QVERIFY(ui.lineWith("driver", "sqrt") != views::LineModel::none);
        QVERIFY(ui.view<QTreeWidget>("driver").topLevelItemCount() > 0);
    }

    void followsBranchesLoopsAndWhy() {
        WindowFixture ui;
        ui.open(ui.write("blur.frag", blurSource));
        ui.part<views::SourcePane>().chooseLine(20);
        auto& why = ui.view<views::WhyView>("why");
        for (const text::Ref& ref : ui.workspace().relatives().all()) {
            const auto* value = std::get_if<ir::ValueId>(&ref);
            if (value != nullptr && ui.workspace().ir()[*value].op == ir::Op::Sqrt) {
                why.ask(ref);
            }
        }
        ui.click("why", "Follow it to the machine code");
        ui.click("why", "v_sqrt_f32");
        QVERIFY(ui.pane("machine").isVisible() && ui.textAtCursor("machine").startsWith("v_sqrt_f32"));

        views::LineView& code = ui.lines("machine");
        const int branch = ui.lineWith("machine", "s_cbranch");
        QTest::mouseDClick(code.viewport(), Qt::LeftButton, {}, code.bringIntoSight(branch, "s_cbranch"));
        QVERIFY(ui.textAtCursor("machine").startsWith(code.lineText(branch).section(' ', 1) + ':'));
        QVERIFY(ui.lineWith("costs", "i < rounds") != views::LineModel::none);
        QVERIFY(ui.lineWith("machine", "loop of blur.frag:21") != views::LineModel::none);
    }

    void comparesTwoBuilds() {
        WindowFixture ui;
        openInMachineLayout(ui, blurSource);
        ui.trigger("keepBuild");
        QVERIFY(ui.textOf("builds").contains("Both builds cost the same"));
        ui.document().revise(QByteArray(blurSource).replace("sqrt(spread.x)", "tan(sqrt(spread.x))"));
        ui.settle();
        QVERIFY(ui.textOf("builds").contains("The earlier build is cheaper"));
        ui.lines("builds").goTo(ui.lineWith("builds", "tan(sqrt(spread.x))"));
        QVERIFY(ui.part<views::SourcePane>().editor().marks().contains(20));
        ui.screenshot("two-builds");
        ui.view<views::TwoBuildsPane>("builds").compareWith(
            ui.write("dearer.frag", QByteArray(blurSource).replace("i < rounds", "i < 500")));
        QTRY_VERIFY_WITH_TIMEOUT(ui.part<views::TwoBuildsPane>().isSettled(), 60'000);
        QVERIFY(ui.textOf("builds").contains("blur.frag is cheaper than dearer.frag"));

        ui.pane("machine").findChild<QComboBox*>("chip")->setCurrentText("gfx1201: RDNA 4, Radeon RX 9070");
        ui.settle();
        QVERIFY(ui.lineWith("machine", "export mrt0") != views::LineModel::none);
    }

    void namesTheFileOfEachBuild() {
        WindowFixture ui;
        openInMachineLayout(ui, blurSource);
        ui.trigger("keepBuild");
        ui.open(ui.write("dearer.frag", QByteArray(blurSource).replace("i < rounds", "i < 500")));
        QVERIFY(ui.textOf("builds").contains("blur.frag is cheaper than dearer.frag"));
        QStringList titles;
        for (const QLabel* label : ui.pane("builds").findChildren<QLabel*>()) {
            titles << label->text().section('\n', 0, 0);
        }
        QVERIFY(titles.contains("Kept: blur.frag") && titles.contains("Current: dearer.frag"));
    }

    void scrollsSidewaysToWhatIsWanted() {
        WindowFixture ui;
        openInMachineLayout(ui, QByteArray(blurSource).replace("0.01);", "0.01); //" + QByteArray(90, '-') + "far"));
        auto& source = ui.part<views::SourcePane>();
        views::SourceEditor& editor = source.editor();
        QVERIFY(editor.viewport()->width() >= 60 * editor.fontMetrics().horizontalAdvance('0'));
        source.setHighlight("FAR");
        source.goTo(12);
        QVERIFY(editor.horizontalScrollBar()->value() > 0);
        ui.click("machine", "v_sqrt_f32");
        QCOMPARE(editor.horizontalScrollBar()->value(), 0);

        views::LineView& llvm = ui.lines("llvm");
        llvm.setHighlight("IMAGE.sample");
        llvm.goTo(ui.lineWith("llvm", "call nsz arcp contract afn <4 x float> @llvm.amdgcn.image.sample"));
        QVERIFY(llvm.horizontalScrollBar()->value() > 0);
        ui.screenshot("search-sideways");
    }

    void putsTheLoweringOnTheTimeline() {
        WindowFixture ui;
        openInMachineLayout(ui, blurSource);
        ui.trigger("loweringSteps");
        const trace::History& history = ui.workspace().history();
        QCOMPARE(history.phaseOf(ui.workspace().step()).name, "llvm");
        QStringList sentences;
        for (trace::StepId step = ui.workspace().step(); history.phaseOf(step).name == "llvm"; ++step.index) {
            sentences << QString::fromStdString(
                report::sentence(ui.workspace().translation(), ui.workspace().listing(), history[step]).text());
        }
        QVERIFY(!sentences.filter("loaded from the table of set 0 at binding 0").isEmpty());
        QVERIFY(!sentences.filter("replaced by the body of ripple").isEmpty());
        QVERIFY(!sentences.filter("@llvm.sqrt.f32").isEmpty());
        while (!QString::fromStdString(report::sentence(ui.workspace().translation(), ui.workspace().listing(),
                                                        history[ui.workspace().step()])
                                           .text())
                    .contains("@llvm.sqrt")) {
            ui.workspace().seek(trace::StepId(ui.workspace().step().index + 1));
        }
        QVERIFY(ui.lines("llvm").isInSight(ui.lineWith("llvm", "@llvm.sqrt.f32")));
        QVERIFY(ui.lines("machine").isInSight(ui.lineWith("machine", "v_sqrt_f32")));
        ui.screenshot("lowering-steps");
    }

    void saysWhatToInstall() {
        WindowFixture ui;
        const QByteArray before = qgetenv("PHISCOPE_LLVM");
        qputenv("PHISCOPE_LLVM", ui.pathOf("nothing").toUtf8());
        openInMachineLayout(ui, blurSource);
        qputenv("PHISCOPE_LLVM", before);
        QVERIFY(ui.lines("machine").lines().placeholder().contains("install llvm-tools"));
    }
};

PHISCOPE_TEST_SUITE(MachineLayoutTest)

} // namespace phiscope::test

#include "machine_test.moc"
