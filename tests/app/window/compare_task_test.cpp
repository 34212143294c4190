#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/compare/chain_session.h"
#include "views/compare/compare_pane.h"
#include "views/compare/finding_pane.h"
#include "views/compare/results_pane.h"
#include "views/results/picture_board.h"

#include <QDir>
#include <QDoubleSpinBox>
#include <QMenu>
#include <QSaveFile>
#include <QSplitter>
#include <QTest>
#include <QTreeView>

namespace phiscope::test {
namespace {

using namespace views;

QByteArray ribbons() {
    QFile file(":/examples/ribbons.frag");
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

LineView& sideOf(const ComparePane& pane, int side) {
    return *pane.findChild<QSplitter*>("sides")->widget(side)->findChild<LineView*>();
}

/// The lines of one side that are marked as differing.
QStringList markedLines(const ComparePane& pane, int side) {
    const LineModel& lines = sideOf(pane, side).lines();
    QStringList marked;
    for (int index = 0; index < lines.lineCount(); ++index) {
        if (const Line line = lines.lineAt(index); line.gutter.endsWith("≠")) {
            marked += line.gutter + ' ' + QString::fromStdString(line.text.text()).section(" = ", -1);
        }
    }
    return marked;
}

QString statusOf(WindowFixture& ui) {
    return ui.part<ResultsPane>().status();
}

const std::vector<Tile>& tilesOf(WindowFixture& ui) {
    return ui.part<ResultsPane>().findChild<PictureBoard*>()->tiles();
}

} // namespace

class CompareTaskTest : public QObject {
    Q_OBJECT

private slots:
    void showsWhatChanged() {
        WindowFixture ui;
        ui.testModels();
        ui.open(":/examples/ribbons.frag");
        ComparePane& pane = ui.view<ComparePane>("compare");
        ui.screenshot("compare-empty");
        pane.compareWith(
            ui.write("edited.frag", ribbons().replace("0.9, 0.1", "0.2, 0.9").replace("0.5 - wave", "0.5 + wave")));
        ui.settle();
        QCOMPARE(pane.verdict(), "≠ Differs: in the code, 2 lines changed; the interface is the same.");
        QVERIFY2(statusOf(ui).contains("pixels of 'pixel' differ"), qPrintable(statusOf(ui)));
        const std::vector<Tile>& tiles = tilesOf(ui);
        QCOMPARE(tiles.size(), 3U);
        QVERIFY(tiles[0].image != tiles[1].image);
        QVERIFY2(markedLines(pane, 0).last().startsWith("20 ≠ fsub "), qPrintable(markedLines(pane, 0).join('\n')));
        QVERIFY(markedLines(pane, 1).last().startsWith("20 ≠ fadd "));

        const auto selectedOpcode = [&] {
            return (*ui.workspace().module())[std::get<spirv::InstructionId>(ui.workspace().selection())].opcode();
        };
        sideOf(pane, 0).goTo(0);
        ui.trigger("previousDifference");
        QCOMPARE(selectedOpcode(), spv::Op::OpFSub);
        ui.trigger("nextDifference");
        QVERIFY(selectedOpcode() != spv::Op::OpFSub);
        ui.trigger("nextDifference");
        QCOMPARE(selectedOpcode(), spv::Op::OpFSub);
        ui.screenshot("compare");
        const int near = pane.findChild<LineView*>()->lines().lineCount();
        ui.trigger("everyLine");
        QVERIFY(pane.findChild<LineView*>()->lines().lineCount() > near);
    }

    void followsTheOtherFileAndSaysWhatIsWrongWithIt() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ComparePane& pane = ui.view<ComparePane>("compare");
        const QString path = ui.write("renamed.frag", ribbons().replace("tint", "hue"));
        pane.compareWith(path);
        ui.settle();
        QCOMPARE(pane.verdict(), "✓ Same: the code and the interface match.");
        QCOMPARE(statusOf(ui), "✓ Both give the same with these inputs.");
        ui.screenshot("compare-same");

        QSaveFile replacement(path);
        QVERIFY(replacement.open(QFile::WriteOnly) && replacement.write(ribbons().replace("sin(", "sine(")) > 0);
        QVERIFY(replacement.commit());
        QTRY_VERIFY_WITH_TIMEOUT(pane.verdict().contains("renamed.frag:19: error"), 60'000);
        ui.screenshot("compare-error");
        ui.trigger("endComparison");
        QVERIFY(!pane.findChild<LineView*>()->isVisible());
    }

    void showsTheInputsOnWhichTheyDifferAndAnyOtherSet() {
        const QByteArray source = "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;"
                                  "layout(binding = 0) uniform U { int mode; };"
                                  "void main() { colour = vec4(uv, BLUE, 1); colour.a += mode; }";
        WindowFixture ui;
        ui.open(ui.write("a.frag", QByteArray(source).replace("BLUE", "0")));
        ui.view<ComparePane>("compare").compareWith(
            ui.write("b.frag", QByteArray(source).replace("BLUE", "mode > 3 ? 1 : 0")));
        ui.settle();
        QVERIFY2(statusOf(ui).startsWith("≠ With the failing inputs"), qPrintable(statusOf(ui)));
        QVERIFY(tilesOf(ui).at(0).image != tilesOf(ui).at(1).image);
        auto& inputs = ui.view<QTreeView>("inputs");
        const auto mode = [&] {
            const QAbstractItemModel& model = *inputs.model();
            return model.match(model.index(0, 0), Qt::DisplayRole, "mode", 1, Qt::MatchRecursive).value(0);
        };
        QVERIFY(mode().siblingAtColumn(1).data().toString().toInt() > 3);
        ui.screenshot("compare-inputs");
        ui.trigger("failingInputs");
        QCOMPARE(statusOf(ui), "✓ Both give the same with these inputs.");

        ui.trigger("trySets");
        const QList<QMenu*> menus = ui.window().findChildren<QMenu*>();
        const QList<QAction*> sets = (*std::ranges::find(menus, "Set of Inputs", &QMenu::title))->actions();
        QVERIFY(sets.size() > 1 && sets.last()->text().endsWith("differs") && sets.last()->isChecked());
        QVERIFY2(statusOf(ui).startsWith("≠ With these inputs"), qPrintable(statusOf(ui)));
        sets.first()->trigger();
        ui.settle();
        QCOMPARE(statusOf(ui), "✓ Both give the same with these inputs.");

        // What the user sets holds in every set, and here keeps the changed code from being reached.
        inputs.setCurrentIndex(mode());
        auto& box = ui.view<QDoubleSpinBox>("inputs");
        box.setValue(2);
        box.setValue(1);
        ui.settle();
        QVERIFY2(!ui.part<FindingPane>().headline().startsWith("≠"), qPrintable(ui.part<FindingPane>().headline()));
    }

    void eachSideKeepsItsOwnNamesAndSelectsInItsOwnModule() {
        const QByteArray source = "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;"
                                  "void main() { BEFORE float NAME = uv.x * 3; colour = vec4(NAME OP uv.y); }";
        WindowFixture ui;
        QVERIFY(QDir(ui.pathOf({})).mkpath("old") && QDir(ui.pathOf({})).mkpath("new"));
        ui.open(
            ui.write("old/a.frag", QByteArray(source).replace("BEFORE", "").replace("NAME", "red").replace("OP", "+")));
        ComparePane& pane = ui.view<ComparePane>("compare");
        pane.compareWith(ui.write("new/a.frag", QByteArray(source)
                                                    .replace("BEFORE", "float unused = sin(uv.y);")
                                                    .replace("NAME", "hue")
                                                    .replace("OP", "-")));
        ui.settle();
        const ChainSession& session = ui.part<ChainSession>();
        QCOMPARE(session.link(0).name, "old/a.frag");
        QCOMPARE(session.link(1).name, "new/a.frag");

        LineView& other = sideOf(pane, 1);
        int line = 0;
        while (line < other.lineCount() && !other.lineText(line).contains("fmul")) {
            ++line;
        }
        QVERIFY(line < other.lineCount());
        QVERIFY2(other.lineText(line).startsWith("hue") && sideOf(pane, 0).lineText(line).startsWith("red"),
                 qPrintable(other.lineText(line)));
        QTest::mouseClick(other.viewport(), Qt::LeftButton, {}, other.bringIntoSight(line, "fmul"));
        const auto selected = std::get<spirv::InstructionId>(ui.workspace().selection());
        QCOMPARE((*ui.workspace().module())[selected].opcode(), spv::Op::OpFMul);
        QCOMPARE((*session.link(1).module)[session.followedIn(1)].opcode(), spv::Op::OpFMul);
        QVERIFY(session.followedIn(1) != selected);
    }

    void twoFlatPicturesAreInconclusiveAndOneRightSumIsNot() {
        WindowFixture ui;
        const auto compare = [&](const QString& stage, const QByteArray& source) {
            ui.open(ui.write("a." + stage, "#version 450\n" + source));
            ui.view<ComparePane>("compare").compareWith(ui.write("b." + stage, "#version 450\n\n" + source));
            ui.settle();
        };
        compare("frag", "layout(location = 0) out vec4 colour; void main() { colour = vec4(1); }");
        QCOMPARE(statusOf(ui), "Inconclusive: with these inputs, both results are flat.");
        compare("comp", "layout(binding = 0) buffer B { uint sum, a, b; }; void main() { sum = a + b + 7; }");
        QCOMPARE(statusOf(ui), "✓ Both give the same with these inputs.");
    }
};

PHISCOPE_TEST_SUITE(CompareTaskTest)

} // namespace phiscope::test

#include "compare_task_test.moc"
