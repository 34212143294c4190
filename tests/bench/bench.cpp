#include "tests/bench/bench.h"

#include "app/files/shader_file.h"
#include "tests/support/suite.h"

#include <QApplication>
#include <QDir>
#include <QElapsedTimer>
#include <QProcess>
#include <QStandardPaths>
#include <fmt/format.h>
#include <sys/resource.h>

namespace phiscope::bench {
namespace {

struct Run {
    std::map<std::string, void (*)()> benchmarks;
    std::map<std::string, void (*)()> parts;
    int missed = 0;
};

Run& thisRun() {
    static Run run;
    return run;
}

QByteArray outputOf(const QStringList& command) {
    QProcess process;
    process.start(command[0], command.mid(1));
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        throw Error(fmt::format("'{}' failed: {}", command.join(' ').toStdString(),
                                process.readAllStandardError().toStdString()));
    }
    return process.readAllStandardOutput();
}

/// A child's peak memory starts from its parent's, so a fresh, small process starts the one that is measured.
int measure(const QStringList& command) {
    QProcess process;
    process.setStandardOutputFile(QProcess::nullDevice());
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    QElapsedTimer timer;
    timer.start();
    process.start(command[0], command.mid(1));
    const bool hasEnded = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    const double seconds = static_cast<double>(timer.nsecsElapsed()) * 1e-9;
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    fmt::print("{} {}", seconds, static_cast<double>(usage.ru_maxrss) / 1024);
    return hasEnded ? process.exitCode() : 1;
}

void printRow(const std::string& what, double ratio, const std::string& bar, bool isMet, const std::string& figures) {
    fmt::print("{:<6} {:<58} {:>7.2f}x {:<8} {}\n", isMet ? "met" : "MISSED", what, ratio, bar, figures);
    std::fflush(stdout);
    thisRun().missed += isMet ? 0 : 1;
}

int runAll(const QStringList& names) {
    for (const QString& name : names) {
        if (!thisRun().benchmarks.contains(name.toStdString())) {
            fmt::print(stderr, "there is no benchmark called {}; there are:\n", name.toStdString());
            for (const auto& [known, run] : thisRun().benchmarks) {
                fmt::print(stderr, "  {}\n", known);
            }
            return 2;
        }
    }
    for (const auto& [name, run] : thisRun().benchmarks) {
        if (names.isEmpty() || names.contains(QString::fromStdString(name))) {
            fmt::print("--- {}\n", name);
            run();
        }
    }
    return thisRun().missed == 0 ? 0 : 1;
}

} // namespace

QString scratchFile(const QString& name) {
    const QDir folder(QCoreApplication::applicationDirPath() + "/../bench");
    folder.mkpath(".");
    return folder.filePath(name);
}

QString fileOf(Size size) {
    constexpr std::array<std::array<const char*, 3>, 5> shapes = {
        {{"S", "85", "1"}, {"M", "850", "1"}, {"L", "8500", "20"}, {"L1", "8500", "1"}, {"XL", "85000", "200"}}};
    const auto& [name, statements, functions] = shapes[static_cast<std::size_t>(size)];
    QString binary = scratchFile(QString(name) + ".spv");
    QFile source(scratchFile(QString(name) + ".comp"));
    if (!QFile::exists(binary) && source.open(QIODevice::WriteOnly)) {
        source.write(outputOf(
            {"python3", test::sourcePath("tests/bench/make_shader.py"), statements, "--functions", functions}));
        source.close();
        outputOf({"glslangValidator", "-V", "--target-env", "vulkan1.1", source.fileName(), "-o", binary});
    }
    return binary;
}

std::shared_ptr<const spirv::Module> moduleOf(Size size) {
    return app::loadShaderFile(fileOf(size)).module;
}

double secondsOf(const std::function<void()>& work, int runs) {
    double best = std::numeric_limits<double>::infinity();
    for (; runs > 0; --runs) {
        QElapsedTimer timer;
        timer.start();
        work();
        best = std::min(best, static_cast<double>(timer.nsecsElapsed()) * 1e-9);
    }
    return best;
}

Usage usageOf(const QStringList& command, int runs) {
    Usage best{std::numeric_limits<double>::infinity(), 0};
    for (; runs > 0; --runs) {
        const QList<QByteArray> figures =
            outputOf(QStringList{QCoreApplication::applicationFilePath(), "--measure"} + command).split(' ');
        best = {std::min(best.seconds, figures[0].toDouble()), figures[1].toDouble()};
    }
    return best;
}

void atLeast(const std::string& what, double ratio, double bar, const std::string& figures) {
    printRow(what, ratio, fmt::format(">= {}", bar), ratio >= bar, figures);
}

void atMost(const std::string& what, double ratio, double bar, const std::string& figures) {
    printRow(what, ratio, fmt::format("<= {}", bar), ratio <= bar, figures);
}

std::string timeText(double seconds) {
    return seconds < 1 ? fmt::format("{:.3g} ms", seconds * 1000) : fmt::format("{:.3g} s", seconds);
}

QStringList commandOfPart(const QString& name) {
    return {QCoreApplication::applicationFilePath(), "--part", name};
}

bool registerPart(const char* name, void (*run)()) {
    return thisRun().parts.emplace(name, run).second;
}

bool registerBenchmark(const char* name, void (*run)()) {
    return thisRun().benchmarks.emplace(name, run).second;
}

} // namespace phiscope::bench

int main(int argc, char** argv) {
    if (argc > 2 && std::string_view(argv[1]) == "--measure") {
        const QCoreApplication application(argc, argv);
        return phiscope::bench::measure(QCoreApplication::arguments().mid(2));
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QStandardPaths::setTestModeEnabled(true);
    const QApplication application(argc, argv);
    try {
        if (argc == 3 && std::string_view(argv[1]) == "--part") {
            phiscope::bench::thisRun().parts.at(argv[2])();
            return 0;
        }
        return phiscope::bench::runAll(QApplication::arguments().mid(1));
    } catch (const phiscope::Error& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
