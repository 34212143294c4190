#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/compare/compare_pane.h"
#include "views/results/picture_board.h"

#include <QSaveFile>
#include <QSlider>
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

/// The lines of one side that are marked as differing.
QStringList markedLines(const ComparePane& pane, int side) {
    const LineModel& lines = pane.findChild<QSplitter*>("sides")->widget(side)->findChild<LineView*>()->lines();
    QStringList marked;
    for (int index = 0; index < lines.lineCount(); ++index) {
        if (const Line line = lines.lineAt(index); line.tone == Tone::Added || line.tone == Tone::Removed) {
            marked += line.gutter + ' ' + QString::fromStdString(line.text.text()).section(" = ", -1);
        }
    }
    return marked;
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
        QVERIFY2(pane.status().contains("pixels of 'pixel' differ"), qPrintable(pane.status()));
        const std::vector<Tile>& tiles = pane.findChild<PictureBoard*>()->tiles();
        QCOMPARE(tiles.size(), 3U);
        QVERIFY(tiles[0].image != tiles[1].image);
        QVERIFY2(markedLines(pane, 0).last().startsWith("20 ≠ fsub "), qPrintable(markedLines(pane, 0).join('\n')));
        QVERIFY(markedLines(pane, 1).last().startsWith("20 ≠ fadd "));

        ui.trigger("previousDifference");
        const auto selected = std::get<spirv::InstructionId>(ui.workspace().selection());
        QCOMPARE((*ui.workspace().module())[selected].opcode(), spv::Op::OpFSub);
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
        QCOMPARE(pane.status(), "✓ On the device, both give the same for these inputs.");
        ui.screenshot("compare-same");

        QSaveFile replacement(path);
        QVERIFY(replacement.open(QFile::WriteOnly) && replacement.write(ribbons().replace("sin(", "sine(")) > 0);
        QVERIFY(replacement.commit());
        QTRY_VERIFY_WITH_TIMEOUT(pane.verdict().contains("renamed.frag:19: error"), 60'000);
        ui.screenshot("compare-error");
        ui.trigger("endComparison");
        QVERIFY(!pane.findChild<LineView*>()->isVisible());
    }

    void runsBothOnThePreviewsInputsAndOnOthers() {
        const QByteArray source = "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;"
                                  "layout(binding = 0) uniform U { int mode; };"
                                  "void main() { colour = vec4(uv, BLUE, 1); colour.a += mode; }";
        WindowFixture ui;
        ui.open(ui.write("a.frag", QByteArray(source).replace("BLUE", "0")));
        ComparePane& pane = ui.view<ComparePane>("compare");
        pane.compareWith(ui.write("b.frag", QByteArray(source).replace("BLUE", "mode > 3 ? 1 : 0")));
        ui.settle();
        QVERIFY2(pane.status().contains("same for these inputs. On others: differs"), qPrintable(pane.status()));

        auto& inputs = ui.view<QTreeView>("inputs");
        inputs.setCurrentIndex(inputs.model()
                                   ->match(inputs.model()->index(0, 0), Qt::DisplayRole, "mode", 1, Qt::MatchRecursive)
                                   .value(0));
        auto& slider = ui.view<QSlider>("inputs");
        slider.setValue(slider.maximum());
        ui.settle();
        QVERIFY2(pane.status().startsWith("≠ On the device, 65536 of 65536 pixels"), qPrintable(pane.status()));
    }
};

PHISCOPE_TEST_SUITE(CompareTaskTest)

} // namespace phiscope::test

#include "compare_task_test.moc"
