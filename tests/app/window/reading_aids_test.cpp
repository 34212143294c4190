// What helps a reader to see what a step is about, and what must not be in the way.

#include "core/explain/phi_summary.h"
#include "core/explain/why.h"
#include "core/ir/printer.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/graph/legend_strip.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QTest>

namespace phiscope::test {

class ReadingAids : public QObject {
    Q_OBJECT

    static trace::StepId firstStep(const trace::History& history, trace::StepKind kind) {
        const auto found = std::ranges::find(history.steps, kind, &trace::Step::kind);
        return trace::StepId(static_cast<std::size_t>(found - history.steps.begin()));
    }

    static QString markedLines(WindowFixture& ui, views::SourceEditor::Mark wanted) {
        const views::SourceEditor& editor = ui.view<views::SourcePane>("source").editor();
        QStringList lines;
        for (const auto& [line, mark] : editor.marks()) {
            if (mark == wanted) {
                lines << editor.lineText(line).trimmed();
            }
        }
        return lines.join(u'\n');
    }

    static bool hides(const drawing::Area& pill, const views::Artist& artist, graph::BoxId id) {
        const graph::Picture& picture = artist.picture();
        for (graph::Place place{id, 0}; place.row < picture.diagram[id].rows.size(); ++place.row) {
            drawing::Area text = drawing::Area::of(picture.layout.rowRect(place)).inset(graph::Metrics::sidePadding, 2);
            text.right = std::min(text.right, text.left + graph::columnsOf(artist.textOf(place)) *
                                                              picture.layout.metrics.characterWidth);
            if (artist.isMade(place) && text.overlaps(pill)) {
                return true;
            }
        }
        return false;
    }

private slots:
    void aStepLightsTheLineThatItIsAbout() {
        using enum trace::StepKind;
        using Mark = views::SourceEditor::Mark;
        WindowFixture ui;
        ui.open(":/lessons/stripes.frag");
        const trace::History& history = ui.workspace().history();
        for (const auto& [kind, line] : {std::pair(StartBlock, "float shade"),
                                         {PromoteVariable, "float shade"},
                                         {WalkAsk, "color = vec4"},
                                         {WalkPlacePhi, "color = vec4"}}) {
            ui.workspace().seek(firstStep(history, kind));
            QVERIFY2(markedLines(ui, Mark::Step).startsWith(line), qPrintable(markedLines(ui, Mark::Step)));
        }
        ui.workspace().seek(history.lastStep());
        ui.click("phis", "φ shade.3");
        QVERIFY(markedLines(ui, Mark::Related).startsWith("color = vec4"));
    }

    void noBadgeHidesTextAndNoEmptyPhiIsCut() {
        WindowFixture ui;
        ui.show("preview").close();
        ui.open(":/lessons/cases.frag");
        const views::Workspace& workspace = ui.workspace();
        const views::GraphCanvas& canvas = ui.part<views::GraphPane>().canvas();
        int pills = 0;
        int emptyPhis = 0;
        for (trace::StepId step(0); step <= workspace.history().lastStep(); ++step.index) {
            if (!workspace.history()[step].isDecision) {
                continue;
            }
            ui.workspace().seek(step);
            ui.settle();
            const views::Artist& artist = *canvas.artist();
            const graph::Picture& picture = artist.picture();
            const drawing::Moment moment{&workspace.translation(), &workspace.lifetimes(), &workspace.links()};
            const drawing::Shapes marks =
                drawing::Drawer(picture, moment, artist.lighting()).marks(views::toArea(canvas.sceneRect()));
            for (graph::BoxId id(0); id.index < picture.diagram.boxes.size(); ++id.index) {
                for (const drawing::Shape& shape : marks) {
                    const auto* pill = std::get_if<drawing::Plate>(&shape);
                    pills += pill != nullptr ? 1 : 0;
                    QVERIFY2(pill == nullptr || !hides(pill->area, artist, id),
                             qPrintable(QString("step %1").arg(step.index + 1)));
                }
                for (graph::Place place{id, 0}; place.row < picture.diagram[id].rows.size(); ++place.row) {
                    if (artist.isMade(place) && artist.textOf(place).text().ends_with("(no sources yet)")) {
                        ++emptyPhis;
                        QVERIFY(graph::columnsOf(artist.textOf(place)) <= picture.diagram[id].columns);
                    }
                }
            }
        }
        QVERIFY(pills > 0 && emptyPhis > 0);
    }

    void theGraphsKeysBringItForwardWithItsLegend() {
        WindowFixture ui;
        ui.open(":/lessons/rings.frag");
        for (const Qt::Key key : {Qt::Key_1, Qt::Key_3, Qt::Key_7, Qt::Key_2}) {
            ui.show("ssa");
            ui.press(key, Qt::ControlModifier);
            QVERIFY(ui.pane("graph").content()->isVisible());
        }
        QCOMPARE(ui.part<views::LegendStrip>().accessibleDescription(), "break, continue or repeat, current step");
    }

    void aClosingBraceGoesUnderItsOpening() {
        WindowFixture ui;
        ui.open(ui.write("a.frag", "#version 450\nvoid main() {\n  if (true) { // }\n        int a[1] = {1};"));
        views::SourceEditor& editor = ui.view<views::SourcePane>("source").editor();
        editor.moveCursor(QTextCursor::End);
        for (int brace = 0; brace < 2; ++brace) {
            QTest::keyClick(&editor, Qt::Key_Return);
            QTest::keyClicks(&editor, "}");
        }
        QVERIFY2(editor.text().endsWith("{1};\n  }\n}"), qPrintable(editor.text()));
        ui.trigger("discardEdits");
    }

    void aFormulaShowsItsOperands() {
        const Translation translation = translate(compiled("layout(binding = 0) buffer B { mat2 a; mat2 b; float x; };"
                                                           "void main() { mat2 m = a; if (length(m[0]) > x) m = b * m;"
                                                           "a = m; }"));
        const ir::Module& module = translation.ir;
        const auto groups = report::phiGroups(module, module.functions()[0].node);
        const report::PhiSource source = report::phiSource(module, groups.at(0).leaves.at(1), 0);
        const QString text = QString::fromStdString(source.condition.text() + ": " + source.expression.text());
        QVERIFY2(text.contains(QRegularExpression(R"(^if Length\(m\[0\].*MatrixTimesMatrix\(\S*b, m\)\[1\]$)")),
                 qPrintable(text));
    }

    void whyTellsOfEveryLeafAndOfWhatChooses() {
        const app::ShaderFile file = app::loadShader(R"(
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"
            OpExecutionMode %main LocalSize 1 1 1
            %void = OpTypeVoid
            %signature = OpTypeFunction %void
            %bool = OpTypeBool
            %float = OpTypeFloat 32
            %column = OpTypeVector %float 2
            %matrix = OpTypeMatrix %column 2
            %toMatrix = OpTypePointer Private %matrix
            %toBool = OpTypePointer Private %bool
            %kept = OpVariable %toMatrix Private
            %switch = OpVariable %toBool Private
            %main = OpFunction %void None %signature
            %entry = OpLabel
            %once = OpLoad %matrix %kept
            %squares = OpLoad %bool %switch
            OpSelectionMerge %after None
            OpBranchConditional %squares %then %after
            %then = OpLabel
            %twice = OpMatrixTimesMatrix %matrix %once %once
            OpBranch %after
            %after = OpLabel
            %chosen = OpPhi %matrix %once %entry %twice %then
            OpStore %kept %chosen
            OpReturn
            OpFunctionEnd)",
                                                     "a.spvasm");
        const Translation translation = translate(file.module, {.keepHistory = true});
        const spirv::Listing listing(*translation.spirv);
        QStringList lines;
        for (const report::Reason& reason :
             report::why(translation, listing, report::findByName(translation, listing, "%chosen").at(0))) {
            lines << QString::fromStdString(reason.text.text());
        }
        for (const char* told :
             {", if squares: ", ", unless squares: ", "chosen[0]: vec2 = phi", "chosen[1]: vec2 = phi"}) {
            QVERIFY2(lines.join(u'\n').contains(told), qPrintable(lines.join(u'\n')));
        }
    }
};

PHISCOPE_TEST_SUITE(ReadingAids)

} // namespace phiscope::test

#include "reading_aids_test.moc"
