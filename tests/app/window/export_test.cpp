#include "app/window/banner.h"
#include "app/window/export_menu.h"
#include "app/window/picture_dialog.h"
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

    static void exportPicture(WindowFixture& ui, const app::PictureOrder& order, const QString& name) {
        QSignalSpy exported(&ui.window().exports(), &app::ExportMenu::exported);
        ui.window().exports().exportPictures(order, ui.pathOf(name));
        QTRY_COMPARE_WITH_TIMEOUT(exported.count(), 1, 60'000);
        QCOMPARE(exported[0][1].toString(), "");
    }

    static std::ptrdiff_t countPixels(const QImage& image, report::Rgb colour) {
        const QImage plain = image.convertToFormat(QImage::Format_RGB32);
        const std::span pixels(reinterpret_cast<const QRgb*>(plain.constBits()), plain.sizeInBytes() / sizeof(QRgb));
        return std::ranges::count(pixels, 0xFF000000 | colour);
    }

private slots:
    void writesWhatTheCommandLineWrites() {
        WindowFixture ui;
        const QString shader = sourcePath("resources/lessons/cases.frag");
        ui.open(shader);
        ui.workspace().seek(trace::StepId(199));
        exportThrough(ui, "exportDot", "compact.dot");
        QVERIFY(bytesOf(ui.pathOf("compact.dot")) ==
                cli::run({"dump", shader, "--format", "dot", "--step", "200", "--compact"}).bytes);
        ui.showFullForm();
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
        exportPicture(ui, {&graph}, "graph.png");
        const QImage image(ui.pathOf("graph.png"));
        QVERIFY(image.height() > 2 * graph.canvas().artist()->picture().layout.height);
        ui.trigger("copyGraph");
        QCOMPARE(QApplication::clipboard()->image(), image);

        exportPicture(ui, {ui.pane("ssa").content(), app::PictureFormat::Svg}, "ssa.svg");
        QVERIFY(bytesOf(ui.pathOf("ssa.svg")).contains(">function"));
    }

    void theWindowGoesOnWhileItsGraphIsWritten() {
        WindowFixture ui;
        ui.open(":/examples/ribbons.frag");
        const app::PictureOrder order{&ui.part<views::GraphPane>(), app::PictureFormat::Pdf};
        exportPicture(ui, order, "at-rest.pdf");
        QSignalSpy exported(&ui.window().exports(), &app::ExportMenu::exported);
        ui.window().exports().exportPictures(order, ui.pathOf("meanwhile.pdf"));
        QCOMPARE(exported.count(), 0);
        ui.workspace().seek(trace::StepId(0));
        ui.open(":/examples/swap.spvasm");
        QTRY_COMPARE_WITH_TIMEOUT(exported.count(), 1, 60'000);
        QVERIFY(bytesOf(ui.pathOf("meanwhile.pdf")) == bytesOf(ui.pathOf("at-rest.pdf")));
    }

    void slidesOfAFollowedVariableTellItsWalks() {
        WindowFixture ui;
        ui.open(":/lessons/corners.frag");
        ui.click("listing", "OpStore %x");
        ui.trigger("follow");
        app::PictureOrder order = app::PictureDialog(ui.workspace(), ui.window().panes(), true, &ui.window()).order();
        const trace::History& history = ui.workspace().history();
        QCOMPARE(history[order.steps.front()].kind, trace::StepKind::PromoteVariable);
        QVERIFY(order.steps.back() <= history.lastInside(order.steps.front()));
        std::erase_if(order.steps,
                      [&](trace::StepId step) { return history[step].kind != trace::StepKind::WalkFound; });
        QVERIFY(!order.steps.empty());

        order.format = app::PictureFormat::Png;
        order.steps.resize(1);
        exportPicture(ui, order, "frame.png");
        const QImage frame(ui.pathOf("frame-001.png"));
        const report::Palette& palette = ui.workspace().palette();
        QVERIFY2(countPixels(frame.copy(0, 0, 600, 900), palette.stepFill) > 3000, "the source's line is not lit");
        QVERIFY2(countPixels(frame.copy(660, 0, 1260, 900), palette.stepFill) > 3000, "the picture does not step");
        QCOMPARE(ui.part<views::GraphPane>().mode(), graph::Mode::Textbook);
        if (const QString folder = qEnvironmentVariable("PHISCOPE_SCREENSHOTS"); !folder.isEmpty()) {
            QVERIFY(frame.save(folder + "/slide.png"));
        }
    }

    void aSlideOfALargeGraphShowsItsStep() {
        WindowFixture ui;
        ui.open(":/examples/quilt.frag");
        const std::vector<trace::StepId>& steps = ui.workspace().translated()->phiSteps;
        ui.window().exports().exportPictures(
            {&ui.part<views::GraphPane>(), app::PictureFormat::Png, {steps.front(), steps.back()}},
            ui.pathOf("frame.png"));
        for (const char* name : {"frame-001.png", "frame-002.png"}) {
            // A lit row at a size that can be read, to the right of the source.
            QVERIFY(countPixels(QImage(ui.pathOf(name)).copy(660, 0, 1260, 960), ui.workspace().palette().stepFill) >
                    3000);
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
