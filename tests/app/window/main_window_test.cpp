#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::test {

class MainWindowTest : public QObject {
    Q_OBJECT

private slots:
    void opensOnTheFinishedSsa() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        QVERIFY(ui.workspace().hasTranslation());
        QCOMPARE(ui.workspace().step(), ui.workspace().history().lastStep());
        ui.screenshot("window");
    }
};

PHISCOPE_TEST_SUITE(MainWindowTest)

} // namespace phiscope::test

#include "main_window_test.moc"
