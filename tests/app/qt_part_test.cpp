#include "tests/app/cli_process.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <algorithm>

namespace phiscope::cli {

class QtPartTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    QByteArray binary_;

    QString write(const QByteArray& bytes) const {
        QFile file(folder_.filePath("in.spv"));
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName() : QString();
    }

private slots:
    void initTestCase() {
        binary_ = run({"emit", ":/examples/julia.frag", "--passes", "none", "-o", "-"}).bytes;
        QVERIFY(!binary_.isEmpty());
    }

    void aBinaryIsTranslatedWithoutQt() {
        QVERIFY(QDir(folder_.path()).mkdir("bin"));
        const QString alone = folder_.filePath("bin/phiscope-cli");
        QVERIFY(QFile::copy(cliPath(), alone));
        const Finished libraries = run({alone}, {}, "ldd");
        QVERIFY2(libraries.output.contains("libc.so") && !libraries.output.contains("libQt"), libraries.bytes);

        const QString input = write(binary_);
        QCOMPARE(run({"emit", input, "-o", folder_.filePath("out.spv")}, {}, alone).status, 0);
        QCOMPARE(run({"stats", input}, {}, alone).status, 0);
        QCOMPARE(run({"--help"}, {}, alone).status, 0);

        const Finished needsQt = run({"stats", ":/examples/julia.frag"}, {}, alone);
        QCOMPARE(needsQt.status, 1);
        QVERIFY2(needsQt.messages.contains("cannot be loaded") && needsQt.messages.contains("lib/phiscope/cli-qt.so"),
                 qPrintable(needsQt.messages));
    }

    void bothReadersAgreeOnABinary_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<int>("status");
        QByteArray swapped = binary_;
        for (auto word = swapped.begin(); word != swapped.end(); word += 4) {
            std::reverse(word, word + 4);
        }
        QTest::newRow("whole") << binary_ << 0;
        QTest::newRow("the other byte order") << swapped << 0;
        QTest::newRow("cut between words") << binary_.chopped(12) << 1;
        QTest::newRow("a byte too many") << binary_ + 'x' << 1;
        QTest::newRow("only the magic number") << binary_.left(4) << 1;
        QTest::newRow("empty") << QByteArray() << 1;
    }

    void bothReadersAgreeOnABinary() {
        QFETCH(QByteArray, bytes);
        QFETCH(int, status);
        const QString path = write(bytes);
        Finished fromDisk = run({"emit", path, "-o", "-"});
        const Finished piped = run({"emit", "-", "-o", "-"}, bytes);
        QCOMPARE(fromDisk.status, status);
        QCOMPARE(piped.status, status);
        QCOMPARE(fromDisk.bytes, piped.bytes);
        QCOMPARE(fromDisk.messages.replace(path, "<stdin>"), piped.messages);
    }

    void aFolderOfResourcesIsAFolder() {
        const Finished all = run({"stats", ":/examples"});
        QVERIFY2(all.output.contains(":/examples/julia.frag: "), qPrintable(all.messages));
    }
};

PHISCOPE_TEST_SUITE(QtPartTest)

} // namespace phiscope::cli

#include "qt_part_test.moc"
