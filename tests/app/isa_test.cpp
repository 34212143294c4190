#include "tests/app/cli_process.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>
#include <nlohmann/json.hpp>

namespace phiscope::cli {

class IsaTest : public QObject {
    Q_OBJECT

    /// A fragment shader whose third line sets `o` from `x`.
    QString writeShader(const QString& name, const QByteArray& expression) const {
        const QString path = folder_.filePath(name);
        QFile file(path);
        if (QFileInfo(path).dir().mkpath(".") && file.open(QFile::WriteOnly)) {
            file.write("#version 450\nlayout(location = 0) in vec4 x; layout(location = 0) out vec4 o; void main() {\n"
                       "vec4 made = " +
                       expression + ";\no = made; }\n");
        }
        return path;
    }

    QTemporaryDir folder_;

private slots:
    void printsLinkedInstructionsAsJson() {
        const QString path = writeShader("one.frag", "sqrt(x)");
        const Finished finished =
            run({"isa", path, "--backend", "llvm", "--target", "navi31", "--wave", "64", "--json"});
        QCOMPARE(finished.status, 0);
        const auto json = nlohmann::json::parse(finished.bytes.toStdString());
        QVERIFY(json["target"] == "gfx1100" && json["wave"] == 64 && json["units"]["transcendental"] == 4);
        for (const auto& instruction : json["instructions"]) {
            QVERIFY(instruction["unit"] != "transcendental" ||
                    (instruction["line"] == 3 && instruction["spirv"].is_number()));
        }
        // No driver has a target of this name.
        QVERIFY(run({"isa", path, "--target", "gfx1035"}).output.contains("not a driver's"));
        QVERIFY(run({"why", path, "made.1"}).output.contains("gfx1030    v_sqrt_f32"));
    }

    void ranksAFolderAndNamesWhatFails() {
        writeShader("many/cheap.frag", "x");
        writeShader("many/deep/dear.frag", "tan(x)");
        writeShader("many/broken.frag", "y");
        const Finished finished = run({"isa", folder_.filePath("many"), "--sort", "cost", "-j", "2"});
        QCOMPARE(finished.status, 3);
        const QStringList rows = finished.output.split('\n');
        QVERIFY(rows.at(1).endsWith("dear.frag") && rows.at(2).endsWith("cheap.frag") &&
                rows.at(3).contains("broken.frag: "));
    }

    void failsOnARegressionBetweenTrees() {
        for (const QString tree : {"old", "new"}) {
            writeShader(tree + "/same.frag", "x * x");
            writeShader(tree + "/changed.frag", tree == "old" ? "x" : "tan(x)");
        }
        writeShader("new/fresh.frag", "x");
        const Finished worse = run({"isa", folder_.filePath("new"), "--against", folder_.filePath("old")});
        QCOMPARE(worse.status, 1);
        QVERIFY2(worse.output.contains("changed.frag: dearer: estimate") &&
                     worse.output.contains("vec4 made = tan(x);") &&
                     worse.output.endsWith("1 added, 1 dearer, 1 same\n"),
                 qPrintable(worse.output));
        const Finished better = run(
            {"isa", folder_.filePath("old/changed.frag"), "--against", folder_.filePath("new/changed.frag"), "--json"});
        QCOMPARE(better.status, 0);
        QVERIFY(nlohmann::json::parse(better.bytes.toStdString())["shaders"][0]["verdict"] == "cheaper");
    }

    void refusesWrongUsage() {
        const QString path = writeShader("usage.frag", "x");
        QVERIFY(run({"isa", path, "--backend", "llvm", "--target", "vega10"}).messages.contains("gfx1030 (navi21)"));
        QCOMPARE(run({"isa", path, "--backend", "llvm", "--original"}).status, 2);
        QCOMPARE(run({"isa", path, "--against", folder_.path()}).status, 2);
        QCOMPARE(run({"isa", path, "--against", path, "--tolerance", "much"}).status, 2);
    }

    void runsOnTheHost() {
        const Finished finished =
            run({"run", "-", "--stage", "comp", "--on", "llvm", "--buffer", "0:0=6,7"},
                "#version 450\nlayout(binding = 0) buffer B { uint a, b; }; void main() { a *= b; }");
        QCOMPARE(finished.output, "0:0=42,7\n");
    }
};

PHISCOPE_TEST_SUITE(IsaTest)

} // namespace phiscope::cli

#include "isa_test.moc"
