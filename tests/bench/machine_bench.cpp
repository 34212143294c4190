#include "core/llvm/build.h"
#include "core/translation.h"
#include "tests/app/window/window_fixture.h"
#include "tests/bench/bench.h"
#include "views/common/machine_builds.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QThread>
#include <fmt/format.h>

namespace phiscope::bench {
namespace {

void machineCode() {
    const llvm::Tools tools = llvm::Tools::find();
    const ir::Module module = translate(moduleOf(Size::S)).ir;
    const std::string lowered = llvm::lowerFor({}, module, llvm::findEntryPoint(module, {})).text;
    const double peer = secondsOf([&] {
        tools.run("llc", llvm::llcArguments(tools, {}), tools.run("opt", llvm::optArguments(tools, {}), lowered));
    });
    const double ours = usageOf({"phiscope-cli", "isa", fileOf(Size::S), "--backend", "llvm", "--json"}, 5).seconds;
    atMost("isa on S, against opt and llc alone", ours / peer, 2,
           fmt::format("{} and {}", timeText(ours), timeText(peer)));
}
PHISCOPE_BENCHMARK(machineCode)

void machineCodeInTheWindow() {
    constexpr double noticeableSeconds = 0.1;
    test::WindowFixture ui;
    ui.open(fileOf(Size::S));
    ui.show("machine");
    ui.settle();
    auto& builds = ui.part<views::MachineBuilds>();
    builds.setHardware({&llvm::findChip("gfx1100")});
    double longest = 0;
    for (QElapsedTimer clock; !builds.isSettled(); QThread::msleep(1)) {
        clock.start();
        QCoreApplication::processEvents();
        longest = std::max(longest, static_cast<double>(clock.nsecsElapsed()) * 1e-9);
    }
    atMost("the window's longest pause while S compiles, against 100 ms", longest / noticeableSeconds, 1,
           timeText(longest));
}
PHISCOPE_BENCHMARK(machineCodeInTheWindow)

} // namespace
} // namespace phiscope::bench
