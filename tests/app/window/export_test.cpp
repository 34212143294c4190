#include "app/window/banner.h"
#include "app/window/export_menu.h"
#include "core/spirv/validate.h"
#include "tests/app/cli_process.h"
#include "tests/app/window/window_fixture.h"
#include "tests/support/suite.h"
#include "views/graph/canvas.h"
#include "views/graph/graph_pane.h"

#include <QClipboard>
#include <QDir>
#include <QSignalSpy>
#include <QTest>

namespace phiscope::test {

class Export : public QObject {
    Q_OBJECT

    static QByteArray bytesOf(const QString& path) { return app::readShaderBytes(path); }

    static void exportThrough(WindowFixture& ui, const QString& action, const QString& name) {
        QSignalSpy exported(&ui.window().exports(), &app::ExportMenu::exported);
        ui.answerFileDialog(ui.pathOf(name));
        ui.trigger(action);
        QTRY_COMPARE_WITH_TIMEOUT(exported.count(), 1, 60'000);
        QCOMPARE(exported[0][1].toString(), "");
    }

private slots:
    void writesWhatTheCommandLineWrites() {
        WindowFixture ui;
        const QString shader = sourcePath("resources/lessons/cases.frag");
        ui.open(shader);
        ui.workspace().seek(trace::StepId(199));
        for (const auto& [action, format] : {std::pair("exportDump", "text"),
                                             {"exportJson", "json"},
                                             {"exportPage", "html"},
                                             {"exportDot", "dot"},
                                             {"exportWorksheet", "worksheet"},
                                             {"exportAnswers", "answers"}}) {
            exportThrough(ui, action, QString("out.") + format);

            QVERIFY2(bytesOf(ui.pathOf(QString("out.") + format)) ==
                         cli::run({"dump", shader, "--format", format, "--step", "200"}).bytes,
                     format);
        }
        exportThrough(ui, "exportSpirv", "typed with no ending");
        QVERIFY(!spirv::validate(*app::loadShaderFile(ui.pathOf("typed with no ending.spv")).module));

        ui.window().exports().exportDump(app::DumpFormat::Text, ui.pathOf("no folder/out.txt"));
        QTRY_VERIFY_WITH_TIMEOUT(ui.window().findChild<app::Banner*>()->message().contains("cannot write"), 60'000);
    }

    void picturesTheWholeGraphAndAnyOtherView() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        views::GraphPane& graph = ui.part<views::GraphPane>();
        ui.window().exports().exportPictures({&graph}, ui.pathOf("graph.png"));
        const QImage image(ui.pathOf("graph.png"));
        QVERIFY(image.height() > 2 * graph.canvas().artist()->picture().layout.height);
        ui.trigger("copyGraph");
        QCOMPARE(QApplication::clipboard()->image(), image);

        ui.window().exports().exportPictures({ui.pane("ssa").content(), app::PictureFormat::Svg}, ui.pathOf("ssa.svg"));
        QVERIFY(bytesOf(ui.pathOf("ssa.svg")).contains(">function"));
    }

    void aSlideOfALargeGraphShowsItsStep() {
        WindowFixture ui;
        ui.open(":/examples/quilt.frag");
        const std::vector<trace::StepId>& steps = ui.workspace().translated()->phiSteps;
        ui.window().exports().exportPictures(
            {&ui.part<views::GraphPane>(), app::PictureFormat::Png, {steps.front(), steps.back()}},
            ui.pathOf("frame.png"));
        for (const char* name : {"frame-001.png", "frame-002.png"}) {
            const QImage frame = QImage(ui.pathOf(name)).convertToFormat(QImage::Format_RGB32);
            const std::span pixels(reinterpret_cast<const QRgb*>(frame.constBits()),
                                   frame.sizeInBytes() / sizeof(QRgb));
            // A lit row at a size that can be read.
            QVERIFY(std::ranges::count(pixels, 0xFF000000 | ui.workspace().palette().stepFill) > 3000);
        }
    }

    void makesSlidesOfARunOfStepsAndGoesBack() {
        WindowFixture ui;
        ui.open(":/lessons/stripes.frag");
        const trace::StepId before = ui.workspace().step();
        app::PictureOrder order{&ui.part<views::GraphPane>(), app::PictureFormat::Png,
                                ui.workspace().translated()->decisions};
        ui.window().exports().exportPictures(order, ui.pathOf("frame.png"));
        QCOMPARE(QDir(ui.pathOf("")).entryList({"frame-*.png"}).size(), std::ssize(order.steps));
        QCOMPARE(QImage(ui.pathOf("frame-001.png")).size(), QSize(1920, 1080));
        QVERIFY(QImage(ui.pathOf("frame-001.png")) != QImage(ui.pathOf("frame-002.png")));
        QCOMPARE(ui.workspace().step(), before);

        order.format = app::PictureFormat::Pdf;
        ui.window().exports().exportPictures(order, ui.pathOf("first.pdf"));
        // A PDF's own time stamp counts seconds.
        QTest::qWait(1000);
        ui.window().exports().exportPictures(order, ui.pathOf("second.pdf"));
        QCOMPARE(bytesOf(ui.pathOf("first.pdf")).count("/Type /Page\n"), std::ssize(order.steps));
        QVERIFY(bytesOf(ui.pathOf("first.pdf")) == bytesOf(ui.pathOf("second.pdf")));
    }
};

PHISCOPE_TEST_SUITE(Export)

} // namespace phiscope::test

#include "export_test.moc"
