#include "app/files/whole_file.h"
#include "tests/app/cli_process.h"
#include "tests/app/exports/awkward_text.h"
#include "tests/app/exports/browser.h"
#include "tests/support/suite.h"

#include "core/ir/printer.h"

#include <QJsonArray>
#include <QTest>

namespace phiscope::test {

class Page : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::unique_ptr<Browser> browser_;
    int pages_ = 0;

    QString exportAndOpen(const QString& shader, const QStringList& options = {}) {
        QString path = folder_.filePath(QString("page %1.html").arg(++pages_));
        const cli::Finished finished = cli::run(QStringList{"dump", shader, "--format", "html", "-o", path} + options);
        if (!QFile::exists(path)) {
            qFatal("%s", qPrintable(finished.messages));
        }
        browser_->open(path);
        return path;
    }

    QString textOf(const QString& selector) {
        return browser_
            ->evaluate(QString("[...document.querySelectorAll(`%1`)].map(it => it.textContent + '\\n').join('')")
                           .arg(selector))
            .toString();
    }

    int step() { return textOf("#position").section(' ', 1, 1).toInt(); }

    static QString ssaFromDump(const QString& shader, int step) {
        const QString dump = cli::run({"dump", shader, "--view", "ssa", "--step", QString::number(step)}).output;
        return dump.section("; ---- SSA ----\n", 1).replace("\n\n", "\n");
    }

private slots:
    void initTestCase() {
        if (Browser::program().isEmpty()) {
            QVERIFY2(qEnvironmentVariableIsEmpty("PHISCOPE_REQUIRE_BROWSER"), "there is no Chromium on PATH");
            QSKIP("there is no Chromium on PATH");
        }
        browser_ = std::make_unique<Browser>();
    }

    void cleanup() { QCOMPARE(browser_->complaints().join('\n'), ""); }
    void cleanupTestCase() { browser_.reset(); }

    void stepsBothWaysAndShowsTheTextOfTheDump() {
        const QString shader = sourcePath("resources/examples/ribbons.frag");
        exportAndOpen(shader);
        const int last = step();
        QCOMPARE(textOf("#ssa > div"), ssaFromDump(shader, last));
        QCOMPARE(browser_->evaluate("document.querySelector('#preview img').naturalWidth").toInt(), 256);
        browser_->screenshot("page");
        for (int clicks = 0; clicks < 12; ++clicks) {
            const int before = step();
            browser_->click("#previous");
            QVERIFY(step() < before);
            QCOMPARE(textOf("#ssa > div"), ssaFromDump(shader, step()));
        }
        browser_->click("#theme");
        browser_->screenshot("page-dark");
        browser_->press("Home");
        QCOMPARE(step(), 1);
        QCOMPARE(textOf("#ssa > div"), ssaFromDump(shader, 1));
        browser_->press("ArrowRight");
        QVERIFY(step() > 1);
        browser_->press("End");
        QCOMPARE(textOf("#ssa > div"), ssaFromDump(shader, last));
    }

    void hasThePrintersTextAtEveryStep_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"ribbons.frag", "struct_phi.spvasm", "skinning.vert", "cells.frag"}) {
            QTest::newRow(name) << name;
        }
    }

    void hasThePrintersTextAtEveryStep() {
        QFETCH(const QString, name);
        exportAndOpen(sourcePath("resources/examples/" + name), {"--passes", "inline,promote,fold,cse,dce"});
        const QJsonArray texts = browser_
                                     ->evaluate(R"(data.steps.map((_, index) => {
            moveTo(data.steps.length - 1 - index);
            return ssa.map(line => rowOf(line).textContent + "\n").join("");
        }))")
                                     .toArray();
        Translation translation =
            translate(example(name), {.passes = {"inline", "promote", "fold", "cse", "dce"}, .keepHistory = true});
        QCOMPARE(texts.size(), std::ssize(translation.history.steps));
        for (qsizetype index = 0; index < texts.size(); ++index) {
            translation.seek(trace::StepId(texts.size() - 1 - index));
            QCOMPARE(texts[index].toString(), QString::fromStdString(ir::toText(translation.ir)).replace("\n\n", "\n"));
        }
    }

    void lightsASelectionInEveryViewAndLinksToIt() {
        const QString path = exportAndOpen(sourcePath("resources/examples/struct_phi.spvasm"));
        browser_->click("#phis > div[data-ref]");
        QVERIFY(textOf("#ssa > .selected").contains("phi"));
        QVERIFY(textOf("#listing > .related").contains("OpPhi"));
        QVERIFY(textOf("#graph .row.selected").contains("phi"));
        QVERIFY(!textOf("#tree > .related").isEmpty());

        browser_->click("#phis > [data-step]");
        browser_->click("#every");
        browser_->click("#next");
        QVERIFY(textOf("#phis > .heading").contains("This walk"));
        QVERIFY(!textOf("#graph .edge.current").isEmpty());
        const QString link = browser_->evaluate("document.getElementById('position').hash").toString();
        const QString shown = textOf("#sentence, #ssa > .selected, #graph .row:not(.absent)");
        browser_->click("#first");
        browser_->open(path, link);
        QCOMPARE(textOf("#sentence, #ssa > .selected, #graph .row:not(.absent)"), shown);
    }

    void keepsNamesAndNotesAsText() {
        const QString project = folder_.filePath("awkward.phiscope");
        QCOMPARE(app::writeWholeFile(project, app::writeProject(awkwardProject())), "");
        exportAndOpen(project);
        const QString awkward = QString::fromUtf8(awkwardText);
        QCOMPARE(textOf("h1"), awkward + '\n');
        QCOMPARE(textOf("#remarks > .note").count(awkward), 2);
        QVERIFY(textOf("#listing > div").contains("</script><b onclick="));
        QVERIFY(textOf("#graph").contains("</script><b"));
        QCOMPARE(textOf("b"), "");

        const QString sheet = folder_.filePath("sheet.html");
        QCOMPARE(cli::run({"dump", project, "--format", "worksheet", "-o", sheet}).status, 0);
        browser_->open(sheet);
        QVERIFY(textOf("h1").contains(awkward));
        QCOMPARE(textOf("b, script"), "");
    }

    void holdsOneFunctionOfALargeModuleAndSaysSo() {
        QByteArray source = "#version 450\nlayout(location = 0) out float color;\nfloat large(float x) {\n";
        source += QByteArray("x = x * x + 0.5;\n").repeated(1000) + "return x; }\n";
        source += "void main() { color = 0.0; if (gl_FragCoord.x > 9.0) color = large(0.1); }\n";
        const QString shader = folder_.filePath("large.frag");
        QCOMPARE(app::writeWholeFile(shader, source), "");
        exportAndOpen(shader);
        QVERIFY(textOf("#notice").contains("only the function main"));
        QVERIFY(textOf("#ssa > div").startsWith("function main"));
        QVERIFY(!textOf("#ssa > div").contains("function large"));
        browser_->press("Home");
        browser_->press("ArrowRight");
    }

    void showsAModuleThatCannotBeTranslated() {
        const QString shader = folder_.filePath("broken.spvasm");
        QCOMPARE(app::writeWholeFile(shader, QByteArray::fromStdString(assemblyWith("OpBranch %x\n"))), "");
        exportAndOpen(shader);
        QVERIFY(!textOf("#remarks > .error").isEmpty());
        QVERIFY(textOf("#listing > .faulty").contains("OpBranch"));
        QVERIFY(textOf("#preview").contains("There is no picture"));
    }
};

PHISCOPE_TEST_SUITE(Page)

} // namespace phiscope::test

#include "page_test.moc"
