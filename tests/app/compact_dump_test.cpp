// `dump --compact`.

#include "tests/app/cli_process.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::cli {

class CompactDumpTest : public QObject {
    Q_OBJECT

private slots:
    void reachesTheTextAndTheGraph() {
        const QString shader = test::sourcePath("resources/examples/ribbons.frag");
        for (const char* format : {"text", "dot"}) {
            const Finished compact = run({"dump", shader, "--format", format, "--compact"});
            QCOMPARE(compact.status, 0);
            QVERIFY2(compact.output.contains("color.1 = phi(before: "), format);
            QVERIFY2(!run({"dump", shader, "--format", format}).output.contains("phi(before: "), format);
        }
    }

    void isRefusedWhereItWouldDoNothing() {
        const Finished finished =
            run({"dump", test::sourcePath("resources/examples/ribbons.frag"), "--format", "json", "--compact"});
        QCOMPARE(finished.status, 2);
        QVERIFY2(finished.messages.contains("--compact goes with"), qPrintable(finished.messages));
    }
};

PHISCOPE_TEST_SUITE(CompactDumpTest)

} // namespace phiscope::cli

#include "compact_dump_test.moc"
