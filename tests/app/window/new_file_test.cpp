// Starting from nothing: File > New, and the forms that are typed and not compiled elsewhere.

#include "app/document/editing.h"
#include "app/window/layouts.h"
#include "tests/app/cli_process.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QLabel>
#include <QMenu>
#include <QStandardPaths>
#include <QTest>

namespace phiscope::test {
namespace {

class Typist : public WindowFixture {
public:
    views::SourcePane& source() { return part<views::SourcePane>(); }

    void type(const QString& text) {
        source().editor().replaceText(text);
        settle();
    }

    QString shownFunction() {
        return QString::fromStdString(workspace().translation().ir.functions()[workspace().function().index].name);
    }

    QList<QAction*> drafts() {
        auto* menu = window().findChild<QMenu*>("drafts");
        emit qobject_cast<QMenu*>(menu->parent())->aboutToShow();
        return menu->actions();
    }
};

} // namespace

class NewFileTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively(); }

    void eachStarterIsReadyToTypeIn_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("ending");
        QTest::addColumn<QString>("function");
        QTest::newRow("shader") << "newShader" << ".frag" << "main";
        QTest::newRow("function") << "newFunction" << ".c" << "gcd";
        QTest::newRow("tac") << "newTac" << ".tac" << "main";
    }

    void eachStarterIsReadyToTypeIn() {
        QFETCH(QString, command);
        QFETCH(QString, ending);
        QFETCH(QString, function);
        Typist ui;
        ui.window().openWithoutFile();
        ui.settle();
        ui.trigger(command);
        ui.screenshot(command);
        QCOMPARE(ui.window().windowTitle(), "untitled" + ending + " (not saved)");
        QCOMPARE(ui.document().validity(), app::Validity::Valid);
        QVERIFY(ui.workspace().diagnostics().empty());
        QCOMPARE(ui.shownFunction(), function);
        const QString starter = ui.source().editor().text();
        ui.press(Qt::Key_End);
        ui.press(Qt::Key_Return);
        QVERIFY(ui.source().editor().text().size() > starter.size());

        ui.answerFileDialog(ui.pathOf("mine"));
        ui.trigger("save");
        QCOMPARE(QString(cli::contentOf(ui.pathOf("mine" + ending))), ui.source().editor().text());
        QCOMPARE(ui.window().windowTitle(), "mine" + ending);
        QVERIFY(ui.drafts().isEmpty());
    }

    void nothingTypedIsLost() {
        const QString first = "one: return 1\n";
        const QString second = "two: goto nowhere\n";
        {
            Typist ui;
            ui.trigger("newTac");
            ui.trigger("newTac");
            QVERIFY(ui.drafts().isEmpty());
            ui.type(first);
            ui.trigger("newTac");
            QVERIFY(ui.source().editor().text() != first);
            QVERIFY(ui.source().notice().contains("Open unsaved edits"));
            ui.type(second);
            QCOMPARE(ui.source().editor().messages().at(0).line, 1U);
            ui.screenshot("newTacMistake");
            QCOMPARE(ui.drafts().size(), 1);
            QCOMPARE(ui.drafts().front()->text(), "untitled.tac: one: return 1");
            ui.drafts().front()->trigger();
            ui.settle();
            QCOMPARE(ui.source().editor().text(), first);
            QVERIFY(ui.window().close());
        }
        Typist later;
        QCOMPARE(later.drafts().size(), 2);
        later.window().openWithoutFile();
        later.settle();
        QVERIFY(later.source().editor().text() == first || later.source().editor().text() == second);
    }

    void labelsNameTheBlocks() {
        Typist ui;
        ui.open(ui.write("knot.tac", "\xEF\xBB\xBFtop: if n > 2 goto right\r\nleft: n = n + 3\r\nright: n = n * 2\r\n"
                                     "  if n < 20 goto left\r\ndone: return n\r\n"));
        ui.screenshot("irreducibleTac");
        QVERIFY(ui.workspace().diagnostics().empty());
        QVERIFY(ui.lineWith("listing", "%right = OpLabel") != views::LineModel::none);
        ui.showFullForm();
        QVERIFY(ui.lineWith("ssa", "; right") != views::LineModel::none);
    }

    void aRunIsSteppedByLine() {
        Typist ui;
        ui.trigger("newTac");
        ui.window().layouts().switchTo(app::Layout::Debug);
        ui.settle();
        ui.trigger("runPick");
        ui.trigger("lineContinueBack");
        QStringList lines;
        for (int step = 0; step < 9; ++step, ui.trigger("lineInto")) {
            lines << ui.window().findChild<QLabel*>("linePosition")->text().section(u' ', -1);
        }
        ui.screenshot("debugTac");
        QCOMPARE(lines.join(u' '), "3 4 5 6 7 8 5 6 8");
        QVERIFY(ui.textOf("locals").join(u'\n').contains("i = 3"));
    }

    void aProjectKeepsTheForm() {
        Typist ui;
        ui.trigger("newTac");
        ui.answerFileDialog(ui.pathOf("sum.phiscope"));
        ui.trigger("saveProject");
        const cli::Finished run = cli::run({"run", ui.pathOf("sum.phiscope"), "--set", "n=5", "--typed"});
        QCOMPARE(run.messages, "");
        QVERIFY(run.output.contains("result = 9"));
    }

    void pastedTextIsToldApart() {
        Typist ui;
        QApplication::clipboard()->setText("int next(int n) {\n  return n % 2 ? 3 * n + 1 : n / 2;\n}");
        ui.trigger("openClipboard");
        QCOMPARE(ui.shownFunction(), "next");
        QApplication::clipboard()->setText("L: i := i + 1\nif i < n goto L");
        ui.trigger("openClipboard");
        QCOMPARE(ui.document().file().format, app::ShaderFormat::Tac);
    }

    void labelsAndKeywordsAreColoured() {
        const QString line = "B1: read = x1 + 2; if a goto B2, 3 # goto";
        QStringList seen;
        for (const views::Token& token : views::highlight(line, views::Language::Tac, false)) {
            const bool isLabel = token.style == text::Style::Block;
            seen << (isLabel ? "@" : "") + line.mid(token.start, token.length);
        }
        QCOMPARE(seen.join(u'|'), "@B1|2|if|goto|@B2, 3|# goto");
    }

    void theDeviceRunsThemAndStopsAnEndlessLoop() {
        const QByteArray loop = "B0: i = 1\nB1: i = i + n\n if i < 100 goto B1\nB2: return i\n";
        QVERIFY(cli::run({"run", "-", "--on", "gpu", "--set", "n=7", "--typed"}, loop).output.contains("result = 106"));
        QVERIFY(
            cli::run({"run", "-", "--on", "gpu", "--set", "n=0"}, loop).messages.contains("does a loop never end?"));
        const QString verdict = cli::run({"verify", "-"}, loop).output;
        QVERIFY(verdict.contains("same") && verdict.contains("the original fails: stopped at the limit"));
    }
};

PHISCOPE_TEST_SUITE(NewFileTest)

} // namespace phiscope::test

#include "new_file_test.moc"
