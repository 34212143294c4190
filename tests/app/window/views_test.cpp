// One selection and one current step, seen through every view.

#include "app/window/pass_editor.h"
#include "core/ir/printer.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/results/picture_board.h"
#include "views/timeline/player.h"
#include "views/timeline/timeline.h"

#include <QLabel>
#include <QListWidget>
#include <QTest>
#include <QToolButton>

namespace phiscope::test {
namespace {

using trace::StepId;
using trace::StepKind;

bool isLitInGraph(WindowFixture& ui, const text::Ref& ref) {
    const views::Artist& artist = *ui.view<views::GraphPane>("graph").canvas().artist();
    return artist.lighting().selected() == artist.picture().diagram.placeOf(ref);
}

views::Line firstLineWith(WindowFixture& ui, const QString& pane, const QString& text) {
    const int index = ui.lineWith(pane, text);
    return index == views::LineModel::none ? views::Line() : ui.lines(pane).lines().lineAt(index);
}

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

private slots:
    void followASelectionInTheListing() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.click("listing", "OpSDiv");
        QVERIFY(isLitInGraph(ui, ui.workspace().relatives().first<ir::ValueId>()));
        QCOMPARE(ui.textAtCursor("ssa"), QString("%34: int = sdiv i.1, 8"));
        QVERIFY(ui.textAtCursor("tree").startsWith("%19"));
        QVERIFY(ui.textOf("inspector").contains("%34: int = sdiv i.1, 8"));
    }

    void followASelectionInTheTree() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.click("tree", "switch %34");
        QVERIFY(ui.textAtCursor("listing").startsWith("OpSelectionMerge %37"));
        QVERIFY(ui.textAtCursor("ssa").contains("one trip, for the switch"));
        ui.click("tree", "case 1");
        QVERIFY(ui.textAtCursor("ssa").contains("case 1"));
    }

    void followASelectionInTheSsaText() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.click("ssa", "tint.1: vec3 = phi");
        QVERIFY(ui.textAtCursor("listing").startsWith("%tint = OpVariable"));
        QVERIFY(ui.textAtCursor("phis").contains("tint.1"));
        const QStringList phis = ui.textOf("phis");
        QCOMPARE(phis.value(phis.indexOf("case 1") + 1), QString("vec3(0.9, 0.1, 0.6)"));
    }

    void followASelectionInThePhisAndInTheGraph() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.click("phis", "φ i.1");
        QVERIFY(isLitInGraph(ui, ui.workspace().selection()));
        QVERIFY(ui.textAtCursor("ssa").startsWith("i.1: int = phi"));

        const text::Ref compare = firstLineWith(ui, "ssa", "= slt").ref;
        views::GraphCanvas& canvas = ui.view<views::GraphPane>("graph").canvas();
        ui.settle();
        const graph::Picture& picture = canvas.artist()->picture();
        const QRectF row = views::toRect(picture.layout.rowRect(picture.diagram.placeOf(compare)));
        QTest::mouseClick(canvas.viewport(), Qt::LeftButton, {},
                          canvas.mapFromScene(QPointF(row.left() + 12, row.center().y())));
        QCOMPARE(ui.workspace().selection(), compare);
        QVERIFY(ui.textAtCursor("listing").contains("OpSLessThan"));
    }

    void followTheKeyboard() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.click("ssa", "%34: int");
        ui.press(Qt::Key_Down);
        QVERIFY(ui.textAtCursor("tree").startsWith("switch"));
        const qsizetype unfolded = ui.textOf("ssa").size();
        ui.press(Qt::Key_Left);
        QVERIFY(!ui.textOf("ssa").join('\n').contains("in_case_0"));
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.textOf("ssa").size(), unfolded);
        ui.press(Qt::Key_End);
        QCOMPARE(ui.lines("ssa").cursorLine(), unfolded - 1);
        QVERIFY(ui.lines("ssa").isInSight(ui.lines("ssa").cursorLine()));
    }

    void showTheStateAtEachDecision() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.testModels();
        const QStringList finished = ui.textOf("ssa");
        const QStringList wholeTree = ui.textOf("tree");
        ui.press(Qt::Key_Home, Qt::ControlModifier);
        QVERIFY(ui.textOf("ssa").isEmpty() && ui.textOf("tree").isEmpty() && ui.textOf("phis").isEmpty());
        QSet<QString> sentences;
        int presses = 0;
        for (; ui.action("next").isEnabled(); ++presses) {
            ui.press(Qt::Key_Right, Qt::ControlModifier);
            QVERIFY(ui.workspace().history()[ui.workspace().step()].isDecision);
            sentences.insert(ui.window().findChild<QLabel*>("stepSentence")->text());
            const std::string fresh =
                ir::toText(ui.workspace().translated()->irAt(ui.workspace().step()), ui.workspace().functionNode());
            QCOMPARE(ui.textOf("ssa").size(), std::ranges::count(fresh, '\n'));
        }
        QVERIFY(presses <= 40);
        QCOMPARE(sentences.size(), presses);
        QCOMPARE(ui.textOf("ssa"), finished);
        QCOMPARE(ui.textOf("tree"), wholeTree);
    }

    void stepIntoOverAndOutBothWays() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        const trace::History& history = ui.workspace().history();
        ui.press(Qt::Key_F6);
        QCOMPARE(history[ui.workspace().step()].kind, StepKind::WalkPlacePhi);
        ui.press(Qt::Key_F9, Qt::ShiftModifier);
        const StepId ask = ui.workspace().step();
        QCOMPARE(history[ask].kind, StepKind::WalkAsk);
        ui.press(Qt::Key_F7);
        const StepId firstVisit = ui.workspace().step();
        QCOMPARE(history[firstVisit].parent, ask);
        ui.press(Qt::Key_F8);
        QCOMPARE(ui.workspace().step(), history.children(ask)[1]);
        ui.press(Qt::Key_F8, Qt::ShiftModifier);
        QCOMPARE(ui.workspace().step(), firstVisit);
        ui.press(Qt::Key_F9);
        QCOMPARE(ui.workspace().step().index, history.lastInside(ask).index + 1);
        ui.press(Qt::Key_F7, Qt::ShiftModifier);
        QCOMPARE(ui.workspace().step(), history.lastInside(ask));

        auto* timeline = ui.window().findChild<views::Timeline*>();
        QTest::mouseClick(timeline, Qt::LeftButton, {}, QPoint(qRound(timeline->positionOf(ask)), 28));
        QCOMPARE(ui.workspace().step(), ask);
    }

    void replayAWalkAndLightItsPath() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.click("phis", "φ tint.1");
        ui.window().player().setPace(std::chrono::milliseconds(1));
        std::vector<StepKind> seen;
        const QObject watcher;
        connect(&ui.workspace(), &views::Workspace::stepChanged, &watcher,
                [&] { seen.push_back(ui.workspace().history()[ui.workspace().step()].kind); });
        ui.click("phis", "Replay how this was made");
        QTRY_VERIFY_WITH_TIMEOUT(!ui.window().player().isPlaying(), 60'000);
        QCOMPARE(seen.front(), StepKind::WalkAsk);
        QCOMPARE(seen.back(), StepKind::WalkPlacePhi);
        QCOMPARE(ui.textOf("phis").front(), QString("This walk"));

        const StepId last = ui.workspace().step();
        const auto countLitEdges = [&] {
            ui.settle();
            const views::Artist& artist = *ui.view<views::GraphPane>("graph").canvas().artist();
            return std::ranges::count_if(artist.picture().diagram.edges, [&](const graph::Edge& edge) {
                const views::Light light = artist.lighting().of(edge);
                return light == views::Light::Walked || light == views::Light::Step;
            });
        };
        const auto atTheEnd = countLitEdges();
        ui.screenshot("window");
        ui.trigger("previous");
        QCOMPARE(ui.workspace().step().index, last.index - 1);
        ui.trigger("next");
        QCOMPARE(ui.workspace().step().index, last.index);
        ui.workspace().seek(StepId(ui.workspace().history()[last].parent.index + 1));
        QVERIFY(countLitEdges() > 0);
        QVERIFY(countLitEdges() < atTheEnd);
    }

    void keepThePlaceOverOtherPasses() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.trigger("phi");
        ui.click("phis", "φ color.1");
        ui.trigger("allPasses");
        QCOMPARE(ui.workspace().history().phaseOf(ui.workspace().step()).name, "promote");
        QCOMPARE(ui.workspace().history()[ui.workspace().step()].kind, StepKind::WalkPlacePhi);
        QVERIFY(ui.textAtCursor("ssa").contains("color.1: vec3 = phi"));
    }

    void drawAVariableAsItsLastValue() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.click("listing", "%wave = OpVariable");
        QCOMPARE(ui.view<views::PictureBoard>("preview").tiles().back().caption, "wave.1");
    }

    void switchAndReorderPasses() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.trigger("passes");
        auto* list = ui.window().findChild<app::PassEditor*>()->findChild<QListWidget*>();
        QTest::keyClick(list, Qt::Key_Down);
        QTest::keyClick(list, Qt::Key_Space);
        ui.settle();
        QCOMPARE(ui.document().passes(), std::vector<std::string>{"dce"});
        QVERIFY(ui.textOf("phis").isEmpty());
        QTest::keyClick(list, Qt::Key_Space);
        while (list->currentRow() + 1 < list->count()) {
            QTest::keyClick(list, Qt::Key_Down, Qt::ControlModifier);
        }
        ui.settle();
        QCOMPARE(ui.document().passes(), (std::vector<std::string>{"dce", "promote"}));
        QCOMPARE(ui.workspace().history().phases[5].name, std::string("promote"));
        QVERIFY(ui.lineWith("phis", "tint.1") != views::LineModel::none);
    }

    void showWhatEachPassChanged() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.testModels();
        const QList<QToolButton*> passes = ui.show("changes").content()->findChildren<QToolButton*>();
        QCOMPARE(passes.size(), 2);
        QTRY_VERIFY_WITH_TIMEOUT(!ui.textOf("changes").isEmpty(), 60'000);
        QCOMPARE(firstLineWith(ui, "changes", "store &tint").tone, views::Tone::Removed);
        QCOMPARE(firstLineWith(ui, "changes", "tint.1: vec3 = phi").tone, views::Tone::Added);
        ui.screenshot("changes");

        QVERIFY(!passes[0]->property("idle").toBool() && passes[1]->property("idle").toBool());
        passes[1]->click();
        QTRY_VERIFY_WITH_TIMEOUT(ui.textOf("changes").isEmpty() &&
                                     ui.lines("changes").lines().placeholder().contains("changed nothing"),
                                 60'000);
    }

    void showAFormulaInTheInspector() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(ui.write("mirror.frag",
                         "#version 450\nlayout(location = 0) in vec4 n;\nlayout(location = 0) out vec4 c;\n"
                         "void main() { c = reflect(n.wzyx, n); }\n"));
        ui.click("listing", "Reflect");
        const QStringList facts = ui.textOf("inspector");
        QVERIFY2(facts.value(facts.indexOf("Expands to the formula of Reflect") + 1).contains("dot("),
                 qPrintable(facts.join('\n')));
        ui.click("ssa", "= dot");
        QVERIFY(ui.textOf("inspector").contains("Part of the formula of Reflect"));
    }

    void showPressureAndDivergenceBesideTheSsaText() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        // Only `color` takes vector registers: `i`, the selector and `tint` are uniform.
        QCOMPARE(firstLineWith(ui, "ssa", "i.1: int = phi").gutter, QString("3"));
        QCOMPARE(firstLineWith(ui, "ssa", "%34: int").gutter, QString("3"));
        QCOMPARE(firstLineWith(ui, "ssa", "uv.x: float = load").gutter, QString("4"));
        QCOMPARE(firstLineWith(ui, "ssa", "uv.x: float = load").note.text(), std::string("divergent"));
        QVERIFY(firstLineWith(ui, "ssa", "%34: int").note.empty());

        ui.click("ssa", "wave.1: float");
        QVERIFY(firstLineWith(ui, "ssa", "%76: float").isInRange);
        QVERIFY(!firstLineWith(ui, "ssa", "%79: float").isInRange);
        QVERIFY(ui.lineWith("inspector", "Divergent") != views::LineModel::none);
        ui.screenshot("pressure");
        ui.trigger("phi");
        QCOMPARE(firstLineWith(ui, "ssa", "%34: int").gutter, QString());

        ui.open(":/examples/sunset.frag");
        QCOMPARE(firstLineWith(ui, "ssa", "if ").note.text(), std::string("divergent branch"));
    }

    void keepEveryModelSound() {
        WindowFixture ui;
        ui.open(":/examples/struct_phi.spvasm");
        ui.testModels();
        for (const app::Pane* pane : ui.window().panes().all()) {
            ui.show(pane->objectName());
            ui.workspace().select(spirv::InstructionId(ui.workspace().module()->instructions().size() - 4));
            for (const char* command : {"phi", "first", "last"}) {
                ui.action(command).trigger();
            }
            ui.workspace().select({});
        }
        ui.trigger("allPasses");
        ui.open(":/examples/prefix_sum.comp");
        QVERIFY(!ui.textOf("ssa").isEmpty());
    }
};

PHISCOPE_TEST_SUITE(ViewsTest)

} // namespace phiscope::test

#include "views_test.moc"
