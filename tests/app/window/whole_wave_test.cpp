// "What does the rest of the wave do, and is any of it undefined?"

#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"

#include "app/document/document.h"
#include "app/window/lesson_pane.h"
#include "app/window/source_marks.h"
#include "views/common/workspace.h"
#include "views/execution/execution_pane.h"
#include "views/execution/findings.h"
#include "views/execution/memory_pane.h"
#include "views/lanes/lane_words.h"
#include "views/lanes/lanes_view.h"
#include "views/lanes/work_pane.h"
#include "views/results/device_run.h"
#include "views/results/picture_board.h"
#include "views/results/runs.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSlider>
#include <QTableView>
#include <QTest>
#include <QTextBlock>
#include <QToolButton>

namespace phiscope::test {
namespace {

const QByteArray racyMaximum = R"(#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Scores { uint scores[]; };
layout(binding = 1) buffer Best { uint best[]; };
shared uint tile[128];

uint larger(uint a, uint b) {
    uint result = max(a, b);
    return result;
}

void main() {
    uint me = gl_LocalInvocationIndex;
    tile[me] = scores[gl_GlobalInvocationID.x];
    barrier();
    for (uint reach = 64; reach > 0; reach /= 2) {
        if (me < reach) {
            tile[me] = larger(tile[me], tile[me + reach]);
        }
    }
    if (me == 0) {
        best[gl_WorkGroupID.x] = tile[0];
    }
}
)";

class WaveDebugger : public WindowFixture {
public:
    views::Execution& execution() { return part<views::ExecutionPane>().execution(); }
    QString label(const char* name) { return window().findChild<QLabel*>(name)->text(); }

    void waitForLint() {
        QVERIFY(QTest::qWaitFor([this] { return !part<views::Findings>().isBusy(); }, 60'000));
        settle();
    }

    void debug(gpu::Pick pick) {
        emit part<views::Runs>().debugWanted(pick, {});
        settle();
        QVERIFY(execution().executed() != nullptr);
    }

    void typeBreakpoint(const QString& text) {
        auto& box = view<QLineEdit>("locals");
        box.setText(text);
        QTest::keyClick(&box, Qt::Key_Return);
    }

    bool hasLocal(const QString& text) { return textOf("locals").join('\n').contains(text); }
};

} // namespace

class WholeWaveTest : public QObject {
    Q_OBJECT

private slots:
    void findsAMissingBarrier() {
        WaveDebugger ui;
        ui.open(ui.write("missing-barrier.comp", racyMaximum));
        ui.testModels();
        ui.waitForLint();
        auto* button = ui.window().findChild<QToolButton*>("findings");
        QVERIFY(button->isVisible());
        QCOMPARE(button->text(), "⚠ 1 finding");
        QTest::mouseClick(button, Qt::LeftButton);
        QVERIFY(ui.pane("messages").content()->isVisible());
        ui.screenshot("race-listed");
        ui.click("messages", "Race at line 18");
        ui.settle();

        QVERIFY(ui.pane("lanes").content()->isVisible() && ui.pane("messages").content()->isVisible());
        const QString verdict = ui.label("verdict");
        QVERIFY2(verdict.startsWith("⚠ A race") && verdict.contains("tile[") &&
                     verdict.contains("barrier() is missing"),
                 qPrintable(verdict));
        QCOMPARE(ui.label("linePosition"), "At line 18");
        QCOMPARE(ui.part<views::SourcePane>().editor().messages().at(0).line, 18);
        ui.screenshot("race");
        ui.window().resize(1280, 720);
        ui.settle();
        ui.screenshot("race-small");
        QVERIFY(ui.view<QSlider>("execution").width() > 100);

        // The element that it is about to read was written by another invocation, and its row leads there.
        auto& memory = *ui.view<QTableView>("memory").model();
        const auto racing = ui.execution().executed()->gravestHazard();
        const auto rows = memory.match(memory.index(0, 0), Qt::DisplayRole, QString::fromStdString(racing->place));
        QCOMPARE(rows.size(), 1);
        const std::uint32_t writer = racing->other.value().invocation;
        QCOMPARE(rows[0].siblingAtColumn(views::MemoryModel::Writer).data(),
                 QString("invocation %1 at line 18").arg(writer));
        ui.screenshot("race-memory");
        ui.part<views::MemoryModel>().goToWriter(rows[0].row());
        ui.settle();
        QCOMPARE(ui.execution().executed()->run->pick.value().x, writer);
        QCOMPARE(ui.label("linePosition"), "At line 18");

        ui.open(ui.write("mended.comp", QByteArray(racyMaximum).replace("        }\n", "        }\nbarrier();\n")));
        ui.waitForLint();
        QVERIFY(!button->isVisible() && ui.textOf("messages").isEmpty());
        ui.debug({0});
        QVERIFY2(ui.label("verdict").startsWith("✓"), qPrintable(ui.label("verdict")));
    }

    void aFindingOpensInItsOwnWaves() {
        WaveDebugger ui;
        ui.open(ui.write("sums.comp", R"(#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Sums { uint sums[]; };
shared uint parts[16];
shared uint last[2];
void main() {
    uint sum = subgroupAdd(1);
    if (subgroupElect()) parts[gl_SubgroupID] = sum;
    sums[gl_GlobalInvocationID.x] = parts[1];
    last[gl_SubgroupID + 1] = 1;
}
)"));
        ui.debug({0});
        ui.waitForLint();
        auto& size = ui.view<QComboBox>("lanes");
        const std::uint32_t usual = ui.execution().wave().size();
        QCOMPARE(size.currentText(), QString("Usual: %1").arg(usual));
        QVERIFY2(ui.label("verdict").contains(QString("waves of %1,").arg(usual)), qPrintable(ui.label("verdict")));
        auto& work = ui.view<views::WorkPane>("work");
        ui.settle();
        QVERIFY(QTest::qWaitFor([&] { return !work.isBusy(); }, 60'000));
        QVERIFY(work.findChild<views::PictureBoard*>()->tiles().at(0).caption.contains(QString("of %1 ").arg(usual)));
        ui.screenshot("waves-usual");

        size.setCurrentIndex(size.findData(4U));
        ui.settle();
        for (const char* title : {"Index out of range", "Race"}) {
            const int line = ui.lineWith("messages", title);
            QVERIFY2(line != views::LineModel::none, qPrintable(ui.textOf("messages").join('\n')));
            const QString reason = ui.lines("messages").lineText(line + 1).remove("In subgroups of 32, ");
            ui.click("messages", title);
            ui.settle();
            QCOMPARE(size.currentText(), "32 lanes");
            QVERIFY2(ui.label("verdict").contains("waves of 32,") && ui.label("verdict").endsWith(reason),
                     qPrintable(ui.label("verdict") + '\n' + reason));
        }
        ui.screenshot("waves-finding");
    }

    void breakpointsFollowEdits() {
        WaveDebugger ui;
        ui.open(ui.write("maximum.comp", racyMaximum));
        ui.debug({3});
        ui.typeBreakpoint("14");
        ui.typeBreakpoint("17 if reach == 16");
        QByteArray text = racyMaximum;
        const auto edit = [&](const QByteArray& from, const QByteArray& to) {
            ui.document().revise(text.replace(from, to));
            ui.settle();
            return ui.textOf("locals").filter("● ").join("; ").remove("● line ");
        };
        QCOMPARE(edit("barrier();", "barrier();\n\nbarrier();"), "14; 19 if reach == 16");
        QCOMPARE(edit("me < reach", "reach > me"), "14; 19 if reach == 16");
        text.replace("tile[0];", "tile[1];");
        QCOMPARE(edit("void main", "\nvoid main"), "15; 20 if reach == 16");
        QCOMPARE(edit("    tile[me] = scores[gl_GlobalInvocationID.x];\n", ""), "19 if reach == 16");
        ui.trigger("lineContinue");
        QVERIFY(ui.label("linePosition") == "At line 19" && ui.hasLocal("reach = 16"));
    }

    void breakpointsFollowEditsOfAssembly() {
        WaveDebugger ui;
        QByteArray text = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpExecutionMode %main OriginUpperLeft
OpDecorate %out Location 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Output %float
%out = OpVariable %pointer Output
%one = OpConstant %float 1
%main = OpFunction %void None %function
%entry = OpLabel
%two = OpFAdd %float %one %one
OpStore %out %two
OpReturn
OpFunctionEnd
)";
        ui.open(ui.write("two.spvasm", text));
        ui.debug({3, 3});
        ui.typeBreakpoint("14");
        ui.document().revise(text.replace("%two =", "%other = OpFAdd %float %one %one\n\n%two ="));
        ui.settle();
        QVERIFY(ui.hasLocal("● line 16"));
    }

    void localsHaveFragCoordAsTheSourceSeesIt_data() {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QString>("row");
        QTest::newRow("Vulkan") << QByteArray("#version 450\nlayout(location = 0) out vec4 c; void main() {\n"
                                              "float y = gl_FragCoord.y;\nc = vec4(y); }")
                                << "10.5";
        QTest::newRow("WebGL") << QByteArray("precision highp float;\nvoid main() {\n"
                                             "float y = gl_FragCoord.y;\ngl_FragColor = vec4(y); }")
                               << "245.5";
        QTest::newRow("Shadertoy") << QByteArray(
                                          "\nvoid mainImage(out vec4 c, vec2 p) {\nfloat y = p.y;\nc = vec4(y); }")
                                   << "245.5";
    }
    void localsHaveFragCoordAsTheSourceSeesIt() {
        QFETCH(QByteArray, source);
        QFETCH(QString, row);
        WaveDebugger ui;
        ui.open(ui.write("rows.frag", source));
        ui.debug({20, 10});
        ui.typeBreakpoint("4 if gl_FragCoord.y == y");
        ui.trigger("lineContinue");
        QCOMPARE(ui.label("linePosition"), "At line 4");
        QCOMPARE(ui.label("lineProblem"), "");
        QVERIFY2(ui.hasLocal("y = " + row) && ui.hasLocal("gl_FragCoord = (20.5, " + row),
                 qPrintable(ui.textOf("locals").join('\n')));
    }

    void shortensNumbersByPrecision() {
        QCOMPARE(views::fittedTo("8192.0", 5), "8192");
        QCOMPARE(views::fittedTo("16384.0", 5), "16384");
        QCOMPARE(views::fittedTo("0.30671", 5), "0.307");
        QCOMPARE(views::fittedTo("-0.7561", 5), "-0.76");
        QCOMPARE(views::fittedTo("4294967295", 5), "4.3e9");
        QCOMPARE(views::fittedTo("1.2345e-07", 6), "1.2e-7");
        QCOMPARE(views::fittedTo("(0.32411, -inf, 256.0)", 15), "(0.32,-inf,256)");
        QCOMPARE(views::fittedTo("(0.32411, 0.39, 256.0)", 9), "(0.324,…");
        QCOMPARE(views::fittedTo("-1.5e+30", 3), "…");
    }

    void stepsByLineBothWays() {
        WaveDebugger ui;
        ui.open(ui.write("maximum.comp", racyMaximum));
        ui.debug({3});
        ui.trigger("lineContinueBack");
        QStringList lines;
        for (int step = 0; step < 6; ++step, ui.press(Qt::Key_F8, Qt::ControlModifier)) {
            lines << ui.label("linePosition").section(' ', -1);
        }
        QCOMPARE(lines.join(' '), "13 14 15 16 17 18");
        ui.trigger("lineBack");
        QVERIFY(ui.hasLocal("me = 3") && ui.hasLocal("reach = 64"));
        ui.trigger("lineInto");
        QCOMPARE(ui.label("linePosition"), "At line 8");
        QVERIFY(ui.hasLocal("result = ?") && ui.hasLocal("larger()") && !ui.hasLocal("reach"));
        ui.screenshot("lines-call");
        ui.click("locals", "main()");
        QVERIFY(ui.hasLocal("reach = 64"));
        ui.trigger("lineOut");
        QCOMPARE(ui.label("linePosition"), "At line 18");

        ui.typeBreakpoint("11");
        QCOMPARE(ui.label("lineProblem"), "Line 11 has no code.");
        ui.typeBreakpoint("17 if reach <");
        QVERIFY(!ui.label("lineProblem").isEmpty() && !ui.hasLocal("Breakpoints"));
        ui.typeBreakpoint("17 if reach == 16 || reach <= me");
        ui.trigger("lineContinue");
        QVERIFY(ui.hasLocal("reach = 16"));
        ui.trigger("lineContinue");
        QVERIFY(ui.hasLocal("reach = 2"));
        ui.trigger("lineContinueBack");
        QVERIFY(ui.hasLocal("reach = 16"));
        ui.screenshot("lines-breakpoint");

        views::SourceEditor& editor = ui.part<views::SourcePane>().editor();
        // Eight times a wave of 32 calls `larger`, with 127 lanes in all.
        QCOMPARE(editor.findChild<app::SourceMarks*>()->shares().at(8).fraction(), 127.0 / 256);
        const QRect row = editor.cursorRect(QTextCursor(editor.document()->findBlockByNumber(16)));
        QTest::mouseClick(editor.childAt(4, row.center().y()), Qt::LeftButton, {}, {4, row.center().y()});
        QVERIFY(!ui.hasLocal("Breakpoints"));
    }

    void theLessonShowsMasks() {
        WaveDebugger ui;
        ui.open(":/lessons/9-masks.md");
        ui.settle();
        auto& lanes = ui.part<views::LanesView>();
        const auto turn = [&](const char* picture) {
            ui.screenshot(picture);
            ui.part<app::LessonPane>().turn(1);
            ui.settle();
        };
        const auto sentenceOn = [&](std::uint32_t lane) {
            const QPoint cell = lanes.cellRect(ui.execution().waveTime(), lane).center();
            QTest::mouseClick(lanes.viewport(), Qt::LeftButton, {}, cell);
            return ui.label("laneSentence");
        };
        QVERIFY(lanes.isVisible());
        ui.window().resize(1280, 720);
        ui.settle();
        QVERIFY(lanes.cellRect(0, 7).right() < lanes.viewport()->width() &&
                lanes.horizontalScrollBar()->maximum() == 0);
        QCOMPARE(sentenceOn(4), "Lane 4, invocation (4, 0, 0), has 5.");
        turn("masks-1");
        QCOMPARE(ui.label("laneShare"), "3 of 8 at work");
        QVERIFY2(sentenceOn(1).endsWith("is off: in the other arm of the branch at line 11."),
                 qPrintable(sentenceOn(1)));
        QVERIFY(sentenceOn(0).endsWith("is off: left the loop."));
        turn("masks-2");
        QCOMPARE(ui.label("laneShare"), "7 of 8 at work");
        QTest::keyClick(&lanes, Qt::Key_Up);
        QVERIFY(sentenceOn(1).contains("came from b") && sentenceOn(1).endsWith("with 1."));
        QVERIFY(sentenceOn(2).endsWith("with 10.") &&
                sentenceOn(1).section(' ', -3, -3) != sentenceOn(2).section(' ', -3, -3));
        turn("masks-3");
        QCOMPARE(ui.label("laneShare"), "8 of 8 at work");

        const auto time = ui.execution().waveTime();
        sentenceOn(6);
        QTest::keyClick(&lanes, Qt::Key_Return);
        ui.settle();
        QVERIFY(ui.execution().wave().recordedLane() == 6 && ui.execution().waveTime() == time);
        turn("masks-4");
        const auto path = ui.workspace().runPath();
        QVERIFY(std::ranges::any_of(path, &views::RunEdge::splits) &&
                std::ranges::any_of(path, &views::RunEdge::joins));
        turn("masks-5");

        auto& work = ui.part<views::WorkPane>();
        QVERIFY(work.isVisible() && QTest::qWaitFor([&] { return !work.isBusy(); }, 120'000));
        const views::Tile& map = work.findChild<views::PictureBoard*>()->tiles().at(0);
        const int share = map.caption.section('%', 0, 0).toInt();
        QVERIFY2(share > 20 && share < 100, qPrintable(map.caption));
        QCOMPARE(map.read(0), "100% at work here");
        ui.screenshot("masks-6");
    }

    void showsAWaveOfPixelsAtAnySize() {
        WaveDebugger ui;
        ui.open(":/examples/julia.frag");
        ui.debug({100, 110});
        QCOMPARE(ui.execution().wave().size(), 32);
        ui.execution().goToWaveTime(40);
        ui.screenshot("lanes-pixels");
        auto& lanes = ui.part<views::LanesView>();
        const auto first = [&] { return lanes.cellRect(0, lanes.horizontalScrollBar()->value()); };
        const QRect leftmost = first();
        for (int lane = 0; lane < 32; ++lane) {
            QTest::keyClick(&lanes, Qt::Key_Right);
            QCOMPARE(first(), leftmost);
            const QRect cell = lanes.cellRect(0, lanes.cursorLane());
            QVERIFY(cell.left() >= leftmost.left() && cell.right() < lanes.viewport()->width());
        }
        QVERIFY(lanes.horizontalScrollBar()->value() > 0);
        auto& size = ui.view<QComboBox>("lanes");
        size.setCurrentIndex(size.findData(128U));
        ui.settle();
        QCOMPARE(ui.execution().wave().invocations().size(), 128);
        QVERIFY2(ui.label("verdict").startsWith("✓"), qPrintable(ui.label("verdict")));
        ui.open(":/examples/sunset.frag");
        QVERIFY(ui.execution().executed() == nullptr && ui.label("laneSentence").isEmpty() && size.currentIndex() == 0);
    }
};

PHISCOPE_TEST_SUITE(WholeWaveTest)

} // namespace phiscope::test

#include "whole_wave_test.moc"
