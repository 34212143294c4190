#include "app/files/project.h"
#include "app/window/chain_commands.h"
#include "app/window/command_palette.h"
#include "app/window/layouts.h"
#include "app/window/project_commands.h"
#include "core/spirv/validate.h"
#include "tests/app/cli_process.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/planted.h"
#include "tests/support/suite.h"
#include "views/common/styled_painter.h"
#include "views/compare/both_runs_pane.h"
#include "views/compare/chain_session.h"
#include "views/compare/chain_timeline.h"
#include "views/compare/compare_pane.h"
#include "views/compare/finding_pane.h"
#include "views/compare/reduction_pane.h"
#include "views/compare/results_pane.h"
#include "views/preview/preview_pane.h"
#include "views/results/buffer_model.h"
#include "views/results/picture_board.h"

#include <QDir>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTest>
#include <QTimer>
#include <QTreeWidget>

namespace phiscope::test {
namespace {

using views::BothRunsPane;
using views::ChainSession;
using views::FindingPane;
using views::ReductionPane;

constexpr std::size_t faultyStage = 7;

QByteArray binaryOf(const spirv::Module& module) {
    return {reinterpret_cast<const char*>(module.words().data()), static_cast<qsizetype>(module.words().size_bytes())};
}

/// Writes the dumps of a compiler whose eighth stage swaps the operands of a subtraction, and returns where that is.
spirv::InstructionId writeDumps(const WindowFixture& ui) {
    const std::vector<blame::Step> steps = blame::optimiserSteps(
        "--merge-return --inline-entry-points-exhaustive --convert-local-access-chains --eliminate-local-single-block "
        "--eliminate-local-single-store --ssa-rewrite --eliminate-dead-code-aggressive --ccp --redundancy-elimination "
        "--vector-dce --merge-blocks --eliminate-dead-const --compact-ids");
    QDir(ui.pathOf({})).mkpath("dumps");
    ModulePointer module = example("julia.frag");
    ui.write("dumps/1-julia.spv", binaryOf(*module));
    spirv::InstructionId planted;
    for (std::size_t stage = 1; stage <= steps.size(); ++stage) {
        module = steps[stage - 1].run(*module, {});
        if (stage == faultyStage) {
            const auto swapOperands = [](std::vector<spirv::Word>& words) { std::swap(words[3], words[4]); };
            const Planted faulty = plant(*module, spv::Op::OpFSub, swapOperands, 1);
            module = faulty.module;
            planted = faulty.instruction;
        }
        const QString pass = QString::fromStdString(steps[stage - 1].name).section("--", -1);
        ui.write(QString("dumps/%1-%2.spv").arg(stage + 1).arg(pass), binaryOf(*module));
    }
    return planted;
}

/// A compiler that runs a line of `sh` on `$1` and `$2`, and notes each run in `runs`.
QString compilerThat(const WindowFixture& ui, const QByteArray& line) {
    const QString script = ui.write("compiler.sh", "echo >>\"$(dirname \"$0\")/runs\"\n" + line + '\n');
    return QString("sh '%1' {in} {out}").arg(script);
}

QString subtractingCompiler(const WindowFixture& ui) {
    return compilerThat(ui, R"(spirv-dis --raw-id "$1" | sed s/OpIAdd/OpISub/ >"$2")");
}

QString sumsShader(const WindowFixture& ui) {
    return ui.write("sums.comp", R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { uint bias; uint data[]; };
void main() {
    uint at = gl_GlobalInvocationID.x;
    uint twice = data[at] * 2u;
    uint mixed = (twice ^ (at << 3)) & 1023u;
    data[at] = at > 1u ? mixed + bias : mixed | 5u;
})");
}

void typeIntoForm(WindowFixture& ui, const QString& field, const QString& text) {
    ui.trigger("findMiscompile");
    auto& edit = *ui.window().findChild<QLineEdit*>(field);
    QVERIFY(edit.isVisible());
    edit.setText(text);
    QTest::keyClick(&edit, Qt::Key_Return);
}

void clickButton(WindowFixture& ui, const QString& name) {
    auto& button = *ui.window().findChild<QPushButton*>(name);
    QVERIFY2(button.isVisible() && button.isEnabled(), qPrintable(name));
    QTest::mouseClick(&button, Qt::LeftButton);
}

QString headlineIn(WindowFixture& ui) {
    return ui.part<FindingPane>().headline();
}

} // namespace

class MiscompileTest : public QObject {
    Q_OBJECT

private slots:
    void goesFromDumpsWithAPlantedFaultToASavedReport() {
        WindowFixture ui;
        ui.testModels();
        const spirv::InstructionId planted = writeDumps(ui);
        ui.window().openWithoutFile();
        ui.settle();
        const QList<QPushButton*> ways = ui.window().findChildren<QPushButton*>("wayIn");
        QTest::mouseClick(*std::ranges::find(ways, "Find a miscompile", &QPushButton::accessibleName), Qt::LeftButton);
        QCOMPARE(ui.window().layouts().current(), app::Layout::Compare);
        ui.screenshot("miscompile-start");
        ui.answerFileDialog(ui.pathOf("dumps"));
        clickButton(ui, "chooseFolder");
        ui.settle();

        const ChainSession& session = ui.part<ChainSession>();
        QCOMPARE(session.linkCount(), 14U);
        QVERIFY2(session.finding(), qPrintable(headlineIn(ui)));
        QCOMPARE(session.current(), faultyStage);
        QCOMPARE(session.finding()->suspects.at(0).instruction, planted);
        const QString id = QString("%%1").arg((*session.link(faultyStage).module)[planted].result());
        QVERIFY2(headlineIn(ui).startsWith("≠ The first wrong module is 8-eliminate-dead-code-aggressive.spv.\n" + id +
                                           " is "),
                 qPrintable(headlineIn(ui)));
        QVERIFY(ui.textOf("finding").join('\n').contains("z.x * z.x - z.y * z.y"));
        const std::vector<views::Tile>& tiles = ui.view<views::PictureBoard>("results").tiles();
        QVERIFY(tiles.size() == 3 && tiles[0].image != tiles[1].image);

        // Both runs stand at the subtraction, where one has the other's value with its sign turned.
        const BothRunsPane& runs = ui.part<BothRunsPane>();
        QVERIFY(runs.isVisible());
        const auto valueOn = [&](compare::Side side) { return runs.standingOf(side).section("→ ", 1).toDouble(); };
        QVERIFY2(runs.standingOf(compare::Second).startsWith(id + " → "), qPrintable(runs.standingOf(compare::Second)));
        QVERIFY(valueOn(compare::First) != 0 && valueOn(compare::First) == -valueOn(compare::Second));
        ui.screenshot("miscompile");
        const QString atFault = runs.standingOf(compare::Second);
        ui.trigger("bothBack");
        QVERIFY(runs.standingOf(compare::Second) != atFault);
        QCOMPARE(runs.standingOf(compare::First), runs.standingOf(compare::Second));
        ui.trigger("bothToFault");
        QCOMPARE(runs.standingOf(compare::Second), atFault);

        // The selection follows the value from the first module to the last, whose ids are all new.
        for (std::size_t link = 0; link < session.linkCount(); ++link) {
            QVERIFY2(session.followedIn(link), qPrintable(QString::number(link)));
            QCOMPARE((*session.link(link).module)[session.followedIn(link)].opcode(), spv::Op::OpFSub);
        }
        QCOMPARE(ui.workspace().selection(), text::Ref(session.followedIn(0)));
        ui.show("compare");
        ui.show("modules");
        ui.screenshot("miscompile-modules");
        QVERIFY(ui.textOf("modules").back().contains("Against the module before, it is the same"));
        ui.show("bothRuns");
        auto& timeline = ui.part<views::ChainTimeline>();
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.trackOf(faultyStage - 1).center().toPoint());
        ui.settle();
        QVERIFY(ui.part<views::ComparePane>().verdict().startsWith("✓ Same"));
        QCOMPARE(ui.part<views::ResultsPane>().status(), "✓ Both give the same with the failing inputs.");

        ui.show("finding");
        ui.answerFileDialog(ui.pathOf("bug.html"));
        clickButton(ui, "saveReportButton");
        ui.window().chains().saveReport(ui.pathOf("bug.txt"));
        ui.settle();
        const QByteArray page = cli::contentOf(ui.pathOf("bug.html"));
        QCOMPARE(page.count("data:image/png;base64,"), 3);
        QVERIFY(page.contains("id=\"guilty" + QByteArray::number(planted.index + 1) + '"'));
        QVERIFY(page.contains("7-ssa-rewrite.spv") && page.contains("class=\"reference\""));
        const QByteArray text = cli::contentOf(ui.pathOf("bug.txt"));
        QVERIFY(text.contains("; <<<< " + id.toUtf8() + " is ") && text.contains("where they differ"));

        ui.trigger("nextModule");
        ui.trigger("bothToFault");
        ui.window().resize(1280, 720);
        ui.settle();
        for (const views::LineView* side : runs.findChildren<views::LineView*>()) {
            QVERIFY(side->isInSight(side->cursorLine()));
        }
        ui.screenshot("miscompile-small");

        // A line that is too long keeps its value.
        for (views::LineView* side : runs.findChildren<views::LineView*>()) {
            side->setFixedWidth(QFontMetrics(views::codeFont()).horizontalAdvance(QString(46, '0')));
            for (int index = 0; index < side->lines().lineCount(); ++index) {
                const QString line = QString::fromStdString(side->lines().lineAt(index).text.text());
                QVERIFY2(!line.contains("→") ||
                             QFontMetrics(views::codeFont()).horizontalAdvance(line) < side->viewport()->width(),
                         qPrintable(line));
            }
        }
    }

    void theExampleFindsItsFaultAndStepsThroughAnyPixel() {
        WindowFixture ui;
        ui.trigger("findMiscompile");
        clickButton(ui, "exampleChain");
        ui.settle();
        QVERIFY2(headlineIn(ui).startsWith("≠ The first wrong module is 4-add-as-subtract.frag."),
                 qPrintable(headlineIn(ui)));
        QCOMPARE(ui.part<ChainSession>().finding()->suspects.at(0).sourceText, "y = 2.0 * oldX * y - 0.186;");
        ui.screenshot("miscompile-example");
        const QString before = ui.part<BothRunsPane>().standingOf(compare::Second);
        auto& board = ui.view<views::PictureBoard>("results");
        QTest::mouseClick(&board, Qt::LeftButton, {}, board.pictureRect(0).center());
        ui.settle();
        const QString after = ui.part<BothRunsPane>().standingOf(compare::Second);
        QVERIFY2(after != before && after.section(' ', 0, 0) == before.section(' ', 0, 0), qPrintable(after));
    }

    void runsThePassesOfSpirvOptOneAtATime() {
        WindowFixture ui;
        ui.open(sumsShader(ui));
        typeIntoForm(ui, "chainFlags", "-O");
        ui.settle();
        QVERIFY(ui.part<ChainSession>().linkCount() > 20);
        QCOMPARE(headlineIn(ui), "✓ Every module is valid, and behaves like the first.");
        ui.screenshot("miscompile-none");

        typeIntoForm(ui, "chainFlags", "--no-such-pass");
        ui.settle();
        QVERIFY2(!headlineIn(ui).startsWith("✓") &&
                     (headlineIn(ui) + ui.textOf("finding").join(' ')).contains("no-such-pass"),
                 qPrintable(headlineIn(ui)));
    }

    void reducesWhatTheUsersCommandGetsWrong() {
        WindowFixture ui;
        ui.testModels();
        ui.open(sumsShader(ui));
        typeIntoForm(ui, "chainCommand", "my-opt");
        QVERIFY(ui.window().findChild<QLabel*>("chainFault")->text().contains("{in}"));
        typeIntoForm(ui, "chainCommand", subtractingCompiler(ui));
        ui.settle();
        const ChainSession& session = ui.part<ChainSession>();
        QVERIFY2(session.finding(), qPrintable(headlineIn(ui)));
        QVERIFY(QString::fromStdString(session.finding()->suspects.at(0).text).contains("OpISub"));
        QVERIFY(ui.part<views::ResultsPane>().findChild<views::BufferModel*>()->firstRowThatDiffers());
        ui.screenshot("miscompile-buffer");

        const ReductionPane& reduction = ui.part<ReductionPane>();
        const std::size_t before = ui.workspace().module()->instructions().size();
        clickButton(ui, "reduceButton");
        QTRY_VERIFY_WITH_TIMEOUT(reduction.best().module, 120'000);
        ui.trigger("stopReducing");
        QTRY_VERIFY_WITH_TIMEOUT(!reduction.isBusy(), 120'000);
        QVERIFY2(reduction.best().wasStopped && reduction.best().module, qPrintable(reduction.headline()));

        clickButton(ui, "reduceButton");
        QTRY_VERIFY_WITH_TIMEOUT(!reduction.isBusy(), 120'000);
        ui.screenshot("miscompile-reduced");
        const spirv::Instruction& victim = (*reduction.best().module)[reduction.best().victim];
        QCOMPARE(victim.opcode(), spv::Op::OpIAdd);
        QVERIFY2(reduction.headline().contains(QString("%%1 should be").arg(victim.result())),
                 qPrintable(reduction.headline()));
        QCOMPARE(reduction.findChild<views::LineView*>()->lines().lineAt(ui.lineWith("reduced", "OpIAdd")).tone,
                 views::Tone::Error);
        ui.answerFileDialog(ui.pathOf("small.spvasm"));
        ui.trigger("saveReduced");
        const app::ShaderFile small = app::loadShaderFile(ui.pathOf("small.spvasm"));
        QVERIFY2(small.module && small.module->instructions().size() < before / 2, qPrintable(reduction.headline()));
        QVERIFY(!spirv::validate(*small.module, {}) && small.text.find("OpIAdd") != std::string::npos);

        ui.show("bothRuns");
        ui.open(":/examples/ribbons.frag");
        QVERIFY(ui.window().findChild<QPushButton*>("chooseFolder")->isVisible());
        QVERIFY(ui.pane("reduced").isHidden());
    }

    void runsACommandBesideTheShaderAndOffersToEditOneThatFails() {
        WindowFixture ui;
        ui.open(sumsShader(ui));
        typeIntoForm(ui, "chainCommand", "./opt.sh {in} {out}");
        ui.settle();
        QVERIFY(ui.textOf("finding").join(' ').contains("no ./opt.sh in " + QDir(ui.pathOf({})).absolutePath()));
        QVERIFY(!ui.action("reduce").isEnabled());
        ui.screenshot("miscompile-no-command");
        clickButton(ui, "editCommandButton");
        auto& field = *ui.window().findChild<QLineEdit*>("chainCommand");
        QVERIFY(field.isVisible() && ui.window().focusWidget() == &field);

        QFile script(ui.write("opt.sh", "#!/bin/sh\nspirv-dis --raw-id \"$1\" | sed s/OpIMul/OpIAdd/ >\"$2\"\n"));
        QVERIFY(script.setPermissions(script.permissions() | QFile::ExeOwner));
        QTest::keyClick(&field, Qt::Key_Return);
        ui.settle();
        QVERIFY2(ui.part<ChainSession>().finding(), qPrintable(headlineIn(ui)));
        QVERIFY(!ui.action("editCommand").isEnabled());
        QVERIFY(ui.textOf("finding").at(0).endsWith(" %uint_2") && ui.textOf("finding").contains("%uint_2 = 2"));

        typeIntoForm(ui, "chainCommand", compilerThat(ui, "kill -SEGV $$"));
        ui.settle();
        QVERIFY(ui.action("reduce").isEnabled());
    }

    void thePaletteOpensAFolderOfDumpsOrSaysThatNothingMatches() {
        WindowFixture ui;
        const auto& palette = ui.part<app::CommandPalette>();
        const auto firstFor = [&](const QString& words) {
            ui.action("palette").trigger();
            QTest::keyClicks(palette.focusWidget(), words);
            return palette.findChild<QTreeWidget*>()->topLevelItem(0)->text(0);
        };
        QCOMPARE(firstFor("open folder"), "Open a folder of dumps");
        QVERIFY(firstFor("make tea").startsWith("No command matches"));
        QTest::keyClick(palette.focusWidget(), Qt::Key_Return);
        QVERIFY(palette.isVisible());
    }

    void aProjectHoldsTheChainTheInputsAndTheFindingAndRunsNothing() {
        WindowFixture ui;
        ui.open(sumsShader(ui));
        ui.part<views::PreviewPane>().setInputs({.buffers = {{{0, 0}, {100, 1, 2, 3, 4}}}, .groups = gpu::Extent()});
        const QString command = subtractingCompiler(ui);
        typeIntoForm(ui, "chainCommand", command);
        ui.settle();
        const QString headline = headlineIn(ui);
        QVERIFY2(headline.contains(", and should be 122."), qPrintable(headline));
        const QString path = ui.pathOf("bug.phiscope");
        ui.window().projects().saveTo(path);
        QVERIFY(QFile::remove(ui.pathOf("runs")));

        ui.open(":/examples/ribbons.frag");
        QVERIFY(!ui.part<ChainSession>().isActive());
        ui.trigger("layout_translate");
        ui.open(path);
        QCOMPARE(ui.window().layouts().current(), app::Layout::Compare);
        QCOMPARE(headlineIn(ui), headline);
        QCOMPARE(ui.part<views::PreviewPane>().inputs().buffers.at({0, 0}), (gpu::Words{100, 1, 2, 3, 4}));
        QVERIFY(ui.part<BothRunsPane>().standingOf(compare::First).endsWith("→ 122"));
        ui.trigger("searchAgain");
        QCOMPARE(headlineIn(ui), headline);

        QString offered;
        QTimer::singleShot(0, this, [&] {
            auto* question = ui.window().findChild<QInputDialog*>();
            offered = question->textValue();
            question->reject();
        });
        ui.action("reduce").trigger();
        QCOMPARE(offered, command);
        QVERIFY(cli::run({"dump", path}).output.contains("; <<<< what it should be: 122"));
        QVERIFY(cli::run({"dump", path, "--format", "html"}).output.contains("class=\"guilty\""));
        QVERIFY(!QFile::exists(ui.pathOf("runs")));

        const app::ShaderFile damaged =
            app::loadShader(cli::contentOf(path).replace("\"instruction\": ", "\"instruction\": 9999"), "a.phiscope");
        QVERIFY(!damaged.module);
        QVERIFY(QString::fromStdString(damaged.diagnostics.front().message).contains("'chain.result'"));
    }

    void opensAndDebugsTheGuiltyModuleAndKeepsTheChain() {
        WindowFixture ui;
        ui.open(sumsShader(ui));
        typeIntoForm(ui, "chainCommand", subtractingCompiler(ui));
        ui.settle();
        const QString headline = headlineIn(ui);
        const ChainSession& session = ui.part<ChainSession>();
        clickButton(ui, "debugFindingButton");
        ui.settle();
        QCOMPARE(ui.window().layouts().current(), app::Layout::Debug);
        QVERIFY(session.isInWorkspace(1));
        QCOMPARE(ui.workspace().module(), session.link(1).module);
        QCOMPARE(ui.part<views::PreviewPane>().pick().value().x, session.finding()->invocation[0]);
        QCOMPARE(headlineIn(ui), headline);
        ui.screenshot("miscompile-debug");

        ui.trigger("previousModule");
        ui.trigger("openModule");
        QCOMPARE(ui.document().file().path, ui.pathOf("sums.comp"));
        QVERIFY(session.isInWorkspace(0));
        QCOMPARE(headlineIn(ui), headline);

        // With the addition gone, the compiler runs again and has nothing to get wrong.
        ui.document().revise(cli::contentOf(ui.pathOf("sums.comp")).replace("mixed + bias", "mixed * bias"));
        ui.settle();
        QCOMPARE(headlineIn(ui), "✓ Every module is valid, and behaves like the first.");
    }

    void saysWhatIsInvalidOrFailedAndCanBeStoppedOrLeft() {
        WindowFixture ui;
        ui.testModels();
        ui.open(sumsShader(ui));
        typeIntoForm(ui, "chainCommand", compilerThat(ui, R"(spirv-dis --raw-id "$1" | sed s/OpIAdd/OpFAdd/ >"$2")"));
        ui.settle();
        QVERIFY2(headlineIn(ui).startsWith("✗ The first invalid module is "), qPrintable(headlineIn(ui)));
        QVERIFY(ui.textOf("finding").at(0).contains("OpFAdd"));
        ui.screenshot("miscompile-invalid");

        typeIntoForm(ui, "chainCommand", compilerThat(ui, "echo '<b>no such pass</b>' >&2; exit 3"));
        ui.settle();
        QCOMPARE(headlineIn(ui), "Inconclusive.");
        QVERIFY(ui.textOf("finding").join(' ').contains("<b>no such pass</b>"));
        ui.screenshot("miscompile-failed");

        const ChainSession& session = ui.part<ChainSession>();
        typeIntoForm(ui, "chainCommand", compilerThat(ui, "sleep 600"));
        QVERIFY(session.isSearching());
        ui.trigger("stopSearch");
        QCOMPARE(headlineIn(ui), "Stopped.");
        ui.action("searchAgain").trigger();
        QVERIFY(session.isSearching());
        ui.open(":/examples/ribbons.frag");
        QVERIFY(!session.isActive() && headlineIn(ui).isEmpty());

        ui.trigger("findMiscompile");
        clickButton(ui, "checkDriver");
        ui.settle();
        QCOMPARE(headlineIn(ui), "✓ The device agrees with the interpreter.");
    }
};

PHISCOPE_TEST_SUITE(MiscompileTest)

} // namespace phiscope::test

#include "miscompile_test.moc"
