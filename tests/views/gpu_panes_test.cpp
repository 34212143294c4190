#include "app/files/input_files.h"
#include "app/window/worker_gpu_queue.h"
#include "core/ir/printer.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "views/common/workspace.h"
#include "views/machine/driver_pane.h"
#include "views/preview/inputs_model.h"
#include "views/preview/inputs_panel.h"
#include "views/preview/preview_pane.h"
#include "views/results/buffer_model.h"
#include "views/results/device_run.h"
#include "views/results/picture_board.h"
#include "views/results/result_view.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QJsonDocument>
#include <QJsonValue>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QSlider>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>

#include <csignal>

namespace phiscope::views {
namespace {

const char* const fragmentSource = R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    layout(binding = 0) uniform Frame { float red; float time; };
    layout(binding = 1) uniform sampler2D picture;
    layout(constant_id = 4) const int steps = 3;
    void main() {
        float sum = 0;
        for (int i = 0; i < steps && sum < uv.x; ++i) { sum += 0.125; }
        colour = vec4(red, texture(picture, uv).g, sum, time);
    })";

/// A pane in a window of its own, on a real worker.
template <class Pane>
struct Bench {
    explicit Bench(std::chrono::milliseconds limit = std::chrono::minutes(1))
        : queue(new app::WorkerGpuQueue(limit)), pane(workspace, std::unique_ptr<GpuQueue>(queue), &window) {
        pane.resize(350, 300);
        window.show();
    }

    void open(const app::ShaderFile& file) {
        workspace.setModule(file.module);
        // GCC 12 crashes on a designated initializer here.
        Options options;
        options.keepHistory = true;
        workspace.setTranslated(std::make_shared<Translated>(translate(file.module, options)));
        settle();
    }
    void settle() { QTRY_VERIFY_WITH_TIMEOUT(pane.isSettled(), 120'000); }

    template <class Child>
    Child& child(const QString& name = {}) {
        return *pane.template findChild<Child*>(name);
    }
    void trigger(const QString& text) {
        for (QAction* action : pane.actions()) {
            if (action->iconText() == text) {
                action->trigger();
            }
        }
    }

    Workspace workspace;
    app::WorkerGpuQueue* queue;
    QWidget window;
    Pane pane;
};

struct PreviewBench : Bench<PreviewPane> {
    explicit PreviewBench(std::chrono::milliseconds limit = std::chrono::minutes(1)) : Bench(limit) {
        pane.setInputFiles(app::inputFiles());
    }

    const std::vector<Tile>& tiles() { return child<PictureBoard>().tiles(); }
    QColor corner() { return tiles().at(1).image.pixelColor(255, 0); }
    QMenu& menu(const QString& title) {
        const QList<QMenu*> menus = pane.findChildren<QMenu*>();
        return **std::ranges::find(menus, title, &QMenu::title);
    }
    void selectInput(const QString& name) {
        auto* tree = child<InputsPanel>().findChild<QTreeView*>();
        tree->setCurrentIndex(
            tree->model()->match(tree->model()->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchRecursive).value(0));
    }
};

app::ShaderFile fragment() {
    return app::loadShader(fragmentSource, "test.frag");
}

ir::ValueId phiOf(const ir::Module& module, std::string_view variable) {
    for (const ir::NodeId block : module.blocksIn(ir::Module::root())) {
        for (const ir::ValueId value : module.instructions(block)) {
            if (module[value].op == ir::Op::Phi && ir::valueName(module, value).starts_with(variable)) {
                return value;
            }
        }
    }
    return {};
}

} // namespace

class GpuPanesTest : public QObject {
    Q_OBJECT

private slots:
    void previewFollowsTheTimeline() {
        PreviewBench bench;
        bench.open(app::loadShaderFile(":/examples/ribbons.frag"));
        QVERIFY(bench.pane.status().contains("Same as the original, within"));
        QCOMPARE(bench.tiles().at(0).image, bench.tiles().at(1).image);

        const trace::Phase& resolve =
            *std::ranges::find(bench.workspace.history().phases, "resolve", &trace::Phase::name);
        bench.workspace.seek(resolve.last);
        bench.settle();
        QCOMPARE(bench.tiles().at(1).caption, "Ours, after resolve");
        bench.workspace.seek(trace::StepId(0));
        bench.settle();
        QVERIFY(!bench.tiles().at(0).image.isNull());
        QCOMPARE(bench.tiles().at(1).note, "The IR can run once its phis are resolved.");
    }

    void showsADifference() {
        PreviewBench bench;
        const app::ShaderFile other =
            app::loadShader(QByteArray(fragmentSource).replace("vec4(red,", "vec4(uv.x < 0.5 ? red : 0,"), "test.frag");
        bench.workspace.setModule(fragment().module);
        bench.workspace.setTranslated(std::make_shared<Translated>(translate(other.module, {.keepHistory = true})));
        bench.settle();
        QCOMPARE(bench.pane.status(), "≠ 32768 of 65536 pixels of 'colour' differ; first after resolve");
        QCOMPARE(bench.tiles().at(2).image.pixelColor(200, 9), QColor(255, 176, 0));
    }

    void editsReachTheShaderAndItsNextBuild() {
        PreviewBench bench;
        const QAbstractItemModelTester tester(&bench.child<InputsModel>());
        bench.open(fragment());
        bench.selectInput("red");
        bench.child<QSlider>().setValue(bench.child<QSlider>().maximum());
        bench.selectInput("steps");
        bench.child<QDoubleSpinBox>().setValue(0);

        const QTemporaryDir folder;
        QImage green(2, 2, QImage::Format_RGB32);
        green.fill(QColor(0, 77, 0));
        QVERIFY(green.save(folder.filePath("green.png")));
        bench.selectInput("picture");
        bench.child<InputsPanel>().loadFile(folder.filePath("green.png"));
        bench.settle();
        QCOMPARE(bench.corner(), QColor(255, 77, 0));

        bench.open(app::loadShader(QByteArray(fragmentSource).replace("red", "other"), "test.frag"));
        QCOMPARE(bench.corner(), QColor(255, 77, 0));
        bench.open(app::loadShaderFile(":/examples/ribbons.frag"));
        QCOMPARE(bench.child<InputsPanel>().editCount(), 0U);
    }

    void editsOutlastAHalfTypedRevision() {
        PreviewBench bench;
        bench.open(fragment());
        bench.selectInput("red");
        bench.child<QDoubleSpinBox>().setValue(1);
        bench.settle();
        const auto revise = [&](const QByteArray& source) {
            const auto module = app::loadShader(source, "test.frag").module;
            bench.workspace.revise(module, std::make_shared<spirv::Listing>(*module), nullptr, {});
            bench.settle();
        };
        revise(QByteArray(fragmentSource).replace("float red;", "int red;"));
        QVERIFY(bench.pane.inputs().values.empty());
        revise(fragmentSource);
        QCOMPARE(bench.tiles().at(0).image.pixelColor(0, 0).red(), 255);
    }

    void loadsAndSavesTheUsersData() {
        PreviewBench bench;
        const QSignalSpy changes(&bench.pane, &PreviewPane::inputsChanged);
        bench.open(app::loadShader("#version 450\nlayout(binding = 0) buffer B { float gain; float data[]; };"
                                   "void main() { data[gl_GlobalInvocationID.x] *= gain; }",
                                   "test.comp"));
        const QTemporaryDir folder;
        const auto write = [&](const QString& name, const QByteArray& bytes) {
            QFile file(folder.filePath(name));
            return file.open(QFile::WriteOnly) && file.write(bytes) > 0 ? file.fileName() : QString();
        };
        bench.selectInput("data[0]");
        bench.child<InputsPanel>().loadFile(write("bad.csv", "1\ntwo\n"));
        bench.settle();
        QVERIFY(bench.child<InputsPanel>().findChild<QLabel*>()->text().contains("bad.csv:2: 'two' is not a number"));
        bench.child<InputsPanel>().loadFile(write("data.csv", QByteArray("1.5\n").repeated(20000)));
        bench.settle();
        bench.selectInput("gain");
        bench.child<QDoubleSpinBox>().setValue(4);
        bench.settle();
        const BufferModel& table = bench.child<BufferModel>();
        const auto lastRow = [&](int column) { return table.index(table.rowCount() - 1, column).data().toString(); };
        QCOMPARE(lastRow(BufferModel::NameColumn), "data[19999]");
        QCOMPARE(lastRow(BufferModel::TranslatedColumn), "6");
        QCOMPARE(changes.size(), 2);

        bench.pane.saveInputs(folder.filePath("inputs.json"));
        bench.pane.saveOutput(folder.filePath("output.bin"));
        QCOMPARE(QFileInfo(folder.filePath("output.bin")).size(), 20001 * 4);
        bench.trigger("Reset Inputs");
        bench.settle();
        QCOMPARE(lastRow(BufferModel::NameColumn), "data[255]");
        bench.pane.loadInputs(folder.filePath("inputs.json"));
        bench.settle();
        QCOMPARE(lastRow(BufferModel::TranslatedColumn), "6");
    }

    void loadTakesADataFileToTheBlockThatIsMeant() {
        PreviewBench bench;
        const QTemporaryDir folder;
        QFile file(folder.filePath("data.csv"));
        QVERIFY(file.open(QFile::WriteOnly) && file.write("3\n4\n") > 0 && file.flush());
        const auto open = [&](const QByteArray& declarations, const QByteArray& sum) {
            bench.open(app::loadShader("#version 450\nlayout(binding = 0) uniform U { uint gain; };"
                                       "layout(binding = 1) buffer B { uint data[]; };" +
                                           declarations + "void main() { data[gl_GlobalInvocationID.x] += " + sum +
                                           "; }",
                                       "test.comp"));
            bench.trigger("Reset Inputs");
            bench.settle();
        };
        const auto loaded = [&] {
            bench.pane.loadInputs(file.fileName());
            bench.settle();
            return bench.pane.inputs().buffers;
        };
        using Buffers = std::map<gpu::Slot, gpu::Words>;
        open({}, "gain");
        bench.selectInput("gain");
        QCOMPARE(loaded(), (Buffers{{{0, 1}, {3, 4}}}));

        open("layout(binding = 2) readonly buffer C { uint more[]; };", "gain * more[0]");
        QVERIFY(loaded().empty());
        QVERIFY(bench.child<InputsPanel>().findChild<QLabel*>()->text().startsWith("Select the block or the array"));
        bench.selectInput("C");
        QCOMPARE(loaded(), (Buffers{{{0, 2}, {3, 4}}}));
    }

    void aNarrowTableShowsBothBuilds() {
        PreviewBench bench;
        bench.open(app::loadShader("#version 450\nlayout(binding = 0) buffer B { vec4 positionsInTheWorld[]; };"
                                   "void main() { positionsInTheWorld[gl_GlobalInvocationID.x] /= 7.0; }",
                                   "test.comp"));
        const QTreeView& table = *bench.child<ResultView>().findChild<QTreeView*>();
        QVERIFY(table.columnViewportPosition(BufferModel::BeforeColumn) <= table.viewport()->width());
    }

    void showsTheSetOnWhichTheyDiffer() {
        PreviewBench bench;
        const auto shader = [](const QByteArray& rare) {
            return app::loadShader(
                       "#version 450\nlayout(location = 0) out vec4 c; layout(binding = 0) uniform U { int choice; };"
                       "void main() { c = gl_FragCoord / 64; if (choice == 41) { c.r = " +
                           rare + "; } }",
                       "test.frag")
                .module;
        };
        bench.workspace.setModule(shader("0"));
        Options options;
        options.keepHistory = true;
        bench.workspace.setTranslated(std::make_shared<Translated>(translate(shader("1"), options)));
        bench.settle();
        QVERIFY(bench.pane.status().contains("Same"));
        bench.trigger("Verify on More Inputs");
        bench.settle();
        QVERIFY2(bench.pane.status().startsWith("≠ 4096 of 4096 pixels"), qPrintable(bench.pane.status()));
        const QList<QAction*> sets = bench.menu("Set of Inputs").actions();
        QVERIFY(sets.last()->text() == "Set 4: differs" && sets.last()->isChecked());
        sets.first()->trigger();
        bench.settle();
        QVERIFY(bench.pane.status().contains("Same"));
    }

    void canLeaveADeviceThatRefusesTheFirstShader() {
        // Two copies of the driver's manifest make two devices of one name.
        const QTemporaryDir folder;
        const QFileInfoList manifests = QDir("/usr/share/vulkan/icd.d").entryInfoList({"lvp_icd*.json"});
        const QString manifest = qEnvironmentVariable("VK_ADD_DRIVER_FILES", manifests.value(0).filePath());
        QFile original(manifest);
        QVERIFY(original.open(QFile::ReadOnly));
        const QString library = QJsonDocument::fromJson(original.readAll())["ICD"]["library_path"].toString();
        QVERIFY(QFile::copy(manifest, folder.filePath("second.json")) && !library.startsWith('.'));
        qputenv("VK_DRIVER_FILES", (manifest + ':' + folder.filePath("second.json")).toUtf8());
        PreviewBench bench;
        const QSignalSpy used(&bench.pane, &PreviewPane::deviceChanged);
        bench.open(app::loadShader("#version 450\nshared uint s[90000]; layout(binding = 0) buffer B { uint v; };"
                                   "void main() { s[v] = 1; v = s[v + 1]; }",
                                   "test.comp"));
        qunsetenv("VK_DRIVER_FILES");
        QVERIFY(bench.child<PictureBoard>().message().contains("shared memory"));
        const QMenu& devices = bench.menu("Device");
        QVERIFY(devices.isEnabled());
        QCOMPARE(devices.actions().size(), 2);
        bench.open(fragment());
        devices.actions().last()->trigger();
        bench.settle();
        QVERIFY(used.last().first().toString().endsWith(" #2"));
    }

    void previewsWhatABrokenModuleEmits() {
        PreviewBench bench;
        const app::ShaderFile broken = app::loadShader(test::unstructuredFragmentShader, "broken.spvasm");
        bench.open(broken);
        QCOMPARE(bench.pane.status(), "Only the translation ran: the original is not valid.");
        QVERIFY(bench.tiles().at(0).image.isNull());
        QCOMPARE(bench.tiles().at(1).image.pixelColor(1, 0), Qt::white);
        QCOMPARE(bench.corner(), Qt::black);

        // Translation does not mend an output with no location.
        bench.open(app::loadShader(
            QByteArray(test::unstructuredFragmentShader).replace("OpDecorate %grey Location 0", ""), "broken.spvasm"));
        QVERIFY(bench.child<PictureBoard>().message().startsWith("Not valid for Vulkan: "));
    }

    void picksAPixelByMouseAndByKeyboard() {
        std::shared_ptr<const DeviceRun> last;
        PreviewBench bench;
        connect(&bench.pane, &PreviewPane::ran, this, [&](const auto& run) { last = run; });
        bench.open(fragment());
        auto& board = bench.child<PictureBoard>();
        QTest::mouseClick(&board, Qt::LeftButton, {}, board.pictureRect(1).topLeft());
        QCOMPARE(bench.pane.pick(), gpu::Pick());
        QTest::keyClick(&board, Qt::Key_Right, Qt::ShiftModifier);
        QTest::keyClick(&board, Qt::Key_Down);
        QTest::keyClick(&board, Qt::Key_Return);
        bench.settle();
        QCOMPARE(last->pick, (gpu::Pick{16, 1}));
        QCOMPARE(last->quad->inputs.at(0).lanes[last->quad->lane], (gpu::Texel{16.5 / 256, 1.5 / 256}));
    }

    void timePlays() {
        PreviewBench bench;
        bench.open(fragment());
        const std::string before = bench.tiles().at(0).read(0);
        bench.trigger("Animate");
        QTRY_VERIFY_WITH_TIMEOUT(bench.tiles().at(0).read(0) != before, 60'000);
    }

    void drawsTheSelection() {
        PreviewBench bench;
        bench.open(fragment());
        const Legend& legend = bench.child<PictureBoard>().legend();
        bench.workspace.select(phiOf(bench.workspace.ir(), "sum"));
        bench.settle();
        QCOMPARE(legend.range, std::pair(0.125, 0.375));
        bench.trigger("Trips");
        bench.settle();
        QCOMPARE(legend.range, std::pair(1.0, 3.0));
        bench.trigger("Edge");
        bench.settle();
        QCOMPARE(legend.entries.size(), 2U);
        bench.trigger("Result");
        bench.settle();
        QCOMPARE(bench.tiles().at(0).caption, "Original");
    }

    void pairsAVertexShaderOrSaysWhyNot() {
        PreviewBench bench;
        bench.pane.setShaderLoader([](const QString& output) {
            return app::loadShader("#version 450\nlayout(location = 0) in vec3 position; layout(location = 0) out " +
                                       output.toUtf8() +
                                       " uv; void main() { uv.x = 0; uv.y = 0; gl_Position = vec4(position, 2); }",
                                   "test.vert")
                .module;
        });
        // With no module, there is nothing to pair it with.
        bench.pane.pairVertexShader("vec2");
        bench.settle();
        bench.open(fragment());
        bench.pane.pairVertexShader("ivec2");
        bench.settle();
        QCOMPARE(bench.child<PictureBoard>().message(), "The paired vertex shader has no vec2 at location 0, for uv.");
        bench.pane.pairVertexShader("vec2");
        bench.settle();
        QCOMPARE(bench.corner().alpha(), 0);
    }

    void tabulatesAComputeBuffer() {
        PreviewBench bench;
        const BufferModel& table = bench.child<BufferModel>();
        const QAbstractItemModelTester tester(&bench.child<BufferModel>());
        bench.open(app::loadShader(
            "#version 450\nlayout(binding = 0) buffer B { ivec2 pair; }; void main() { pair = ivec2(-1, 9); }",
            "test.comp"));
        QCOMPARE(table.rowCount(), 1);
        QCOMPARE(table.index(0, BufferModel::TypeColumn).data().toString(), "ivec2");
        QCOMPARE(table.index(0, BufferModel::TranslatedColumn).data().toString(), "-1, 9");
    }

    void saysSoAndRecovers_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("message");
        QTest::newRow("killed") << SIGKILL << "The worker crashed (Killed).";
        QTest::newRow("hung") << SIGSTOP << "The worker did not finish within 8 s and was stopped.";
    }

    void saysSoAndRecovers() {
        QFETCH(int, signal);
        QFETCH(QString, message);
        PreviewBench bench(std::chrono::seconds(8));
        bench.open(fragment());
        QVERIFY(bench.queue->processId() > 0);
        kill(static_cast<pid_t>(bench.queue->processId()), signal);
        bench.trigger("Reset Inputs");
        bench.settle();
        QCOMPARE(bench.child<PictureBoard>().message(), message);

        QVERIFY(bench.child<QToolButton>("retry").isVisible());
        QTest::mouseClick(&bench.child<QToolButton>("retry"), Qt::LeftButton);
        bench.settle();
        QVERIFY(bench.pane.status().contains("Same"));
    }

    void saysWhatToInstallWithoutVulkan() {
        qputenv("VK_LOADER_DRIVERS_DISABLE", "*");
        PreviewBench bench;
        bench.open(fragment());
        qunsetenv("VK_LOADER_DRIVERS_DISABLE");
        QVERIFY(bench.child<PictureBoard>().message().contains("mesa-vulkan-drivers"));
    }

    void machinePaneShowsBothListings() {
        Bench<DriverPane> bench;
        bench.open(fragment());
        const QTreeWidget& statistics = bench.child<QTreeWidget>();
        if (bench.pane.status() == "Not run." && !bench.child<QComboBox>().isEnabled()) {
            QSKIP("no driver here reports machine code");
        }
        QVERIFY(statistics.topLevelItemCount() > 0);
        QVERIFY(!statistics.topLevelItem(0)->text(2).isEmpty());
        bench.child<QComboBox>("form").setCurrentIndex(1);
        for (const QPlainTextEdit* listing : bench.pane.findChildren<QPlainTextEdit*>()) {
            QVERIFY(listing->isVisible() && listing->blockCount() > 10);
        }
    }
};

PHISCOPE_TEST_SUITE(GpuPanesTest)

} // namespace phiscope::views

#include "gpu_panes_test.moc"
