// With built-in passes. The exercise and its answers are plug-ins, which the test of the installation builds.

#include "tests/app/cli_process.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

namespace phiscope::cli {

class GradeCommandTest : public QObject {
    Q_OBJECT

    static Finished checkWithGoal(const QByteArray& goal, const QStringList& arguments) {
        return run(QStringList{"grade"} + arguments + QStringList{"-", "--stage", "comp"},
                   "#version 450\r\n\t// goal: " + goal +
                       "\r\nlayout(binding = 0) buffer Data { uint words[]; };\r\n"
                       "void main() { for (uint i = 0; i < 3; ++i) words[i] += i; }\r\n");
    }

private slots:
    void aGoalDecidesTheStatus_data() {
        QTest::addColumn<QByteArray>("goal");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* goal, int status, const char* words) {
            QTest::newRow(goal) << QByteArray(goal) << status << words;
        };
        row("no loop", 0, "line 2 wants no loop: the pass found 1 and left 0");
        row("3 store", 0, "unroll passed on 1 of 1");
        row("at most 3 store", 0, "passed");
        row("at least 3 store", 0, "passed");
        row("at most 2 store", 1, "store &words[i]");
        row("at least 4 store", 1, "found 1 and left 3");
        row("some store", 3, ":2: error: a goal reads like");
        row("no stores", 3, ":2: error: a goal counts");
    }
    void aGoalDecidesTheStatus() {
        QFETCH(QByteArray, goal);
        QFETCH(int, status);
        QFETCH(QString, words);
        const Finished finished = checkWithGoal(goal, {"unroll"});
        QVERIFY2((finished.output + finished.messages).contains(words),
                 qPrintable(finished.output + finished.messages));
        QCOMPARE(finished.status, status);
    }

    void jsonHasEachAnswer() {
        const QJsonObject report = QJsonDocument::fromJson(checkWithGoal("no loop", {"--json", "cse"}).bytes).object();
        QCOMPARE(report["verdict"].toString(), "failed");
        QCOMPARE(report["validity"]["verdict"].toString(), "passed");
        QCOMPARE(report["meaning"]["verdict"].toString(), "passed");
        QCOMPARE(report["goals"]["verdict"].toString(), "failed");
    }

    void anUnknownPassIsWrongUsageAndAMissingFileTellsNothing() {
        QCOMPARE(checkWithGoal("no loop", {"gvn"}).status, 2);
        QCOMPARE(run({"grade", "cse", "no such file.comp"}).status, 3);
    }
};

PHISCOPE_TEST_SUITE(GradeCommandTest)

} // namespace phiscope::cli

#include "grade_command_test.moc"
