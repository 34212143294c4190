#include "core/spirv/word_text.h"
#include "tests/support/suite.h"

#include <QTest>

namespace phiscope::spirv {
namespace {

/// A header, a capability, a string of 60 letters that are all hex digits, and one instruction more.
std::vector<Word> sampleWords() {
    std::vector<Word> words{0x07230203, 0x00010000, 0, 2, 0, 0x00020011, 1, 0x00120007, 1};
    words.insert(words.end(), 15, 0x62616261);
    words.insert(words.end(), {0, 0x00030003, 2, 0xFFFFFFFE});
    return words;
}

QByteArray sampleBytes() {
    const std::vector<Word> words = sampleWords();
    return {reinterpret_cast<const char*>(words.data()), static_cast<qsizetype>(words.size() * sizeof(Word))};
}

QString eachWord(const char* format) {
    QString text;
    for (const Word word : sampleWords()) {
        text += QString::asprintf(format, word);
    }
    return text;
}

template <typename Byte = std::uint8_t>
QString eachByte(const char* format) {
    QString text;
    for (const char byte : sampleBytes()) {
        text += QString::asprintf(format, static_cast<Byte>(byte));
    }
    return text;
}

const QString hexdumpOutput = "00000000  03 02 23 07 00 00 01 00  00 00 00 00 02 00 00 00  |..#.............|\n"
                              "00000010  00 00 00 00 11 00 02 00  01 00 00 00 07 00 12 00  |................|\n"
                              "00000020  01 00 00 00 61 62 61 62  61 62 61 62 61 62 61 62  |....abababababab|\n"
                              "00000030  61 62 61 62 61 62 61 62  61 62 61 62 61 62 61 62  |abababababababab|\n"
                              "*\n"
                              "00000060  00 00 00 00 03 00 03 00  02 00 00 00 fe ff ff ff  |................|\n"
                              "00000070\n";

const QString xxdOutput = "$ xxd a.spv\n"
                          "00000000: 0302 2307 0000 0100 0000 0000 0200 0000  ..#.............\n"
                          "00000010: 0000 0000 1100 0200 0100 0000 0700 1200  ................\n"
                          "00000020: 0100 0000 6162 6162 6162 6162 6162 6162  ....abababababab\n"
                          "00000030: 6162 6162 6162 6162 6162 6162 6162 6162  abababababababab\n"
                          "00000040: 6162 6162 6162 6162 6162 6162 6162 6162  abababababababab\n"
                          "00000050: 6162 6162 6162 6162 6162 6162 6162 6162  abababababababab\n"
                          "00000060: 0000 0000 0300 0300 0200 0000 feff ffff  ................\n";

const QString odOutput = "0000000 0203 0723 0000 0001 0000 0000 0002 0000\n"
                         "0000020 0000 0000 0011 0002 0001 0000 0007 0012\n"
                         "0000040 0001 0000 6261 6261 6261 6261 6261 6261\n"
                         "0000060 6261 6261 6261 6261 6261 6261 6261 6261\n"
                         "*\n"
                         "0000140 0000 0000 0003 0003 0002 0000 fffe ffff\n"
                         "0000160\n";

QString errorIn(const QString& text) {
    try {
        readWordText(text.toStdString());
        return {};
    } catch (const Error& error) {
        return QString::fromStdString(formatDiagnostic("f", error.diagnostic()));
    }
}

} // namespace

class WordTextTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheBinary_data() {
        QTest::addColumn<QString>("text");
        const auto row = [](const char* name, const QString& text) { QTest::newRow(name) << text; };
        row("glslang -x", "\t// 1116.6.0\n\t" + eachWord("0x%08x,").chopped(1));
        row("glslang --vn",
            "\t// 1116.6.0\n\t #pragma once\nconst uint32_t spv32[] = {\n" + eachWord("0x%08x,") + "};");
        row("xxd -i", "unsigned char a_spv[] = {\n" + eachByte("0x%02x, ") + "\n};\nunsigned int a_spv_len = 112;\n");
        row("dxc -Fh", "#if 0\n; SPIR-V\n#endif\nconst unsigned char g_main[] = {" + eachByte("%u,") + "};");
        row("under its source", "/*\n#version 450\n*/\nuint32_t a[28] = {" + eachWord("0X%XU, /* 1 */ ") + "};");
        row("Rust", "const A: [u32; 28] = [" + eachWord("0x%x_u32, ") + "];");
        row("signed words", "[" + eachWord("%d, ") + "]");
        row("signed bytes", "byte[] a = {" + eachByte<std::int8_t>("%d, ") + "};");
        row("bare words", eachWord("%08X\n"));
        row("bare bytes", eachByte("%02x "));
        row("xxd -p", QString(sampleBytes().toHex()).insert(60, '\n'));
        row("xxd", xxdOutput);
        row("hexdump -C", hexdumpOutput);
        row("od -x", odOutput);
    }

    void givesTheBinary() {
        QFETCH(QString, text);
        const std::optional<Module> module = readWordText(text.toStdString());
        QVERIFY(module);
        QVERIFY(module->problems().empty());
        QCOMPARE(writeBinary(*module), sampleWords());
    }

    void leavesOtherTextAlone() {
        for (const char* text : {"", "Dear reader", "1, 2, 3, 4, 5, 6, 7, 8", "if (0x07230203 == word) {}", "/*",
                                 "#version 450\nconst uint header[] = {0x07230203, 0x00010000};"}) {
            QVERIFY2(!readWordText(text), text);
        }
    }

    void locatesWhatIsWrong() {
        QCOMPARE(errorIn("{0x07230203, 0x10000,\n\n0x1g}"),
                 "f:3: error: '0x1g' is not a 32-bit word, as the numbers before it are");
        QVERIFY(errorIn("3, 2, 35, 7, 0, 0, 1, 0,\n256").startsWith("f:2: error: '256' is not a byte"));
        QVERIFY(errorIn("03022307\n0000010").startsWith("f:2: error: '0000010' is not whole bytes"));
        QVERIFY(errorIn("03022307\n*\n").contains("with -v"));
        QVERIFY(errorIn(eachByte("%d,") + "0").contains("not a whole number of words"));
    }

    void asksWhichOfTwoModules() {
        const QString array = "{" + eachWord("%u,") + "};\n";
        QVERIFY(errorIn(array + array).startsWith("f:2: error: a second module starts here"));
    }

    void noticesALostRow() {
        QVERIFY(errorIn(QString(hexdumpOutput).remove("*\n")).startsWith("f:5: error: '00000060' is not the offset"));
        QVERIFY(errorIn(QString(hexdumpOutput).replace("00000060", "ffffffff60")).startsWith("f:6: error: "));
    }
};

PHISCOPE_TEST_SUITE(WordTextTest)

} // namespace phiscope::spirv

#include "word_text_test.moc"
