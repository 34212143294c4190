// What must survive a broken file, a second window and another program.

#include "app/document/editing.h"
#include "app/files/project.h"
#include "app/files/text_file.h"
#include "app/files/whole_file.h"
#include "app/window/banner.h"
#include "app/window/lesson_pane.h"
#include "app/window/project_commands.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "views/common/breakpoints.h"
#include "views/common/notes.h"
#include "views/graph/graph_pane.h"
#include "views/results/picture_board.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QAction>
#include <QDir>
#include <QStandardPaths>
#include <QTest>
#include <QToolButton>
#include <fmt/format.h>

namespace phiscope::test {
namespace {

const QByteArray twoStores = "#version 450\n"
                             "layout(location = 0) in vec2 uv;\n"
                             "layout(location = 0) out vec4 pixel;\n"
                             "void main() {\n"
                             "    float shade = 0.25;\n"
                             "    if (uv.x > 0.5) { pixel = vec4(uv.y); shade = 0.25; }\n"
                             "    pixel = vec4(shade + uv.x * 3.0);\n"
                             "}\n";

class NoteTaker : public WindowFixture {
public:
    views::Notes& notes() { return workspace().notes(); }
    views::SourceEditor& editor() { return view<views::SourcePane>("source").editor(); }

    std::vector<spirv::InstructionId> instructions(spv::Op opcode) {
        std::vector<spirv::InstructionId> found;
        for (std::size_t at = 0; at < workspace().module()->instructions().size(); ++at) {
            if (workspace().module()->instructions()[at].opcode() == opcode) {
                found.emplace_back(at);
            }
        }
        return found;
    }

    void note(spv::Op opcode, const std::string& text) {
        notes().setText(notes().open({instructions(opcode).at(0)}), text);
    }

    QString texts() {
        QStringList all;
        for (const report::Note& note : notes().stored()) {
            all << QString::fromStdString(note.text);
        }
        all.sort();
        return all.join(u',');
    }
};

QString dataFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation);
}

qsizetype childProcessCount() {
    const QByteArray mark = "\nPPid:\t" + QByteArray::number(QCoreApplication::applicationPid()) + '\n';
    return std::ranges::count_if(QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs), [&](const QString& process) {
        QFile status("/proc/" + process + "/status");
        return status.open(QIODevice::ReadOnly) && status.readAll().contains(mark);
    });
}

} // namespace

class LostWork : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { QDir(dataFolder()).removeRecursively(); }

    void anotherFileOpensAfterAPixelWasClicked() {
        WindowFixture ui;
        for (const char* next : {":/examples/swap.spvasm", ":/lessons/1-reading-spirv.md"}) {
            ui.open(":/examples/ribbons.frag");
            auto& board = ui.view<views::PictureBoard>("preview");
            ui.settle();
            QTest::mouseClick(&board, Qt::LeftButton, {}, board.pictureRect(0).center());
            ui.settle();
            ui.show("graph");
            ui.settle();
            QVERIFY(!ui.workspace().runPath().empty());
            ui.open(next);
            QVERIFY(ui.workspace().hasTranslation() && ui.workspace().runPath().empty());
        }
    }

    void noSignalReachesAViewInTheMiddleOfAChange() {
        using views::Workspace;
        Workspace workspace;
        workspace.setModule(example("ribbons.frag"));
        QStringList heard;
        connect(&workspace, &Workspace::translationChanged, this, [&] {
            workspace.setRunPath({});
            workspace.select(spirv::InstructionId(3));
        });
        const auto listen = [&](auto* sender, auto signal, const char* name) {
            connect(sender, signal, this, [&heard, name] { heard << name; });
        };
        listen(&workspace, &Workspace::runPathChanged, "path");
        listen(&workspace, &Workspace::selectionChanged, "selection");
        listen(&workspace.breakpoints(), &views::Breakpoints::changed, "breakpoints");
        listen(&workspace.notes(), &views::Notes::changed, "notes");
        listen(&workspace, &Workspace::translationChanged, "translation");
        workspace.setModule(example("swap.spvasm"));
        QCOMPARE(heard, (QStringList{"translation", "breakpoints", "notes", "path", "selection"}));
    }

    void noPaneHasLinesOfTheModuleBefore() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        const views::LineModel& lines = ui.lines("ssa").lines();
        QVERIFY(lines.lineCount() > 0);
        int linesMeanwhile = -1;
        connect(&ui.workspace(), &views::Workspace::moduleChanged, this, [&] { linesMeanwhile = lines.rowCount(); });
        ui.open(":/examples/swap.spvasm");
        QCOMPARE(linesMeanwhile, 0);
    }

    void notesComeBackWhenABrokenFileIsMended() {
        NoteTaker first;
        const QString path = first.write("a.frag", twoStores);
        first.open(path);
        first.note(spv::Op::OpFAdd, "old");
        QVERIFY(first.window().close());
        first.write("a.frag", twoStores + "oops");

        NoteTaker ui;
        ui.open(path);
        QVERIFY(!ui.workspace().module());
        ui.editor().replaceText(twoStores);
        ui.settle();
        QCOMPARE(ui.texts(), "old");
        ui.note(spv::Op::OpFMul, "new");
        ui.trigger("save");
        ui.open(":/examples/swap.spvasm");
        ui.open(path);
        QCOMPARE(ui.texts(), "new,old");
    }

    void aStoreThatCannotBeReadIsSetAside() {
        NoteTaker ui;
        const QString path = ui.write("a.frag", twoStores);
        ui.open(path);
        ui.note(spv::Op::OpFAdd, "precious");
        ui.open(":/examples/swap.spvasm");
        const QDir store(dataFolder() + "/notes");
        QVERIFY(QFile::resize(store.entryInfoList({"*.phiscope"}).at(0).filePath(), 500));
        ui.open(path);
        QVERIFY(ui.part<app::Banner>().message().contains("set aside"));
        QVERIFY(app::readShaderBytes(store.entryInfoList({"*.phiscope.2*"}).at(0).filePath()).contains("precious"));
    }

    void twoWindowsKeepEachOthersNotes() {
        NoteTaker one;
        NoteTaker two;
        const QString path = one.write("a.frag", twoStores);
        one.open(path);
        two.open(path);
        one.note(spv::Op::OpFAdd, "one");
        two.note(spv::Op::OpFMul, "two");
        one.window().projects().keepNotes();
        two.window().projects().keepNotes();
        QCOMPARE(two.texts(), "one,two");
        QTRY_COMPARE(one.texts(), "one,two");

        // What one removes stays removed, and what both reword is kept in both wordings.
        one.notes().remove(one.notes().find({one.instructions(spv::Op::OpFMul).at(0)}).value());
        one.note(spv::Op::OpFAdd, "uno");
        two.note(spv::Op::OpFAdd, "eins");
        one.window().projects().keepNotes();
        two.window().projects().keepNotes();
        two.open(path);
        QCOMPARE(two.texts(), "eins,uno");
    }

    void notesThatAreAlikeStayApart() {
        NoteTaker ui;
        ui.open(ui.write("a.frag", twoStores));
        const std::vector<spirv::InstructionId> stores = ui.instructions(spv::Op::OpStore);
        ui.notes().open({stores.at(0)});
        ui.notes().open({stores.at(2)});
        const std::vector<report::Note> both = ui.notes().stored();
        QCOMPARE(both[0].label, both[1].label);
        ui.notes().remove(1);
        ui.notes().take(both, ui.workspace().module());
        QCOMPARE(ui.notes().stored(), both);
    }

    void savingAsksWhenAnotherHasWrittenTheProject() {
        NoteTaker one;
        const QString path = one.pathOf("p.phiscope");
        one.open(one.write("a.frag", twoStores));
        one.window().projects().saveTo(path);
        NoteTaker two;
        two.open(path);
        two.note(spv::Op::OpFMul, "two");
        two.trigger("saveProject");
        const QByteArray theirs = app::readShaderBytes(path);

        one.note(spv::Op::OpFAdd, "one");
        one.answerMessageBox("Cancel");
        one.trigger("saveProject");
        QCOMPARE(app::readShaderBytes(path), theirs);
        one.answerMessageBox("Load it and add my notes");
        one.trigger("saveProject");
        QCOMPARE(one.texts(), "one,two");
        one.trigger("saveProject");
        QCOMPARE(app::loadShaderFile(path).project->notes.size(), 2U);

        one.write("p.phiscope", "something else");
        one.answerMessageBox("Save mine over it");
        one.trigger("saveProject");
        QCOMPARE(app::loadShaderFile(path).project->notes.size(), 2U);
    }

    void aFileReloadsWhenItsFolderIsBuiltAgain() {
        NoteTaker ui;
        const QDir root(ui.pathOf({}));
        QVERIFY(root.mkpath("build/shaders"));
        ui.open(ui.write("build/shaders/a.frag", twoStores));
        for (const QByteArray number : {"7.0", "9.0"}) {
            QVERIFY(number == "7.0" ? QDir(ui.pathOf("build")).removeRecursively() : QDir(root).rename("build", "old"));
            QTRY_VERIFY(ui.part<views::SourcePane>().notice().contains("no longer there"));
            QVERIFY(root.mkpath("build/shaders"));
            ui.write("build/shaders/a.frag", QByteArray(twoStores).replace("3.0", number));
            QTRY_VERIFY_WITH_TIMEOUT(ui.document().file().text.find(number.toStdString()) != std::string::npos, 60'000);
        }
    }

    void aValidationEndsWithItsFileAndWithItsWindow() {
        // The validator needs minutes for this.
        constexpr int depth = 1000;
        std::string body = "OpBranch %in0\n";
        for (int level = 0; level < depth; ++level) {
            body += fmt::format("%in{0} = OpLabel\nOpSelectionMerge %after{0} None\n"
                                "OpBranchConditional %p %in{1} %after{0}\n",
                                level, level + 1);
        }
        body += fmt::format("%in{} = OpLabel\n", depth);
        for (int level = depth - 1; level >= 0; --level) {
            body += fmt::format("OpBranch %after{0}\n%after{0} = OpLabel\n", level);
        }
        const QTemporaryDir folder;
        const QString path = folder.filePath("deep.spvasm");
        QCOMPARE(app::writeWholeFile(path, QByteArray::fromStdString(assemblyWith(body + "OpReturn"))), "");

        const qsizetype before = childProcessCount();
        auto document = std::make_unique<app::Document>();
        const auto startValidating = [&] {
            document->open(path);
            QTRY_VERIFY_WITH_TIMEOUT(document->validity() == app::Validity::Checking && childProcessCount() > before,
                                     60'000);
        };
        startValidating();
        document->open(":/examples/swap.spvasm");
        QTRY_VERIFY_WITH_TIMEOUT(document->validity() == app::Validity::Valid && childProcessCount() == before, 20'000);
        startValidating();
        document.reset();
        QCOMPARE(childProcessCount(), before);
    }

    void aLessonWorksAfterItsExercise() {
        {
            NoteTaker ui;
            ui.open(":/lessons/5-loops.md");
            while (ui.document().file().path != ":/lessons/rings.frag") {
                ui.trigger("nextPage");
            }
            ui.editor().replaceText(ui.editor().text().replace("glow += 0.15", ""));
            ui.settle();
            QVERIFY(ui.window().editing().hasUnsavedEdits());
        }
        NoteTaker ui;
        ui.window().editing().resume(app::KeptDraft::waiting().at(0));
        ui.settle();
        QVERIFY(!ui.editor().text().contains("glow += 0.15"));
        ui.open(":/lessons/2-graph-to-tree.md");
        QVERIFY(ui.editor().text().contains("glow += 0.15"));
        ui.open(":/lessons/5-loops.md");
        for (std::size_t page = 0; page < ui.part<app::LessonPane>().lesson().pages.size(); ++page) {
            QCOMPARE(ui.part<app::Banner>().message(), "");
            ui.trigger("nextPage");
        }
        QCOMPARE(app::KeptDraft::waiting().size(), 1U);
    }

    void aLessonsOrProjectsSettingsDoNotStick() {
        WindowFixture ui;
        const std::vector<std::string> own{"promote", "fold"};
        ui.document().setPasses(own);
        ui.document().setEnvironment("vulkan1.3");
        const QString shader = ui.write("a.frag", twoStores);
        const QString lesson =
            ui.write("l.md", "```phiscope\nshader: a.frag\npasses: none\noverlay: dominators\n```\nText\n");
        const app::Project project{.module = example("swap.spvasm"), .passes = {"dce"}, .environment = "nowhere"};
        for (const QString& borrowed : {lesson, ui.write("p.phiscope", app::writeProject(project))}) {
            ui.open(borrowed);
            QVERIFY(ui.document().passes() != own);
            ui.open(shader);
            QCOMPARE(ui.document().passes(), own);
            QCOMPARE(ui.document().environment(), "vulkan1.3");
            QVERIFY(!ui.part<views::GraphPane>().choice().overlays.dominators);
        }
    }

    void savingChangesOnlyTheEdit() {
        NoteTaker ui;
        const QByteArray original = "#version 450\r\n// a \xE2\x80\xA9 b \xE2\x80\xA8 c\r\r\nvoid main() {\n"
                                    "  float a = 1.0;\r{\r\n}\n{\r}\r\n  float b = 2.0;\n}";
        const QString path = ui.write("a.frag", original);
        ui.open(path);
        for (const char* number : {"1.0", "2.0"}) {
            QVERIFY(ui.editor().find(number));
            QTest::keyClicks(&ui.editor(), "5.5");
        }
        ui.settle();
        QVERIFY(!ui.workspace().isStale());
        ui.trigger("save");
        QCOMPARE(app::readShaderBytes(path), QByteArray(original).replace("1.0", "5.5").replace("2.0", "5.5"));

        QCOMPARE(app::encodeTextLike("a\nnew\nb\n", "a\rb\r"), "a\rnew\rb\r");
        QCOMPARE(app::encodeTextLike("a\nc\n", "a\r\nb\rc\n"), "a\r\nc\n");
        QCOMPARE(app::decodeText(app::encodeTextLike("a\n\nc", "a\rb\nc")), "a\n\nc");
    }
};

PHISCOPE_TEST_SUITE(LostWork)

} // namespace phiscope::test

#include "lost_work_test.moc"
