#include "app/document/editing.h"
#include "app/window/banner.h"
#include "app/window/project_commands.h"
#include "core/gpu/reflect/shader.h"
#include "tests/app/cli_process.h"
#include "tests/app/exports/awkward_text.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/common/breakpoints.h"
#include "views/common/notes.h"
#include "views/common/print_ref.h"
#include "views/graph/graph_pane.h"
#include "views/preview/preview_pane.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QHelpEvent>
#include <QLabel>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>

namespace phiscope::test {

class Projects : public QObject {
    Q_OBJECT

    QByteArray stripes_ = app::readShaderBytes(":/lessons/stripes.frag");
    QString formatOne_ = sourcePath("tests/app/window/format-1.phiscope");

    static void writeNote(WindowFixture& ui, const QString& text, Qt::KeyboardModifiers more = {}) {
        ui.press(Qt::Key_N, Qt::ControlModifier | more);
        QTest::keyClicks(QApplication::focusWidget(), text);
        ui.press(Qt::Key_Return, Qt::ControlModifier);
    }

    static QString targetOf(WindowFixture& ui, std::size_t note) {
        const views::Workspace& workspace = ui.workspace();
        return QString::fromStdString(
            report::describeTarget(workspace.translation(), workspace.listing(), workspace.notes().all().at(note)));
    }

private slots:
    void aProjectRoundTripsWhole() {
        WindowFixture ui;
        ui.document().setPasses({"promote", "fold", "dce"});
        ui.open(ui.write("ribbons.frag", app::readShaderBytes(":/examples/ribbons.frag")));
        ui.document().setEnvironment("vulkan1.2");
        ui.click("ssa", "color.1");
        writeNote(ui, "the \"loop\" phi");
        ui.show("graph");
        ui.screenshot("notes");
        ui.workspace().seek(ui.workspace().translated()->phiSteps.front());
        writeNote(ui, "first placed", Qt::ShiftModifier);
        ui.click("tree", "switch %");
        ui.trigger("bookmark");
        ui.workspace().breakpoints().add("place phi");
        ui.workspace().breakpoints().add("OpSwitch");
        ui.workspace().breakpoints().setOn(1, false);
        ui.click("listing", "%tint = OpVariable");
        ui.trigger("follow");
        ui.trigger("frontiers");
        gpu::Inputs inputs{.time = 2.5, .mesh = gpu::scene::Mesh::Sphere};
        inputs.values[{gpu::InputKind::PushConstant, {}, 4}] = {0.25, -3};
        inputs.textures[{gpu::InputKind::Texture, {1, 2}}] =
            std::make_shared<gpu::Picture>(gpu::Picture{2, 1, {{1, 2, 3, 4}, {5, 6, 7, 255}}});
        inputs.vertexShader = gpu::Shader(example("skinning.vert")->words());
        ui.part<views::PreviewPane>().setInputs(inputs);
        ui.answerFileDialog(ui.pathOf("work"));
        ui.trigger("saveProject");
        const QByteArray saved = app::readShaderBytes(ui.pathOf("work.phiscope"));
        const trace::StepId step = ui.workspace().step();

        WindowFixture other;
        other.open(ui.pathOf("work.phiscope"));
        QCOMPARE(other.workspace().step(), step);
        QCOMPARE(other.workspace().selection(), ui.workspace().selection());
        QCOMPARE(other.workspace().notes().stored(), ui.workspace().notes().stored());
        QCOMPARE(other.workspace().breakpoints().steps(), ui.workspace().breakpoints().steps());
        QCOMPARE(other.part<views::GraphPane>().mode(), graph::Mode::Textbook);
        QCOMPARE(*other.part<views::PreviewPane>().inputs().textures.begin()->second, *inputs.textures.begin()->second);
        QVERIFY(other.part<views::SourcePane>().hasText());
        QFile::remove(ui.pathOf("work.phiscope"));
        other.trigger("save");
        QCOMPARE(app::readShaderBytes(ui.pathOf("work.phiscope")), saved);

        views::LineView& notes = other.lines("notes");
        const QPoint point = notes.bringIntoSight(other.lineWith("notes", "switch"), "switch");
        QContextMenuEvent menu(QContextMenuEvent::Mouse, point, notes.viewport()->mapToGlobal(point));
        QApplication::sendEvent(notes.viewport(), &menu);
        QApplication::activePopupWidget()->close();
        other.trigger("bookmark");
        QCOMPARE(other.workspace().notes().all().size(), 2U);
        QCOMPARE(other.window().windowTitle(), "work.phiscope (notes not saved)");
    }

    void aFileOfFormatOneOpensWhole() {
        WindowFixture ui;
        ui.open(formatOne_);
        QCOMPARE(ui.document().passes(), (std::vector<std::string>{"promote", "fold", "dce"}));
        QCOMPARE(ui.document().environment(), "vulkan1.2");
        QVERIFY(targetOf(ui, 0).startsWith("color.1: vec3 = phi"));
        QVERIFY(targetOf(ui, 1).endsWith("place phi"));
        QVERIFY(targetOf(ui, 2).startsWith("switch %"));
        QCOMPARE(ui.workspace().notes().all()[1].target.step, ui.workspace().step());
        QCOMPARE(ui.workspace().breakpoints().all().size(), 2U);
        QCOMPARE(ui.part<views::PreviewPane>().inputs().time, 2.5);
        QVERIFY(views::printRef(ui.workspace(), ui.workspace().selection()).text().starts_with("%tint = OpVariable"));
    }

    void everyCommandReadsAProject() {
        WindowFixture ui;
        ui.open(ui.write("stripes.frag", stripes_));
        ui.trigger("noPasses");
        ui.window().projects().saveTo(ui.pathOf("p.phiscope"));
        const QString project = ui.pathOf("p.phiscope");
        for (const QStringList& command : QList<QStringList>{{"dump"},
                                                             {"emit", "-o", "-"},
                                                             {"stats"},
                                                             {"render", "-o", "-"},
                                                             {"verify"},
                                                             {"why", "shade"},
                                                             {"diff", project}}) {
            QCOMPARE(cli::run(command.first(1) << project << command.mid(1)).status, 0);
        }
        QVERIFY(!cli::run({"dump", project}).output.contains("= phi"));
        QVERIFY(cli::run({"dump", project, "--passes", "promote"}).output.contains("= phi"));
        const QString compute = ui.write("compute.phiscope", app::writeProject(awkwardProject()));
        QCOMPARE(cli::run({"run", compute, "--buffer", "0:0=1,7"}).output, "0:0=7,7\n");
    }

    void aNewerOrDamagedFileIsRefusedAndOneFromWindowsIsNot() {
        const QByteArray clean = app::readShaderBytes(formatOne_);
        const auto messageFor = [](const QByteArray& bytes) {
            const app::ShaderFile file = app::loadShader(bytes, "a.phiscope");
            return file.module ? QString() : QString::fromStdString(file.describe(file.diagnostics.front()));
        };
        QVERIFY(messageFor(QByteArray(clean).replace("\"version\": 1", "\"version\": 3"))
                    .contains("format version 3, and phiscope"));
        QVERIFY(messageFor(clean.left(clean.indexOf("\"environment\"")))
                    .startsWith("a.phiscope:8: error: the project file is damaged: it breaks off"));
        QVERIFY(messageFor(clean.chopped(200)).size() < 200);
        const qsizetype words = clean.indexOf("\"words\"");
        for (const QByteArray& broken : {clean.left(words + 2000), QByteArray(clean).insert(words + 2000, '\n')}) {
            QVERIFY2(messageFor(broken).size() < 200, qPrintable(messageFor(broken)));
        }
        const qsizetype orphan = clean.lastIndexOf("\"orphan\": false");
        QCOMPARE(messageFor(QByteArray(clean).replace(orphan, 15, "\"orphan\": 0")),
                 QString("a.phiscope:%1: error: the project file is damaged: 'notes[2].orphan' should be true or false")
                     .arg(clean.left(orphan).count('\n') + 1));
        QVERIFY(messageFor(QByteArray(clean).insert(words + 20, '!')).contains("'module.words' should be base64"));
        QVERIFY(messageFor("{\"format\":" + QByteArray(100'000, '[')).contains("nests deeper"));
        QVERIFY(messageFor(QByteArray(clean).replace("\"notes\"", "\"motes\"")).contains("'notes' is missing"));
        QVERIFY(messageFor(QByteArray(clean).replace("\"fold\"", "\"mould\"")).contains("mould"));
        QCOMPARE(messageFor("\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n")), "");
    }

    void notesSurviveOtherPassesAndSayWhenTheirAnchorIsGone() {
        WindowFixture ui;
        ui.open(ui.write("stripes.frag", stripes_));
        ui.click("ssa", "phi");
        writeNote(ui, "here");
        ui.workspace().seek(ui.workspace().translated()->phiSteps.front());
        writeNote(ui, "now", Qt::ShiftModifier);
        const QString step = targetOf(ui, 1);
        ui.trigger("allPasses");
        QVERIFY(targetOf(ui, 0).contains("= phi"));
        QVERIFY(targetOf(ui, 1) != step && targetOf(ui, 1).endsWith("place phi"));
        ui.trigger("noPasses");
        QVERIFY(ui.textOf("notes").front().contains("gone from this translation: shade.3"));
        QCOMPARE(ui.textOf("notes")[1], "here");
        ui.trigger("defaultPasses");
        QCOMPARE(targetOf(ui, 1), step);
    }

    void notesFollowEditsAndComeBackUnsaved() {
        WindowFixture ui;
        const QString path = ui.write("stripes.frag", stripes_);
        ui.open(path);
        ui.click("listing", "OpFAdd");
        writeNote(ui, "brighter");
        const auto edit = [&](const QByteArray& from, const QByteArray& to) {
            ui.part<views::SourcePane>().editor().replaceText(QByteArray(stripes_).replace(from, to));
            ui.settle();
        };
        edit("shade + 0.5", "1.0");
        QVERIFY(targetOf(ui, 0).startsWith("gone"));
        edit("uv.y * 0.5", "sin(uv.y) * cos(uv.x)");
        QVERIFY(targetOf(ui, 0).contains("OpFAdd"));
        ui.trigger("save");
        ui.open(":/examples/sunset.frag");
        QVERIFY(ui.workspace().notes().all().empty());
        ui.open(path);
        QVERIFY(targetOf(ui, 0).contains("OpFAdd"));
        QCOMPARE(ui.workspace().notes().all()[0].note.text, "brighter");
    }

    void aNoteOnTheLastStepFollowsAnEditThatRemovesMostSteps() {
        WindowFixture ui;
        ui.open(ui.write("quilt.frag", app::readShaderBytes(":/examples/quilt.frag")));
        writeNote(ui, "the end", Qt::ShiftModifier);
        ui.part<views::SourcePane>().editor().replaceText("#version 450\nvoid main() {}");
        ui.settle();
        QCOMPARE(ui.workspace().notes().all().at(0).target.step, ui.workspace().history().lastStep());
        QVERIFY(ui.textOf("notes").front().endsWith(": finish"));
    }

    void noLabelOrToolTipTakesTheUsersTextForMarkup() {
        WindowFixture ui;
        ui.open(ui.write("<b>x.phiscope", app::writeProject(awkwardProject())));
        ui.click("ssa", "phi");
        ui.trigger("predict");
        ui.trigger("save");
        ui.workspace().seek(ui.workspace().history().lastStep());
        int shown = 0;
        const auto check = [&](const QString& text, bool isRich) {
            QVERIFY2(!isRich || (!text.contains("<b onclick") && !text.contains("<b>x")), qPrintable(text));
            shown +=
                (isRich ? QTextDocumentFragment::fromHtml(text).toPlainText() : text).contains("</script><b") ? 1 : 0;
        };
        for (const QWidget* widget : ui.window().findChildren<QWidget*>()) {
            check(widget->toolTip(), true);
            if (const auto* label = qobject_cast<const QLabel*>(widget)) {
                check(label->text(), label->textFormat() != Qt::PlainText);
            }
        }
        QVERIFY(shown >= 2);
        views::LineView& listing = ui.lines("listing");
        const QPoint point = listing.bringIntoSight(ui.lineWith("listing", "%join = OpLabel"), "OpLabel");
        QHelpEvent hover(QEvent::ToolTip, point, listing.viewport()->mapToGlobal(point));
        QApplication::sendEvent(listing.viewport(), &hover);
        QCOMPARE(QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText(), QString::fromUtf8(awkwardText));
    }
};

PHISCOPE_TEST_SUITE(Projects)

} // namespace phiscope::test

#include "project_test.moc"
