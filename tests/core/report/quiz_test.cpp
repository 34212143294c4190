#include "core/base/diagnostic.h"
#include "core/quiz/results.h"
#include "core/quiz/words.h"
#include "core/quiz/written.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::test {

class Quiz : public QObject {
    Q_OBJECT

    /// As if its fence stood on line 10.
    static quiz::Problem problemIn(const QString& text) {
        std::vector<std::string> lines;
        std::ranges::transform(text.split(u'\n'), std::back_inserter(lines), &QString::toStdString);
        return quiz::readProblem(lines, 10);
    }

    static QString replyTo(const quiz::Problem& problem, const quiz::Answer& answer) {
        const quiz::Verdict verdict = quiz::judge(problem, answer);
        const std::map<quiz::Verdict::Kind, QString> leads{{quiz::Verdict::Kind::Right, "right: "},
                                                           {quiz::Verdict::Kind::Wrong, "wrong: "},
                                                           {quiz::Verdict::Kind::Unreadable, "unreadable: "}};
        return (leads.at(verdict.kind) + QString::fromStdString(verdict.why.text())).trimmed();
    }

private slots:
    void eachWrongChoiceHasItsOwnReason() {
        const quiz::Problem problem =
            problemIn("Where does `x`\nget a phi?\n\n    if (c)\n      x = 1;\n\n"
                      "- ( ) b1\n  It has one\n  predecessor.\n- (x) b2\n- ( ) b0\n\t= the entry");
        QCOMPARE(problem.prompt.text(), "Where does x get a phi?");
        QCOMPARE(problem.code, "if (c)\n  x = 1;\n");
        QCOMPARE(replyTo(problem, {{0}}), "wrong: It has one predecessor.");
        QCOMPARE(replyTo(problem, {{1}}), "right:");
        QCOMPARE(replyTo(problem, {{2}}), "wrong: = the entry");
    }

    void aWrongSetIsToldOfOneMember() {
        const quiz::Problem problem = problemIn("Which?\n[x] a\n  A is.\n[ ] b\n  B is not.\n[x] c\n[ ] d\n  Nor D.");
        QCOMPARE(replyTo(problem, {{0, 1, 3}}), "wrong: b does not belong. B is not.");
        QCOMPARE(replyTo(problem, {{2}}), "wrong: a is missing. A is.");
        QCOMPARE(replyTo(problem, {{0}}), "wrong: Something is missing.");
        QCOMPARE(replyTo(problem, {{0, 2}}), "right: A is.");
        QCOMPARE(quiz::spell(problem, quiz::rightAnswerTo(problem)), "{a, c}");
    }

    void typedAnswers_data() {
        QTest::addColumn<QString>("answers");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("reply");
        const QString number = "= 3\n  Yes.\n!= 4\n  One is dead.\n!=\n  Count again.";
        const QString set = "= {b1, b2}\n!= {b1}\n  Iterate.\n!= b4\n  No join.";
        const std::vector<std::array<QString, 3>> rows{
            {number, " +3.0 ", "right: Yes."},
            {number, "4", "wrong: One is dead."},
            {number, "-3", "wrong: Count again."},
            {number, "3 phis", "unreadable: The answer is a number, such as 3 or 0.25."},
            {number, "nan", "unreadable: The answer is a number, such as 3 or 0.25."},
            {"= 0.3 +- 0.1", "0.4", "right:"},
            {"= 0.3 ± 0.1", "0.41", "wrong:"},
            {"= `loop header`\n= header", "Loop  Header", "right:"},
            {"= loop header\n= header", "header", "right:"},
            {"= 2\n= two", "TWO", "right:"},
            {"= header", " ", "unreadable: Type an answer."},
            {set, "B2 b1", "right:"},
            {set, "{b2,b1, b2}", "right:"},
            {set, "b1", "wrong: Iterate."},
            {set, "b2", "wrong: Something is missing."},
            {set, "b1, b2, b4", "wrong: b4 does not belong. No join."},
            {set, "b1 b9", "wrong: b9 does not belong."},
            {"= {}", "none", "right:"},
            {"= {}", "∅", "right:"},
            {"= {loop break, continue}", "continue, loop break", "right:"},
            {"= {loop break, continue}", "continue, loop, break", "wrong: loop does not belong."}};
        for (const auto& [answers, typed, reply] : rows) {
            QTest::newRow(qPrintable(answers.section(u'\n', 0, 0) + " given " + typed)) << answers << typed << reply;
        }
    }

    void typedAnswers() {
        QFETCH(const QString, answers);
        QFETCH(const QString, typed);
        const quiz::Problem problem = problemIn("What?\n" + answers);
        QTEST(replyTo(problem, {.typed = typed.toStdString()}), "reply");
        QVERIFY(replyTo(problem, quiz::rightAnswerTo(problem)).startsWith("right"));
    }

    void aMistakeIsReportedWithItsLine() {
        const std::vector<std::tuple<QString, std::uint32_t, QString>> mistakes{
            {"(x) a\n( ) b\n  No.", 10, "asks nothing"},
            {"Why?", 10, "has no answers"},
            {"Why?\n( ) a\n  No.\n( ) b\n  No.", 12, "no answer is marked"},
            {"Why?\n(x) a\n( ) b", 13, "has no reason"},
            {"Why?\n(x) a\n(x) b", 13, "only one"},
            {"Why?\n(x) a\n[ ] b\n  No.", 13, "of one kind"},
            {"Why?\n(x) a\n( ) a\n  No.", 13, "on line 12 already"},
            {"Why?\n(x) a", 12, "nothing to choose"},
            {"Why?\n(x) a\n(o) b", 13, "neither an answer nor a reason"},
            {"Why?\n=", 12, "is missing"},
            {"Why?\n= {a, b", 12, "both of its braces"},
            {"Why?\n= {a}\n= b", 13, "every right answer is a set"},
            {"Why?\n= 3\n!= 3.0\n  No.", 13, "same as a right one"}};
        for (const auto& [text, line, message] : mistakes) {
            try {
                problemIn(text);
                QFAIL(qPrintable(text));
            } catch (const Error& error) {
                QVERIFY2(QString(error.what()).contains(message), error.what());
                QCOMPARE(error.diagnostic().line, line);
            }
        }
    }

    void onlyCodeAndEmphasisAreMarkup() {
        const text::StyledText text = quiz::fromMarkdown("Is `a * b` **not** a * b * c, a*b*c, \\*x\\* or `<b>?");
        QCOMPARE(text.text(), "Is a * b not a * b * c, a*b*c, *x* or `<b>?");
        QCOMPARE(std::ranges::count(text.spans(), text::Style::Value, &text::Span::style), 1);
        QCOMPARE(std::ranges::count(text.spans(), text::Style::Keyword, &text::Span::style), 1);
    }

    void theResultsListEveryTryAndCannotBeBettered() {
        quiz::Results results;
        const quiz::Heading first{"Mine", "Question 1", "Where?"};
        const quiz::Heading second{"Mine", "Question 2", "How many?"};
        results.meet({"Unopened", "Question 1", "Why?"});
        results.addTry(first, {{}, "b1", false});
        results.addTry(first, {{}, "b2", true});
        results.addTry(first, {{}, "b2", true});
        results.addTry(second, {{}, "4", false});
        results.showAnswer(second);
        results.addTry(second, {{}, "3", true});
        results.addTry({"Mine", "Question 3", "Which?"}, {{}, "{a}", true});
        results.meet({"Mine", "Question 4", "When?"});
        QCOMPARE(QString::fromStdString(results.report("Ada", "today")),
                 "phiscope results\nName: Ada\nDate: today\n\n"
                 "== Mine ==\nRight at the first try: 1 of 4\nRight in the end: 2 of 4\n\n"
                 "Question 1: Where?\n  try 1: b1 (wrong)\n  try 2: b2 (right)\n  result: right at try 2\n\n"
                 "Question 2: How many?\n  try 1: 4 (wrong)\n  result: asked for the answer\n\n"
                 "Question 3: Which?\n  try 1: {a} (right)\n  result: right at the first try\n\n"
                 "Question 4: When?\n  result: not answered\n");
    }
};

PHISCOPE_TEST_SUITE(Quiz)

} // namespace phiscope::test

#include "quiz_test.moc"
