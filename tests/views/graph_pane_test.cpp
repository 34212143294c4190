#include "app/worker_link/worker_client.h"
#include "app/worker_link/worker_graph.h"
#include "core/graph/navigation.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/graph/minimap.h"

#include <QDir>
#include <QTest>

#include <csignal>

namespace phiscope::test {
namespace {

using graph::BoxId;
using graph::Mode;
using graph::Place;
using views::Light;

/// The window with its graph in front.
class GraphWindow : public WindowFixture {
public:
    views::GraphPane& pane() { return view<views::GraphPane>("graph"); }
    views::GraphCanvas& canvas() { return pane().canvas(); }
    const views::Artist& artist() { return *canvas().artist(); }
    const graph::Picture& picture() { return artist().picture(); }

    /// The first row that holds some text.
    Place find(const QString& text) {
        const std::vector<graph::Box>& boxes = picture().diagram.boxes;
        for (Place place{BoxId(0), 0}; place.box.index < boxes.size(); ++place.box.index) {
            for (place.row = 0; place.row < boxes[place.box.index].rows.size(); ++place.row) {
                if (views::toQString(artist().textOf(place).text()).contains(text)) {
                    return place;
                }
            }
        }
        return {};
    }

    QRectF rectOf(Place place) { return views::toRect(picture().layout.rowRect(place)); }

    void clickAt(QPointF point) {
        canvas().jumpTo(point);
        canvas().setFocus();
        QTest::mouseClick(canvas().viewport(), Qt::LeftButton, {}, canvas().mapFromScene(point));
        settle();
    }

    std::ptrdiff_t countEdges(Light light) {
        return std::ranges::count(picture().diagram.edges, light,
                                  [&](const graph::Edge& edge) { return artist().lighting().of(edge); });
    }

    void openGenerated(const QByteArray& statement, int count) {
        open(write("large.frag", "#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 o;\n"
                                 "void main() { vec4 x = v;" +
                                     statement.repeated(count) + "o = x; }"));
    }
};

} // namespace

class GraphPaneTest : public QObject {
    Q_OBJECT

private slots:
    void everyExampleOpensReadablyInEveryMode() {
        GraphWindow ui;
        ui.show("machine").close();
        ui.show("preview").close();
        for (const QString& name : QDir(":/examples").entryList({"*.frag", "*.vert", "*.comp", "*.spvasm"})) {
            ui.open(":/examples/" + name);
            const bool branches = (*ui.workspace().module())[ui.workspace().function()].blockCount > 1;
            QCOMPARE(ui.pane().mode(), branches ? Mode::Blocks : Mode::Values);
            for (const char* mode : {"graphInput", "graphBlocks", "graphValues"}) {
                ui.trigger(mode);
                QVERIFY2(ui.canvas().artist() != nullptr, qPrintable(ui.canvas().placeholder()));
                QVERIFY(ui.canvas().zoom() >= 0.85);
                QVERIFY(ui.canvas().visibleArea().intersects(ui.rectOf(graph::startOf(ui.picture()))));
            }
            QVERIFY2(ui.picture().layout.width < 760, qPrintable(name));
        }
    }

    void selectionIsSharedBothWays() {
        GraphWindow ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        const Place phi = ui.find("tint.1 = phi");
        ui.clickAt(ui.rectOf(phi).center());
        QCOMPARE(ui.workspace().ir()[std::get<ir::ValueId>(ui.workspace().selection())].op, ir::Op::Phi);
        QCOMPARE(ui.countEdges(Light::Selected), 3);
        ui.press(Qt::Key_Down);
        QCOMPARE(ui.artist().lighting().selected(), (Place{phi.box, phi.row + 1}));

        ui.click("listing", "OpSLessThan");
        QCOMPARE(ui.artist().lighting().selected(), ui.find("slt"));
        QTRY_VERIFY(ui.canvas().visibleArea().contains(ui.rectOf(ui.find("slt"))));
    }

    void theWalkLightsItsPathEdgeByEdgeAndNothingMoves() {
        GraphWindow ui;
        ui.open(":/examples/ribbons.frag");
        const trace::History& history = ui.workspace().history();
        const auto ask = std::find_if(history.steps.rbegin(), history.steps.rend(),
                                      [](const trace::Step& step) { return step.kind == trace::StepKind::WalkAsk; });
        const trace::StepId first(static_cast<std::size_t>(history.steps.rend() - ask - 1));
        ui.workspace().seek(first);
        ui.settle();
        const views::Artist* const artist = &ui.artist();
        std::ptrdiff_t lit = 0;
        for (trace::StepId step = first; step <= history.lastInside(first); ++step.index) {
            ui.workspace().seek(step);
            ui.settle();
            QCOMPARE(&ui.artist(), artist);
            const std::ptrdiff_t now = ui.countEdges(Light::Step) + ui.countEdges(Light::Walked);
            QVERIFY(now == lit || now == lit + 1);
            lit = now;
            if (step.index + 2 == history.lastInside(first).index) {
                ui.screenshot("graph-walk");
            }
        }
        QVERIFY(lit >= 4);
    }

    void aPhaseIsRevealedRowByRow() {
        GraphWindow ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        const auto& phases = ui.workspace().history().phases;
        const trace::Phase& phase = *std::ranges::find(phases, "translate", &trace::Phase::name);
        ui.workspace().seek(phase.first);
        ui.settle();
        QCOMPARE(ui.pane().mode(), Mode::Input);
        ui.workspace().seek(phase.last);
        ui.settle();
        const Place sine = ui.find("= sin");
        const trace::StepId made =
            ui.workspace().lifetimes()[std::get<ir::ValueId>(ui.picture().diagram[sine.box].rows[sine.row].ref)].made;
        ui.workspace().seek(made);
        QVERIFY(ui.artist().isMade(sine) && !ui.artist().isMade({sine.box, sine.row + 1}));
        QCOMPARE(ui.artist().lighting().current(), sine);
        ui.trigger("backInto");
        QVERIFY(!ui.artist().isMade(sine) && ui.picture().request.stage.contains(phase.last));
    }

    void constructsFoldAndUnfold() {
        GraphWindow ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        const std::size_t whole = ui.picture().diagram.boxes.size();
        ui.clickAt(ui.artist().foldMarkOf(ui.find("one trip")).center());
        QVERIFY(!ui.find("case 1").box && ui.find("slt").box);
        ui.trigger("allPasses");
        QVERIFY(!ui.find("case 1").box);
        ui.trigger("defaultPasses");
        ui.trigger("graphFoldAll");
        QCOMPARE(ui.picture().diagram.boxes.size(), 3U);
        ui.clickAt(ui.rectOf(ui.find("instructions")).center());
        ui.press(Qt::Key_Return);
        QVERIFY(ui.find("slt").box && !ui.find("case 1").box);
        ui.trigger("graphResetFolds");
        QCOMPARE(ui.picture().diagram.boxes.size(), whole);
    }

    void onlyWhatIsInSightHasItems() {
        GraphWindow ui;
        ui.show("preview").close();
        ui.openGenerated("if (x.x > 0.5) x = sin(x);", 400);
        QVERIFY(ui.picture().diagram.boxes.size() > 2000);
        QVERIFY(ui.canvas().scene()->items().size() < 200);
        auto& minimap = ui.view<views::Minimap>("graph");
        QTest::mouseClick(&minimap, Qt::LeftButton, {}, minimap.rect().center());
        QVERIFY(std::abs(ui.canvas().visibleArea().center().y() / ui.picture().layout.height - 0.5) < 0.02);
        QVERIFY(!ui.canvas().scene()->items().empty() && ui.canvas().scene()->items().size() < 200);
        ui.trigger("zoomToFit");
        QVERIFY(ui.canvas().visibleArea().contains(ui.canvas().sceneRect().adjusted(0, 16, 0, -16)));
        QVERIFY(ui.canvas().scene()->items().empty());
    }

    void theValuesOfALargeFunctionGrowOnDemandAndFollowTheSelection() {
        GraphWindow ui;
        ui.show("preview").close();
        ui.openGenerated("x = sin(x) * 0.5;", 300);
        const std::size_t omitted = ui.picture().diagram.omitted;
        ui.clickAt(ui.rectOf(ui.find("+1 input")).center());
        QVERIFY(ui.picture().diagram.omitted < omitted);
        QVERIFY(!ui.find("x.1: vec4").box);
        ui.click("listing", "OpLoad");

        QCOMPARE(ui.artist().lighting().selected(), ui.find("x.1: vec4"));
        QVERIFY(ui.find("x.1: vec4").box);
    }

    void graphvizThatHangsIsGivenUpOn() {
        GraphWindow ui;
        ui.open(":/examples/ribbons.frag");
        worker::Client client;
        views::GraphPane pane(ui.workspace(), worker::pictureService(client, std::chrono::seconds(2)));
        pane.show();
        QTRY_VERIFY_WITH_TIMEOUT(pane.canvas().artist() != nullptr, 60'000);
        QVERIFY(client.processId() > 0);
        kill(static_cast<pid_t>(client.processId()), SIGSTOP);
        pane.setMode(Mode::Values);
        QTRY_VERIFY_WITH_TIMEOUT(pane.canvas().placeholder().contains("could not be laid out") && !pane.isBusy(),
                                 60'000);
        pane.setMode(Mode::Input);
        QTRY_VERIFY_WITH_TIMEOUT(pane.canvas().artist() != nullptr, 60'000);
    }
};

PHISCOPE_TEST_SUITE(GraphPaneTest)

} // namespace phiscope::test

#include "graph_pane_test.moc"
