// The input forms and the compile options, as they reach the command line and the window.

#include "app/document/editing.h"
#include "app/window/banner.h"
#include "core/ir/printer.h"
#include "core/spirv/tools.h"
#include "tests/app/cli_process.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDir>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QTest>

namespace phiscope::test {
namespace {

const QByteArray needsOptions = "#version 450\n#include \"words.h\"\nvoid main() { words[0] = SEED + OFFSET; }\n";
const QByteArray includedText = "layout(binding = 0) buffer Words { uint words[]; };\nconst uint OFFSET = 100;\n";

QString writeIn(const QTemporaryDir& folder, const QString& name, const QByteArray& content) {
    QFile file(folder.filePath(name));
    const bool written =
        QDir().mkpath(QFileInfo(file).path()) && file.open(QFile::WriteOnly) && file.write(content) == content.size();
    return written ? file.fileName() : QString();
}

QByteArray emittedBinary() {
    return cli::run({"emit", sourcePath("tests/cases/phi-swap-in-loop.spvasm"), "-o", "-"}).bytes;
}

QByteArray disassembled(const QByteArray& binary, std::uint32_t options) {
    spirv::ToolsText text;
    spvBinaryToText(spirv::ToolsContext().get(), reinterpret_cast<const spirv::Word*>(binary.constData()),
                    static_cast<std::size_t>(binary.size()) / sizeof(spirv::Word), options, text.out(), nullptr);
    return text ? QByteArray(text->str) : QByteArray();
}

QString bannerOf(WindowFixture& fixture) {
    return fixture.window().findChild<app::Banner*>()->message();
}

void paste(WindowFixture& fixture, const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    fixture.trigger("openClipboard");
}

} // namespace

class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void hexOnStandardInputDumpsAsItsBinary() {
        const QByteArray binary = emittedBinary();
        const cli::Finished fromHex = cli::run({"dump", "-"}, binary.toHex(' '));
        QCOMPARE(fromHex.status, 0);
        QCOMPARE(fromHex.output, cli::run({"dump", "-"}, binary).output);
    }

    void assemblyRunsAsItsBinary_data() {
        QTest::addColumn<QByteArray>("text");
        const QByteArray binary = emittedBinary();
        const auto row = [&](const char* name, std::uint32_t options) {
            QTest::newRow(name) << disassembled(binary, options);
        };
        constexpr auto usual = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
        row("spirv-dis", usual);
        row("spirv-dis --raw-id --no-indent", 0);
        row("spirv-dis --comment --offsets",
            usual | SPV_BINARY_TO_TEXT_OPTION_COMMENT | SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET);
        // DXC's -Zi quotes the source, whose lines may look like comments or like instructions.
        const QByteArray quotedSource = "%file = OpString \"C:\\\\a b.hlsl\"\n"
                                        "OpSource HLSL 600 %file \"#include \\\"a.h\\\"\n; OpNop\n%x = OpNop\"\n";
        QByteArray fromDxc = disassembled(binary, usual);
        fromDxc.insert(fromDxc.indexOf('\n', fromDxc.indexOf("OpExecutionMode")) + 1, quotedSource);
        QTest::newRow("dxc -spirv -Zi -Fc") << fromDxc.replace("\n", "\r\n");
    }

    void assemblyRunsAsItsBinary() {
        QFETCH(QByteArray, text);
        const QStringList command{"run", "-", "--buffer", "0:0=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"};
        const cli::Finished finished = cli::run(command, text);
        QCOMPARE(finished.messages, "");
        QCOMPARE(finished.output, cli::run(command, emittedBinary()).output);
    }

    void colouredAssemblySaysSo() {
        const cli::Finished finished =
            cli::run({"dump", "-"}, disassembled(emittedBinary(), SPV_BINARY_TO_TEXT_OPTION_COLOR));
        QCOMPARE(finished.status, 1);
        QVERIFY2(finished.messages.contains("colour codes"), qPrintable(finished.messages));
    }

    void assemblyKeepsItsNamesInEveryView() {
        const QString path = sourcePath("tests/cases/phi-swap-in-loop.spvasm");
        for (const char* view : {"listing", "cf", "phi", "ssa"}) {
            const char* name = view == std::string_view("cf") ? "latch" : "acc_next";
            QVERIFY2(cli::run({"dump", path, "--view", view}).output.contains(name), view);
        }
    }

    void commandsTakeCompileOptions() {
        const QTemporaryDir folder;
        const QString shader = writeIn(folder, "мои шейдеры/着色器 1.txt", needsOptions);
        const QString headers =
            QDir::current().relativeFilePath(QFileInfo(writeIn(folder, "en tête/words.h", includedText)).path());
        const cli::Finished finished =
            cli::run({"run", "-DSEED=7", "-I", headers, shader, "--stage", "comp", "--buffer", "0:0=0"});
        QCOMPARE(finished.messages, "");
        QCOMPARE(finished.output, "0:0=107\n");
        QVERIFY(cli::run({"stats", shader, "--stage", "comp"}).messages.contains("or in an include folder (-I)"));
        QCOMPARE(cli::run({"stats", shader, "--stage", "pixel"}).status, 2);
        QCOMPARE(cli::run({"stats", shader, "-D", "7=SEED"}).status, 2);
    }

    void aFolderWithNoShaderSaysSo() {
        const QTemporaryDir folder;
        writeIn(folder, "notes.txt", "nothing");
        const cli::Finished finished = cli::run({"stats", folder.path()});
        QCOMPARE(finished.status, 1);
        QVERIFY(finished.messages.startsWith(folder.path() + ": error: there is no shader in this folder"));
    }

    void aShadertoyShaderDrawsTheRightWayUp() {
        const cli::Finished finished =
            cli::run({"render", "-", "-o", "-", "--size", "64x32"},
                     "void mainImage(out vec4 c, vec2 p) { c = vec4(step(iMouse.xy, p), iResolution.x / 255.0, 0); }");
        QCOMPARE(finished.status, 0);
        const QImage picture = QImage::fromData(finished.bytes);
        QCOMPARE(picture.pixel(60, 2), qRgb(255, 255, 64));
        QCOMPARE(picture.pixel(2, 30), qRgb(0, 0, 64));
    }

    void pastedGlslGetsTheStageThatItsTextSuggests() {
        WindowFixture fixture;
        using enum spv::ExecutionModel;
        for (const auto& [name, stage] :
             {std::pair("quilt.frag", Fragment), {"skinning.vert", Vertex}, {"prefix_sum.comp", GLCompute}}) {
            paste(fixture, app::readShaderBytes(QString(":/examples/") + name));
            QCOMPARE(fixture.workspace().module()->entryPoints().front().model, stage);
        }
    }

    void theClipboardOpensInAnyForm() {
        WindowFixture fixture;
        const std::pair<QString, app::ShaderFormat> forms[] = {
            {emittedBinary().toHex(), app::ShaderFormat::Words},
            {"OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450", app::ShaderFormat::Assembly},
            {"void mainImage(out vec4 c, vec2 p) { c = vec4(sin(iTime)); }", app::ShaderFormat::Glsl},
            {"float4 main() : SV_Target { return 1; }", app::ShaderFormat::Hlsl}};
        for (const auto& [text, format] : forms) {
            paste(fixture, text);
            QCOMPARE(fixture.document().file().format, format);
            QCOMPARE(fixture.document().validity(), app::Validity::Valid);
            QVERIFY(!fixture.window().editing().hasFile());
        }
        QVERIFY(bannerOf(fixture).contains("not DXC"));

        paste(fixture, "Dear reader");
        QVERIFY(bannerOf(fixture).startsWith("<clipboard>:1: error: this is not"));
        paste(fixture, " ");
        QVERIFY(bannerOf(fixture).startsWith("The clipboard holds no text"));
        QCOMPARE(fixture.document().file().format, app::ShaderFormat::Hlsl);

        const QString path = fixture.write("copied.spv", emittedBinary());
        auto copied = std::make_unique<QMimeData>();
        copied->setUrls({QUrl::fromLocalFile(path)});
        QGuiApplication::clipboard()->setMimeData(copied.release());
        fixture.trigger("openClipboard");
        QCOMPARE(fixture.document().file().path, path);
    }

    void theWindowSetsCompileOptions() {
        WindowFixture fixture;
        const QString headers = QFileInfo(fixture.write("words.h", includedText)).path();
        fixture.open(fixture.write("nameless.glsl", needsOptions));
        QVERIFY(bannerOf(fixture).contains("File > Compile options"));

        fixture.trigger("compileOptions");
        auto* dialog = fixture.window().findChild<QDialog*>();
        dialog->findChild<QComboBox*>()->setCurrentText("compute");
        dialog->findChild<QPlainTextEdit*>("includeFolders")->setPlainText(headers);
        dialog->findChild<QPlainTextEdit*>("defines")->setPlainText("SEED 7");
        dialog->accept();
        QVERIFY(dialog->isVisible());
        dialog->findChild<QPlainTextEdit*>("defines")->setPlainText("SEED=7\n");
        dialog->accept();
        fixture.settle();
        QCOMPARE(bannerOf(fixture), "");
        QVERIFY(QString::fromStdString(ir::toText(fixture.workspace().ir(), ir::Module::root())).contains("107"));

        fixture.open(":/examples/julia.frag");
        QVERIFY(fixture.document().file().options == source::CompileOptions());
    }
};

PHISCOPE_TEST_SUITE(InputsTest)

} // namespace phiscope::test

#include "inputs_test.moc"
