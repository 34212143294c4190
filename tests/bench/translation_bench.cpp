#include "core/emit/emit.h"
#include "core/passes/passes.h"
#include "core/translation.h"
#include "tests/bench/bench.h"

#include <fmt/format.h>

namespace phiscope::bench {
namespace {

Usage emitUsage(Size size) {
    return usageOf(
        {"phiscope-cli", "emit", fileOf(size), "--no-validate", "--passes", "promote", "-o", scratchFile("out.spv")},
        5);
}

Usage optimizerUsage(Size size) {
    return usageOf({"spirv-opt", "--skip-validation", "--ssa-rewrite", fileOf(size), "-o", scratchFile("out.spv")},
                   size == Size::L ? 3 : 1);
}

void againstSpirvOpt() {
    for (const auto& [name, size, bar] :
         {std::tuple{"L", Size::L, 5.0}, {"L1", Size::L1, 25.0}, {"XL", Size::XL, 5.0}}) {
        const Usage ours = emitUsage(size);
        const Usage peer = optimizerUsage(size);
        atLeast(fmt::format("speed of emit on {}, against spirv-opt", name), peer.seconds / ours.seconds, bar,
                fmt::format("{} and {}", timeText(ours.seconds), timeText(peer.seconds)));
        if (size == Size::XL) {
            // `stats` keeps the whole history.
            const Usage withHistory = usageOf({"phiscope-cli", "stats", fileOf(size), "--no-validate"}, 1);
            atMost("peak memory of emit on XL, against spirv-opt", ours.megabytes / peer.megabytes, 0.5,
                   fmt::format("{:.0f} MB and {:.0f} MB", ours.megabytes, peer.megabytes));
            atMost("peak memory with history on XL, against spirv-opt", withHistory.megabytes / peer.megabytes, 1,
                   fmt::format("{:.0f} MB and {:.0f} MB", withHistory.megabytes, peer.megabytes));
        }
    }
}
PHISCOPE_BENCHMARK(againstSpirvOpt)

/// From the words to the emitted words, in this process, so that no start-up time flatters the small input.
double secondsPerInstruction(Size size, const char* passes) {
    const auto given = moduleOf(size);
    const double seconds = secondsOf(
        [&] {
            const auto module =
                std::make_shared<spirv::Module>(std::vector(given->words().begin(), given->words().end()));
            emitter::toSpirv(translate(module, {.passes = passes::parsePassList(passes)}).ir);
        },
        size == Size::XL ? 3 : 9);
    return seconds / static_cast<double>(given->instructions().size());
}

void scaling() {
    for (const char* passes : {"promote", "all", "full"}) {
        for (const auto& [name, small, large] :
             {std::tuple{"M to L1", Size::M, Size::L1}, {"L to XL", Size::L, Size::XL}}) {
            const double before = secondsPerInstruction(small, passes);
            const double after = secondsPerInstruction(large, passes);
            atMost(fmt::format("time per instruction from {}, passes {}", name, passes), after / before, 1.5,
                   fmt::format("{:.2f} and {:.2f} µs", before * 1e6, after * 1e6));
        }
    }
}
PHISCOPE_BENCHMARK(scaling)

void history() {
    for (const auto& [name, size] : {std::pair{"L1", Size::L1}, {"XL", Size::XL}}) {
        const auto module = moduleOf(size);
        const int runs = size == Size::XL ? 3 : 9;
        const double without = secondsOf([&] { translate(module); }, runs);
        const double with = secondsOf([&] { translate(module, {.keepHistory = true}); }, runs);
        atMost(fmt::format("translation of {} with history, against none", name), with / without, 2,
               fmt::format("{} and {}", timeText(with), timeText(without)));
        if (size == Size::L1) {
            Translation translation = translate(module, {.keepHistory = true});
            const trace::StepId last = translation.history.lastStep();
            const double seek = secondsOf([&] { translation.seek(trace::StepId(0)); }, 1) +
                                secondsOf([&] { translation.seek(last); }, 1);
            atMost("a seek to the start of L1 and back, against translating it", seek / without, 1,
                   fmt::format("{} and {}", timeText(seek), timeText(without)));
        }
    }
}
PHISCOPE_BENCHMARK(history)

} // namespace
} // namespace phiscope::bench
