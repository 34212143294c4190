// Opening files, good and bad, and what the window keeps between runs.

#include "app/document/examples.h"
#include "app/window/banner.h"
#include "app/window/file_menu.h"
#include "app/window/search_box.h"
#include "core/spirv/validate.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/compare/compare_pane.h"
#include "views/graph/graph_pane.h"
#include "views/preview/preview_pane.h"

#include <QAccessible>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QSignalSpy>
#include <QTest>

namespace phiscope::test {
namespace {

QByteArray binaryOf(const QString& path) {
    const app::ShaderFile file = app::loadShaderFile(path);
    const auto bytes = std::as_bytes(file.module->words());
    return {reinterpret_cast<const char*>(bytes.data()), static_cast<qsizetype>(bytes.size())};
}

QString bannerOf(WindowFixture& ui) {
    const auto* banner = ui.window().findChild<app::Banner*>();
    return banner->isVisible() ? banner->message() : QString();
}

void collectCommands(const QList<QAction*>& actions, QSet<QAction*>& commands) {
    for (QAction* action : actions) {
        commands.insert(action);
        if (const auto* menu = action->menu<QMenu*>()) {
            collectCommands(menu->actions(), commands);
        }
    }
}

} // namespace

class MainWindowTest : public QObject {
    Q_OBJECT

private slots:
    void opensOnTheFinishedSsaWithEverythingInSight() {
        WindowFixture ui;
        ui.open(app::examples().front().path);
        QCOMPARE(ui.workspace().step(), ui.workspace().history().lastStep());
        QCOMPARE(ui.window().size(), QSize(1440, 900));
        for (const char* name : {"listing", "tree", "graph", "phis", "preview"}) {
            const QWidget* content = ui.pane(name).content();
            QVERIFY2(content->isVisible() && content->width() >= 320 && content->height() >= 240, name);
        }
        QVERIFY(ui.pane("graph").width() >= 710);
        QVERIFY(!ui.pane("ssa").content()->isVisible());
        QVERIFY(ui.textOf("listing")[0].contains("preamble"));
        QVERIFY(ui.textOf("listing")[1].startsWith("%main = OpFunction"));
        QVERIFY2(ui.view<views::PreviewPane>("preview").status().contains("Same"),
                 qPrintable(ui.view<views::PreviewPane>("preview").status()));
        QCOMPARE(bannerOf(ui), QString());
        ui.screenshot("start");
    }

    void opensEveryExampleFromItsMenu() {
        WindowFixture ui;
        const QList<QAction*> entries = ui.action("examples").menu<QMenu*>()->actions();
        QCOMPARE(entries.size(), std::ssize(app::examples()));
        for (QAction* entry : entries) {
            entry->trigger();
            ui.settle();
            QCOMPARE(ui.document().validity(), app::Validity::Valid);
            QVERIFY2(ui.textOf("ssa").value(0).startsWith("function "), qPrintable(entry->text()));
            QCOMPARE(bannerOf(ui), QString());
        }
    }

    void opensByDialogByDropAndFromTheRecentFiles() {
        WindowFixture ui;
        const QString first = ui.write("first & <b>.spv", binaryOf(":/examples/swap.spvasm"));
        const QString second = ui.write("second.spv", binaryOf(":/examples/sunset.frag"));
        ui.answerFileDialog(first);
        ui.trigger("open");
        QCOMPARE(ui.document().file().path, first);

        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(second)});
        QDragEnterEvent enter({700, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({700, 400}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(&ui.window(), &enter);
        QVERIFY(enter.isAccepted());
        QApplication::sendEvent(&ui.window(), &drop);
        ui.settle();
        QCOMPARE(ui.window().windowTitle().remove("[*]"), QString("second.spv"));

        const QList<QAction*> recent = ui.window().findChild<QMenu*>("recentFiles")->actions();
        QCOMPARE(recent.size(), 2);
        recent[1]->trigger();
        ui.settle();
        QCOMPARE(ui.document().file().path, first);
    }

    void locatesBadInput_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("message");
        const QByteArray binary = binaryOf(":/examples/ribbons.frag");
        QTest::newRow("empty") << "empty.spv" << QByteArray() << "empty.spv:1: error: the file is empty";
        QTest::newRow("foreign") << "cat.png" << QByteArray("\x89PNG\r\n\0\0", 8)
                                 << "cat.png:1: error: this is neither";
        QTest::newRow("header only") << "header.spv" << binary.left(20) << "header.spv:\\d+: error: ";
        QTest::newRow("inside a word") << "cut.spv" << binary.left(binary.size() - 201) << "cut.spv:\\d+: error: ";
        QTest::newRow("truncated") << "cut.spv" << binary.left(binary.size() - 200) << "cut.spv:\\d+: error: ";
        QTest::newRow("assembly") << "a.spvasm" << QByteArray("OpCapability Shader\nOpNoSuch\n")
                                  << "a.spvasm:2: error: ";
        QTest::newRow("glsl") << "a.frag" << QByteArray("#version 450\nvoid main() {\n  x = 1;\n}\n")
                              << "a.frag:3: error: ";
    }

    void locatesBadInput() {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, content);
        QFETCH(const QString, message);
        WindowFixture ui;
        ui.open(":/examples/sunset.frag");
        ui.open(ui.write(name, content));
        QVERIFY2(bannerOf(ui).contains(QRegularExpression(message)), qPrintable(bannerOf(ui)));
        ui.screenshot(QString("bad-") + QTest::currentDataTag());
        for (const app::Pane* pane : ui.window().panes().all()) {
            QVERIFY(!ui.show(pane->objectName()).grab().isNull());
        }
        ui.open(":/examples/sunset.frag");
        QCOMPARE(bannerOf(ui), QString());
        QVERIFY(ui.workspace().hasTranslation());
    }

    void keepsTheOpenFileWhenAnotherIsMissing() {
        WindowFixture ui;
        ui.open(":/examples/sunset.frag");
        ui.open("no such file.spv");
        QVERIFY(bannerOf(ui).contains("no such file.spv"));
        QCOMPARE(ui.document().file().path, QString(":/examples/sunset.frag"));
        QVERIFY(ui.workspace().hasTranslation());
    }

    void letsTheNewestFileWinAndWorkBeCancelled() {
        WindowFixture ui;
        ui.document().open(":/examples/ray_marcher.frag");
        ui.open(":/examples/swap.spvasm");
        QCOMPARE(ui.document().file().path, QString(":/examples/swap.spvasm"));

        ui.action("allPasses").trigger();
        QVERIFY(ui.document().isBusy());
        ui.trigger("escape");
        QVERIFY(!ui.workspace().hasTranslation());
        QVERIFY(bannerOf(ui).contains("cancelled"));
    }

    void fitsASmallScreenWithAnyPaneOpen() {
        WindowFixture ui;
        ui.window().resize(1280, 720);
        ui.trigger("resetLayout");
        ui.open(":/examples/ribbons.frag");
        ui.screenshot("small");
        QVERIFY(ui.window().findChild<app::SearchBox*>()->isVisible());
        for (app::Pane* pane : ui.window().panes().all()) {
            ui.show(pane->objectName());
            ui.screenshot("small-" + pane->objectName());
            QVERIFY2(ui.window().size() == QSize(1280, 720), qPrintable(pane->objectName()));
        }
    }

    void namesEveryControlForAScreenReader() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        QStringList nameless;
        for (const app::Pane* pane : ui.window().panes().all()) {
            ui.show(pane->objectName());
            for (QWidget* widget : ui.window().findChildren<QWidget*>()) {
                const bool isControl =
                    (widget->focusPolicy() & Qt::TabFocus) != 0 || widget->inherits("QAbstractButton");
                if (!isControl || !widget->isVisible() || widget->focusProxy() != nullptr ||
                    widget->inherits("QTabBar") || widget->parent()->inherits("QLineEdit")) {
                    continue;
                }
                const QString name = QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
                if (widget->accessibleName().isEmpty() && !name.contains(QRegularExpression("[A-Za-z]"))) {
                    nameless << QString("%1 '%2' in %3")
                                    .arg(widget->metaObject()->className(), name,
                                         widget->parent()->metaObject()->className());
                }
            }
        }
        nameless.removeDuplicates();
        QVERIFY2(nameless.isEmpty(), qPrintable(nameless.join("; ")));
    }

    void remembersTheLayoutAndTheTheme() {
        WindowFixture ui;
        const report::Scheme before = ui.workspace().scheme();
        const QRect place = ui.pane("graph").geometry();
        ui.trigger("dark");
        QCOMPARE(ui.pane("graph").geometry(), place);
        ui.pane("tree").close();
        ui.show("ssa");
        ui.window().close();

        app::MainWindow again;
        again.show();
        QVERIFY(QTest::qWaitForWindowExposed(&again));
        QVERIFY(again.document().workspace().scheme() != before);
        QVERIFY(again.findChild<app::Pane*>("tree")->isHidden());
        QTRY_VERIFY(again.findChild<app::Pane*>("ssa")->content()->isVisible());
        again.findChild<QAction*>("resetLayout")->trigger();
        QTRY_VERIFY(again.findChild<app::Pane*>("tree")->content()->isVisible() &&
                    again.findChild<app::Pane*>("graph")->content()->isVisible());
        QVERIFY(!again.findChild<app::Pane*>("ssa")->content()->isVisible());
    }

    void movesAPaneToTheMiddleAndBack() {
        WindowFixture ui;
        ui.open(":/examples/sunset.frag");
        for (const char* name : {"preview", "source"}) {
            ui.trigger(QString("show_") + name);
            const QRect own = ui.pane(name).geometry();
            ui.trigger("enlarge");
            QTRY_VERIFY(ui.pane(name).width() > 700);
            ui.trigger("enlarge");
            QTRY_COMPARE(ui.pane(name).geometry(), own);
        }
    }

    void putsAwayWhatWasAboutTheFileBefore() {
        WindowFixture ui;
        ui.open(":/examples/sunset.frag");
        ui.view<views::ComparePane>("compare").compareWith(":/examples/julia.frag");
        ui.settle();
        ui.open(":/examples/quilt.frag");
        QVERIFY(ui.pane("compare").content()->isVisible());
        QVERIFY(!ui.action("nextDifference").isEnabled());
    }

    void keepsItsColumnsWhicheverPanesOpen() {
        WindowFixture ui;
        ui.open(":/examples/sunset.frag");
        const int width = ui.pane("graph").width();
        for (const app::Pane* pane : ui.window().panes().all()) {
            ui.trigger("show_" + pane->objectName());
            QVERIFY2(pane->content()->isVisible(), qPrintable(pane->objectName()));
            QCOMPARE(ui.window().size(), QSize(1440, 900));
            ui.screenshot("pane-" + pane->objectName());
        }
        ui.trigger("layout_translate");
        QCOMPARE(ui.show("graph").width(), width);
    }

    void hasEveryCommandInAMenuAndNoKeyTwice() {
        WindowFixture ui;
        QSet<QAction*> inMenus;
        collectCommands(ui.window().menuBar()->actions(), inMenus);
        QHash<QKeySequence, QString> owners;
        for (QAction* action : ui.window().findChildren<QAction*>()) {
            if (action->shortcutContext() != Qt::WindowShortcut || action->shortcuts().isEmpty()) {
                continue;
            }
            // A popup is a window of its own.
            const auto* parent = qobject_cast<QWidget*>(action->parent());
            if (parent != nullptr && parent->objectName() == "popup") {
                continue;
            }
            QVERIFY2(inMenus.contains(action), qPrintable(action->text()));
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!owners.contains(key), qPrintable(action->text() + " and " + owners.value(key)));
                owners[key] = action->text();
            }
        }
        QVERIFY(owners.size() > 40);
    }
};

PHISCOPE_TEST_SUITE(MainWindowTest)

} // namespace phiscope::test

#include "main_window_test.moc"
