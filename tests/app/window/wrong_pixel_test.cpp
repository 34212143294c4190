// "Why is this pixel wrong?"

#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/preview/preview_pane.h"

#include "views/execution/execution_models.h"
#include "views/execution/execution_pane.h"
#include "views/results/picture_board.h"

#include <QAction>
#include <QLabel>
#include <QSlider>
#include <QTest>
#include <QTreeView>

namespace phiscope::test {
namespace {

/// Each ring takes the root of what may be negative, so the corners come out black.
const QByteArray ringsShader = R"(#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

float bulge(float reach, float radius) {
    return sqrt(radius * radius - reach * reach);
}

void main() {
    float reach = distance(uv, vec2(0.5));
    float glow = 0.0;
    for (int ring = 0; ring < 4; ring++) {
        float radius = 0.8 - 0.12 * ring;
        glow += 0.4 * bulge(reach, radius);
    }
    pixel = vec4(glow * vec3(1.0, 0.7, 0.3), 1.0);
}
)";

class Debugger : public WindowFixture {
public:
    /// From 0 to 1 across the picture.
    void clickPixel(double x, double y) {
        auto& board = view<views::PictureBoard>("preview");
        const QRect area = board.pictureRect(0);
        QTest::mouseClick(&board, Qt::LeftButton, {},
                          area.topLeft() + QPoint(qRound(x * area.width()), qRound(y * area.height())));
        settle();
    }

    views::ExecutionPane& pane() { return *window().findChild<views::ExecutionPane*>(); }
    const views::Execution& execution() { return pane().execution(); }
    QString label(const char* name) { return pane().findChild<QLabel*>(name)->text(); }
    views::RunCodeModel& code() { return *pane().findChild<views::RunCodeModel*>(); }
    views::RunHistoryModel& history() { return *pane().findChild<views::RunHistoryModel*>(); }
    QString currentLine() { return code().lineAt(code().currentLine()).text.text().c_str(); }

    views::Line codeLine(const QString& text) {
        for (int index = 0; index < code().lineCount(); ++index) {
            if (QString(code().lineAt(index).text.text().c_str()).contains(text)) {
                return code().lineAt(index);
            }
        }
        return {};
    }

    QStringList historyText() {
        QStringList lines;
        for (int row = 0; row < history().rowCount(); ++row) {
            lines.append(history().index(row).data().toString().simplified());
        }
        return lines;
    }
};

} // namespace

class WrongPixelTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheFirstNanOfABlackPixel() {
        Debugger ui;
        ui.open(ui.write("rings.frag", ringsShader));
        ui.testModels();
        QVERIFY(!ui.pane().isVisible());
        ui.clickPixel(0.5, 0.5);
        QVERIFY(ui.pane().isVisible());
        QCOMPARE(ui.label("verdict"), "✓ The device agrees about pixel.");
        QVERIFY(!ui.action("runToNan").isEnabled());
        ui.screenshot("pixel-end");

        ui.clickPixel(0.15, 0.15);
        QVERIFY2(ui.historyText().value(1).startsWith("interpreter (nan, nan, nan"),
                 qPrintable(ui.historyText().join('\n')));
        ui.press(Qt::Key_F11, Qt::ControlModifier);
        QVERIFY2(ui.currentLine().contains("sqrt") && ui.currentLine().endsWith("→ nan"), qPrintable(ui.currentLine()));
        QVERIFY2(ui.label("sentence").contains(" = -0."), qPrintable(ui.label("sentence")));
        QVERIFY(ui.codeLine("loop").text.text().ends_with("trip 4 of 5"));
        const auto selected = std::get<ir::ValueId>(ui.workspace().selection());
        QCOMPARE(ui.workspace().module()->sourcePosition(ui.workspace().ir()[selected].origin).line, 6);
        ui.show("source");
        ui.screenshot("wrong-pixel");

        ui.trigger("runOut");
        QVERIFY2(ui.label("sentence").endsWith("bulge() has returned nan."), qPrintable(ui.label("sentence")));
    }

    void stepsBothWaysWithThePathLit() {
        Debugger ui;
        ui.open(ui.write("rings.frag", ringsShader));
        ui.clickPixel(0.5, 0.5);
        ui.trigger("runToStart");
        QCOMPARE(ui.codeLine("= phi").tone, views::Tone::Faded);
        QVERIFY(ui.workspace().runPath().empty());

        QStringList forwards;
        for (; ui.action("runInto").isEnabled(); ui.action("runInto").trigger()) {
            forwards.append(ui.currentLine() + ui.label("sentence"));
        }
        QVERIFY(forwards.size() > 50 && !ui.workspace().runPath().empty());
        while (!forwards.isEmpty()) {
            ui.action("runBack").trigger();
            QCOMPARE(ui.currentLine() + ui.label("sentence"), forwards.takeLast());
        }

        ui.click("execution", "= call");
        ui.press(Qt::Key_F10, Qt::ControlModifier);
        const auto returned = ui.execution().time();
        QCOMPARE(ui.codeLine("= phi").meter, 1);
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        QVERIFY2(ui.label("sentence").contains("Calls bulge()"), qPrintable(ui.label("sentence")));
        ui.press(Qt::Key_F11);
        QCOMPARE(ui.execution().moment().depth, 1);
        ui.press(Qt::Key_F11, Qt::ShiftModifier);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.execution().time(), returned);
        ui.pane().findChild<QSlider*>()->setValue(7);
        QCOMPARE(ui.execution().time(), 7);
    }

    void aPhiShowsItsEdgeOnEachTrip() {
        Debugger ui;
        ui.open(ui.write("rings.frag", ringsShader));
        ui.clickPixel(0.5, 0.5);
        const QString phi = QString(ui.codeLine("→ 4 from").text.text().c_str()).section(' ', 0, 0);
        ui.click("execution", phi + " = phi");
        QCOMPARE(ui.label("historyTitle"), phi + " ran 5 times");
        QCOMPARE(ui.historyText().first(), "trip 1 0 from b0");
        for (int trip = 2; trip <= 5; ++trip) {
            QVERIFY(ui.historyText()[trip - 1].startsWith(QString("trip %1 %2 from b").arg(trip).arg(trip - 1)));
            QVERIFY(!ui.historyText()[trip - 1].contains("b0"));
        }
        ui.history().select(2);
        QVERIFY2(ui.currentLine().contains("→ 2 from b"), qPrintable(ui.currentLine()));
        ui.screenshot("pixel-phi");

        const auto path = ui.workspace().runPath();
        QVERIFY(std::ranges::any_of(path, &views::RunEdge::isCurrent) &&
                !std::ranges::all_of(path, &views::RunEdge::isCurrent));
        ui.show("graph");
        ui.screenshot("pixel-graph");
        ui.trigger("runDrop");
        QVERIFY(ui.workspace().runPath().empty() && ui.code().lineCount() == 0);
    }

    void picksAComputeInvocation() {
        Debugger ui;
        ui.open(":/examples/prefix_sum.comp");
        ui.testModels();
        ui.trigger("runPick");
        QCOMPARE(ui.label("pickLabel"), "Invocation");
        QTest::keyClicks(QApplication::focusWidget(), "13");
        ui.press(Qt::Key_Return);
        QVERIFY(ui.codeLine("gl_LocalInvocationIndex").text.text().ends_with("→ 13"));
        QVERIFY2(ui.label("verdict").startsWith("✓ The device agrees about all 15 values"),
                 qPrintable(ui.label("verdict")));
        ui.screenshot("pixel-compute");

        auto& table = ui.view<QTreeView>("preview");
        table.setFocus();
        table.setCurrentIndex(table.model()->index(2, 0));
        ui.press(Qt::Key_Return);
        QVERIFY(ui.codeLine("gl_LocalInvocationIndex").text.text().ends_with("→ 2"));
    }

    void showsADisagreement() {
        Debugger ui;
        // Every rounding doubles with each trip, and lavapipe's sine is not the C library's.
        ui.open(
            ui.write("chaos.frag",
                     "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 pixel;\n"
                     "void main() { vec3 c = uv.xyx + vec3(0, 0, 1); for (int i = 0; i < 200; i++) c = sin(3.1 * c);"
                     " pixel = vec4(c, 1); }"));
        ui.clickPixel(0.3, 0.6);
        QVERIFY2(ui.label("verdict").startsWith("≠ The device disagrees about pixel.") &&
                     ui.label("verdict").endsWith("unstable."),
                 qPrintable(ui.label("verdict")));
        QCOMPARE(ui.historyText().size(), 3);
        QVERIFY(ui.historyText()[1].section(' ', 1) != ui.historyText()[2].section(' ', 1));
        ui.screenshot("pixel-differs");
    }

    void leadsToAnIndexOutOfRange() {
        Debugger ui;
        ui.open(ui.write(
            "outside.frag",
            "#version 450\nlayout(location = 0) out vec4 pixel; layout(binding = 0) uniform U { vec4 tints[2]; };\n"
            "void main() { pixel = tints[int(gl_FragCoord.x) / 64]; }"));
        // The first and the last of their quad.
        for (const gpu::Pick pick : {gpu::Pick{228, 128}, gpu::Pick{229, 129}}) {
            ui.view<views::PreviewPane>("preview").setPick(pick);
            ui.show("execution");
            ui.settle();
            QVERIFY2(ui.label("verdict").contains(QString("pixel (%1, %2) reads").arg(pick.x).arg(pick.y)) &&
                         ui.label("verdict").contains("only 2 elements"),
                     qPrintable(ui.label("verdict")));
            ui.trigger("runToHazard");
            QVERIFY2(ui.currentLine().contains("load"), qPrintable(ui.currentLine()));
        }
        ui.screenshot("pixel-stopped");
    }

    void followsThePassesAndTheFile() {
        Debugger ui;
        ui.open(":/examples/ray_marcher.frag");
        ui.clickPixel(0.5, 0.5);
        QVERIFY(!ui.codeLine("= call").text.empty());
        ui.screenshot("pixel-large");
        ui.trigger("allPasses");
        QVERIFY(ui.code().lineCount() > 0 && ui.codeLine("= call").text.empty());
        QVERIFY(ui.label("verdict").startsWith("✓"));
        ui.workspace().seek(trace::StepId(0));
        ui.settle();
        QVERIFY(ui.code().placeholder().contains("once its phis are resolved") && ui.code().lineCount() == 0);
        ui.open(":/examples/sunset.frag");
        QVERIFY(ui.code().placeholder().startsWith("Click a pixel") && !ui.action("runInto").isEnabled());
        ui.screenshot("pixel-empty");
    }
};

PHISCOPE_TEST_SUITE(WrongPixelTest)

} // namespace phiscope::test

#include "wrong_pixel_test.moc"
