#include "core/base/process.h"
#include "tests/support/suite.h"

#include <QTest>

#include <csignal>

namespace phiscope {

class ProcessTest : public QObject {
    Q_OBJECT
    using Ending = ProcessResult::Ending;

private slots:
    void runsInTheFolderThatItIsGiven() {
        QCOMPARE(runProcess({"pwd", "-P"}, {}, {}, "/").output, "/\n");
        QCOMPARE(runProcess({"pwd"}, {}, {}, "/no/such/folder").ending, Ending::NotStarted);
    }

    void passesWordsAndStreamsAsTheyAre() {
        const std::string large(3'000'000, 'x');
        QVERIFY(runProcess({"cat"}, large).output == large);
        QCOMPARE(runProcess({"printf", "%s", "$HOME; *"}).output, "$HOME; *");
        const ProcessResult failed = runProcess({"sh", "-c", "echo why >&2; exit 3"});
        QCOMPARE(failed.errors, "why\n");
        QCOMPARE(failed.howItEnded(), "exited with status 3");
    }

    void saysHowAProgramEnded() {
        QCOMPARE(runProcess({"no-such-program"}).ending, Ending::NotStarted);
        QCOMPARE(runProcess({"no-such-program"}).code, ENOENT);
        const ProcessResult killed = runProcess({"sh", "-c", "kill -TERM $$"});
        QCOMPARE(killed.ending, Ending::Signalled);
        QCOMPARE(killed.code, SIGTERM);
    }

    void holdsItToItsLimits() {
        QCOMPARE(runProcess({"sleep", "600"}, {}, {.time = std::chrono::milliseconds(30)}).ending, Ending::TimedOut);
        QCOMPARE(runProcess({"sleep", "600"}, {}, {.isCancelled = [] { return true; }}).ending, Ending::Cancelled);
        const ProcessResult flood = runProcess({"yes"}, {}, {.outputBytes = 1000});
        QCOMPARE(flood.ending, Ending::PrintedTooMuch);
        QCOMPARE(flood.output.size(), std::size_t{1000});
    }

    void aTemporaryFolderGoesWithItsFiles() {
        std::filesystem::path path;
        {
            const TemporaryFolder folder;
            path = folder.path();
            QVERIFY(runProcess({"touch", path / "file"}).succeeded());
        }
        QVERIFY(!std::filesystem::exists(path));
    }
};

PHISCOPE_TEST_SUITE(ProcessTest)

} // namespace phiscope

#include "process_test.moc"
