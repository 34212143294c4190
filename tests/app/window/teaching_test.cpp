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

private slots:
    void eachLessonPlaysToItsEnd_data() {
        QTest::addColumn<QString>("path");
        const std::vector<app::Lesson> lessons = app::builtInLessons();
        QCOMPARE(lessons.size(), 9U);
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
                QVERIFY_THROWS_NO_EXCEPTION(app::selectionOf({name.captured(1)}, ui.workspace()));
            }
            ui.screenshot(QString("lesson-%1-%2").arg(QFileInfo(path).baseName().left(1)).arg(page + 1));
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
        QTRY_COMPARE(labelOf(ui, "score"), "2/3 right");
    }

    void followsAVariableAndComparesWithTheFrontier() {
        WindowFixture ui;
        ui.open(":/lessons/corners.frag");
        QVERIFY(!ui.action("follow").isEnabled());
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
        QCOMPARE(ui.window().size(), QSize(1440, 900));
        ui.screenshot("presentation");
        ui.trigger("secondView");
        QCOMPARE(panesInSight(ui), QStringList("graph"));
        ui.press(Qt::Key_F5, Qt::ShiftModifier);
        QCOMPARE(panesInSight(ui), before);
        QCOMPARE(views::codeFont().pixelSize(), 12);
        QTRY_COMPARE(ui.pane("graph").geometry(), place);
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
