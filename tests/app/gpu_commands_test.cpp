#include "tests/support/suite.h"

#include <QImage>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

namespace phiscope::cli {
namespace {

struct Finished {
    int status = 0;
    QString output;
    QString messages;
};

Finished run(const QStringList& arguments) {
    QProcess process;
    process.start(QCoreApplication::applicationDirPath() + "/phiscope-cli", arguments);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

QString example(const QString& name) {
    return test::sourcePath("resources/examples/" + name);
}

} // namespace

class GpuCommandsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    QString write(const QString& name, const QByteArray& source) {
        QFile file(folder_.filePath(name));
        return file.open(QFile::WriteOnly) && file.write("#version 450\n" + source) > 0 ? file.fileName() : QString();
    }

private slots:
    void rendersBothBuilds() {
        const QString shader = write(
            "uv.frag",
            "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c; void main() { c = vec4(uv, 0, 0); }");
        for (const QStringList& extra : {QStringList(), QStringList("--original")}) {
            QCOMPARE(
                run(QStringList{"render", shader, "--size", "4x2", "-o", folder_.filePath("uv.png")} + extra).status,
                0);
            const QImage picture(folder_.filePath("uv.png"));
            QCOMPARE(picture.size(), QSize(4, 2));
            QCOMPARE(picture.pixelColor(3, 0), QColor(223, 64, 0));
        }
    }

    void rendersAValueWithItsLegend() {
        const QString shader = write(
            "loop.frag",
            "layout(location = 0) out float c; void main() { float x = gl_FragCoord.x; c = 0; while (c < x) c++; }");
        const QStringList render{"render", shader, "--size", "4x1", "-o", folder_.filePath("value.png")};
        QCOMPARE(run(render + QStringList{"--value", "x.1"}).output, "range: 0.5 to 3.5\n");
        QCOMPARE(run(render + QStringList{"--trips", "b1"}).output, "range: 1 to 4\n");
        QVERIFY(run(render + QStringList{"--edge", "x.1"}).messages.contains("only a phi has edges"));
        QVERIFY(run(render + QStringList{"--value", "y.9"}).messages.contains("there is no value y.9"));
    }

    void writesNothingItCannotDraw() {
        const QString picture = folder_.filePath("none.png");
        QCOMPARE(run({"render", example("ribbons.frag"), "--size", "0x9", "-o", picture}).status, 2);
        QCOMPARE(run({"render", example("ribbons.frag"), "--device", "no such thing", "-o", picture}).status, 1);
        QVERIFY(run({"render", example("prefix_sum.comp"), "-o", picture}).messages.contains("writes no image"));
        QVERIFY(!QFile::exists(picture));
    }

    void verifiesALineAFile() {
        const QString flat = write("flat.comp", "void main() {}");
        const QString geometry =
            write("other.geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}");
        const Finished finished = run({"verify", example("sunset.frag"), flat, geometry});
        QCOMPARE(finished.status, 0);
        const QStringList lines = finished.output.trimmed().split('\n');
        QCOMPARE(lines.size(), 3);
        QVERIFY(lines[0].startsWith(example("sunset.frag") + ": same, "));
        QVERIFY(lines[1].startsWith(flat + ": same (trivial), "));
        QVERIFY(lines[2].startsWith(geometry + ": not run: ") && lines[2].endsWith("Geometry"));
    }

    void printsRdnaCode_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("instruction");
        QTest::newRow("vertex") << "skinning.vert" << "exp pos0";
        QTest::newRow("fragment") << "ribbons.frag" << "exp mrt0";
        QTest::newRow("compute") << "prefix_sum.comp" << "buffer_store_dword";
    }

    void printsRdnaCode() {
        QFETCH(QString, name);
        QFETCH(QString, instruction);
        const Finished finished = run({"isa", "--target", "navi21", example(name)});
        if (finished.status == 1 && finished.messages.contains(QRegularExpression("no (driver|target) here")) &&
            !qEnvironmentVariableIsSet("PHISCOPE_REQUIRE_RADV")) {
            QSKIP("no RADV here compiles offline");
        }
        QVERIFY2(finished.status == 0, qPrintable(finished.messages));
        QVERIFY(finished.output.contains(QRegularExpression("\\nVGPRs +[1-9]\\d* +[1-9]\\d*\\n")));
        QVERIFY(finished.output.contains(instruction));
        QVERIFY(finished.output.contains("s_endpgm"));
    }
};

PHISCOPE_TEST_SUITE(GpuCommandsTest)

} // namespace phiscope::cli

#include "gpu_commands_test.moc"
