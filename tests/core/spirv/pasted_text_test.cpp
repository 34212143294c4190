#include "core/spirv/assemble.h"
#include "core/spirv/pasted_text.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTest>

#include <algorithm>
#include <functional>

namespace phiscope::spirv {
namespace {

/// With a blank line, a comment, and a string of several lines that names an opcode.
QString cleanListing() {
    return "; SPIR-V\n" + QString::fromStdString(test::assemblyWith("\nOpStore %out %y ; to OpLoad later\nOpReturn"))
                              .replace("OpDecorate %words", "%file = OpString \"a.comp\"\n"
                                                            "OpSource GLSL 450 %file \"// no OpPhi\nvoid main() {}\"\n"
                                                            "OpDecorate %words")
                              .trimmed();
}

QString eachLine(const std::function<QString(const QString&, int)>& wrap) {
    QStringList lines;
    for (const QString& line : cleanListing().split('\n')) {
        lines += wrap(line, static_cast<int>(lines.size()) + 1);
    }
    return lines.join('\n');
}

QString refusalOfPaste(const QString& text) {
    try {
        assemble(text.toStdString());
        return {};
    } catch (const Error& error) {
        return QString::fromStdString(formatDiagnostic("f", error.diagnostic()));
    }
}

int lineHolding(const QString& text, const char* part) {
    return static_cast<int>(text.left(text.lastIndexOf(part)).count('\n')) + 1;
}

} // namespace

class PastedTextTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheModuleOfTheCleanListing_data() {
        QTest::addColumn<QString>("text");
        const QString clean = cleanListing();
        QTest::newRow("fenced") << "It fails on this:\n\n```spirv\n" + clean + "\n```\nThe OpStore is wrong, I think.";
        QTest::newRow("after a message") << "error: line 9: bad\n  %5 = OpLabel\n\n" + clean;
        QTest::newRow("before a message") << clean + "\nerror: line 9: bad\n  %5 = OpLabel\n";
        QTest::newRow("raw string") << "const char* text = R\"(\n" + clean + "\n)\";";
        QTest::newRow("no-break spaces") << QString(clean).replace(" %", "\u00A0%");
        QTest::newRow("entities") << QString(clean).replace('"', "&quot;");
        QTest::newRow("curly quotes") << QString(clean).replace("\"main\"", "\u201Cmain\u201D");
        QTest::newRow("quoted") << eachLine([](const QString& line, int) { return "> >" + line; });
        QTest::newRow("backticks") << eachLine([](const QString& line, int) { return '`' + line + '`'; });
        QTest::newRow("numbered") << eachLine(
            [](const QString& line, int number) { return QString("%1:").arg(number, 3) + line; });
        QTest::newRow("log") << eachLine([](const QString& line, int number) {
            return QString("[12:00:%1.5] D shader(%2):").arg(number).arg(number * 7) + line;
        });
        QTest::newRow("comment") << eachLine([](const QString& line, int) { return "//" + line; });
        QTest::newRow("added file") << eachLine([](const QString& line, int) { return '+' + line; });
        QTest::newRow("string literals") << eachLine(
            [](QString line, int) { return "\t\"" + line.replace('"', "\\\"") + "\\n\""; });
    }

    void givesTheModuleOfTheCleanListing() {
        QFETCH(QString, text);
        QVERIFY(holdsInstructions(text.toStdString()));
        QCOMPARE(refusalOfPaste(text), "");
        const Module module = assemble(text.toStdString());
        const Module clean = assemble(cleanListing().toStdString());
        QVERIFY(std::ranges::equal(module.words(), clean.words()));
        QCOMPARE(module.lineOf(InstructionId(module.instructions().size() - 1)), lineHolding(text, "OpFunctionEnd"));
    }

    void namesWhatItCannotTake() {
        const QString clean = cleanListing();
        const QString fragment = clean.mid(clean.indexOf("%main = OpFunction"));
        for (const QString& text : {fragment, "```\n" + fragment + "\n```"}) {
            QVERIFY2(
                refusalOfPaste(text).contains("a fragment of a module: it has no OpCapability or OpMemoryModel, and "
                                              "never defines %void, %signature"),
                qPrintable(refusalOfPaste(text)));
        }
        const QString elided = QString(clean).replace("%bool = OpTypeBool", "[...]");
        QVERIFY(refusalOfPaste(elided).startsWith(
            QString("f:%1: error: this is a fragment").arg(lineHolding(elided, "[...]"))));
        QVERIFY(refusalOfPaste("Before:\n" + clean + "\nAfter:\n" + clean).contains("two modules"));
        const QString diff =
            eachLine([](const QString& line, int) { return ' ' + line; }).replace(" OpStore", "-OpStore");
        QVERIFY(refusalOfPaste(diff).contains("this is a diff"));
    }

    void aMistypedLineIsNotTakenForProse() {
        for (const char* line : {"OpCapability Shader", "OpStore %out", "OpFunctionEnd"}) {
            for (const char* fence : {"", "```\n"}) {
                const QString text =
                    fence +
                    QString("OpCapability Matrix\n" + cleanListing().mid(9)).replace(line, QString(line).toLower());
                QVERIFY2(refusalOfPaste(text).startsWith(
                             QString("f:%1: error").arg(lineHolding(text, qPrintable(QString(line).toLower())))),
                         qPrintable(line + refusalOfPaste(text)));
            }
        }
    }
};

PHISCOPE_TEST_SUITE(PastedTextTest)

} // namespace phiscope::spirv

#include "pasted_text_test.moc"
