#include "app/files/project.h"
#include "app/window/export_menu.h"
#include "app/window/picture_dialog.h"
#include "core/course/phase.h"
#include "tests/app/cli_process.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/source/source_pane.h"

#include <QFontInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

namespace phiscope::test {

/// The algorithms of a course, as a lecturer uses them.
class Lecture : public QObject {
    Q_OBJECT

    static const views::GraphCanvas& canvasOf(WindowFixture& ui) { return ui.part<views::GraphPane>().canvas(); }

    /// The rows that are there at the current step.
    static QStringList pictureOf(WindowFixture& ui) {
        const views::Artist& artist = *canvasOf(ui).artist();
        QStringList rows;
        for (graph::BoxId box(0); box.index < artist.picture().diagram.boxes.size(); ++box.index) {
            for (graph::Place place{box, 0}; place.row < artist.picture().diagram[box].rows.size(); ++place.row) {
                if (artist.isPresent(place)) {
                    rows << QString::fromStdString(artist.textOf(place).text());
                }
            }
        }
        return rows;
    }

    static course::Sitting sittingOf(WindowFixture& ui) {
        return course::sittingOf(ui.workspace().history(), ui.workspace().function()).value_or(course::Sitting());
    }

    static QStringList pictureAt(WindowFixture& ui, trace::StepId step) {
        ui.workspace().seek(step);
        ui.settle();
        return pictureOf(ui);
    }

private slots:
    void threeAddressCodeOpensInThePictureAndThatStepsWithTheWalk() {
        WindowFixture ui;
        ui.open(":/lessons/count.tac");
        QCOMPARE(ui.part<views::GraphPane>().mode(), graph::Mode::Textbook);
        QVERIFY(pictureOf(ui).contains("i.1 = φ(i.0, i.2)"));
        QVERIFY(pictureOf(ui).contains("if i.2 < 100"));
        QVERIFY(pictureAt(ui, trace::StepId(0)).contains("i = i + n"));
        QVERIFY(pictureOf(ui).filter("φ").isEmpty());
        const trace::StepId placed = ui.workspace().translated()->phiSteps.front();
        QCOMPARE(pictureAt(ui, placed).filter("φ").size(), 1);
        QVERIFY(canvasOf(ui).artist()->lighting().current().box);
    }

    void anAlgorithmStepsBothWaysAndShowsItsState() {
        WindowFixture ui;
        ui.open(":/lessons/squares.tac");
        for (const course::AlgorithmInfo& row : course::algorithms()) {
            ui.trigger("algorithm_" + QString::fromStdString(course::nameOf(course::Topic{row.algorithm})));
            const course::Sitting sitting = sittingOf(ui);
            QCOMPARE(ui.workspace().step(), sitting.stepAt(1));
            QVERIFY(ui.pane("state").content()->isVisible());
            std::map<trace::StepId, QStringList> forwards;
            for (trace::StepId step = sitting.start; step <= sitting.last; step.index += 7) {
                forwards[step] = pictureAt(ui, step);
            }
            QVERIFY(pictureAt(ui, sitting.last) != forwards.begin()->second);
            for (auto seen = forwards.rbegin(); seen != forwards.rend(); ++seen) {
                QCOMPARE(pictureAt(ui, seen->first), seen->second);
            }
        }
        ui.trigger("algorithm_liveness");
        ui.workspace().seek(sittingOf(ui).last);
        QVERIFY(ui.textOf("state").filter("B2").join("").contains("{i, s, t}"));
        ui.trigger("algorithm_none");
        QVERIFY(course::studyPhaseOf(ui.workspace().history()) == nullptr);
    }

    void aLoopAroundAFourWaySwitchStaysReadableOnAProjector() {
        WindowFixture ui;
        ui.window().resize(1280, 720);
        ui.open(ui.write("ways.tac", "B0: i = 0\n    s = 0\nB1: switch i % 4 goto C0, C1, C2, C3\n"
                                     "C0: s = s + 1; goto B2\nC1: s = s * 2; goto B2\nC2: s = s - i; goto B2\n"
                                     "C3: s = s + n\nB2: i = i + 1\n    if i < 9 goto B1\nB3: return s\n"));
        for (const char* name : {"algorithm_cytron", "algorithm_braun", "algorithm_liveness", "algorithm_leave-ssa"}) {
            ui.trigger(name);
            ui.show("source");
            const course::Sitting sitting = sittingOf(ui);
            for (trace::StepId step = sitting.start; step <= sitting.last; ++step.index) {
                pictureAt(ui, step);
                const views::GraphCanvas& canvas = canvasOf(ui);
                QVERIFY2(canvas.visibleArea().adjusted(-2, -2, 2, 2).contains(canvas.sceneRect()), name);
                QVERIFY2(views::graphFont().pixelSize() * canvas.zoom() >= 10, name);
            }
            ui.screenshot(QString("projector-") + name);
        }
    }

    void anAlgorithmOutlastsAnEditAndAProjectButNotTheFile() {
        WindowFixture ui;
        ui.open(ui.write("count.tac", app::readShaderBytes(":/lessons/count.tac")));
        ui.trigger("algorithm_allocate:2");
        ui.document().revise("B0: i = 5\nB1: i = i * n\n if i < 100 goto B1\nB2: return i\n");
        ui.settle();
        QVERIFY(pictureAt(ui, sittingOf(ui).last).filter(QRegularExpression("^r. = r. \\* r.$")).size() == 1);

        const app::Project saved{.name = "count.tac",
                                 .module = ui.workspace().module(),
                                 .passes = ui.document().passes(),
                                 .topic = ui.document().topic()};
        const QString project = ui.write("count.phiscope", app::writeProject(saved));
        ui.open(":/lessons/lost.tac");
        QVERIFY(!ui.document().topic());
        ui.open(project);
        QCOMPARE(course::nameOf(sittingOf(ui).topic), "allocate:2");
    }

    void anotherFunctionBringsItsOwnSteps() {
        WindowFixture ui;
        ui.open(":/examples/ray_marcher.frag");
        ui.trigger("algorithm_liveness");
        const spirv::FunctionId other(ui.workspace().function().index == 0 ? 1 : 0);
        ui.workspace().setFunction(other);
        QTRY_COMPARE(ui.workspace().history().functionOf(ui.workspace().step()), other);
    }

    void slidesOfAnAlgorithmAreOfItsOwnSteps() {
        WindowFixture ui;
        ui.open(":/lessons/squares.tac");
        ui.trigger("algorithm_pruned");
        app::PictureOrder order = app::PictureDialog(ui.workspace(), ui.window().panes(), true, &ui.window()).order();
        QVERIFY(order.steps.size() > 20);
        QVERIFY(order.steps.front() >= sittingOf(ui).start &&
                order.steps.back() <= ui.workspace().history().phaseOf(order.steps.front()).last);
        order.format = app::PictureFormat::Pdf;
        const QString folder = qEnvironmentVariable("PHISCOPE_SCREENSHOTS");
        const QString path = folder.isEmpty() ? ui.pathOf("pruned.pdf") : folder + "/pruned.pdf";
        ui.window().exports().exportPictures(order, path);
        QCOMPARE(cli::contentOf(path).count("/Type /Page\n"), std::ssize(order.steps));
    }

    void theCommandLineTellsTheStepsAndTheProof() {
        const QString swap = sourcePath("resources/lessons/swap.tac");
        const cli::Finished naive = cli::run({"study", swap, "naive-copies"});
        QCOMPARE(naive.status, 1);
        QVERIFY(naive.output.contains("This is the swap problem") && naive.output.contains("b.1 = a.1  # wrong"));

        WindowFixture ui;
        const cli::Finished two = cli::run({"study", swap, "allocate:2", "--json", "-o", ui.pathOf("two.spv")});
        QCOMPARE(two.status, 0);
        const QJsonObject json = QJsonDocument::fromJson(two.bytes).object();
        QCOMPARE(json["proof"]["verdict"].toString(), "same");
        QCOMPARE(json["functions"][0]["tables"][0]["title"].toString(), "Interference");
        QCOMPARE(cli::run({"run", ui.pathOf("two.spv")}).output, cli::run({"run", swap}).output);

        const cli::Finished one = cli::run({"study", swap, "allocate:1"});
        QCOMPARE(one.status, 3);
        QVERIFY(one.messages.contains("needs at least 2 registers"));
        QCOMPARE(cli::run({"study", swap, "brown"}).status, 2);
        QVERIFY(cli::run({"dump", swap, "--algorithm", "leave-ssa", "--format", "dot"}).output.contains("a.1' = a.1"));
    }
};

PHISCOPE_TEST_SUITE(Lecture)

} // namespace phiscope::test

#include "lecture_test.moc"
