#include "app/document/editing.h"
#include "core/ir/printer.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/graph/canvas.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QProcess>
#include <QPushButton>
#include <QResource>
#include <QSaveFile>
#include <QStandardPaths>
#include <QTest>
#include <QTextBlock>

#include <csignal>
#include <sys/resource.h>

namespace phiscope::test {
namespace {

const QByteArray shaderToEdit = "#version 450\n"
                                "layout(location = 0) in vec2 uv;\n"
                                "layout(location = 0) out vec4 pixel;\n"
                                "float halve(float x) {\n"
                                "    float y = x;\n"
                                "    if (x > 0.25) y = x * 0.5;\n"
                                "    return y;\n"
                                "}\n"
                                "void main() {\n"
                                "    pixel = vec4(halve(uv.x) + 0.125);\n"
                                "}\n";

QByteArray contentOfFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArray changed(QByteArray text, const char* from, const char* to) {
    return text.replace(from, to);
}

/// While it lasts, no file can grow past a few bytes.
class FullDisk {
public:
    FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit few{16, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &few);
    }
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

/// The window with its Source pane in front.
class EditingWindow : public WindowFixture {
public:
    views::SourcePane& pane() { return view<views::SourcePane>("source"); }
    views::SourceEditor& editor() { return pane().shownEditor(); }
    app::Editing& editing() { return window().editing(); }

    QString ssa() {
        return workspace().hasTranslation() ? QString::fromStdString(ir::toText(workspace().ir(), ir::Module::root()))
                                            : QString();
    }

    /// Selects the first occurrence of some text, and types over it.
    void retype(const QString& old, const QString& typed) {
        editor().setFocus();
        editor().moveCursor(QTextCursor::Start);
        QVERIFY(editor().find(old, QTextDocument::FindCaseSensitively));
        QTest::keyClicks(&editor(), typed);
        settle();
    }

    void clickLine(int line) {
        editor().reveal(line);
        const QRect place = editor().cursorRect(QTextCursor(editor().document()->findBlockByNumber(line - 1)));
        QTest::mouseClick(editor().viewport(), Qt::LeftButton, {}, place.center());
        settle();
    }

    void choose(const QString& text) {
        const auto buttons = pane().findChildren<QPushButton*>();
        const auto button = std::ranges::find(buttons, text, &QPushButton::text);
        QVERIFY2(button != buttons.end(), qPrintable(pane().notice()));
        (*button)->click();
        settle();
    }

    QString selectedValue() {
        const auto* value = std::get_if<ir::ValueId>(&workspace().selection());
        return value != nullptr ? QString::fromStdString(ir::valueName(workspace().ir(), *value)) : QString();
    }

    void showFunction(std::string_view name) {
        workspace().setFunction(workspace().translation().findFunction(name));
        settle();
    }

    QString functionName() {
        const spirv::Module& module = *workspace().module();
        return QString::fromStdString(std::string(module.name(module[workspace().function()].id)));
    }

    spv::Op selectedOpcode() {
        return (*workspace().module())[workspace().relatives().first<spirv::InstructionId>()].opcode();
    }
};

QByteArray binaryOf(const QByteArray& text, const QString& name) {
    const app::ShaderFile file = app::loadShader(text, name);
    const auto bytes = std::as_bytes(file.module->words());
    return {reinterpret_cast<const char*>(bytes.data()), static_cast<qsizetype>(bytes.size())};
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively(); }

    void letMeTrySomething() {
        EditingWindow ui;
        const QString path = ui.write("ribbons.frag", QResource(":/examples/ribbons.frag").uncompressedData());
        ui.open(path);
        ui.testModels();
        ui.retype("i < 24", "i < 12");
        QVERIFY(ui.ssa().contains("slt i.1, 12"));
        QVERIFY(!ui.workspace().isStale() && ui.editing().hasUnsavedEdits());

        ui.clickLine(13);
        QCOMPARE(ui.selectedOpcode(), spv::Op::OpStore);
        ui.retype("vec3(1.0, 0.5, 0.1)", "gold");
        QVERIFY(ui.workspace().isStale());
        QVERIFY(ui.window().findChild<app::Pane*>("graph")->findChild<QLabel*>("stale")->isVisible());
        QVERIFY(ui.ssa().contains("vec3(1.0, 0.5, 0.1)"));
        QCOMPARE(ui.editor().messages().at(0).line, 13U);
        QVERIFY(ui.editor().messages()[0].message.find("'gold' : undeclared") != std::string::npos);
        ui.screenshot("try-something");

        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!ui.workspace().isStale() && ui.editor().messages().empty());
        ui.press(Qt::Key_S, Qt::ControlModifier);

        QCOMPARE(contentOfFile(path),
                 changed(QResource(":/examples/ribbons.frag").uncompressedData(), "i < 24", "i < 12"));
        QVERIFY(!ui.editing().hasUnsavedEdits());
    }

    void hlslAndAssemblyAreEditedToo() {
        EditingWindow ui;
        ui.open(ui.write("a.hlsl", "float4 PSMain(float2 uv : TEXCOORD0) : SV_Target {\n"
                                   "    return uv.x > 0.5 ? float4(uv, 0.375, 1) : 0;\n}\n"));
        ui.retype("0.375", "0.625");
        QVERIFY2(ui.ssa().contains("0.625"), qPrintable(ui.ssa()));
        ui.retype("uv.x", "vu.x");
        QCOMPARE(ui.editor().messages().at(0).line, 2U);

        ui.open(":/examples/swap.spvasm");
        ui.retype("OpPhi", "OpFee");
        QVERIFY(ui.workspace().isStale());
        QVERIFY(ui.editor().lineText(static_cast<int>(ui.editor().messages().at(0).line)).contains("OpFee"));
    }

    void aFileThatNeverCompiledIsMended() {
        EditingWindow ui;
        ui.open(ui.write("a.frag", changed(shaderToEdit, "return y", "return z")));
        QCOMPARE(ui.editor().cursorLine(), 7);
        ui.retype("return z", "return w");
        QVERIFY(ui.editor().messages().at(0).message.find("'w'") != std::string::npos);
        ui.retype("return w", "return y");
        QVERIFY(ui.workspace().hasTranslation() && ui.editor().messages().empty());
    }

    void aChangeOnDiskKeepsThePlace_data() {
        QTest::addColumn<bool>("isBinary");
        QTest::newRow("text") << false;
        QTest::newRow("binary") << true;
    }

    void aChangeOnDiskKeepsThePlace() {
        QFETCH(bool, isBinary);
        const auto stored = [&](const QByteArray& text) { return isBinary ? binaryOf(text, "a.frag") : text; };
        EditingWindow ui;
        const QString name = isBinary ? "a.spv" : "a.frag";
        const QString path = ui.write(name, stored(shaderToEdit));
        ui.open(path);
        const trace::History& history = ui.workspace().history();
        const auto placed = std::ranges::find(history.steps, trace::StepKind::WalkPlacePhi, &trace::Step::kind);
        ui.workspace().seek(trace::StepId(static_cast<std::size_t>(placed - history.steps.begin())));
        ui.workspace().select(placed->value);
        ui.settle();
        const QString phi = ui.selectedValue();
        auto& canvas = ui.view<views::GraphCanvas>("graph");
        canvas.setZoom(1.5);

        QByteArray text = changed(shaderToEdit, "float halve", "float twice(float x) { return x + x; }\nfloat halve");
        text = changed(changed(text, "uv.x", "twice(uv.x)"), "    float y", "    float first = sin(x);\n    float y");
        for (const char* constant : {"0.375", "0.625", "0.875"}) {
            // Each replaces the file by a rename, which ends any watch on the one before.
            QSaveFile file(path);
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(stored(changed(text, "0.25", constant))) > 0 &&
                    file.commit());
            QTRY_VERIFY(ui.ssa().contains(constant));
            ui.settle();
            QVERIFY(ui.functionName().startsWith("halve"));
            QCOMPARE(ui.workspace().history()[ui.workspace().step()].kind, trace::StepKind::WalkPlacePhi);
            QCOMPARE(ui.selectedValue(), phi);
            QCOMPARE(canvas.zoom(), 1.5);
            QVERIFY(ui.editor().text().contains(constant));
        }
        QVERIFY(QFile::remove(path));
        QTRY_VERIFY(ui.pane().notice().contains("no longer there"));
        ui.write(name, stored(shaderToEdit));
        QTRY_VERIFY(ui.ssa().contains("0.25"));
        QCOMPARE(ui.pane().notice(), "");
    }

    void aChangedIncludeReloadsAndIsShown() {
        EditingWindow ui;
        ui.write("gain.glsl", "float gain(float x) {\n    return x * 3.5;\n}\n");
        ui.open(ui.write("a.frag", changed(changed(shaderToEdit, "void main", "#include \"gain.glsl\"\nvoid main"),
                                           "uv.x", "gain(uv.x)")));
        ui.write("gain.glsl", "float gain(float x) {\n    return x * 4.5;\n}\n");
        QTRY_VERIFY(ui.ssa().contains("4.5"));
        ui.showFunction("gain");
        ui.click("ssa", "4.5");
        QVERIFY(ui.editor().isReadOnly() && ui.editor().lineText(2).contains("4.5"));
        QVERIFY(ui.editor().marks().contains(2));
    }

    void aReloadNeverTakesUnsavedEdits() {
        EditingWindow ui;
        const QString path = ui.write("a.frag", shaderToEdit);
        ui.open(path);
        ui.retype("0.125", "0.75");
        ui.trigger("reload");
        QVERIFY(ui.ssa().contains("0.75"));
        const QByteArray theirs = changed(shaderToEdit, "0.125", "0.875");
        ui.write("a.frag", theirs);
        QTRY_VERIFY(ui.pane().notice().contains("changed on disk"));
        ui.trigger("save");
        QCOMPARE(contentOfFile(path), theirs);
        ui.choose("Load the file");
        QVERIFY(ui.ssa().contains("0.875") && !ui.editing().hasUnsavedEdits());
        ui.trigger("undo");
        QVERIFY(ui.ssa().contains("0.75") && ui.editing().hasUnsavedEdits());
        ui.write("a.frag", shaderToEdit);
        QTRY_VERIFY(ui.pane().notice().contains("changed on disk"));
        ui.choose("Save mine over it");
        QCOMPARE(contentOfFile(path), changed(shaderToEdit, "0.125", "0.75"));
    }

    void editsOutliveAnotherFileACloseAndTheirOwnFile() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("a.frag");
        {
            EditingWindow ui;
            QVERIFY(QFile::copy(ui.write("a.frag", shaderToEdit), path));
            ui.open(path);
            ui.retype("0.125", "0.75");
            ui.open(":/examples/sunset.frag");
            QVERIFY(!ui.editing().hasUnsavedEdits());
            ui.open(path);
            QVERIFY(ui.ssa().contains("0.75"));
            QTest::keyClicks(&ui.editor(), "/* last */");
            QVERIFY(ui.window().close());
        }
        QVERIFY(QFile::remove(path));
        EditingWindow ui;
        ui.editing().resume(app::KeptDraft::waiting().at(0));
        ui.settle();
        QVERIFY(ui.editor().text().contains("/* last */") && ui.ssa().contains("0.75"));
        QVERIFY(app::KeptDraft::waiting().empty());
        ui.trigger("discardEdits");

        QCOMPARE(ui.editor().text(), shaderToEdit);
        ui.open(":/examples/sunset.frag");
        QVERIFY(app::KeptDraft::waiting().empty());
    }

    /// It runs itself again, and that process types and is killed.
    void editsOutliveACrash() {
        const char* const variable = "PHISCOPE_TEST_CRASH_DATA";
        EditingWindow ui;
        if (qEnvironmentVariableIsSet(variable)) {
            qputenv("XDG_DATA_HOME", qgetenv(variable));
            ui.open(":/examples/ribbons.frag");
            ui.retype("i < 24", "i < 12");
            std::raise(SIGKILL);
        }
        QProcess victim;
        victim.setEnvironment(QProcess::systemEnvironment()
                              << QString(variable) + '=' + qEnvironmentVariable("XDG_DATA_HOME"));
        victim.start(QCoreApplication::applicationFilePath(), {"EditingTest", "editsOutliveACrash"});
        QVERIFY(victim.waitForFinished(-1));
        QCOMPARE(victim.exitStatus(), QProcess::CrashExit);
        ui.open(":/examples/ribbons.frag");
        QVERIFY(ui.editor().text().contains("i < 12") && ui.workspace().isStale());
        ui.choose("Translate");
        QVERIFY(ui.ssa().contains("slt i.1, 12") && !ui.workspace().isStale());
    }

    void savingChangesOnlyWhatWasEdited_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("CRLF and a mark") << "\xEF\xBB\xBF" + changed(shaderToEdit, "\n", "\r\n");

        QTest::newRow("a non-breaking space") << shaderToEdit + "/* \xC2\xA0 */\n\n";
    }

    void savingChangesOnlyWhatWasEdited() {
        QFETCH(QByteArray, bytes);
        EditingWindow ui;
        const QString path = ui.write("a.frag", bytes);
        ui.open(path);
        ui.retype("0.125", "0.75");
        QVERIFY(!ui.editing().saveAs(path + "/not a folder/b.frag"));
        QVERIFY(ui.pane().notice().contains("Cannot save") && ui.editing().hasUnsavedEdits());
        QVERIFY(ui.editing().saveAs(path + ".frag"));
        QCOMPARE(contentOfFile(path + ".frag"), changed(bytes, "0.125", "0.75"));
        QCOMPARE(contentOfFile(path), bytes);
        QCOMPARE(ui.window().windowTitle(), "a.frag.frag");
    }

    void aFullDiskKeepsTheFileAndTheEdits() {
        EditingWindow ui;
        const QString path = ui.write("a.frag", shaderToEdit);
        ui.open(path);
        ui.retype("0.125", "0.75");
        QCOMPARE(ui.editing().keepEdits(), "");
        const auto [isSaved, whyNotKept] = [&] {
            const FullDisk full;
            return std::pair(ui.editing().saveAs(path), ui.editing().keepEdits());
        }();
        QVERIFY(!isSaved && ui.editing().hasUnsavedEdits());
        QVERIFY2(ui.pane().notice().contains("File too large"), qPrintable(ui.pane().notice()));
        QVERIFY2(whyNotKept.contains("File too large"), qPrintable(whyNotKept));
        QCOMPARE(contentOfFile(path), shaderToEdit);
        QVERIFY(ui.editing().saveAs(path));
        QCOMPARE(contentOfFile(path), changed(shaderToEdit, "0.125", "0.75"));
    }

    void savingNeverLosesBytesOfAnotherEncoding() {
        EditingWindow ui;
        const QByteArray latin = shaderToEdit + "/* caf\xE9 */";
        const QString path = ui.write("a.frag", latin);
        ui.open(path);
        ui.retype("0.125", "0.75");
        QVERIFY(ui.ssa().contains("0.75"));
        ui.trigger("save");
        QVERIFY2(ui.pane().notice().contains("not UTF-8"), qPrintable(ui.pane().notice()));
        QCOMPARE(contentOfFile(path), latin);
        QVERIFY(ui.editing().saveAs(path + ".frag"));
    }

    void linesLeadToTheViewsAndBackWhileStale() {
        EditingWindow ui;
        ui.open(ui.write("a.frag", shaderToEdit));
        ui.editor().setFocus();
        ui.editor().placeCursor(2);
        QTest::keyClicks(&ui.editor(), "oops");
        ui.press(Qt::Key_Return);
        QVERIFY(ui.workspace().isStale());
        ui.clickLine(8);
        QVERIFY(ui.functionName().startsWith("halve"));
        ui.showFunction("main");
        ui.click("ssa", "0.125");
        QCOMPARE(ui.editor().marks().size(), 1U);
        QCOMPARE(ui.editor().marks().begin()->first, 11);
    }

    void aBinaryLinksToItsSource_data() {
        QTest::addColumn<QString>("preamble");
        QTest::addColumn<QString>("line");
        const QString text = "\"first\nsecond\nthi\"";
        QTest::newRow("OpSource") << "%file = OpString \"a.frag\"\nOpSource GLSL 450 %file " + text +
                                         "\nOpSourceContinued \"rd\""
                                  << "OpLine %file 3 0";
        QTest::newRow("a file beside it") << "%file = OpString \"/elsewhere/beside.frag\"" << "OpLine %file 3 0";
        QTest::newRow("debug information")
            << "%file = OpString \"a.frag\"\n%text = OpString " + text +
                   "\n%rest = OpString \"rd\"\n"
                   "%source = OpExtInst %void %debug DebugSource %file %text\n%more = OpExtInst %void %debug "
                   "DebugSourceContinued %rest"
            << "%at = OpExtInst %void %debug DebugLine %source %three %three %three %three";
    }

    void aBinaryLinksToItsSource() {
        QFETCH(QString, preamble);
        QFETCH(QString, line);
        const QString assembly = "OpCapability Shader\n%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n"
                                 "OpMemoryModel Logical GLSL450\n%void = OpTypeVoid\n%uint = OpTypeInt 32 0\n"
                                 "%three = OpConstant %uint 3\n%signature = OpTypeFunction %void\n" +
                                 preamble + "\n%main = OpFunction %void None %signature\n%entry = OpLabel\n" + line +
                                 "\n%sum = OpIAdd %uint %three %three\nOpReturn\nOpFunctionEnd\n";
        EditingWindow ui;
        ui.write("beside.frag", "first\nsecond\nthird");
        ui.open(ui.write("a.spv", binaryOf(assembly.toUtf8(), "a.spvasm")));
        QCOMPARE(ui.editor().text(), "first\nsecond\nthird");
        QVERIFY(ui.editor().isReadOnly() && !ui.action("saveAs").isEnabled());
        ui.clickLine(3);
        QCOMPARE(ui.selectedOpcode(), spv::Op::OpIAdd);
        ui.clickLine(1);
        QVERIFY(ui.editor().marks().empty());
        ui.click("listing", "OpIAdd");
        QVERIFY(ui.editor().marks().contains(3));
    }

    void colourFollowsACommentThatIsOpenedAbove() {
        EditingWindow ui;
        ui.open(ui.write("a.frag", shaderToEdit));
        const auto inkOfReturn = [&] {
            ui.editor().viewport()->repaint();
            return ui.editor()
                .document()
                ->findBlockByNumber(6)
                .layout()
                ->formats()
                .value(0)
                .format.foreground()
                .color();
        };
        ui.editor().placeCursor(1);
        QCOMPARE(inkOfReturn(), views::toColor(ui.workspace().palette().ink(text::Style::Keyword)));
        ui.retype("float y", "/*");
        QCOMPARE(inkOfReturn(), views::toColor(ui.workspace().palette().ink(text::Style::Comment)));
    }
};

PHISCOPE_TEST_SUITE(EditingTest)

} // namespace phiscope::test

#include "editing_test.moc"
