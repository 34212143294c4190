// The layouts by task, and the command palette.

#include "app/files/project.h"
#include "app/window/command_palette.h"
#include "app/window/layouts.h"
#include "app/window/lesson_pane.h"
#include "app/window/project_commands.h"
#include "core/passes/context.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/preview/preview_pane.h"
#include "views/results/picture_board.h"

#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QPushButton>
#include <QTest>
#include <QTextBrowser>
#include <QToolBar>
#include <QTreeWidget>

namespace phiscope::test {

class LayoutsByTask : public QObject {
    Q_OBJECT

    static QStringList inSight(const QWidget& window) {
        QStringList names;
        for (const app::Pane* pane : window.findChildren<app::Pane*>()) {
            if (pane->content()->isVisible()) {
                names << pane->objectName();
            }
        }
        names.sort();
        return names;
    }

    static bool hasButton(WindowFixture& ui, const QString& command) {
        const QWidget* button = ui.window().findChild<QToolBar*>("commands")->widgetForAction(&ui.action(command));
        return button != nullptr && button->isVisible();
    }

private slots:
    void eachHasItsOwnPanesAndButtonsAndKeepsTheSelection() {
        const std::tuple<QString, QStringList, QString, QString> expected[] = {
            {"debug", {"source", "execution", "preview", "inputs"}, "runPick", "play"},
            {"compare", {"compare"}, "compareWith", "play"},
            {"machine", {"source", "ssa", "machine"}, "passes", "play"},
            {"learn", {"lesson", "graph", "source", "phis"}, "lessons", "passes"},
            {"translate", {"listing", "tree", "graph", "preview", "phis"}, "play", "runPick"}};
        for (const QSize size : {QSize(1440, 900), QSize(1280, 720)}) {
            WindowFixture ui;
            ui.showFullForm();
            ui.window().resize(size);
            ui.trigger("resetLayout");
            ui.open(":/examples/ribbons.frag");
            ui.click("listing", "OpFSub");
            const text::Ref selection = ui.workspace().selection();
            for (const auto& [name, panes, ownButton, otherButton] : expected) {
                ui.trigger("layout_" + name);
                const QStringList shown = inSight(ui.window());
                for (const QString& pane : panes) {
                    QVERIFY2(shown.contains(pane) && ui.pane(pane).width() >= 300 && ui.pane(pane).height() >= 180,
                             qPrintable(name + " lacks room for " + pane));
                }
                QCOMPARE(shown.contains("tree"), name == "translate");
                QVERIFY2(hasButton(ui, ownButton) && !hasButton(ui, otherButton) && hasButton(ui, "forward"),
                         qPrintable(name));
                QVERIFY(ui.window().findChild<QWidget*>("layoutSwitch")->isVisible());
                QCOMPARE(ui.workspace().selection(), selection);
                QCOMPARE(ui.window().size(), size);
                ui.screenshot(QString("layout-%1-%2").arg(name).arg(size.width()));
            }
            QVERIFY(ui.window().menuBar()->actions().size() <= 8);
        }
    }

    void eachRemembersItsArrangement() {
        WindowFixture ui;
        ui.open(":/examples/sunset.frag");
        ui.pane("tree").close();
        ui.show("ssa");
        const QStringList translating = inSight(ui.window());
        ui.trigger("layout_debug");
        ui.show("uses");
        const QStringList debugging = inSight(ui.window());
        ui.trigger("layout_translate");
        QCOMPARE(inSight(ui.window()), translating);
        ui.trigger("layout_debug");
        QCOMPARE(inSight(ui.window()), debugging);
        ui.window().close();

        app::MainWindow again;
        again.show();
        QTRY_COMPARE(inSight(again), debugging);
        again.layouts().switchTo(app::Layout::Translate);
        QTRY_COMPARE(inSight(again), translating);
    }

    void aTaskBringsItsLayout() {
        WindowFixture ui;
        const app::Layouts& layouts = ui.window().layouts();
        ui.open(":/examples/sunset.frag");
        auto& board = ui.view<views::PictureBoard>("preview");
        QTest::mouseClick(&board, Qt::LeftButton, {}, board.pictureRect(0).center());
        ui.settle();
        QCOMPARE(layouts.current(), app::Layout::Debug);
        ui.screenshot("layout-debug-picked");
        ui.press(Qt::Key_F1);
        QCOMPARE(layouts.current(), app::Layout::Debug);
        ui.press(Qt::Key_0, Qt::AltModifier);
        QCOMPARE(layouts.current(), app::Layout::Machine);

        ui.press(Qt::Key_5, Qt::ControlModifier | Qt::AltModifier);
        ui.view<QTextBrowser>("lesson").setFocus();
        ui.press(Qt::Key_Tab);
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.part<app::LessonPane>().lesson().path, ":/lessons/0-what-ssa-is.md");
        ui.open(":/examples/sunset.frag");
        QCOMPARE(layouts.current(), app::Layout::Translate);
    }

    void theFirstStartOffersThreeWaysIn() {
        WindowFixture ui;
        const app::Layouts& layouts = ui.window().layouts();
        ui.window().openWithoutFile();
        ui.settle();
        QCOMPARE(inSight(ui.window()), (QStringList{"preview", "source", "welcome"}));
        QVERIFY(ui.pane("source").geometry().right() < ui.pane("preview").x());
        ui.screenshot("welcome");
        const QList<QPushButton*> ways = ui.pane("welcome").findChildren<QPushButton*>();
        QCOMPARE(ways.size(), 3);

        ways[0]->click();
        ui.settle();
        QCOMPARE(layouts.current(), app::Layout::Learn);
        QCOMPARE(ui.part<app::LessonPane>().lesson().path, ":/lessons/0-what-ssa-is.md");

        ui.trigger("welcome");
        const QString own = ui.write("own.frag", "void main() { gl_FragColor = vec4(1.0); }");
        ui.answerFileDialog(own);
        ways[2]->click();
        ui.settle();
        QCOMPARE(ui.document().file().path, own);
        QCOMPARE(layouts.current(), app::Layout::Translate);

        ui.trigger("welcome");
        ui.trigger("first");
        QCOMPARE(layouts.current(), app::Layout::Translate);
        ui.window().close();
        app::MainWindow again;
        again.openWithoutFile();
        QCOMPARE(again.layouts().current(), app::Layout::Translate);
    }

    void aUsersPassIsOnTheTimelineAndGoesBackwards() {
        const auto dropAbs = [](passes::Context& context) {
            context.forEachInstruction([&](ir::ValueId value) {
                if (context.module()[value].op == ir::Op::FAbs) {
                    context.replace(value, context.module().operands(value)[0], {"We drop ", value, " on purpose."});
                }
            });
        };
        WindowFixture ui;
        ui.showFullForm();
        ui.document().setOwnPasses({{"signed", "Drop each absolute value", dropAbs}});
        ui.open(":/examples/ribbons.frag");
        QCOMPARE(ui.action("passes").iconText(), "promote, signed, dce");
        QCOMPARE(ui.lineWith("ssa", "fabs"), views::LineModel::none);
        QVERIFY(!ui.part<views::PreviewPane>().status().contains("Same"));

        const auto& phases = ui.workspace().history().phases;
        const auto own = std::ranges::find(phases, "signed", &trace::Phase::name);
        QVERIFY(own != phases.end());
        ui.workspace().seek(own->last);
        QVERIFY(ui.window().findChild<QLabel*>("stepSentence")->text().contains("on purpose"));
        ui.screenshot("own-pass");
        ui.trigger("backInto");
        QVERIFY(ui.lineWith("ssa", "fabs") != views::LineModel::none);

        const QString project = ui.pathOf("p.phiscope");
        ui.window().projects().saveTo(project);
        QCOMPARE(app::loadShaderFile(project).project->passes, Options().passes);
    }

    void aStageThatCanNeverRunIsNotTriedAgain() {
        WindowFixture ui;
        ui.open(ui.write("a.geom", "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\n"
                                   "void main() { EmitVertex(); }"));
        QCOMPARE(ui.part<views::PreviewPane>().status(), "Not run.");
        QVERIFY(!ui.pane("preview").findChild<QWidget*>("retry")->isVisible());
    }

    void thePaletteFindsAndRunsACommand() {
        WindowFixture ui;
        ui.open(":/examples/sunset.frag");
        const auto& palette = ui.part<app::CommandPalette>();
        const auto* list = palette.findChild<QTreeWidget*>();
        const auto type = [&](const QString& text) {
            ui.action("palette").trigger();
            QTest::keyClicks(palette.focusWidget(), text);
        };
        type("pass");
        ui.screenshot("palette");
        QTest::keyClick(palette.focusWidget(), Qt::Key_Escape);
        QVERIFY(!palette.isVisible());

        type("PASS no");
        QCOMPARE(list->currentItem()->text(0), "No passes");
        QTest::keyClick(palette.focusWidget(), Qt::Key_Return);
        ui.settle();
        QVERIFY(ui.document().passes().empty() && !palette.isVisible());

        type("layout");
        QTest::keyClick(palette.focusWidget(), Qt::Key_Down);
        QTest::keyClick(palette.focusWidget(), Qt::Key_Return);
        ui.settle();
        QCOMPARE(ui.window().layouts().current(), app::Layout::Debug);

        type("discard edits");
        QTest::keyClick(palette.focusWidget(), Qt::Key_Return);
        QVERIFY(palette.isVisible() && list->topLevelItem(0)->isDisabled());
    }
};

PHISCOPE_TEST_SUITE(LayoutsByTask)

} // namespace phiscope::test

#include "layouts_test.moc"
