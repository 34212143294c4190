#include "app/worker_link/worker_graph.h"
#include "app/worker_link/worker_process.h"
#include "core/explain/links.h"
#include "tests/bench/bench.h"
#include "tests/bench/shapes.h"

#include <fmt/format.h>

namespace phiscope::bench {
namespace {

/// The largest function of a module as the window gets it, but with a new worker and nothing cached.
class Drawing {
public:
    explicit Drawing(const std::shared_ptr<const spirv::Module>& module)
        : translation_(translate(module, {.keepHistory = true})), links_(translation_) {}

    void compose(graph::Mode mode) const {
        const auto functions = translation_.spirv->functions();
        const auto largest = std::ranges::max_element(
            functions, {}, [](const spirv::Function& function) { return function.last.index - function.first.index; });
        const trace::StepId last = translation_.history.lastStep();
        const graph::Request request{
            translation_.spirv,
            std::make_shared<graph::Finished>(graph::Finished{translation_.history, translation_.ir, links_}),
            mode,
            spirv::FunctionId(static_cast<std::size_t>(largest - functions.begin())),
            {last, last}};
        worker::Process process;
        graph::Composer().compose(request, worker::graphEngine(process));
    }

private:
    const Translation translation_;
    const report::Links links_;
};

/// From the words to the last position, translation and the worker's start included.
double secondsToDrawBlocks(Size size) {
    const auto given = moduleOf(size);
    return secondsOf([&] {
        Drawing(std::make_shared<spirv::Module>(std::vector(given->words().begin(), given->words().end())))
            .compose(graph::Mode::Blocks);
    });
}

void againstDot() {
    const double cfg = usageOf({"spirv-cfg", fileOf(Size::M), "-o", scratchFile("m.dot")}).seconds;
    const double dot = usageOf({"dot", "-Tplain", scratchFile("m.dot"), "-o", scratchFile("m.txt")}).seconds;
    const double medium = secondsToDrawBlocks(Size::M);
    atLeast("speed of the blocks graph of M, against spirv-cfg and dot", (cfg + dot) / medium, 10,
            fmt::format("{} and {}", timeText(medium), timeText(cfg + dot)));
    const double large = secondsToDrawBlocks(Size::L1);
    atMost("the blocks graph of all of L1, against dot on M", large / dot, 1,
           fmt::format("{} and {}", timeText(large), timeText(dot)));
}
PHISCOPE_BENCHMARK(againstDot)

/// Four times the size would take sixteen times as long if anything were quadratic.
void graphShapes() {
    for (const Shape& shape : hardShapes()) {
        const Drawing small(shape.make(shape.size / 4));
        const Drawing large(shape.make(shape.size));
        for (const auto& [name, mode] : {std::pair{"input", graph::Mode::Input},
                                         {"blocks", graph::Mode::Blocks},
                                         {"values", graph::Mode::Values}}) {
            const auto secondsFor = [chosen = mode](const Drawing& drawing) {
                return secondsOf([&] { drawing.compose(chosen); }, 3);
            };
            const double before = secondsFor(small);
            const double after = secondsFor(large);
            atMost(fmt::format("{} graph at four times the size: {}", name, shape.name), after / before, 8,
                   fmt::format("{} and {}", timeText(before), timeText(after)));
        }
    }
}
PHISCOPE_BENCHMARK(graphShapes)

} // namespace
} // namespace phiscope::bench
