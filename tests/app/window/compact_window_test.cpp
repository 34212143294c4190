// The compact form in the SSA text and in the graph.

#include "core/ir/printer.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/common/breakpoints.h"
#include "views/common/notes.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/lines/line_painter.h"

#include <QAction>
#include <QTest>

namespace phiscope::test {
namespace {

const char* const litShader = R"(#version 450
layout(location = 0) in vec3 N;
layout(location = 0) out vec4 o;
struct Light { vec3 direction; vec3 color; };
layout(binding = 0) uniform U { Light lights[4]; int count; } ubo;
void main() {
    vec3 Lo = vec3(0.0);
    for (int i = 0; i < ubo.count; ++i) {
        Lo += ubo.lights[i].color * max(dot(N, ubo.lights[i].direction), 0.0);
    }
    o = vec4(Lo, 1.0);
}
)";
const char* const sumLine = "Lo.2 = Lo.1 + ubo.lights[i.1].color * max(dot(N, ubo.lights[i.1].direction), 0.0)";

ir::Op selectedOp(WindowFixture& ui) {
    const auto* value = std::get_if<ir::ValueId>(&ui.workspace().selection());
    return value != nullptr ? ui.workspace().ir()[*value].op : ir::Op::Undef;
}

/// Clicks on the line that has some text, so many pixels to the right of the gutter's end.
void clickBesideGutter(WindowFixture& ui, const QString& text, int offset) {
    views::LineView& view = ui.lines("ssa");
    const int y = view.bringIntoSight(ui.lineWith("ssa", text), text).y();
    const int x = views::LinePainter(view.lines(), view.viewport()).gutterRight() + offset;
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, {x, y});
    ui.settle();
}

const graph::Row& rowInGraph(WindowFixture& ui, const text::Ref& ref) {
    const graph::Diagram& diagram = ui.view<views::GraphPane>("graph").canvas().artist()->picture().diagram;
    return diagram[diagram.placeOf(ref).box].rows[diagram.placeOf(ref).row];
}

} // namespace

class CompactWindowTest : public QObject {
    Q_OBJECT

private slots:
    void isOnAtFirstAndTheChoiceIsRemembered() {
        WindowFixture ui;
        ui.open(ui.write("lit.frag", litShader));
        QVERIFY(ui.textOf("ssa").contains(sumLine));
        QVERIFY(ui.textOf("ssa").contains("while i.1 < ubo.count {"));

        ui.trigger("layout_learn");
        QVERIFY(!ui.action("compact").isChecked());
        ui.trigger("layout_translate");
        QVERIFY(ui.action("compact").isChecked());

        ui.trigger("compact");
        QCOMPARE(ui.textOf("ssa").size(), std::ssize(ir::outline(ui.workspace().ir(), ui.workspace().functionNode())));
        const app::MainWindow again;
        QVERIFY(!again.findChild<QAction*>("compact")->isChecked());
    }

    void aPartIsSelectedUnfoldedAndFoldedAgain() {
        WindowFixture ui;
        ui.open(ui.write("lit.frag", litShader));
        const QStringList folded = ui.textOf("ssa");
        ui.click("ssa", "dot");
        QCOMPARE(selectedOp(ui), ir::Op::Dot);
        QVERIFY(ui.textAtCursor("listing").contains("OpDot"));
        ui.click("listing", "OpVectorTimesScalar");
        QCOMPARE(ui.textAtCursor("ssa"), QString(sumLine));
        QCOMPARE(ui.textOf("ssa"), folded);

        clickBesideGutter(ui, "Lo.2 =", 8);
        QVERIFY(ui.lineWith("ssa", "= fmax") != views::LineModel::none && !ui.textOf("ssa").contains(sumLine));
        ui.screenshot("compact-unfolded");
        clickBesideGutter(ui, "= fmax", 8);
        QCOMPARE(ui.textOf("ssa"), folded);

        ui.click("ssa", "while");
        ui.press(Qt::Key_Right);
        QVERIFY(ui.textOf("ssa").contains("break"));
        ui.press(Qt::Key_Left);
        QCOMPARE(ui.textOf("ssa"), folded);
    }

    void breakpointsAndNotesOnAPartShowOnItsLine() {
        WindowFixture ui;
        ui.open(ui.write("lit.frag", litShader));
        ui.click("ssa", "dot");
        const text::Ref dot = ui.workspace().selection();
        ui.workspace().breakpoints().toggle(dot);
        ui.workspace().notes().open({dot, {}});
        views::LineView& view = ui.lines("ssa");
        const views::LinePainter painter(view.lines(), view.viewport());
        const views::Line line = view.lines().lineAt(ui.lineWith("ssa", sumLine));
        QVERIFY(painter.noteOn(line) != nullptr);
        QVERIFY(painter.breakpointOn(line) == dot);
        QVERIFY(!line.gutter.isEmpty());
        clickBesideGutter(ui, "Lo.2 =", -8);
        QVERIFY(ui.workspace().breakpoints().all().empty());
    }

    void searchUnfoldsWhatItFinds() {
        WindowFixture ui;
        ui.open(ui.write("lit.frag", litShader));
        views::LineView& view = ui.lines("ssa");
        const int index = ui.lineWith("ssa", sumLine);
        QVERIFY(view.holds(index, "FMax") && !view.holds(index, "slt"));
        view.setHighlight("fmax");
        view.goTo(index);
        QCOMPARE(selectedOp(ui), ir::Op::FMax);
        QVERIFY(ui.textAtCursor("ssa").contains("= fmax"));
    }

    void theStepUnfoldsWhatItConcerns() {
        WindowFixture ui;
        ui.open(ui.write("lit.frag", litShader));
        const QStringList folded = ui.textOf("ssa");
        ui.click("ssa", "dot");
        const auto dot = std::get<ir::ValueId>(ui.workspace().selection());
        const std::vector<trace::Step>& steps = ui.workspace().history().steps;
        const auto found = std::ranges::find_if(steps, [&](const trace::Step& step) {
            return step.kind == trace::StepKind::Divergent && step.value == dot;
        });
        QVERIFY(found != steps.end());
        ui.workspace().seek(trace::StepId(found - steps.begin()));
        QVERIFY(ui.lineWith("ssa", "= dot") != views::LineModel::none);
        QVERIFY(ui.textOf("ssa").contains("while i.1 < ubo.count {"));
        ui.show("graph");
        ui.settle();
        QCOMPARE(rowInGraph(ui, dot).kind, graph::RowKind::Instruction);

        ui.workspace().seek(ui.workspace().history().lastStep());
        ui.settle();
        QVERIFY(rowInGraph(ui, dot).hasPart(dot));
        QCOMPARE(ui.textOf("ssa"), folded);
    }

    void aPartIsSelectedAndUnfoldedInTheGraph() {
        WindowFixture ui;
        ui.open(ui.write("lit.frag", litShader));
        ui.click("listing", "OpDot");
        const auto dot = ui.workspace().relatives().first<ir::ValueId>();
        views::GraphCanvas& canvas = ui.view<views::GraphPane>("graph").canvas();
        const graph::Picture& picture = canvas.artist()->picture();
        const graph::Place place = picture.diagram.placeOf(dot);
        const graph::Rect row = picture.layout.rowRect(place);
        const auto column = static_cast<double>(rowInGraph(ui, dot).text.text().find("dot") + 1);
        const QPointF onName(row.x + graph::Metrics::sidePadding + column * picture.layout.metrics.characterWidth,
                             row.y + row.height / 2.0);
        QTest::mouseClick(canvas.viewport(), Qt::LeftButton, {}, canvas.mapFromScene(onName));
        QCOMPARE(selectedOp(ui), ir::Op::Dot);

        const auto clickMark = [&] {
            const QRectF mark = canvas.artist()->foldMarkOf(canvas.artist()->picture().diagram.placeOf(dot));
            QTest::mouseClick(canvas.viewport(), Qt::LeftButton, {}, canvas.mapFromScene(mark.center()));
            ui.settle();
        };
        clickMark();
        QVERIFY(rowInGraph(ui, dot).ref == text::Ref(dot));
        clickMark();
        QVERIFY(rowInGraph(ui, dot).hasPart(dot));
    }

    void anExampleReadsAsCodeInBothViews() {
        WindowFixture ui;
        ui.open(":/examples/ray_marcher.frag");
        ui.click("listing", "Reflect");
        ui.show("graph");
        ui.screenshot("compact-graph");
        QVERIFY(ui.textAtCursor("ssa").endsWith("reflect(direction.2, normal.1)"));
        ui.screenshot("compact-text");
        ui.workspace().seek(ui.workspace().translated()->phiSteps.front());
        ui.show("graph");
        ui.screenshot("compact-walk");
    }
};

PHISCOPE_TEST_SUITE(CompactWindowTest)

} // namespace phiscope::test

#include "compact_window_test.moc"
