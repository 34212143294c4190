#include "tests/app/window/window_fixture.h"
#include "tests/bench/bench.h"
#include "tests/bench/shapes.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QScrollBar>
#include <fmt/format.h>

namespace phiscope::bench {
namespace {

using test::WindowFixture;

constexpr double frameSeconds = 1.0 / 60;

/// What a change posts may post a repaint in turn.
void repaint() {
    QCoreApplication::processEvents();
    QCoreApplication::processEvents();
}

double secondsToScroll() {
    WindowFixture ui;
    views::LineView& listing = ui.lines("listing");
    const QString path = fileOf(Size::XL);
    QElapsedTimer clock;
    clock.start();
    ui.document().open(path);
    while (listing.lineCount() == 0) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    repaint();
    listing.verticalScrollBar()->setValue(listing.verticalScrollBar()->maximum() / 2);
    repaint();
    return static_cast<double>(clock.nsecsElapsed()) * 1e-9;
}

void opening() {
    const double ours = std::min(secondsToScroll(), secondsToScroll());
    const double peer = usageOf({"spirv-dis", fileOf(Size::XL), "-o", scratchFile("out.spvasm")}, 1).seconds;
    atMost("from opening XL to a listing that scrolls, against spirv-dis", ours / peer, 0.1,
           fmt::format("{} and {}", timeText(ours), timeText(peer)));
}
PHISCOPE_BENCHMARK(opening)

/// Over places that are spread through a shader.
struct Latency {
    double mean = 0;
    double worst = 0;
};

/// `prepare(share)` goes to a place, and returns a move and the move that undoes it.
template <typename Prepare>
Latency latencyOf(WindowFixture& ui, int places, Prepare prepare) {
    Latency latency;
    for (int place = 0; place < places; ++place) {
        const auto moves = prepare((place + 0.5) / places);
        ui.settle();
        const double seconds = secondsOf([&] {
                                   moves.first();
                                   repaint();
                                   moves.second();
                                   repaint();
                               }) /
                               2;
        latency = {latency.mean + seconds / places, std::max(latency.worst, seconds)};
    }
    return latency;
}

Latency stepLatency(WindowFixture& ui, int places) {
    views::Workspace& workspace = ui.workspace();
    const std::vector<trace::StepId>& decisions = workspace.translated()->decisions;
    return latencyOf(ui, places, [&](double share) {
        const auto at = static_cast<std::size_t>(share * static_cast<double>(decisions.size() - 1));
        const auto seek = [&](std::size_t number) { return [&, number] { workspace.seek(decisions[number]); }; };
        seek(at)();
        return std::pair(seek(at + 1), seek(at));
    });
}

/// Between a phi, or else any value, and a value far from it, so that every view has to scroll.
Latency selectionLatency(WindowFixture& ui, int places) {
    views::Workspace& workspace = ui.workspace();
    workspace.seek(workspace.history().lastStep());
    std::vector<ir::ValueId> values;
    for (const ir::NodeId block : workspace.ir().blocksIn(workspace.functionNode())) {
        if (const ir::ValueId first = workspace.ir()[block].firstValue) {
            values.push_back(first);
        }
    }
    return latencyOf(ui, places, [&](double share) {
        const auto at = static_cast<std::size_t>(share * static_cast<double>(values.size()));
        const auto select = [&](std::size_t number) {
            return [&, number] { workspace.select(values[number % values.size()]); };
        };
        select(at)();
        return std::pair(select(at + values.size() / 2), select(at));
    });
}

void openAtLargestFunction(WindowFixture& ui, const QString& path) {
    ui.open(path);
    const auto functions = ui.workspace().module()->functions();
    ui.workspace().setFunction(
        spirv::FunctionId(std::ranges::max_element(functions, {}, &spirv::Function::blockCount) - functions.begin()));
}

void stepping() {
    constexpr int places = 24;
    const std::pair<const char*, QStringList> layouts[] = {{"graph", {"graph", "tree", "phis"}},
                                                           {"texts", {"ssa", "steps", "inspector"}}};
    std::map<std::string, std::vector<Latency>> rows;
    for (const Size size : {Size::S, Size::L1}) {
        WindowFixture ui;
        openAtLargestFunction(ui, fileOf(size));
        for (const auto& [layout, panes] : layouts) {
            std::ranges::for_each(panes, [&](const QString& pane) { ui.show(pane); });
            rows[fmt::format("a selection with the {} in front", layout)].push_back(selectionLatency(ui, places));
            rows[fmt::format("a step with the {} in front", layout)].push_back(stepLatency(ui, places));
        }
    }
    for (const auto& [what, bySize] : rows) {
        atMost(what + ", L1 against S", bySize[1].mean / bySize[0].mean, 3,
               fmt::format("{} and {}; at worst {}", timeText(bySize[1].mean), timeText(bySize[0].mean),
                           timeText(bySize[1].worst)));
    }
}
PHISCOPE_BENCHMARK(stepping)

/// A tenth of a second is where a response stops feeling immediate.
void windowOnHardShapes() {
    constexpr int places = 4;
    for (const Shape& shape : hardShapes()) {
        WindowFixture ui;
        const auto module = shape.make(shape.size);
        // Neither the validator nor a driver is what is measured, and they take minutes on some of these.
        ui.pane("preview").close();
        ui.pane("machine").close();
        ui.workspace().setModule(module);
        ui.workspace().setTranslated(std::make_shared<views::Translated>(translate(module, {.keepHistory = true})));
        double worst = 0;
        for (const QStringList& panes :
             {QStringList{"graph", "tree", "phis"}, QStringList{"ssa", "steps", "inspector"}}) {
            std::ranges::for_each(panes, [&](const QString& pane) { ui.show(pane); });
            worst = std::max({worst, selectionLatency(ui, places).worst, stepLatency(ui, places).worst});
        }
        atMost(fmt::format("frames for a step or a selection: {}", shape.name), worst / frameSeconds, 6,
               timeText(worst));
    }
}
PHISCOPE_BENCHMARK(windowOnHardShapes)

} // namespace
} // namespace phiscope::bench
