#pragma once

#include "core/spirv/module.h"

#include <QStringList>

#include <functional>
#include <memory>

// The frame of `./dev bench`. Each figure is a ratio to a peer or to a smaller input, measured in the same run.

namespace phiscope::bench {

/// The shaders of `make_shader.py`: 1,000 to 840,000 instructions. L1 is as large as L, in one function.
enum class Size : std::uint8_t { S, M, L, L1, XL };

/// The binary, made on first use and kept in the build folder.
QString fileOf(Size size);
std::shared_ptr<const spirv::Module> moduleOf(Size size);
/// A place for output that nobody reads.
QString scratchFile(const QString& name);

/// The shortest of several runs, since whatever else the machine does only adds time.
double secondsOf(const std::function<void()>& work, int runs = 5);

struct Usage {
    double seconds = 0;
    double megabytes = 0;
};
/// The same for a program, with its peak memory. Throws Error if it fails.
Usage usageOf(const QStringList& command, int runs = 3);

/// Print a row. One that misses its bar fails the run. `figures` are the measurements behind the ratio.
void atLeast(const std::string& what, double ratio, double bar, const std::string& figures);
void atMost(const std::string& what, double ratio, double bar, const std::string& figures);
/// `12.3 ms`, `4.61 s`
std::string timeText(double seconds);

/// Runs a function that PHISCOPE_BENCHMARK_PART names in a fresh process, in which nothing is loaded or cached yet.
QStringList commandOfPart(const QString& name);

bool registerBenchmark(const char* name, void (*run)());
bool registerPart(const char* name, void (*run)());

} // namespace phiscope::bench

/// Makes a function a benchmark, which `./dev bench NAME` runs alone.
#define PHISCOPE_BENCHMARK(name)                                                                                       \
    [[maybe_unused]] static const bool name##IsRegistered = ::phiscope::bench::registerBenchmark(#name, name);

#define PHISCOPE_BENCHMARK_PART(name)                                                                                  \
    [[maybe_unused]] static const bool name##IsRegistered = ::phiscope::bench::registerPart(#name, name);
