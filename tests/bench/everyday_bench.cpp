// What people wait for many times a day: a command as they type it, the window's start, and an edit's new picture.

#include "app/document/editing.h"
#include "tests/app/window/window_fixture.h"
#include "tests/bench/bench.h"
#include "views/preview/preview_pane.h"
#include "views/results/device_run.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <QLabel>
#include <QRandomGenerator>
#include <QSettings>
#include <QTest>
#include <QTimer>
#include <fmt/format.h>

#include <cstdlib>

namespace phiscope::bench {
namespace {

constexpr const char* firstExample = ":/examples/ribbons.frag";

/// The two take turns, so that a busy spell of the machine falls on both.
std::pair<double, double> secondsInTurns(const QStringList& first, const QStringList& second, int runs) {
    std::pair best(usageOf(first, 1).seconds, usageOf(second, 1).seconds);
    while (--runs > 0) {
        best = {std::min(best.first, usageOf(first, 1).seconds), std::min(best.second, usageOf(second, 1).seconds)};
    }
    return best;
}

void everyday() {
    for (const auto& [name, size, runs, bar] : {std::tuple{"S", Size::S, 31, 1.0}, {"L", Size::L, 3, 1.7}}) {
        const QString output = scratchFile("out.spv");
        const auto [ours, peer] = secondsInTurns({"phiscope-cli", "emit", fileOf(size), "-o", output},
                                                 {"spirv-opt", "--ssa-rewrite", fileOf(size), "-o", output}, runs);
        atLeast(fmt::format("speed of emit on {} with no flags, against spirv-opt", name), peer / ours, bar,
                fmt::format("{} and {}", timeText(ours), timeText(peer)));
    }
}
PHISCOPE_BENCHMARK(everyday)

/// Runs the window until the preview has a picture of a translated module other than `old`.
void awaitPicture(views::PreviewPane& preview, const std::shared_ptr<const spirv::Module>& old) {
    constexpr std::chrono::seconds patience{60};
    QEventLoop loop;
    QObject::connect(&preview, &views::PreviewPane::ran, &loop,
                     [&](const std::shared_ptr<const views::DeviceRun>& run) {
                         if (run && run->subject.translated && run->subject.module != old) {
                             loop.quit();
                         }
                     });
    QTimer::singleShot(patience, &loop, [&] { loop.exit(1); });
    if (loop.exec() != 0) {
        throw Error("the preview drew no picture: " + preview.status().toStdString());
    }
    preview.repaint();
}

// Each of these ends its process at once, since nobody waits for a window to be taken apart.

void showBareWindow() {
    QLabel label("phiscope");
    label.resize(1440, 900);
    label.show();
    std::_Exit(QTest::qWaitForWindowExposed(&label) ? EXIT_SUCCESS : EXIT_FAILURE);
}
PHISCOPE_BENCHMARK_PART(showBareWindow)

void startAsNewUser(app::MainWindow& window) {
    window.resize(1440, 900);
    window.openWithoutFile();
    window.show();
}

void showWindow() {
    QSettings().clear();
    app::MainWindow window;
    startAsNewUser(window);
    std::_Exit(QTest::qWaitForWindowExposed(&window) ? EXIT_SUCCESS : EXIT_FAILURE);
}
PHISCOPE_BENCHMARK_PART(showWindow)

void showFirstPicture() {
    QSettings().clear();
    app::MainWindow window;
    startAsNewUser(window);
    awaitPicture(*window.findChild<views::PreviewPane*>(), nullptr);
    std::_Exit(EXIT_SUCCESS);
}
PHISCOPE_BENCHMARK_PART(showFirstPicture)

QStringList renderCommand() {
    return {"phiscope-cli", "render", firstExample, "-o", scratchFile("out.png")};
}

void starting() {
    constexpr int runs = 5;
    const auto [window, bare] = secondsInTurns(commandOfPart("showWindow"), commandOfPart("showBareWindow"), runs);
    atMost("from the start to the window, against a bare one of Qt", window / bare, 10,
           fmt::format("{} and {}", timeText(window), timeText(bare)));
    const auto [picture, render] = secondsInTurns(commandOfPart("showFirstPicture"), renderCommand(), runs);
    atMost("from the start to the first picture, against render", picture / render, 2,
           fmt::format("{} and {}", timeText(picture), timeText(render)));
}
PHISCOPE_BENCHMARK(starting)

void editing() {
    // Past a second, a wait breaks the train of thought.
    constexpr double patienceSeconds = 1;
    test::WindowFixture ui;
    ui.open(firstExample);
    // A run that was interrupted leaves a draft.
    ui.window().editing().discardEdits();
    views::SourceEditor& editor = ui.part<views::SourcePane>().editor();
    ui.show("source");
    ui.show("preview");
    ui.settle();

    const QString original = editor.text();
    const auto secondsToPicture = [&](bool skipsPause) {
        const auto old = ui.workspace().module();
        // A new number each time, so that the driver cannot take the code from its cache.
        const double brightness = 600 + QRandomGenerator::global()->bounded(200.0);
        const QString edited = QString(original).replace("700.0", QString::number(brightness, 'f', 4));
        QElapsedTimer clock;
        clock.start();
        editor.replaceText(edited);
        if (skipsPause) {
            ui.window().editing().reload();
        }
        awaitPicture(ui.part<views::PreviewPane>(), old);
        const double seconds = static_cast<double>(clock.nsecsElapsed()) * 1e-9;
        ui.settle();
        return seconds;
    };
    const double whole = std::min({secondsToPicture(false), secondsToPicture(false), secondsToPicture(false)});
    const double work = std::min({secondsToPicture(true), secondsToPicture(true), secondsToPicture(true)});
    ui.window().editing().discardEdits();
    const double render = usageOf(renderCommand()).seconds;
    atMost("from an edit to its picture, against a second", whole / patienceSeconds, 1, timeText(whole));
    atMost("the same less the pause for typing, against render", work / render, 1,
           fmt::format("{} and {}", timeText(work), timeText(render)));
}
PHISCOPE_BENCHMARK(editing)

} // namespace
} // namespace phiscope::bench
