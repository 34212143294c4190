#include "tests/app/exports/page_fixture.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include "core/explain/phi_summary.h"
#include "core/explain/state_text.h"
#include "core/exports/drawing.h"
#include "core/exports/page.h"
#include "core/graph/requests.h"
#include "core/ir/printer.h"

#include <QJsonArray>
#include <QTest>

#include <algorithm>

namespace phiscope::test {

/// A page holds only what changes from step to step. This compares it at every step with what is printed afresh.
class PageData : public QObject {
    Q_OBJECT

    static constexpr const char* plainPasses = "inline,promote,fold,cse,dce";
    static constexpr const char* movingPasses = "inline,promote,sccp,licm,flatten,unroll,fold,cse,dce";

    PageFolder folder_;
    std::unique_ptr<Browser> browser_;

    std::unique_ptr<exports::Subject> open(const QString& name, const QString& passes, const QStringList& more = {}) {
        browser_->open(
            folder_.pageOf(sourcePath("resources/examples/" + name), QStringList{"--passes", passes} + more));
        Options options{.passes = {}, .keepHistory = true};
        for (const QString& pass : passes.split(',')) {
            options.passes.push_back(pass.toStdString());
        }
        return std::make_unique<exports::Subject>("", translate(example(name), options), std::vector<Diagnostic>(),
                                                  std::span<const report::Note>());
    }

    QJsonArray atEveryStep(const QString& script) {
        return browser_->evaluate("data.steps.map((_, index) => (view.index = index, " + script + "))").toArray();
    }

    static void addExamples() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("passes");
        for (const char* name : {"ribbons.frag", "struct_phi.spvasm", "skinning.vert", "cells.frag"}) {
            QTest::newRow(name) << name << plainPasses;
        }
        QTest::newRow("code that moves") << "quilt.frag" << movingPasses;
    }

    static QString rowsOf(const exports::Subject& subject, const graph::Diagram& diagram) {
        std::string text;
        for (const graph::Box& box : diagram.boxes) {
            for (const graph::Row& row : box.rows) {
                if (const graph::Life life = lifeOf(subject, box, row); life != graph::Life::Unmade) {
                    text += life == graph::Life::Removed ? "-" : "";
                    text += graph::cutTo(graph::printRow(subject.translation, row), box.columns).text();
                }
                text += '\n';
            }
        }
        for (const graph::Edge& edge : diagram.edges) {
            text += graph::isPresent(subject.translation, edge) ? '1' : '0';
        }
        return QString::fromStdString(text);
    }

    static QString tablesOf(const exports::Subject& subject) {
        const Translation& translation = subject.translation;
        std::string text;
        for (const trace::StateTable* table : report::tablesAt(translation.history, translation.current)) {
            for (const trace::StateRow& row : trace::rowsAt(*table, translation.current)) {
                report::Phrase line(translation, subject.listing);
                line << report::nameOf(row.change);
                std::ranges::for_each(row.cells, [&](const trace::Word& cell) { line.addWord(cell); });
                text += line.text() + '\n';
            }
        }
        return QString::fromStdString(text);
    }

    void compareGraphAtEveryStep(exports::Subject& subject, const graph::Choice& choice) {
        const QJsonArray texts = atEveryStep(R"((stage => {
            const rows = stage?.boxes.refs.flat().length;
            const states = stage?.slots.map(slot => valueAt(slot)) ?? [];
            const rowText = state => state < 0 ? '' : '-'.repeat(state % 2) + plainTextOf(state >> 2);
            return states.map((state, at) => at < rows ? rowText(state) + '\n' : state + 1).join('');
        })(stageNow(wantedGraph())))");
        QCOMPARE(texts.size(), std::ssize(subject.translation.history.steps));
        graph::Composer composer;
        graph::Request last;
        graph::Diagram diagram;
        for (qsizetype index = 0; index < texts.size(); ++index) {
            subject.translation.seek(trace::StepId(index));
            const graph::Request request = subject.requestFor(subject.mainFunction(), choice);
            if (request != last) {
                diagram = composer.diagramFor(last = request);
            }
            QCOMPARE(texts[index].toString(), graph::changesWithSteps(request.mode) ? rowsOf(subject, diagram) : "");
        }
    }

private slots:
    void initTestCase() {
        browser_ = startChromium();
        browser_ = browser_ ? std::move(browser_) : startFirefox();
        if (!browser_) {
            QVERIFY2(qEnvironmentVariableIsEmpty("PHISCOPE_REQUIRE_BROWSER"), "there is no browser on PATH");
            QSKIP("there is no browser on PATH");
        }
        browser_->resize(Browser::desktop);
    }

    void cleanup() { QCOMPARE(browser_->takeComplaints().join('\n'), ""); }
    void cleanupTestCase() { browser_.reset(); }

    void hasThePrintersTextAtEveryStep_data() { addExamples(); }

    void hasThePrintersTextAtEveryStep() {
        QFETCH(const QString, name);
        QFETCH(const QString, passes);
        const auto subject = open(name, passes);
        Translation& translation = subject->translation;
        const QJsonArray texts = atEveryStep(
            R"(ssaRowsAt(index + 1).map(row => '  '.repeat(row.depth) + plainTextOf(row.line) + '\n').join(''))");
        QCOMPARE(texts.size(), std::ssize(translation.history.steps));
        for (qsizetype index = 0; index < texts.size(); ++index) {
            translation.seek(trace::StepId(index));
            QCOMPARE(texts[index].toString(), QString::fromStdString(ir::toText(translation.ir)).replace("\n\n", "\n"));
        }
    }

    void hasTheGraphsRowsAndEdgesAtEveryStep_data() { addExamples(); }

    void hasTheGraphsRowsAndEdgesAtEveryStep() {
        QFETCH(const QString, name);
        QFETCH(const QString, passes);
        compareGraphAtEveryStep(*open(name, passes), {});
    }

    void hasTheTextbooksPictureAtEveryStep() {
        compareGraphAtEveryStep(*open("ribbons.frag", "promote,dce", {"--graph", "textbook"}),
                                {.mode = graph::Mode::Textbook});
    }

    void hasEachPhisSourcesAtEveryStep() {
        const auto subject = open("cells.frag", plainPasses);
        const QJsonArray texts = atEveryStep(R"([...data.phis.values()].flatMap(phi => phi.sources)
            .map(source => valueAt(source)).filter(line => line >= 0).map(plainTextOf))");
        for (qsizetype index = 0; index < texts.size(); ++index) {
            subject->translation.seek(trace::StepId(index));
            const ir::Module& module = subject->translation.ir;
            QJsonArray shown = texts[index].toArray();
            for (ir::ValueId phi(0); phi.index < module.valueCount(); ++phi.index) {
                const bool isPhi = module[phi].op == ir::Op::Phi && module.isPresent(phi);
                for (std::uint32_t at = 0; isPhi && at < module.operands(phi).size(); ++at) {
                    const std::string expression = report::phiSource(module, phi, at).expression.text();
                    const QString line = shown.takeAt(0).toString();
                    QVERIFY2(line.endsWith(QString::fromStdString(": " + expression)), qPrintable(line));
                }
            }
            QVERIFY(shown.isEmpty());
        }
        QVERIFY(!texts.last().toArray().isEmpty());
    }

    void showsTheTablesOfEveryStep() {
        const auto subject = open("ribbons.frag", movingPasses);
        const QJsonArray texts = atEveryStep(R"((showTables(), [...document.querySelectorAll('#tables tbody tr')]
            .map(row => row.className + [...row.cells].slice(1).map(cell => cell.textContent).join('') + '\n').join('')))");
        qsizetype lastWithNewRow = 0;
        for (qsizetype index = 0; index < texts.size(); ++index) {
            subject->translation.seek(trace::StepId(index));
            QCOMPARE(texts[index].toString(), tablesOf(*subject));
            lastWithNewRow = texts[index].toString().contains("added") ? index : lastWithNewRow;
        }
        QVERIFY(lastWithNewRow > 0);
        browser_->evaluate(QString("goTo(%1)").arg(lastWithNewRow));
        QVERIFY(browser_->evaluate("byId('tables').clientHeight").toInt() > 100);
        browser_->screenshot("page-table");
    }

    void cutsAVeryLongLineExceptAtTheEndOfAPhase() {
        browser_->open(folder_.pageOf(folder_.write("switch.comp", computeShaderOf(switchOf(50)))));
        const QJsonArray phis = atEveryStep(
            "ssaRowsAt(index + 1).filter(row => data.phis.has(row.ref)).map(row => plainTextOf(row.line)).join()");
        const QString whole = phis.last().toString();
        QCOMPARE(whole.count(": vec4("), 50);
        const auto isCut = [](const QJsonValue& line) { return line.toString().endsWith("…"); };
        const auto cut = std::find_if(phis.begin(), phis.end(), isCut);
        QVERIFY(cut != phis.end() && whole.startsWith((*cut).toString().chopped(1)));
    }

    void holdsOneFunctionOfALargeModuleAndSaysSo() {
        QByteArray source = "#version 450\nlayout(location = 0) out float color;\nfloat large(float x) {\n";
        source += QByteArray("x = x * x + 0.5;\n").repeated(1000) + "return x; }\n";
        source += "void main() { color = 0.0; if (gl_FragCoord.x > 9.0) color = large(0.1); }\n";
        browser_->open(folder_.pageOf(folder_.write("large.frag", source)));
        QVERIFY(textIn(*browser_, "#notice").contains("only the function main"));
        QVERIFY(textIn(*browser_, "#ssa .row").startsWith("function main"));
        QVERIFY(!textIn(*browser_, "#ssa .row").contains("function large"));
        browser_->press("Home");
        browser_->press("ArrowRight");
    }
};

PHISCOPE_TEST_SUITE(PageData)

} // namespace phiscope::test

#include "page_data_test.moc"
