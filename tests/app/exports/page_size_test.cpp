#include "tests/app/exports/page_fixture.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include "core/exports/page.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

namespace phiscope::test {

class PageSize : public QObject {
    Q_OBJECT

    PageFolder folder_;

    /// A page's data before it is compressed, which would hide how it grows.
    static QByteArray dataOf(const QString& page) {
        const QByteArray text = cli::contentOf(page);
        const qsizetype start = text.indexOf('>', text.indexOf("<script id=\"data\"")) + 1;
        // qUncompress wants a guess at the length first.
        return qUncompress(QByteArray("\0\1\0\0", 4) +
                           QByteArray::fromBase64(text.mid(start, text.indexOf('<', start) - start)));
    }

    /// About 40 instructions for each part. Each has a branch on a constant, so `fold` changes control flow in each.
    static QByteArray loopsOf(int parts) {
        const QByteArray loop =
            "for (int i = 0; i < 3; i++) { if (no > 0) x = x.yzwx; x = fract(sin(x) * 4375.8 + x.wxyz); }\n";
        return "int no = 0;\n" + loop.repeated(parts);
    }

    static QByteArray nestOf(int depth) {
        return QByteArray("while (x.x < 0.0) { x += 1.0;\n").repeated(depth) + QByteArray("}").repeated(depth);
    }

    QString straightLineOf(std::size_t instructions) {
        std::string body;
        for (std::size_t at = 0; at < instructions; ++at) {
            body += "OpStore %out %x\n";
        }
        return folder_.write("line.spvasm", QByteArray::fromStdString(assemblyWith(body + "OpReturn\n")));
    }

private slots:
    void growsInStepWithTheFunction_data() {
        QTest::addColumn<QByteArray>("small");
        QTest::addColumn<QByteArray>("fourTimesAsLarge");
        QTest::addColumn<QString>("passes");
        QTest::newRow("loops") << loopsOf(15) << loopsOf(60) << "promote,dce";
        QTest::newRow("loops whose control flow changes") << loopsOf(20) << loopsOf(80) << "promote,fold,cse,dce";
        QTest::newRow("switch") << switchOf(100) << switchOf(400) << "promote,dce";
        QTest::newRow("nest") << nestOf(25) << nestOf(100) << "promote,dce";
    }

    void growsInStepWithTheFunction() {
        QFETCH(const QByteArray, small);
        QFETCH(const QByteArray, fourTimesAsLarge);
        QFETCH(const QString, passes);
        const auto sizeOf = [&](const QByteArray& statements) {
            const QString shader =
                folder_.write(QString("%1.comp").arg(qHash(statements)), computeShaderOf(statements));
            return static_cast<double>(dataOf(folder_.pageOf(shader, {"--passes", passes})).size());
        };
        // Numbers take more digits as they grow.
        const double growth = sizeOf(fourTimesAsLarge) / sizeOf(small);
        QVERIFY2(growth > 1.5 && growth < 4.8, qPrintable(QString::number(growth)));
    }

    void mailsAShaderOf800InstructionsThatDrawsNoise() {
        const QByteArray source =
            "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { vec4 x = gl_FragCoord;\n" + loopsOf(20) +
            "color = vec4(x.xyz, 1.0); }\n";
        const QString page = folder_.pageOf(folder_.write("noise.frag", source));
        QVERIFY(QJsonDocument::fromJson(dataOf(page))["listing"]["ref"].toArray().size() >= 800);
        QVERIFY(cli::contentOf(page).contains("<img src=\"data:image/png"));
        QVERIFY2(QFileInfo(page).size() < 500'000, qPrintable(QString::number(QFileInfo(page).size())));
    }

    void leavesOutThePreviewOfVeryManyBlocks() {
        std::string body;
        for (int block = 0; block < 2'001; ++block) {
            body += "OpBranch %b" + std::to_string(block) + "\n%b" + std::to_string(block) + " = OpLabel\n";
        }
        const QByteArray assembly = QByteArray::fromStdString(assemblyWith(body + "OpReturn\n"));
        QVERIFY(
            cli::contentOf(folder_.pageOf(folder_.write("blocks.spvasm", assembly))).contains("more than 2000 blocks"));
    }

    void holdsOneStepOfAVeryLargeFunction() {
        const QString shader = straightLineOf(exports::mostInstructionsOfSteppedPage);
        const QJsonDocument data = QJsonDocument::fromJson(dataOf(folder_.pageOf(shader)));
        QVERIFY(data["notice"].toString().contains("at one step"));
        QCOMPARE(data["steps"]["about"].toArray().size(), 1);
    }

    void refusesAHugeFunction() {
        const cli::Finished finished =
            cli::run({"dump", straightLineOf(exports::mostInstructionsOfPage), "--format", "html"});
        QCOMPARE(finished.status, 1);
        QCOMPARE(finished.output, "");
        QVERIFY(finished.messages.contains("a web page holds at most"));
    }
};

PHISCOPE_TEST_SUITE(PageSize)

} // namespace phiscope::test

#include "page_size_test.moc"
