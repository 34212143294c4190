#include "tests/app/cli_process.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

namespace phiscope::cli {
namespace {

/// `body` is line 6 of a compute shader of 64.
Finished runOnBody(QStringList arguments, const QByteArray& body) {
    return run(arguments << "-" << "--stage" << "comp",
               "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"
               "layout(local_size_x = 64) in; layout(binding = 0) buffer W { uint w[]; };\n"
               "layout(push_constant) uniform P { uint pick; }; shared uint s[64];\n"
               "void main() { uint l = gl_LocalInvocationIndex;\n" +
                   body + "\n}\n");
}

} // namespace

class LintCommandTest : public QObject {
    Q_OBJECT

private slots:
    void itsStatusTellsFindingsFromBadInput() {
        const Finished clean = runOnBody({"lint"}, "s[l] = l; barrier(); w[l] = s[63 - l];");
        QCOMPARE(clean.output, "");
        QCOMPARE(clean.messages,
                 "No findings. 1 entry point was run, with guesses for any inputs that were not given.\n");
        QCOMPARE(runOnBody({"lint", "--json"}, "").messages, "");
        QCOMPARE(clean.status, 0);
        const Finished racy = runOnBody({"lint"}, "s[l] = l; w[l] = s[63 - l];");
        QVERIFY2(racy.output.startsWith("<stdin>:6: warning: ") && racy.output.endsWith(" [race]\n"), racy.bytes);
        QCOMPARE(racy.messages, "");
        QCOMPARE(racy.status, 1);
        QCOMPARE(runOnBody({"lint"}, "not GLSL").status, 3);
        QCOMPARE(run({"lint", "no-such-file.spv"}).status, 3);
        QCOMPARE(runOnBody({"lint", "--subgroup-size", "12"}, "").status, 2);
    }

    void aGuessMakesANoteAndAnInputAFinding() {
        const QByteArray body = "uint a[2] = {1, 2}; w[l] = a[pick + 2];";
        const Finished guessed = runOnBody({"lint"}, body);
        QVERIFY2(guessed.output.startsWith("<stdin>:6: note: ") && guessed.output.contains("guessed"), guessed.bytes);
        QCOMPARE(guessed.status, 0);
        QCOMPARE(runOnBody({"lint", "--strict"}, body).status, 1);

        const Finished given = runOnBody({"lint", "--json", "--set", "pick=3"}, body);
        const QJsonObject finding = QJsonDocument::fromJson(given.bytes)["findings"][0].toObject();
        QCOMPARE(finding["kind"], "out-of-range");
        QCOMPARE(finding["line"], 6);
        QCOMPARE(finding["guessed"], false);
        QCOMPARE(given.status, 1);
    }

    void runTakesTheSizeOfASubgroup() {
        for (const QString size : {"4", "64"}) {
            const Finished done = runOnBody({"run", "--subgroup-size", size, "--buffer", "0:0=0"},
                                            "uint sum = subgroupAdd(1); if (l == 0) w[0] = sum;");
            QCOMPARE(done.output, QString("0:0=%1\n").arg(size));
        }
        QCOMPARE(runOnBody({"run", "--subgroup-size", "8", "--on", "gpu"}, "").status, 2);
    }
};

PHISCOPE_TEST_SUITE(LintCommandTest)

} // namespace phiscope::cli

#include "lint_command_test.moc"
