// "Why is this here?"

#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"

#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace phiscope::test {
namespace {

void askByName(WindowFixture& ui, const QString& name) {
    auto& box = ui.view<QLineEdit>("why");
    box.setText(name);
    QTest::keyClick(&box, Qt::Key_Return);
    ui.settle();
}

/// The last link of the chain, above the offer to follow it further.
QString conclusionOf(WindowFixture& ui) {
    QStringList chain = ui.textOf("why");
    chain.removeAll("Follow it to the machine code");
    return chain.value(chain.size() - 1);
}

} // namespace

class WhyPaneTest : public QObject {
    Q_OBJECT

private slots:
    void leadsFromTheSourceToAPhi() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.testModels();
        ui.click("phis", "φ tint.1");
        const text::Ref phi = ui.workspace().selection();
        ui.press(Qt::Key_F1);
        QVERIFY(ui.pane("why").content()->isVisible());
        const QStringList chain = ui.textOf("why");
        QVERIFY2(chain.join('\n').contains(
                     QRegularExpression("%tint = OpVariable.*In promote.*In the end\ntint.1: vec3 = phi",
                                        QRegularExpression::DotMatchesEverythingOption)),
                 qPrintable(chain.join('\n')));

        // Each link leads somewhere, and the chain stays whole while they are followed.
        std::set<trace::StepKind> visited;
        ui.press(Qt::Key_Home);
        QCOMPARE(chain.back(), QString("Follow it to the machine code"));
        for (int index = 1; index < chain.size() - 1; ++index) {
            ui.press(Qt::Key_Down);
            const views::Line line = ui.lines("why").lines().lineAt(index);
            if (line.step) {
                QCOMPARE(ui.workspace().step(), line.step);
                visited.insert(ui.workspace().history()[line.step].kind);
            } else if (line.tone != views::Tone::Heading) {
                QCOMPARE(ui.workspace().selection(), line.ref);
            }
        }
        QVERIFY(visited.contains(trace::StepKind::PromoteVariable) && visited.contains(trace::StepKind::WalkPlacePhi));
        QVERIFY(chain[chain.size() - 2].startsWith("From b12, no case"));
        ui.click("why", "tint.1: vec3 = phi");
        QCOMPARE(ui.workspace().selection(), phi);
        QCOMPARE(ui.textOf("why"), chain);
        while (ui.workspace().step() != ui.workspace().history().lastStep() && ui.action("back").isEnabled()) {
            ui.trigger("back");
        }
        QCOMPARE(ui.workspace().step(), ui.workspace().history().lastStep());
    }

    void saysWhatReplacedSomethingThatIsGone() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        ui.click("listing", "OpLoad %v3float %tint");
        ui.trigger("why");
        QVERIFY2(ui.textOf("why").contains("Removed in promote"), qPrintable(ui.textOf("why").join('\n')));
        QVERIFY(conclusionOf(ui).startsWith("It is gone, and in its place is tint.1"));
        ui.click("why", "It is gone");
        QVERIFY(ui.textAtCursor("phis").contains("tint.1"));
        ui.show("why");
        ui.screenshot("why");

        // An instruction means the same under other passes.
        ui.trigger("noPasses");
        QVERIFY(conclusionOf(ui).contains("load &tint"));
        ui.open(":/examples/sunset.frag");
        QVERIFY(ui.textOf("why").isEmpty());
    }

    void takesANameOfABlockAFlagOrAVariable() {
        WindowFixture ui;
        ui.showFullForm();
        ui.open(":/examples/hills.frag");
        ui.trigger("why");
        QCOMPARE(QApplication::focusWidget(), &ui.view<QLineEdit>("why"));
        const QString flag = ui.textOf("ssa").filter("passes on the").value(0).section(' ', 1, 1);
        askByName(ui, flag);
        QVERIFY2(ui.textOf("why").join('\n').contains("continue"), qPrintable(flag + ui.textOf("why").join('\n')));
        askByName(ui, ui.textOf("ssa").filter("never reached").value(0).section(':', 0, 0));
        QVERIFY(conclusionOf(ui).contains("Translation made it"));
        askByName(ui, "color");
        QVERIFY2(conclusionOf(ui).startsWith("It is gone. Its values are color."), qPrintable(conclusionOf(ui)));

        askByName(ui, "<i>nobody");
        QVERIFY(ui.textOf("why").isEmpty());
        QVERIFY(ui.window().findChild<QLabel*>("whyFault")->isVisible());
    }
};

PHISCOPE_TEST_SUITE(WhyPaneTest)

} // namespace phiscope::test

#include "why_test.moc"
