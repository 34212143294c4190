// "Stop when it touches %42."

#include "app/window/search_box.h"
#include "core/ir/printer.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/common/breakpoints.h"
#include "views/common/print_ref.h"
#include "views/steps/steps_model.h"
#include "views/steps/steps_view.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QTest>
#include <QTreeWidget>

namespace phiscope::test {
namespace {

using trace::StepId;
using trace::StepKind;

void type(const QString& text) {
    QTest::keyClicks(QApplication::focusWidget(), text);
}

const trace::Step& currentStep(WindowFixture& ui) {
    return ui.workspace().history()[ui.workspace().step()];
}

QString selectedLine(WindowFixture& ui) {
    return QString::fromStdString(views::printRef(ui.workspace(), ui.workspace().selection()).text());
}

} // namespace

class BreakpointsTest : public QObject {
    Q_OBJECT

private slots:
    void stopsWhenItTouchesAnId() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.testModels();
        QVERIFY(!ui.action("continue").isEnabled());
        ui.press(Qt::Key_B, Qt::ControlModifier);
        type("%34");
        ui.press(Qt::Key_Return);

        std::vector<StepId> stops;
        std::set<spv::Op> touched;
        for (ui.trigger("continue"); ui.workspace().step() != ui.workspace().history().lastStep();
             ui.trigger("continue")) {
            stops.push_back(ui.workspace().step());
            touched.insert((*ui.workspace().module())[currentStep(ui).instruction].opcode());
            QVERIFY(ui.window().findChild<QLabel*>("stepSentence")->text().contains("Breakpoint %34"));
        }
        QCOMPARE(touched, (std::set{spv::Op::OpSDiv, spv::Op::OpSwitch}));
        for (auto stop = stops.rbegin(); stop != stops.rend(); ++stop) {
            ui.press(Qt::Key_Up, Qt::ControlModifier);
            QCOMPARE(ui.workspace().step(), *stop);
        }

        ui.view<QTreeWidget>("breakpoints").topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        QVERIFY(!ui.action("continue").isEnabled());
        ui.view<QTreeWidget>("breakpoints").setFocus();
        ui.press(Qt::Key_Delete);
        QVERIFY(ui.workspace().breakpoints().all().empty());
    }

    void takesEachForm_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("meaning");
        QTest::addColumn<QString>("firstStop");
        QTest::newRow("name") << "%tint" << "an id and its uses" << "%tint = OpVariable";
        QTest::newRow("bare name") << "wave" << "an id and its uses" << "%wave = OpVariable";
        QTest::newRow("instruction") << "#82" << "an instruction" << "%26 = OpSLessThan";
        QTest::newRow("line") << "line 19" << "a source line" << "OpAccessChain %ptr_Input_float %uv";
        QTest::newRow("opcode") << "OpFSub" << "an opcode" << "%68 = OpFSub";
        QTest::newRow("extended") << "FAbs" << "an opcode" << "%79 = OpExtInst";
        QTest::newRow("op") << "sdiv" << "an op of the IR" << "%34 = OpSDiv";
        QTest::newRow("value") << "tint.1" << "a value" << "%tint";
        QTest::newRow("kind") << "One-trip loop" << "a kind of step" << "OpS";
    }

    void takesEachForm() {
        QFETCH(const QString, text);
        QFETCH(const QString, meaning);
        QFETCH(const QString, firstStop);
        const app::ShaderFile file = app::loadShaderFile(":/examples/ribbons.frag");
        const Translation translation = translate(file.module, {.keepHistory = true});
        const spirv::Listing listing(*file.module);
        const report::Breakpoint found =
            report::makeBreakpoint(text.toStdString(), translation, translation.ir, listing);
        QCOMPARE(QString::fromStdString(found.meaning), meaning);
        QVERIFY(!found.steps.empty() && found.steps.size() < translation.history.steps.size() / 4);
        const auto first =
            QString::fromStdString(listing.line(translation.history[found.steps.front()].instruction).text());
        QVERIFY2(first.contains(firstStop), qPrintable(first));
    }

    void refusesTextThatNamesNothing() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        for (const QString text : {"%9999", "#0", "line 1", "<b>OpNothing", "%99999999999999999999"}) {
            ui.trigger("addBreakpoint");
            ui.view<QLineEdit>("breakpoints").setText(text);
            ui.press(Qt::Key_Return);
            QVERIFY(ui.workspace().breakpoints().all().empty());
            QVERIFY(ui.window().findChild<QLabel*>("breakpointHint")->text().contains(text));
            QCOMPARE(ui.view<QLineEdit>("breakpoints").text(), text);
        }
    }

    void setsOneOnALineAndKeepsItOverOtherPasses() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        const views::Breakpoints& breakpoints = ui.workspace().breakpoints();
        views::LineView& listing = ui.lines("listing");
        const QPoint inGutter(18, listing.bringIntoSight(ui.lineWith("listing", "OpSLessThan"), {}).y());
        QTest::mouseClick(listing.viewport(), Qt::LeftButton, {}, inGutter);
        QCOMPARE(breakpoints.all().at(0).text, std::string("#82"));
        ui.click("ssa", "tint.1: vec3 = phi");
        ui.press(Qt::Key_F2);
        QCOMPARE(breakpoints.all().at(1).text, std::string("tint.1"));
        ui.click("ssa", "= slt");
        ui.press(Qt::Key_F2);
        QCOMPARE(breakpoints.all().size(), 1U);

        ui.trigger("noPasses");
        QVERIFY(breakpoints.steps().empty());
        ui.trigger("allPasses");
        ui.window().player().setPace(std::chrono::milliseconds(1));
        ui.trigger("play");
        QTRY_VERIFY_WITH_TIMEOUT(!ui.window().player().isPlaying(), 60'000);
        QCOMPARE(currentStep(ui).kind, StepKind::WalkPlacePhi);
        QCOMPARE(ir::valueName(ui.workspace().ir(), currentStep(ui).value), std::string("tint.1"));
        ui.open(":/examples/sunset.frag");
        QVERIFY(breakpoints.all().empty());
    }

    void runsToTheSelectionBothWays() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.click("listing", "OpStore %wave");
        const text::Ref store = ui.workspace().selection();
        ui.press(Qt::Key_Up, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(currentStep(ui).kind, StepKind::RemoveStore);
        ui.trigger("backToCursor");
        QCOMPARE(currentStep(ui).kind, StepKind::Translate);
        QCOMPARE(text::Ref(currentStep(ui).instruction), store);
        ui.trigger("backToCursor");
        QCOMPARE(currentStep(ui).kind, StepKind::Translate);
        QVERIFY(ui.window().findChild<QLabel*>("remark")->isVisible());
        ui.press(Qt::Key_Down, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(currentStep(ui).kind, StepKind::RemoveStore);
    }

    void searchesTheSteps() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.testModels();
        QCOMPARE(ui.textOf("steps").size(), ui.workspace().history().decisionCount);
        ui.view<QComboBox>("steps").setCurrentText("Every step");
        QCOMPARE(ui.textOf("steps").size(), ui.workspace().history().stepCount);
        ui.trigger("show_steps");
        type("PLACE PHI tint");
        QTRY_VERIFY_WITH_TIMEOUT(!ui.view<views::StepsView>("steps").model().isSearching(), 60'000);
        QCOMPARE(ui.textOf("steps").size(), 1);
        ui.press(Qt::Key_Return);
        QCOMPARE(currentStep(ui).kind, StepKind::WalkPlacePhi);

        ui.view<QLineEdit>("steps").clear();
        ui.view<QComboBox>("steps").setCurrentText("At breakpoints");
        ui.trigger("addBreakpoint");
        for (const char* text : {"%34", "place phi"}) {
            ui.view<QLineEdit>("breakpoints").setText(text);
            ui.press(Qt::Key_Return);
        }
        QCOMPARE(ui.textOf("steps").size(), std::ssize(ui.workspace().breakpoints().steps()));
        ui.trigger("first");
        do {
            ui.trigger("continue");
        } while (currentStep(ui).kind != StepKind::Translate && ui.action("next").isEnabled());
        ui.screenshot("breakpoints");
    }

    void searchesEveryView_data() {
        QTest::addColumn<QString>("pane");
        QTest::addColumn<QString>("text");
        QTest::newRow("listing") << "listing" << "OpFMul";
        QTest::newRow("tree") << "tree" << "switch break";
        QTest::newRow("ssa") << "ssa" << "fmul";
        QTest::newRow("phis") << "phis" << ": vec3";
        QTest::newRow("steps") << "steps" << "loop";
    }

    void searchesEveryView() {
        QFETCH(const QString, pane);
        QFETCH(const QString, text);
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.lines(pane).setFocus();
        ui.press(Qt::Key_F, Qt::ControlModifier);
        ui.window().findChild<app::SearchBox*>()->setText(text.toUpper());
        QTRY_VERIFY(ui.textAtCursor(pane).contains(text));
        const QString first = ui.textAtCursor(pane);
        ui.press(Qt::Key_Return);
        QTRY_VERIFY(ui.textAtCursor(pane) != first && ui.textAtCursor(pane).contains(text));
        ui.press(Qt::Key_F3, Qt::ShiftModifier);
        QTRY_COMPARE(ui.textAtCursor(pane), first);
    }

    void searchesTheGraphAndThenTheOthers() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.trigger("show_graph");
        ui.trigger("find");
        auto* box = ui.window().findChild<app::SearchBox*>();
        type("fabs");
        QTRY_COMPARE(selectedLine(ui), QString("%79: float = fabs %78"));
        QVERIFY(ui.pane("graph").content()->isVisible());
        box->setText("OpTypeVoid");
        QTRY_COMPARE(ui.textAtCursor("listing"), QString("%void = OpTypeVoid"));
        box->setText("nowhere at all");
        QTRY_VERIFY(box->property("missed").toBool());
    }

    void goesToADefinitionListsUsesAndComesBack() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.testModels();
        ui.click("ssa", "%79: float");
        ui.press(Qt::Key_F12);
        QVERIFY(selectedLine(ui).startsWith("%78: float = fsub"));
        ui.action("definition").trigger();
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        QVERIFY(selectedLine(ui).startsWith("wave.1: float"));
        ui.click("listing", "%i %int_0", Qt::ControlModifier);
        QVERIFY(selectedLine(ui).startsWith("%i = OpVariable"));

        ui.trigger("uses");
        QVERIFY2(ui.textOf("uses").contains("8 uses in SPIR-V"), qPrintable(ui.textOf("uses").join('\n')));
        ui.screenshot("uses");
        ui.click("uses", "OpStore");
        QCOMPARE(ui.textAtCursor("listing"), QString("OpStore %i %int_0"));
        QCOMPARE(ui.textOf("uses").front(), QString("Definition of %i"));

        ui.trigger("back");
        ui.press(Qt::Key_Left, Qt::AltModifier);
        QVERIFY(selectedLine(ui).startsWith("wave.1: float"));
        ui.trigger("uses");
        QCOMPARE(ui.textOf("uses").mid(2),
                 (QStringList{"1 use in the IR at this step", "%78: float = fsub %76, wave.1"}));
        ui.press(Qt::Key_Right, Qt::AltModifier);
        QVERIFY(selectedLine(ui).startsWith("%i = OpVariable"));
        ui.open(":/examples/sunset.frag");
        QVERIFY(!ui.action("back").isEnabled() && !ui.action("forward").isEnabled() && ui.textOf("uses").isEmpty());
    }

    void foldsAndSpellsTheListing() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/ribbons.frag");
        ui.testModels();
        ui.trigger("foldConstructs");
        QStringList text = ui.textOf("listing");
        QCOMPARE(text.value(text.indexOf("OpLoopMerge %20 %21 None") + 1), QString("%20 = OpLabel"));
        ui.click("ssa", "= sdiv");
        QCOMPARE(ui.textAtCursor("listing"), QString("%34 = OpSDiv %int %32 %int_8"));
        text = ui.textOf("listing");
        QCOMPARE(text.value(text.indexOf("OpSelectionMerge %37 None") + 1), QString("%37 = OpLabel"));

        ui.press(Qt::Key_I, Qt::ControlModifier);
        QVERIFY(ui.textAtCursor("listing").contains(QRegularExpression("^%34 = OpSDiv %\\d+ %32 %33$")));
        ui.trigger("rawWords");
        QVERIFY(
            ui.textAtCursor("listing").contains(QRegularExpression("^00050087 \\w{8} 00000022 00000020 00000021 ")));
        ui.trigger("unfoldAll");
        ui.trigger("showPositions");
        QCOMPARE(ui.textOf("listing").size(), std::ssize(ui.workspace().module()->instructions()) + 1);
        QVERIFY(ui.textAtCursor("listing").startsWith("00050087"));
    }
};

PHISCOPE_TEST_SUITE(BreakpointsTest)

} // namespace phiscope::test

#include "breakpoints_test.moc"
