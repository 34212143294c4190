#include "app/files/shader_file.h"
#include "app/files/whole_file.h"
#include "core/spirv/module.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QFile>
#include <QStringEncoder>
#include <QTemporaryDir>
#include <QTest>
#include <QtEndian>

namespace phiscope::app {
namespace {

const char* const glsl = "#version 450\nlayout(location = 0) out float shade;\nvoid main() {\n    shade = 0.5;\n}\n";
const char* const assembly = "; Größe\nOpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

QByteArray bytesOf(const ShaderFile& file) {
    const auto words = file.module->words();
    return {reinterpret_cast<const char*>(words.data()), static_cast<qsizetype>(words.size_bytes())};
}

QByteArray binary() {
    return bytesOf(loadShader(glsl, "a.frag"));
}

QString firstMessage(const ShaderFile& file) {
    return QString::fromStdString(file.describe(file.diagnostics.at(0)));
}

} // namespace

class ShaderFileTest : public QObject {
    Q_OBJECT

private slots:
    void tellsTheFormatByContent() {
        QCOMPARE(loadShader(binary(), "a.frag").format, ShaderFormat::Binary);
        QCOMPARE(loadShader(assembly, "a.frag").format, ShaderFormat::Assembly);
        QCOMPARE(loadShader(glsl, "a.txt").format, ShaderFormat::Glsl);
    }

    void readsTheOtherByteOrder() {
        QByteArray swapped = binary();
        qbswap<4>(swapped.constData(), swapped.size() / 4, swapped.data());
        QCOMPARE(bytesOf(loadShader(swapped, "a.spv")), binary());
    }

    void readsTextHoweverItWasSaved() {
        for (const char* clean : {glsl, assembly}) {
            for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
                for (const char* lineEnd : {"\n", "\r\n", "\r"}) {
                    QStringEncoder encode(encoding, QStringConverter::Flag::WriteBom);
                    const ShaderFile file = loadShader(encode(QString(clean).replace("\n", lineEnd)), "a.frag");
                    QCOMPARE(file.text, std::string(clean));
                    QCOMPARE(bytesOf(file), bytesOf(loadShader(clean, "a.frag")));
                }
            }
        }
    }

    void readsTabsAndALastLineWithoutItsEnd() {
        const QByteArray typed = QByteArray(assembly).replace(' ', '\t').trimmed();
        QCOMPARE(bytesOf(loadShader(typed, "a")), bytesOf(loadShader(assembly, "a")));
    }

    void readsWordsAsPowerShellRedirectsThem() {
        QStringEncoder encode(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom);
        const ShaderFile file = loadShader(encode(QString(binary().toHex(' ')) + "\r\n"), "a.frag");
        QCOMPARE(file.format, ShaderFormat::Words);
        QCOMPARE(bytesOf(file), binary());
    }

    void givesAssemblyItsVersion() {
        const auto versionOf = [](const QByteArray& text) { return loadShader(text, "a").module->words()[1]; };
        QCOMPARE(versionOf(assembly), 0x10000U);
        QCOMPARE(versionOf(QByteArray("; Version: 1.4\n") + assembly), 0x10400U);
        QCOMPARE(versionOf(QByteArray("OpCapability GroupNonUniform\n") + assembly), 0x10300U);
    }

    void keepsTheNamesAndLinesOfGlslangsAssembly() {
        const ShaderFile file =
            loadShader(QByteArray("a.frag\n; SPIR-V\n") + assembly + "%real = OpTypeFloat 32", "a.txt");
        QVERIFY(file.module);
        QCOMPARE(file.module->name(file.module->instructions().back().result()), std::string_view("real"));
        QCOMPARE(file.module->lineOf(spirv::InstructionId(3)), 7U);
    }

    void labelsHlslWhateverItsName() {
        for (const char* semantic : {"SV_Target", "COLOR"}) {
            const ShaderFile file = loadShader(QByteArray("float4 main() : ") + semantic + " { return 1; }", "a.frag");
            QCOMPARE(file.format, ShaderFormat::Hlsl);
            QVERIFY(file.module);
            QVERIFY(firstMessage(file).startsWith("a.frag: warning: this HLSL went through glslang, not DXC"));
        }
        const ShaderFile warned = loadShader("\n[nonsense] float4 main() : SV_Target { return 1; }", "a.frag");
        QVERIFY(warned.module);
        QVERIFY2(firstMessage(warned).startsWith("a.frag:2: warning: "), qPrintable(firstMessage(warned)));
    }

    void namesTheCause_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        QTest::newRow("empty") << "a.spv" << QByteArray() << "a.spv:1: error: the file is empty";
        QTest::newRow("picture") << "a.frag" << QByteArray("\x89PNG\0\0", 6) << "a.frag:1: error: this is neither text";
        QTest::newRow("prose") << "-" << QByteArray("Dear reader") << "<stdin>:1: error: this is not a SPIR-V";
        const auto foreign = [](const char* row, const char* name, const QByteArray& bytes, const char* what) {
            QTest::newRow(row) << name << bytes << QString("%1:1: error: this is %2").arg(name, what);
        };
        foreign("DXIL", "a.cso", "DXBC" + QByteArray(28, 0) + "DXIL", "DXIL");
        foreign("DXIL listing", "a.txt", ";\n; Input signature:\n;\ntarget triple = \"dxil-ms-dx\"\n", "DXIL");
        foreign("DXBC", "a.spv", "DXBC" + QByteArray(28, 0) + "SHEX", "DXBC");
        foreign("WGSL by name", "a.wgsl", "const one = 1;", "WGSL");
        foreign("WGSL", "a.frag", "@fragment\nfn main() -> @location(0) vec4f { return vec4f(); }", "WGSL");
        foreign("Slang by name", "a.slang", "float4 main() : SV_Target { return 0; }", "Slang");
        foreign("Slang", "a.txt", "import lights;\nfloat4 main() : SV_Target { return 0; }", "Slang");
        foreign("RenderDoc", "a.txt", "SPIR-V 1.0 module, <id> bound of 9\nvoid main() { float4 a; }", "RenderDoc's");
        foreign("Godot", "a.txt", "shader_type spatial;\nvoid fragment() { ALBEDO = vec3(1); }", "Godot's");
        foreign("Unity", "a.shader", "Shader \"Flat\" { SubShader { Pass { } } }", "written for Unity");
        foreign("ReShade", "a.fx", "#include \"ReShade.fxh\"\nfloat4 f() : SV_Target { return 0; }", "a ReShade");
        foreign("ISF", "a.fs", "/*{ \"INPUTS\": [] }*/\nvoid main() { gl_FragColor = vec4(TIME); }", "an ISF");
        foreign("Sound", "a.glsl", "vec2 mainSound(int at, float time) { return vec2(time); }", "a Sound or Cubemap");
        foreign("Metal", "a.txt", "using namespace metal;\nfragment float4 f() { return 0; }", "the Metal");
        foreign("OpenCL C", "a.txt", "__kernel void f(__global float4* p) {}", "OpenCL C");
        foreign("glslang -H", "a.txt", "a.frag\n// Module Version 10000\n// Id's are bound by 6\n", "the listing");
        QTest::newRow("hex") << "a.h" << QByteArray("0x07230203, 0x10000,\n0xZ") << "a.h:2: error: '0xZ'";
        QTest::newRow("bare GLSL") << "a" << QByteArray("void main() {}")
                                   << "a:1: error: the shader's stage is not known";
        QTest::newRow("assembly") << "a" << QByteArray("OpCapability Shader\nOpNonsense\n") << "a:2: error: ";
        QTest::newRow("GLSL") << "a.frag" << QByteArray("#version 450\n\nnonsense;") << "a.frag:3: error: ";
    }

    void namesTheCause() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const ShaderFile file = loadShader(bytes, name);
        QVERIFY(!file.module);
        QCOMPARE(firstMessage(file).left(message.size()), message);
    }

    void locatesACutInsideTheFunction() {
        const QByteArray whole = binary();
        for (qsizetype lost = 1; lost <= 40; ++lost) {
            const ShaderFile file = loadShader(whole.chopped(lost), "a.spv");
            QVERIFY(hasError(file.diagnostics));
            QVERIFY2(file.diagnostics.front().line != 0, qPrintable(firstMessage(file)));
        }
    }

    void refusesWhatIsNoReadableFile() {
        const QTemporaryDir folder;
        QVERIFY(firstMessage(loadShaderFile(folder.path())).contains("this is a folder, not a shader: choose a file"));
        QVERIFY(firstMessage(loadShaderFile(folder.filePath("gone"))).contains("cannot open the file"));

        QFile huge(folder.filePath("huge.spv"));
        QVERIFY(huge.open(QIODevice::WriteOnly) && huge.resize(ShaderFile::maxBytes + 1));
        QVERIFY(firstMessage(loadShaderFile(huge.fileName())).endsWith("the limit of 256 MiB"));
    }

    void readsIncludesBesideTheShader() {
        const QTemporaryDir folder;
        QFile header(folder.filePath("main.h"));
        QVERIFY(header.open(QIODevice::WriteOnly) && header.write("void main() {}\r\n") > 0 && header.flush());
        QVERIFY(loadShader("#version 450\n#include \"main.h\"\n", folder.filePath("a.frag")).module);
    }

    void leavesALinkedFolderByItsRealParent() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkpath("far/lib") && QFile::link("far/lib", folder.filePath("lib")));
        QCOMPARE(writeWholeFile(folder.filePath("far/lib/a.h"), "#pragma once\n#include \"../x.h\"\n"), "");
        QCOMPARE(writeWholeFile(folder.filePath("far/x.h"), "void main() {}\n"), "");
        QCOMPARE(writeWholeFile(folder.filePath("x.h"), "#error the wrong one\n"), "");
        const ShaderFile file =
            loadShader("#version 450\n#include \"lib/a.h\"\n#include \"far/lib/a.h\"\n", folder.filePath("a.frag"));
        QVERIFY2(file.module, qPrintable(file.module ? "" : firstMessage(file)));
    }

    void tellsAPastedListingFromAShaderThatQuotesOne() {
        const QByteArray quoted = "/*\n" + QByteArray(assembly) + "*/\n";
        QCOMPARE(loadShader(glsl + quoted, "a.frag").format, ShaderFormat::Glsl);
        const ShaderFile report = loadShader(QByteArray(glsl) + "gives\n```\n" + assembly + "```\n", "a.txt");
        QCOMPARE(report.format, ShaderFormat::Assembly);
        QCOMPARE(bytesOf(report), bytesOf(loadShader(assembly, "a")));
    }

    void shadertoysExportCannotBeSavedOver() {
        const ShaderFile file = loadShader(
            R"({"Shader": {"renderpass": [{"code": "void mainImage(out vec4 c, vec2 p) { c = p.xyxy; }"}]}})",
            "a.json");
        QVERIFY(file.module && file.text.empty());
    }

    void pointsLaterMessagesAtTheGlsl() {
        const ShaderFile file = loadShader(glsl, "a.frag");
        const auto all = file.module->instructions();
        const spirv::InstructionId store(std::ranges::find(all, spv::Op::OpStore, &spirv::Instruction::opcode) -
                                         all.begin());
        QCOMPARE(file.describe(file.module->errorAt(store, "odd").diagnostic()), std::string("a.frag:4: error: odd"));
    }
};

PHISCOPE_TEST_SUITE(ShaderFileTest)

} // namespace phiscope::app

#include "shader_file_test.moc"
