// docs/contributing.md says how to run it for longer, and how to replay a finding.

#include "tests/app/window/wanderer.h"
#include "tests/support/suite.h"

#include <QDeadlineTimer>
#include <QTest>

namespace phiscope::test {

class RandomWindow : public QObject {
    Q_OBJECT

    std::uint32_t seed_ = static_cast<std::uint32_t>(std::max(qEnvironmentVariableIntValue("PHISCOPE_RANDOM_SEED"), 1));
    int minutes_ = qEnvironmentVariableIntValue("PHISCOPE_RANDOM_MINUTES");

    /// A round depends on its seed alone.
    void playRound() {
        constexpr int moves = 120;
        Wanderer wanderer(seed_++);
        for (int move = 0; move < moves && !QTest::currentTestFailed(); ++move) {
            wanderer.move();
        }
        wanderer.check();
    }

private slots:
    void survivesEveryCommand() { Wanderer(seed_).tour(); }

    /// A row for each minute, so that QtTest's limit on a row still catches a window that hangs.
    void survives_data() {
        QTest::addColumn<int>("seconds");
        for (int row = 1; row <= std::max(minutes_, 1); ++row) {
            QTest::addRow(minutes_ > 0 ? "minute %d" : "round %d", row) << (minutes_ > 0 ? 60 : 0);
        }
    }

    void survives() {
        QFETCH(const int, seconds);
        const QDeadlineTimer end{std::chrono::seconds(seconds)};
        do {
            playRound();
        } while (!end.hasExpired() && !QTest::currentTestFailed());
    }
};

PHISCOPE_TEST_SUITE(RandomWindow)

} // namespace phiscope::test

#include "random_window_test.moc"
