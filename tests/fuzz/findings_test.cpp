#include "tests/fuzz/targets.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTest>

namespace phiscope::fuzz {

/// Every input that once made a target fail.
class FuzzFindingsTest : public QObject {
    Q_OBJECT

private slots:
    void neitherTargetFails_data() {
        QTest::addColumn<QByteArray>("input");
        for (const QFileInfo& entry : QDir(test::sourcePath("tests/fuzz/findings")).entryInfoList(QDir::Files)) {
            QFile file(entry.filePath());
            QVERIFY(file.open(QIODevice::ReadOnly));
            QTest::newRow(qPrintable(entry.fileName())) << file.readAll();
        }
    }

    void neitherTargetFails() {
        QFETCH(QByteArray, input);
        const auto bytes = std::as_bytes(std::span(input.constData(), static_cast<std::size_t>(input.size())));
        QVERIFY_THROWS_NO_EXCEPTION(read(bytes));
        QVERIFY_THROWS_NO_EXCEPTION(translate(bytes));
    }

    /// A target that refused everything would never find anything.
    void bothTargetsGetToTheirEnd() {
        const test::ModulePointer module = test::example("quilt.frag");
        QVERIFY(read(std::as_bytes(module->words())));
        QVERIFY(translate(std::as_bytes(module->words())));
        QVERIFY(read(std::as_bytes(std::span(std::string_view("L: i = i + 1; if i < n goto L")))));
    }
};

PHISCOPE_TEST_SUITE(FuzzFindingsTest)

} // namespace phiscope::fuzz

#include "findings_test.moc"
