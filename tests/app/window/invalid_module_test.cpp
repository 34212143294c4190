// "The validator rejects my module."

#include "app/window/banner.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/graph/artist.h"
#include "views/graph/canvas.h"
#include "views/preview/preview_pane.h"

#include <QFile>
#include <QTest>

namespace phiscope::test {
namespace {

/// The fixture's valid module, with some text of it changed.
QByteArray bandsWith(std::initializer_list<std::pair<const char*, const char*>> changes) {
    QFile file(sourcePath("tests/app/window/bands.spvasm"));
    QByteArray text = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    for (const auto& [from, to] : changes) {
        text.replace(from, to);
    }
    return text;
}

int lineNumberOf(const QByteArray& text, const char* words) {
    return static_cast<int>(text.left(text.indexOf(words)).count('\n')) + 1;
}

QStringList linesInTone(WindowFixture& ui, const QString& pane, views::Tone tone) {
    const views::LineModel& model = ui.lines(pane).lines();
    QStringList found;
    for (int index = 0; index < model.lineCount(); ++index) {
        if (model.lineAt(index).tone == tone) {
            found.append(ui.lines(pane).lineText(index));
        }
    }
    return found;
}

const std::pair<const char*, const char*> missingParent = {"%cool %right %blend %middle", "%cool %right"};
const std::pair<const char*, const char*> unknownCondition = {"OpBranchConditional %isDark %dark",
                                                              "OpBranchConditional %isDark %left"};

} // namespace

class InvalidModuleTest : public QObject {
    Q_OBJECT

private slots:
    void pinsExplainsAndRepairsAFault() {
        WindowFixture ui;
        ui.testModels();
        const QByteArray text = bandsWith({missingParent});
        ui.open(ui.write("bands.spvasm", text));
        QCOMPARE(ui.document().validity(), app::Validity::Invalid);
        const QString explanation = "The phi %color has no value for %middle, which branches to %join.";
        const int line = lineNumberOf(text, "%color = OpPhi");
        QVERIFY(ui.window().findChild<app::Banner*>()->message().startsWith(
            QString("bands.spvasm:%1: error: ").arg(line) + explanation));

        // The window has gone to the fault by itself.
        QVERIFY(ui.pane("messages").content()->isVisible());
        QVERIFY(ui.textAtCursor("listing").startsWith("%color = OpPhi"));
        QVERIFY(ui.lines("listing").lineText(ui.lines("listing").cursorLine() + 1).contains(explanation));
        QVERIFY(linesInTone(ui, "tree", views::Tone::Error).filter("%join").size() == 1);
        QCOMPARE(ui.textOf("messages").front(), QString("Error at line %1").arg(line));
        QCOMPARE(linesInTone(ui, "messages", views::Tone::Removed),
                 QStringList{"%color = OpPhi %v4float %warm %left %cool %right"});
        QVERIFY(linesInTone(ui, "messages", views::Tone::Added).back().endsWith("%middle"));
        const graph::Diagram& drawn = ui.view<views::GraphCanvas>("graph").artist()->picture().diagram;
        QCOMPARE(std::ranges::count(drawn.edges, graph::EdgeKind::Fault, &graph::Edge::kind), 1);
        ui.screenshot("invalid");

        ui.click("messages", "%middle");
        QCOMPARE(ui.textAtCursor("listing"), QString("%middle = OpLabel"));
        ui.answerFileDialog(ui.pathOf("repaired.spvasm"));
        ui.click("messages", "Save a repaired copy");
        QTRY_VERIFY_WITH_TIMEOUT(ui.document().file().path.endsWith("repaired.spvasm"), 60'000);
        ui.settle();
        QCOMPARE(ui.document().validity(), app::Validity::Valid);
        QVERIFY(ui.pane("messages").isHidden());
    }

    void goesThroughTheMessagesAndLeavesOtherFunctionsUsable() {
        WindowFixture ui;
        ui.open(ui.write("bands.spvasm", bandsWith({unknownCondition})));
        QVERIFY(ui.workspace().diagnostics().size() >= 2);
        QVERIFY(ui.textOf("ssa").isEmpty());
        QVERIFY(ui.lines("ssa").lines().placeholder().contains("not translated"));
        for (std::size_t number = 1; number <= ui.workspace().diagnostics().size(); ++number) {
            ui.press(Qt::Key_F4);
            const Diagnostic& message = ui.workspace().diagnostics()[number % ui.workspace().diagnostics().size()];
            QCOMPARE(ui.workspace().selection(), text::Ref(message.instruction));
        }
        ui.screenshot("untranslated");

        ui.click("listing", "%color = OpPhi");
        QVERIFY(ui.textAtCursor("ssa").contains("phi"));
        ui.trigger("phi");
        QCOMPARE(ui.textOf("phis").front(), QString("This walk"));
    }

    void translatesAndPreviewsUnstructuredFlow() {
        WindowFixture ui;
        ui.open(ui.write("bands.spvasm", bandsWith({{"OpSelectionMerge %join None", ""}})));
        QCOMPARE(ui.document().validity(), app::Validity::Invalid);
        QVERIFY(!linesInTone(ui, "messages", views::Tone::Warning).isEmpty());
        QVERIFY2(linesInTone(ui, "messages", views::Tone::Added).contains("OpSelectionMerge %join None"),
                 qPrintable(ui.textOf("messages").join('\n')));
        QVERIFY(ui.lineWith("phis", "color") != views::LineModel::none);
        QVERIFY2(ui.view<views::PreviewPane>("preview").status().contains("the original is not valid"),
                 qPrintable(ui.view<views::PreviewPane>("preview").status()));
        ui.show("messages");
        ui.screenshot("unstructured");
    }

    void judgesInTheEnvironmentThatIsChosen() {
        WindowFixture ui;
        ui.open(ui.write("bands.spvasm", bandsWith({{"OriginUpperLeft", "OriginLowerLeft"}})));
        QCOMPARE(ui.document().validity(), app::Validity::Valid);
        ui.trigger("vulkan1.3");
        QCOMPARE(ui.document().validity(), app::Validity::Invalid);
        QVERIFY(ui.textOf("messages").value(1).contains("OriginLowerLeft"));
        QVERIFY(ui.workspace().hasTranslation());
    }
};

PHISCOPE_TEST_SUITE(InvalidModuleTest)

} // namespace phiscope::test

#include "invalid_module_test.moc"
