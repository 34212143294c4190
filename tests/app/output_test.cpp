// Where the command line writes.

#include "app/files/whole_file.h"
#include "tests/app/cli_process.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QFileInfo>
#include <QTemporaryDir>
#include <QTest>

namespace phiscope::cli {

class OutputTest : public QObject {
    Q_OBJECT

private slots:
    void refusesToWriteOverItsInput() {
        const QTemporaryDir folder;
        const QString input = folder.filePath("a.spvasm");
        const QByteArray text = QByteArray::fromStdString(test::assemblyWith("OpReturn"));
        QCOMPARE(app::writeWholeFile(input, text), "");
        QVERIFY(QFile::link(input, folder.filePath("link")));
        for (const char* line :
             {R"("$0" dump "$1/a.spvasm" -o "$1/a.spvasm")", R"("$0" emit "$1/link" -o "$1/./a.spvasm")",
              R"("$0" emit - -o "$1/link" <"$1/a.spvasm")"}) {
            const Finished finished = run({"-c", line, cliPath(), folder.path()}, {}, "sh");
            QCOMPARE(finished.status, 2);
            QVERIFY2(finished.messages.contains("would destroy it"), qPrintable(finished.messages));
            QCOMPARE(QFileInfo(input).size(), text.size());
        }
    }

    void replacesWhatALinkLeadsToAndKeepsItsPermissions() {
        const QTemporaryDir folder;
        QFile old(folder.filePath("old.spv"));
        QVERIFY(old.open(QFile::WriteOnly, QFile::ReadOwner | QFile::WriteOwner));
        QVERIFY(old.link(folder.filePath("link.spv")));
        const QFile::Permissions permissions = old.permissions();
        QCOMPARE(run({"emit", ":/examples/julia.frag", "-o", folder.filePath("link.spv")}).status, 0);
        QVERIFY(contentOf(old.fileName()).startsWith("\x03\x02\x23\x07"));
        QCOMPARE(QFile::permissions(old.fileName()), permissions);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList({"link.spv", "old.spv"}));
    }

    void endsQuietlyWhenItsReaderHasGone() {
        // More than a pipe holds. Where the caller ignores the signal, so does the program at first.
        const std::string body = QByteArray("OpStore %out %y\n").repeated(5000).toStdString() + "OpReturn";
        const Finished finished = run({"-c", R"(trap '' PIPE; "$0" dump - | head -n 1)", cliPath()},
                                      QByteArray::fromStdString(test::assemblyWith(body)), "sh");
        QCOMPARE(finished.output.count('\n'), 1);
        QCOMPARE(finished.messages, "");
    }
};

PHISCOPE_TEST_SUITE(OutputTest)

} // namespace phiscope::cli

#include "output_test.moc"
