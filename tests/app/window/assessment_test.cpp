#include "app/window/banner.h"
#include "app/window/export_menu.h"
#include "app/window/lesson_pane.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/graph/graph_pane.h"
#include "views/predict/predict_pane.h"
#include "views/predict/question_card.h"

#include <QFile>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTest>
#include <QTextBrowser>
#include <QTextDocumentFragment>
#include <QTimer>

namespace phiscope::test {

class Assessment : public QObject {
    Q_OBJECT

    static QByteArray lessonWithQuestions() {
        return "# Joins\n\n## One\n```phiscope\nshader: :/lessons/corners.frag\ngraph: blocks\nstep: start of "
               "promote\n```\n"
               "Look at the graph.\n\n"
               "```question\nWhy does a <b>join</b> need a phi for `x`?\n\n"
               "- ( ) It has two predecessors, and every block that has two needs a phi for every variable\n"
               "  They may well agree.\n- (x) Its predecessors disagree\n  So no one value is right.\n```\n\n"
               "Now count.\n\n```question\nHow many phis does `x` get?\n= 2\n!= 1\n  A phi is an assignment too.\n```\n"
               "## Two\n```question\nWhich variables get one?\n[x] `x`\n  It is read after the join.\n"
               "[ ] `t`\n  It is dead there.\n[ ] `uv`\n  Nothing sets it.\n```\n";
    }

    static QString textOf(const QWidget& around, const char* label) {
        return QTextDocumentFragment::fromHtml(around.findChild<QLabel*>(label)->text()).toPlainText();
    }

    static views::QuestionCard& cardOf(WindowFixture& ui, const QString& pane, qsizetype number = 0) {
        return *ui.pane(pane).findChildren<views::QuestionCard*>().at(number);
    }

    static void press(const QWidget& around, const char* button, qsizetype number = 0) {
        around.findChildren<QPushButton*>(button).at(number)->click();
    }

    static void type(const views::QuestionCard& card, const QString& answer) {
        auto* field = card.findChild<QLineEdit*>();
        field->setFocus();
        field->setText(answer);
        QTest::keyClick(field, Qt::Key_Return);
    }

    static QString contentOf(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    }

    static bool isCovered(WindowFixture& ui, const QString& pane) {
        return ui.pane(pane).findChild<QLabel*>("cover") != nullptr;
    }

private slots:
    void aStudentAnswersALessonAndHandsTheResultsIn() {
        WindowFixture ui;
        ui.open(ui.write("joins.md", lessonWithQuestions().replace("\n", "\r\n")));
        QCOMPARE(ui.view<QTextBrowser>("lesson").toPlainText(), "One\nLook at the graph.");
        QCOMPARE(textOf(cardOf(ui, "lesson"), "question"), "Why does a <b>join</b> need a phi for x?");
        QVERIFY(isCovered(ui, "inspector"));
        press(cardOf(ui, "lesson"), "choice", 0);
        type(cardOf(ui, "lesson", 1), "many");
        type(cardOf(ui, "lesson", 1), "1");
        QCOMPARE(textOf(cardOf(ui, "lesson", 1), "feedback"), "✗ A phi is an assignment too.");
        ui.settle();
        ui.screenshot("lesson-questions");

        ui.trigger("nextPage");
        press(cardOf(ui, "lesson"), "choice", 1);
        press(cardOf(ui, "lesson"), "check");
        QCOMPARE(textOf(cardOf(ui, "lesson"), "feedback"), "✗ t does not belong. It is dead there.");
        ui.settle();
        ui.screenshot("lesson-question-of-a-set");
        press(cardOf(ui, "lesson"), "showAnswer");
        QCOMPARE(textOf(cardOf(ui, "lesson"), "feedback"), "The answer is {x}. It is read after the join.");
        QVERIFY(!isCovered(ui, "inspector"));

        ui.trigger("previousPage");
        QCOMPARE(textOf(cardOf(ui, "lesson"), "feedback"), "✗ They may well agree.");
        press(cardOf(ui, "lesson"), "choice", 1);
        QCOMPARE(textOf(cardOf(ui, "lesson"), "feedback"), "✓ Right. So no one value is right.");

        QTimer::singleShot(0, &ui.window(), [&] {
            auto* dialog = ui.window().findChild<QInputDialog*>();
            dialog->setTextValue("Ada");
            dialog->accept();
        });
        ui.answerFileDialog(ui.pathOf("ada.txt"));
        press(ui.pane("lesson"), "saveResultsButton");
        const QString results = contentOf(ui.pathOf("ada.txt"));
        for (const char* part : {"Name: Ada\n", "== Joins (joins.md) ==\nRight at the first try: 0 of 3\n",
                                 "  try 2: Its predecessors disagree (right)\n",
                                 "Question 2, on page 1: How many phis does x get?\n  try 1: 1 (wrong)\n  result: not",
                                 "  try 1: {t} (wrong)\n  result: asked for the answer\n"}) {
            QVERIFY2(results.contains(part), qPrintable(results));
        }
    }

    void aMistakeInAQuestionIsLocatedInItsLesson() {
        WindowFixture ui;
        const auto bannerFor = [&](const QByteArray& lesson) {
            ui.open(ui.write("joins.md", lesson));
            return ui.part<app::Banner>().message();
        };
        QVERIFY(bannerFor(lessonWithQuestions().replace("  They may well agree.\n", ""))
                    .contains("joins.md:14: error: this wrong answer has no reason"));
        QVERIFY(bannerFor(lessonWithQuestions().replace("is right.\n```\n", "is right.\n"))
                    .contains("joins.md:11: error: this question is not closed"));
    }

    void aLessonsQuestionsArePrintedWithAKey() {
        WindowFixture ui;
        QVERIFY(!ui.action("exportLessonSheet").isVisible());
        ui.open(ui.write("joins.md", lessonWithQuestions()));
        QSignalSpy exported(&ui.window().exports(), &app::ExportMenu::exported);
        for (const QString name : {"exportLessonSheet", "exportLessonKey"}) {
            ui.answerFileDialog(ui.pathOf(name + ".html"));
            ui.trigger(name);
        }
        QTRY_COMPARE_WITH_TIMEOUT(exported.count(), 2, 60'000);
        const QString sheet = contentOf(ui.pathOf("exportLessonSheet.html"));
        const QString key = contentOf(ui.pathOf("exportLessonKey.html"));
        for (const QString& page : {sheet, key}) {
            QCOMPARE(page.count("class=\"problem\""), 3);
            QCOMPARE(page.count("<svg"), 1);
            QCOMPARE(page.count("void main()"), 1);
            QVERIFY(!page.contains("<b>join"));
        }
        QVERIFY(!sheet.contains("✓") && !sheet.contains("class=\"right\"") && !sheet.contains("It is dead there."));
        QVERIFY(key.count("✓") == 3 && key.contains("It is dead there."));
    }

    void aWrongPredictionIsToldWhyAndTriedAgain() {
        WindowFixture ui;
        ui.open(":/lessons/stripes.frag");
        ui.trigger("first");
        ui.show("predict");
        views::PredictPane& pane = ui.part<views::PredictPane>();
        pane.start(report::Question::Kind::PhiBlock);
        const trace::StepId asked = ui.workspace().step();
        ui.click("ssa", "; then");
        QTRY_COMPARE(textOf(pane, "feedback"),
                     "✗ b1 has one predecessor, b0, so a phi would have nothing to choose between.");
        QVERIFY(ui.workspace().step() == asked && pane.prompt() != nullptr);
        ui.screenshot("predict-wrong");
        press(pane, "showAnswer");
        QVERIFY(textOf(pane, "feedback").startsWith("The answer is b3"));
        QVERIFY(ui.workspace().step() > asked && pane.prompt() == nullptr);
    }

    void aLessonAsksWhatAnAlgorithmWillDo() {
        WindowFixture ui;
        const QStringList words{"frontier", "placement", "renaming", "live", "reaching", "lattice"};
        QString lesson = "```phiscope\nshader: :/lessons/rings.frag\n```\n";
        for (const QString& word : words) {
            lesson += QString("## %1\n```phiscope\npredict: %1\n```\n").arg(word);
        }
        ui.open(ui.write("course.md", lesson.toUtf8()));
        views::PredictPane& pane = ui.part<views::PredictPane>();
        for (const QString& word : words) {
            QVERIFY2(pane.prompt() != nullptr, qPrintable(word));
            QCOMPARE(isCovered(ui, "ssa"), word != "lattice");
            QCOMPARE(isCovered(ui, "state"), word == "renaming");
            QVERIFY(word == "lattice" || ui.part<views::GraphPane>().mode() == graph::Mode::Textbook);
            const report::Prompt prompt = *pane.prompt();
            const auto wrong = std::ranges::find(prompt.choices, trace::StepId(), &report::Choice::provedAt);
            press(pane, "choice", wrong - prompt.choices.begin());
            if (prompt.isSet) {
                press(pane, "check");
            }
            QVERIFY(textOf(pane, "feedback").endsWith(QString::fromStdString(wrong->why.text())));
            ui.settle();
            ui.screenshot("predict-" + word);
            const auto buttons = pane.findChildren<QPushButton*>("choice");
            for (qsizetype at = 0; at < buttons.size(); ++at) {
                if (buttons[at]->isChecked() != static_cast<bool>(prompt.choices[at].provedAt)) {
                    buttons[at]->click();
                }
            }
            press(pane, "check");
            QVERIFY(textOf(pane, "feedback").startsWith("✓") && !isCovered(ui, "ssa"));
            ui.trigger("nextPage");
        }
    }

    void predictOffersToRunWhatItsQuestionsNeed() {
        WindowFixture ui;
        ui.open(":/lessons/rings.frag");
        ui.show("predict");
        views::PredictPane& pane = ui.part<views::PredictPane>();
        for (const auto& [kind, asked] : {std::pair(report::Question::Kind::Live, "What is live"),
                                          {report::Question::Kind::Lattice, "What does it become"}}) {
            pane.start(kind);
            QVERIFY(pane.prompt() == nullptr && pane.findChild<QPushButton*>("runForQuestions")->isVisible());
            press(pane, "runForQuestions");
            ui.settle();
            QVERIFY(pane.prompt() != nullptr && textOf(pane, "question").contains(asked));
        }
    }

    void aWorksheetAsksWhatTheAlgorithmFinds() {
        WindowFixture ui;
        ui.open(ui.write("sum.tac", "B0: i = 1\nB1: i = i + n\n    if i < 100 goto B1\nB2: return i\n"));
        const auto exported = [&](app::DumpFormat format) {
            QSignalSpy done(&ui.window().exports(), &app::ExportMenu::exported);
            ui.window().exports().exportDump(format, ui.pathOf("sheet.html"));
            return done.wait(60'000) ? contentOf(ui.pathOf("sheet.html")) : QString();
        };
        const auto check = [&](const QStringList& answers) {
            ui.settle();
            const QString sheet = exported(app::DumpFormat::Worksheet);
            const QString key = exported(app::DumpFormat::Answers);
            QVERIFY(sheet.count("<td></td>") > 0 && sheet.count("<td></td>") == key.count("<td>"));
            for (const QString& answer : answers) {
                QVERIFY2(key.contains(answer) && !sheet.contains(answer), qPrintable(answer + " in " + key));
            }
        };
        ui.document().setPasses({"promote", "sccp"});
        check({"<th>B1</th><td>B0</td><td>{B1}</td>", "<th>i</th><td>{B1}</td>", "<th>B2</th><td>{i}</td><td>∅</td>",
               "return i.2", "φ(B0: i.0, B1: i.2)", "class=\"blank\">⊥"});
        ui.document().setTopic(course::topicNamed("reaching"));
        check({"<th>B2</th><td>{"});
    }

    void noPaneTellsOfLaterStepsWhileAQuestionIsOpen() {
        WindowFixture ui;
        ui.open(":/lessons/corners.frag");
        ui.click("listing", "OpStore %x");
        ui.trigger("follow");
        ui.trigger("frontiers");
        const graph::Choice chosen = ui.part<views::GraphPane>().choice();
        ui.trigger("first");
        ui.show("predict");
        QVERIFY(ui.lineWith("steps", "disagree") != views::LineModel::none);

        ui.part<views::PredictPane>().start(report::Question::Kind::PhiBlock);
        QCOMPARE(ui.lineWith("steps", "disagree"), views::LineModel::none);
        QVERIFY(!ui.part<views::GraphPane>().choice().overlays.frontiers);
        for (const char* name : {"inspector", "why", "changes", "llvm"}) {
            QVERIFY2(isCovered(ui, name), name);
        }
        ui.show("changes");
        ui.screenshot("predict-covers");
        ui.show("inspector");
        QVERIFY(isCovered(ui, "inspector"));
        ui.pane("predict").close();
        QVERIFY(!isCovered(ui, "inspector"));
        ui.show("predict");
        QVERIFY(isCovered(ui, "inspector"));

        ui.trigger("last");
        QVERIFY(ui.part<views::GraphPane>().choice() == chosen && !isCovered(ui, "changes"));
        QVERIFY(ui.lineWith("steps", "disagree") != views::LineModel::none);
    }
};

PHISCOPE_TEST_SUITE(Assessment)

} // namespace phiscope::test

#include "assessment_test.moc"
