// The passes that `full` adds stay linear, on shapes that give each of them work to do.

#include "core/translation.h"
#include "tests/bench/bench.h"
#include "tests/bench/shapes.h"

#include <ctime>
#include <fmt/format.h>
#include <limits>
#include <utility>

namespace phiscope::bench {
namespace {

/// The processor time of one pass behind `promote`, with history. The least of three runs.
double processorSecondsOfPass(const std::shared_ptr<const spirv::Module>& module, const char* pass) {
    double least = std::numeric_limits<double>::max();
    for (int run = 0; run < 3; ++run) {
        // Unlike a pass of a program's own, an observer brings no validation with it.
        struct Timer : Observer {
            std::clock_t start = 0;
            std::clock_t end = 0;

            Action onStep(const trace::Step& step, const Translation& state) override {
                if (step.kind != trace::StepKind::Phase) {
                    return Action::Continue;
                }
                start = std::exchange(end, std::clock());
                return state.history.phases.back().kind == trace::PhaseKind::Backend ? Action::Stop : Action::Continue;
            }
        } timer;
        translate(module, {.passes = {"promote", pass}, .keepHistory = true}, &timer);
        least = std::min(least, static_cast<double>(timer.end - timer.start) / CLOCKS_PER_SEC);
    }
    return least;
}

void furtherPasses() {
    // A pass that is done sooner found no work in the shape, and its time says more of the caches than of it.
    constexpr double shortest = 0.003;
    for (const std::span<const Shape> shapes : {hardShapes(), optimiserShapes()}) {
        for (const Shape& shape : shapes) {
            const auto smallModule = shape.make(shape.size / 4);
            const auto largeModule = shape.make(shape.size);
            for (const char* pass : {"sccp", "licm", "unroll", "flatten"}) {
                const double small = processorSecondsOfPass(smallModule, pass);
                const double large = processorSecondsOfPass(largeModule, pass);
                if (large < shortest) {
                    continue;
                }
                // Linear time gives 4, and quadratic time 16.
                atMost(fmt::format("{} on {} {}, against a quarter", pass, shape.size, shape.name), large / small, 8,
                       fmt::format("{} and {}", timeText(large), timeText(small)));
            }
        }
    }
}
PHISCOPE_BENCHMARK(furtherPasses)

} // namespace
} // namespace phiscope::bench
