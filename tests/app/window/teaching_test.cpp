#include "app/window/banner.h"
#include "app/window/lesson_pane.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/common/theme.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"
#include "views/predict/predict_pane.h"

#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QTest>
#include <QTextBrowser>
#include <QTreeWidget>

namespace phiscope::test {

class Teaching : public QObject {
    Q_OBJECT

    static QString bannerOf(WindowFixture& ui) { return ui.window().findChild<app::Banner*>()->message(); }
    static QString labelOf(WindowFixture& ui, const char* name) { return ui.window().findChild<QLabel*>(name)->text(); }

    static QStringList panesInSight(WindowFixture& ui) {
        QStringList names;
        for (const app::Pane* pane : ui.window().panes().all()) {
            names << (pane->content()->isVisible() ? QStringList(pane->objectName()) : QStringList());
        }
        return names;
    }

    /// The textbook's picture has versions that the IR has no value for.
    static bool isInPicture(WindowFixture& ui, const QString& name) {
        const views::Artist* artist = ui.part<views::GraphPane>().canvas().artist();
        for (graph::BoxId box(0); artist != nullptr && box.index < artist->picture().diagram.boxes.size();
             ++box.index) {
            for (graph::Place place{box, 0}; place.row < artist->picture().diagram[box].rows.size(); ++place.row) {
                if (QString::fromStdString(artist->textOf(place).text()).contains(name)) {
                    return true;
                }
            }
        }
        return false;
    }

private slots:
    void eachLessonPlaysToItsEnd_data() {
        QTest::addColumn<QString>("path");
        const std::vector<app::Lesson> lessons = app::builtInLessons();
        QCOMPARE(lessons.size(), 17U);
        for (const app::Lesson& lesson : lessons) {
            QTest::newRow(qPrintable(QFileInfo(lesson.path).baseName())) << lesson.path;
        }
    }

    /// The names that a page quotes must be on the screen, or in the shader that is.
    void eachLessonPlaysToItsEnd() {
        QFETCH(const QString, path);
        WindowFixture ui;
        ui.open(path);
        const app::LessonPane& pane = ui.part<app::LessonPane>();
        QVERIFY(pane.lesson().pages.size() >= 5);
        for (std::size_t page = 0; page < pane.lesson().pages.size(); ++page) {
            const app::Scene& scene = pane.lesson().pages[page].scene;
            QCOMPARE(bannerOf(ui), "");
            QCOMPARE(pane.page(), page);
            QVERIFY(pane.isVisible() && !pane.isWaiting());
            QCOMPARE(ui.document().file().path, scene.shader.text);
            QCOMPARE(ui.part<views::PredictPane>().prompt() != nullptr, scene.predict.has_value());
            QVERIFY(scene.predict || ui.workspace().step() == app::stepOf(scene.step, ui.workspace()));
            QVERIFY(!ui.part<views::GraphPane>().isVisible() ||
                    ui.part<views::GraphPane>().canvas().artist() != nullptr);
            for (const QRegularExpressionMatch& name :
                 QRegularExpression("`(%\\w+|[a-z]+\\.[0-9]+)`").globalMatch(pane.lesson().pages[page].markdown)) {
                if (!isInPicture(ui, name.captured(1))) {
                    QVERIFY_THROWS_NO_EXCEPTION(app::selectionOf({name.captured(1)}, ui.workspace()));
                }
            }
            ui.screenshot(QString("lesson-%1-%2").arg(QFileInfo(path).baseName().section(u'-', 0, 0)).arg(page + 1));
            ui.trigger("nextPage");
        }
    }

    void aTeachersLessonRunsAndItsFaultsAreLocated() {
        WindowFixture ui;
        ui.write("my shader.frag", app::readShaderBytes(":/lessons/stripes.frag"));
        const QByteArray start = "# Mine\r\n\r\n## One\r\n```phiscope\r\nshader: my shader.frag\r\n";
        ui.open(ui.write("mine.md", start + "step: place phi\r\nshow: ssa text\r\n```\r\nIs a <b>tag</b>?\r\n"));
        QCOMPARE(ui.workspace().history()[ui.workspace().step()].kind, trace::StepKind::WalkPlacePhi);
        QVERIFY(panesInSight(ui).contains("ssa"));
        QCOMPARE(ui.view<QTextBrowser>("lesson").toPlainText(), "One\nIs a <b>tag</b>?");

        for (const auto& [direction, message] : {std::pair("stop: 3", "no direction 'stop'"),
                                                 {"step: place phi, 9", "has 1 of that kind"},
                                                 {"follow: shadow", "it has shade"},
                                                 {"show: tree", "no pane 'tree'"},
                                                 {"step: end of fold", "no phase 'fold'"},
                                                 {"passes: fast", "fast"}}) {
            ui.open(ui.write("mine.md", start + direction + "\n```\nText\n"));
            QVERIFY2(bannerOf(ui).contains("mine.md:6: error") && bannerOf(ui).contains(message),
                     qPrintable(bannerOf(ui)));
        }
        ui.open(ui.write("readme.md", "# Not one\n"));
        QVERIFY(bannerOf(ui).contains("names no shader"));
    }

    void aStudentPredictsByButtonAndByClicking() {
        WindowFixture ui;
        ui.open(":/lessons/stripes.frag");
        views::PredictPane& pane = ui.part<views::PredictPane>();
        ui.trigger("predict");
        QVERIFY(labelOf(ui, "question").contains("What kind of branch"));
        pane.findChildren<QPushButton*>("choice").back()->click();
        QVERIFY(labelOf(ui, "feedback").startsWith("✗"));
        QVERIFY(labelOf(ui, "feedback").contains("is in no loop"));
        pane.findChildren<QPushButton*>("choice").at(1)->click();
        QCOMPARE(ui.workspace().history()[ui.workspace().step()].kind, trace::StepKind::ClassifyBranch);

        pane.start(report::Question::Kind::PhiBlock);
        QCOMPARE(ui.lineWith("ssa", "phi"), views::LineModel::none);
        ui.click("ssa", "; merge");
        QTRY_VERIFY(labelOf(ui, "feedback").startsWith("✓"));

        pane.start(report::Question::Kind::Source);
        ui.show("graph");
        ui.screenshot("predict");
        const auto right =
            std::ranges::find_if(pane.prompt()->choices, [](const auto& choice) { return !!choice.provedAt; });
        QVERIFY(right->text.text().starts_with("shade.2"));
        ui.workspace().select(right->ref);
        QTRY_COMPARE(pane.findChild<QLabel*>("score")->text(), "2 of 3 right at first try");
    }

    void aQuestionIsNotGivenAway() {
        WindowFixture ui;
        ui.open(":/lessons/stripes.frag");
        ui.trigger("first");
        ui.show("predict");
        views::PredictPane& pane = ui.part<views::PredictPane>();
        const views::GraphCanvas& canvas = ui.part<views::GraphPane>().canvas();
        const auto litEdges = [&] {
            std::vector<graph::Edge> lit = canvas.artist()->picture().diagram.edges;
            std::erase_if(lit, [&](const graph::Edge& edge) {
                return canvas.artist()->lighting().of(edge) == views::Light::None;
            });
            return lit;
        };
        pane.start(report::Question::Kind::Branch);
        ui.settle();
        QCOMPARE(litEdges().size(), 1U);
        QVERIFY(litEdges()[0].source == pane.prompt()->from && litEdges()[0].target == pane.prompt()->to);

        pane.start(report::Question::Kind::PhiBlock);
        ui.settle();
        const graph::Diagram& diagram = canvas.artist()->picture().diagram;
        for (graph::BoxId id(0); id.index < diagram.boxes.size(); ++id.index) {
            QCOMPARE(canvas.artist()->lighting().of(id), views::Light::None);
            for (graph::Place place{id, 0}; place.row < diagram[id].rows.size(); ++place.row) {
                QVERIFY(canvas.artist()->isMade(place));
            }
        }

        ui.trigger("last");
        pane.start(report::Question::Kind::Branch);
        QVERIFY(pane.prompt() == nullptr && !canvas.asked());
        QCOMPARE(ui.workspace().step(), ui.workspace().history().lastStep());
    }

    void divergenceIsMarkedOnlyOnceItIsFound() {
        WindowFixture ui;
        ui.open(":/lessons/8-leaving-ssa.md");
        const auto marked = [&] {
            const views::LineModel& lines = ui.lines("ssa").lines();
            int count = 0;
            for (int index = 0; index < lines.lineCount(); ++index) {
                count += lines.lineAt(index).note.text().starts_with("divergent") ? 1 : 0;
            }
            return count;
        };
        QCOMPARE(marked(), 0);
        ui.trigger("nextPage");
        QCOMPARE(marked(), 3);
    }

    void aLessonFollowsItsFileAndFitsItsPictures() {
        WindowFixture ui;
        QImage wide(3000, 300, QImage::Format_RGB32);
        wide.fill(Qt::darkCyan);
        QVERIFY(wide.save(ui.pathOf("wide.png")));
        const QByteArray start = "## One\n```phiscope\nshader: :/lessons/stripes.frag\n```\n## Two\n";
        ui.open(ui.write("mine.md", start + "Before\n"));
        ui.trigger("nextPage");
        ui.write("mine.md", start + "After\n\n![A band](wide.png)\n");
        const auto& page = ui.view<QTextBrowser>("lesson");
        QTRY_VERIFY(page.toPlainText().contains("After"));
        const auto picture = page.document()->resource(QTextDocument::ImageResource, QUrl("wide.png")).value<QImage>();
        QVERIFY(picture.width() > 200 && picture.width() < page.viewport()->width());
    }

    void presentsALessonWithThePanesThatItNames() {
        WindowFixture ui;
        ui.open(":/lessons/4-variables-to-phis.md");
        ui.action("present").trigger();
        QVERIFY(ui.window().isFullScreen());
        ui.settle();
        ui.press(Qt::Key_PageDown);
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.part<app::LessonPane>().page(), 2U);
        QCOMPARE(panesInSight(ui), (QStringList{"source", "graph", "phis", "lesson"}));
        ui.screenshot("presentation-of-a-lesson");
        ui.trigger("present");
        ui.press(Qt::Key_PageDown);
        QCOMPARE(ui.part<app::LessonPane>().page(), 2U);
    }

    void followsAVariableAndComparesWithTheFrontier() {
        WindowFixture ui;
        ui.open(":/lessons/corners.frag");
        ui.trigger("follow");
        QCOMPARE(ui.part<views::GraphPane>().choice(), graph::Choice{graph::Mode::Textbook});
        ui.click("listing", "OpStore %t");
        ui.trigger("follow");
        QCOMPARE(labelOf(ui, "graphCaption"), "t: the iterated frontier places 1 phi, and the walk keeps 0");
        ui.click("ssa", "phi");
        ui.trigger("follow");
        QCOMPARE(labelOf(ui, "graphCaption"), "x: the iterated frontier places 2 phis, and the walk keeps 2");
        for (const char* mode : {"graphInput", "graphBlocks"}) {
            ui.trigger(mode);
            ui.trigger("dominators");
            const graph::Diagram& diagram = ui.part<views::GraphPane>().canvas().artist()->picture().diagram;
            QCOMPARE(std::ranges::count_if(diagram.edges, &graph::Edge::isOfDominatorTree) + 1,
                     std::ranges::count(diagram.boxes, graph::BoxKind::Block, &graph::Box::kind));
            ui.trigger("dominators");
        }
    }

    void presentsInLargeTypeAndPutsTheLayoutBack() {
        WindowFixture ui;
        ui.open(":/lessons/cases.frag");
        const QStringList before = panesInSight(ui);
        const QRect place = ui.pane("graph").geometry();
        ui.press(Qt::Key_F5, Qt::ShiftModifier);
        QCOMPARE(panesInSight(ui), (QStringList{"listing", "graph"}));
        QCOMPARE(views::codeFont().pixelSize(), 18);
        QVERIFY(ui.part<views::GraphPane>().canvas().artist()->picture().layout.metrics.rowHeight >= 20);
        ui.trigger("show_phis");
        QCOMPARE(panesInSight(ui), (QStringList{"graph", "phis"}));
        ui.press(Qt::Key_PageUp);
        QVERIFY(ui.workspace().step() != ui.workspace().history().lastStep());
        ui.screenshot("presentation");
        ui.trigger("secondView");
        QCOMPARE(panesInSight(ui), QStringList("graph"));
        ui.press(Qt::Key_F5, Qt::ShiftModifier);
        QCOMPARE(panesInSight(ui), before);
        QCOMPARE(views::codeFont().pixelSize(), 12);
        QTRY_COMPARE(ui.pane("graph").geometry(), place);
        QVERIFY(!ui.window().isFullScreen());
    }

    void theShortcutSheetListsEveryKey() {
        WindowFixture ui;
        ui.trigger("shortcuts");
        const auto* list = ui.window().findChild<QDialog*>("shortcutSheet")->findChild<QTreeWidget*>();
        for (const char* name : {"open", "exportPage", "dominators", "note", "present"}) {
            QCOMPARE(list->findItems(ui.action(name).shortcut().toString(QKeySequence::NativeText),
                                     Qt::MatchExactly | Qt::MatchRecursive, 1)
                         .size(),
                     1);
        }
    }
};

PHISCOPE_TEST_SUITE(Teaching)

} // namespace phiscope::test

#include "teaching_test.moc"
