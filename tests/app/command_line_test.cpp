// What all commands share, and `run`.

#include "tests/app/cli_process.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <linux/capability.h>
#include <sys/prctl.h>

namespace phiscope::cli {
namespace {

QString swapCase() {
    return test::sourcePath("tests/cases/phi-swap-in-loop.spvasm");
}

/// The swap case, with a phi that lacks a parent.
QByteArray brokenCase() {
    return contentOf(swapCase()).replace("%x %entry %b %latch", "%x %entry");
}

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

    QString write(const QString& name, const QByteArray& content) {
        QFile file(folder_->filePath(name));
        const bool written = QDir().mkpath(QFileInfo(file).path()) && file.open(QFile::WriteOnly) &&
                             file.write(content) == content.size();
        return written ? file.fileName() : QString();
    }

    QString writeCompute(const QByteArray& source) {
        return write("test.comp", "#version 450\nlayout(binding = 0) buffer A { uint w[]; };\n" + source);
    }

    QStringList files() const { return QDir(folder_->path()).entryList(QDir::Files | QDir::Hidden); }

private slots:
    void init() { folder_.emplace(); }

    void wrongUsageExitsWithTwo_data() {
        QTest::addColumn<QString>("line");
        for (const char* line :
             {"", "translate FILE", "dump", "emit FILE", "dump FILE --colour", "dump FILE --view tree",
              "dump FILE --step 0", "dump FILE --passes promote,shrink", "dump FILE --spec 3", "stats FILE -j 0",
              "run FILE --on paper", "run FILE --buffer 0=1", "run FILE --buffer 0:0", "run FILE --buffer 0:0=1,,2",
              "run FILE --buffer 0:0=4294967296", "run FILE --buffer 0:0=1 --buffer 0:0=2"}) {
            QTest::addRow("phiscope-cli %s", line) << line;
        }
    }

    void wrongUsageExitsWithTwo() {
        QFETCH(QString, line);
        const Finished finished = run(line.split(' ', Qt::SkipEmptyParts).replaceInStrings("FILE", swapCase()));
        QCOMPARE(finished.status, 2);
        QVERIFY(finished.output.isEmpty() && !finished.messages.isEmpty());
    }

    void theManualHasEveryCommandAndOption() {
        const QString manual = contentOf(test::sourcePath("docs/command-line.md"));
        QString withLinkedPages = manual;
        for (const auto& link : QRegularExpression(R"(\]\(([a-z-]+\.md))").globalMatch(manual)) {
            withLinkedPages += contentOf(test::sourcePath("docs/" + link.captured(1)));
        }
        const Finished help = run({"--help"});
        QCOMPARE(help.status, 0);
        int commands = 0;
        for (const auto& command : QRegularExpression("\n  ([a-z]+)  ").globalMatch(help.output)) {
            ++commands;
            QVERIFY2(manual.contains("## " + command.captured(1) + "\n"), qPrintable(command.captured(1)));
            for (const auto& option :
                 QRegularExpression("--[a-z-]+").globalMatch(run({command.captured(1), "--help"}).output)) {
                QVERIFY2(withLinkedPages.contains(option.captured()), qPrintable(option.captured()));
            }
        }
        QVERIFY(commands >= 8);
    }

    void aFileThatIsNoPluginIsNamed() {
        for (const QString& path : {folder_->filePath("missing.so"), write("text.so", "no library")}) {
            const Finished finished = run({"stats", swapCase(), "--plugin", path});
            QCOMPARE(finished.status, 2);
            QVERIFY2(finished.messages.contains("cannot use the plug-in " + path), qPrintable(finished.messages));
        }
    }

    void pipesFromStandardInputToStandardOutput() {
        const Finished emitted = run({"emit", "-", "-o", "-"}, contentOf(swapCase()));
        QCOMPARE(emitted.status, 0);
        QVERIFY(emitted.bytes.startsWith("\x03\x02\x23\x07"));
        const Finished dumped = run({"dump", "-", "--view", "ssa"}, emitted.bytes);
        QCOMPARE(dumped.status, 0);
        QVERIFY(dumped.output.contains("= phi") && dumped.messages.isEmpty());
        QVERIFY(run({"stats", "-"}, "nonsense").messages.startsWith("<stdin>:1: error: "));
    }

    void locatesBadInput_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("message");
        const QByteArray binary = run({"emit", swapCase(), "-o", "-"}).bytes;
        QTest::newRow("empty.spv") << QByteArray() << ":1: error: the file is empty";
        QTest::newRow("header.spv") << binary.left(12) << ":1: error: ";
        QTest::newRow("inside-an-instruction.spv") << binary.left(32) << ":2: error: ";
        QTest::newRow("inside-a-word.spv") << binary.chopped(1) << ":[1-9]\\d*: error: ";
        QTest::newRow("inside-a-function.spv") << binary.chopped(4) << ":[1-9]\\d+: error: ";
        QTest::newRow("picture.spv") << QByteArray("\x89PNG\r\n\x1a\n\0\0\0\r", 12)
                                     << ":1: error: this is neither text nor a SPIR-V binary";
        QTest::newRow("letter.txt") << QByteArray("Dear shader,\n") << ":1: error: this is not a SPIR-V binary";
        QTest::newRow("typo.spvasm") << QByteArray("OpCapability Shader\n\nOpMemoryMode Logical GLSL450\n")
                                     << ":3: error: .*OpMemoryMode";
        QTest::newRow("typo.frag") << QByteArray("#version 450\nvoid main() {\n  colour = 1;\n}\n")
                                   << ":3: error: .*colour";
        QTest::newRow("phi.spvasm") << brokenCase() << ":40: (error|warning): .*%a";
    }

    void locatesBadInput() {
        QFETCH(QByteArray, content);
        QFETCH(QString, message);
        const QString path = write(QTest::currentDataTag(), content);
        for (const QString command : {"dump", "stats"}) {
            const Finished finished = run({command, path});
            QCOMPARE(finished.status, 1);
            QVERIFY2(finished.messages.contains(QRegularExpression("^" + QRegularExpression::escape(path) + message,
                                                                   QRegularExpression::MultilineOption)),
                     qPrintable(finished.messages));
        }
    }

    void dumpsWhatItHasOfAnInvalidModule() {
        QVERIFY(run({"dump", write("phi.spvasm", brokenCase())}).output.contains("OpFunctionEnd"));
        QVERIFY(run({"dump", folder_->filePath("absent.spv")}).messages.contains("absent.spv: error: cannot open"));
        QCOMPARE(run({"dump", swapCase(), "--entry", "other"}).status, 1);
        QCOMPARE(run({"dump", swapCase(), "--step", "99999"}).status, 1);
    }

    void takesFoldersInOrderOnAnyNumberOfThreads() {
        const QStringList good{write("a.spvasm", contentOf(swapCase())),
                               write("deep/er/z.comp", "#version 450\nvoid main() {}"),
                               write("z.spv", run({"emit", swapCase(), "-o", "-"}).bytes)};
        write("notes.txt", "not a shader");
        const Finished alone = run({"stats", "--json", "-j", "1", folder_->path()});
        QCOMPARE(alone.status, 0);
        QStringList listed;
        for (const QByteArray& line : alone.bytes.trimmed().split('\n')) {
            listed.append(QJsonDocument::fromJson(line).object().value("file").toString());
        }
        QCOMPARE(listed, good);

        write("bad.spv", "bad");
        const Finished together = run({"stats", "--json", "-j", "8", folder_->path()});
        QCOMPARE(together.status, 1);
        QCOMPARE(together.output, alone.output);
        QVERIFY(together.messages.contains("bad.spv:1: error: "));
    }

    void writesAFileWholeOrNotAtAll() {
        const QString output = write("out.spv", "old");
        QCOMPARE(run({"emit", write("bad.spv", "bad"), "-o", output}).status, 1);
        QCOMPARE(contentOf(output), "old");

        // A limit on the size of files stands in for a disk that fills up.
        const Finished full =
            run({"-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", cliPath(), "dump", swapCase(), "-o", output}, {},
                "sh");
        QCOMPARE(full.status, 1);
        QVERIFY2(full.messages.contains("cannot write " + output + ": File too large"), qPrintable(full.messages));
        QCOMPARE(contentOf(output), "old");
        QCOMPARE(run({"emit", swapCase(), "-o", folder_->filePath("absent/out.spv")}).status, 1);

        QCOMPARE(run({"emit", swapCase(), "-o", output}).status, 0);
        QCOMPARE(contentOf(output), run({"emit", swapCase(), "-o", "-"}).bytes);
        QCOMPARE(files(), (QStringList{"bad.spv", "out.spv"}));
    }

    void saysThatTheDiskIsFull() {
        const auto redirected = [](const QString& redirection, const QStringList& arguments) {
            return run(QStringList{"-c", "exec \"$@\" " + redirection, "sh", cliPath()} + arguments, {}, "sh");
        };
        for (const Finished& full :
             {run({"emit", swapCase(), "-o", "/dev/full"}), redirected(">/dev/full", {"dump", swapCase()}),
              redirected(">/dev/full", {"stats", swapCase()})}) {
            QCOMPARE(full.status, 1);
            QVERIFY2(full.messages.contains("No space left on device"), qPrintable(full.messages));
        }
        QCOMPARE(redirected("2>/dev/full", {"stats", write("bad.spv", "bad")}).status, 1);
    }

    void leavesAReadOnlyFolderAsItWas() {
        const QString output = write("out.spv", "old");
        QVERIFY(QFile::setPermissions(folder_->path(), QFile::ReadOwner | QFile::ExeOwner));
        QProcess process;
        // Root has to give up its right to write anywhere. For anyone else this fails, and is not needed.
        process.setChildProcessModifier([] { prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); });
        process.start(cliPath(), {"emit", swapCase(), "-o", output});
        process.waitForFinished(-1);
        QVERIFY(QFile::setPermissions(folder_->path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner));
        QCOMPARE(process.exitCode(), 1);
        QCOMPARE(QString(process.readAllStandardError()),
                 "phiscope-cli: error: cannot write " + output + ": Permission denied\n");
        QCOMPARE(contentOf(output), "old");
        QCOMPARE(files(), QStringList{"out.spv"});
    }

    void runsOnEitherAndPrintsEachBuffer_data() {
        QTest::addColumn<QString>("runner");
        QTest::newRow("interpreter") << "interpreter";
        QTest::newRow("gpu") << "gpu";
    }

    void runsOnEitherAndPrintsEachBuffer() {
        QFETCH(QString, runner);
        const QString shader = writeCompute(
            "layout(set = 1, binding = 2) uniform B { float scale; }; layout(binding = 5) buffer C { uint zero; };"
            "layout(local_size_x = 2) in; layout(constant_id = 3) const uint add = 0;"
            "void main() { w[gl_LocalInvocationIndex] += uint(10 * scale) + add + zero; }");
        const Finished finished = run(
            {"run", shader, "--on", runner, "--buffer", "1:2=0.5", "--buffer", "0:0=010,0x10,-1", "--spec", "3=100"});
        QCOMPARE(finished.messages, "");
        QCOMPARE(finished.output, "0:0=115,121,4294967295\n1:2=1056964608\n");

        const Finished mistyped = run({"run", shader, "--on", runner, "--buffer", "0:1=0"});
        QVERIFY(mistyped.status == 1 && mistyped.output.isEmpty() &&
                mistyped.messages.contains("binds nothing at 0:1"));
        const Finished fragment = run({"run", test::sourcePath("resources/examples/sunset.frag"), "--on", runner});
        QVERIFY2(fragment.status == 1 && fragment.messages.contains("compute"), qPrintable(fragment.messages));
    }

    void aStoppedRunNamesItsLine() {
        const QString endless = writeCompute("void main() {\nwhile (w[0] == 0) {}\nw[1] = 1;\n}");
        const Finished limited = run({"run", endless, "--buffer", "0:0=0", "--step-limit", "500"});
        QVERIFY(limited.status == 1 && limited.output.isEmpty());
        QCOMPARE(limited.messages, endless + ":4: error: stopped at the limit of 500 steps: does a loop never end?\n");
        QVERIFY(run({"run", endless, "--buffer", "0:0=1"}).messages.startsWith(endless + ":5: error: byte 7 of "));
    }
};

PHISCOPE_TEST_SUITE(CommandLineTest)

} // namespace phiscope::cli

#include "command_line_test.moc"
