#include "core/eval/hazards.h"
#include "core/eval/interpreter.h"
#include "core/passes/passes.h"
#include "core/source/glsl.h"
#include "core/translation.h"
#include "tests/bench/bench.h"

#include <QFile>
#include <fmt/format.h>

namespace phiscope::bench {
namespace {

struct Workload {
    const char* name;
    const char* body;
};

/// Each is main, for a workgroup of 256 with the words `w` and the shared words `s`.
constexpr Workload workloads[] = {
    {"vector arithmetic", "vec3 p = vec3(i) / 256; for (int n = 0; n < 2000; ++n) { p = abs(p.yzx) / (dot(p, p) + 1) - "
                          "vec3(0.3, 0.2, 0.1); }"
                          "w[i] = floatBitsToUint(p.x);"},
    {"divergent loops", "uint steps = 0; for (uint k = 1; k < 20; ++k) { for (uint n = i * k + 1; n != 1; ++steps) {"
                        "if (n % 2 == 0) { n /= 2; } else { n = 3 * n + 1; } } } w[i] = steps;"},
    {"shared memory", "for (int n = 0; n < 200; ++n) { s[i] = w[i] + i; barrier(); for (uint k = 128; k > 0; k /= 2) {"
                      "if (i < k) { s[i] += s[i + k]; } barrier(); } w[i] = s[0]; barrier(); }"},
    {"only accesses", "s[i] = i; barrier(); for (int n = 0; n < 2000; ++n) { w[i] += s[0] + s[1] + s[2] + s[3]; }"},
};

std::string sourceOf(const Workload& workload) {
    return fmt::format("#version 460\nlayout(local_size_x = 256) in; layout(binding = 0) buffer Words {{ uint w[]; }};"
                       "shared uint s[256]; void main() {{ uint i = gl_LocalInvocationIndex; {} }}",
                       workload.body);
}

ir::Module workloadIr(const Workload& workload, std::string_view passes) {
    source::Compiled compiled = source::compileGlsl(sourceOf(workload), "workload.comp");
    return translate(std::make_shared<spirv::Module>(std::move(compiled.words)),
                     {.passes = passes::parsePassList(passes)})
        .ir;
}

double secondsToInterpret(const ir::Module& module, std::uint32_t subgroupSize, bool isChecked) {
    return secondsOf([&] {
        eval::Resources resources{.buffers = {{{}, eval::Bytes(1024)}}};
        eval::Hazards hazards;
        eval::runWorkgroup(module, resources,
                           {.subgroupSize = subgroupSize, .hazards = isChecked ? &hazards : nullptr});
    });
}

void waves() {
    for (const Workload& workload : workloads) {
        const ir::Module module = workloadIr(workload, "all");
        const double alone = secondsToInterpret(module, 1, false);
        const double together = secondsToInterpret(module, eval::usualSubgroupSize, false);
        atMost(fmt::format("a lane of 32 against an invocation alone: {}", workload.name), together / alone, 0.75,
               fmt::format("{} and {}", timeText(together), timeText(alone)));
    }
}

/// PHISCOPE_EARLIER_CLI names the command line of a build that ran each invocation alone, such as release 69d26eb.
void lanesAgainstEarlier() {
    constexpr int invocations = 256;
    const QString earlier = qEnvironmentVariable("PHISCOPE_EARLIER_CLI");
    if (earlier.isEmpty()) {
        return;
    }
    const auto secondsToRun = [](QStringList command, const Workload& workload) {
        QFile file(scratchFile("workload.comp"));
        if (!file.open(QFile::WriteOnly) || file.write(QByteArray::fromStdString(sourceOf(workload))) < 0) {
            throw Error("cannot write " + file.fileName().toStdString());
        }
        file.close();
        command << file.fileName() << "--passes" << "all" << "--buffer"
                << "0:0=0" + QString(",0").repeated(invocations - 1);
        return usageOf(command, 5).seconds;
    };
    const auto secondsEach = [&](const QStringList& command, const Workload& workload) {
        return (secondsToRun(command, workload) - secondsToRun(command, {"nothing", "w[i] = i;"})) / invocations;
    };
    for (const Workload& workload : workloads) {
        const double alone = secondsEach({earlier, "run"}, workload);
        const double lane = secondsEach({"phiscope-cli", "run", "--subgroup-size", "32"}, workload);
        atMost(fmt::format("a lane of 32 against an earlier build's invocation: {}", workload.name), lane / alone, 0.5,
               fmt::format("{} and {}", timeText(lane), timeText(alone)));
    }
}

void races() {
    for (const Workload& workload : workloads) {
        for (const char* passes : {"none", "all"}) {
            const ir::Module module = workloadIr(workload, passes);
            const double plain = secondsToInterpret(module, eval::usualSubgroupSize, false);
            const double checked = secondsToInterpret(module, eval::usualSubgroupSize, true);
            atMost(fmt::format("a checked run against a plain one: {}, passes {}", workload.name, passes),
                   checked / plain, 3, fmt::format("{} and {}", timeText(checked), timeText(plain)));
        }
    }
}

} // namespace

PHISCOPE_BENCHMARK(waves)
PHISCOPE_BENCHMARK(lanesAgainstEarlier)
PHISCOPE_BENCHMARK(races)

} // namespace phiscope::bench
