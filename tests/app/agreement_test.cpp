// The interpreter against the device on every entry point in a folder of assembly and binaries.
// PHISCOPE_CORPUS=FOLDER takes that in place of the hard cases, and prints each entry point that does not agree.
// A large folder needs a longer QTEST_FUNCTION_TIMEOUT.

#include "app/worker_link/worker_gpu.h"
#include "core/gpu/replay/replay.h"
#include "core/gpu/verdict/builds.h"
#include "core/gpu/verdict/verify.h"
#include "core/spirv/assemble.h"
#include "core/translation.h"
#include "tests/support/suite.h"

#include <QDirIterator>
#include <QTest>
#include <fmt/format.h>

namespace phiscope::gpu::test {
namespace {

/// In rising order of gravity.
enum class Standing : std::uint8_t { Agrees, Undefined, Stopped, Differs };

constexpr std::array standingNames{"agrees", "has no one result", "is not run", "differs"};

struct Judgement {
    Standing standing = Standing::Agrees;
    std::string reason;
};

std::shared_ptr<const spirv::Module> readModule(const QString& path) {
    QFile file(path);
    const QByteArray bytes = file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
    const auto raw = std::as_bytes(std::span(bytes.constData(), static_cast<std::size_t>(bytes.size())));
    return std::make_shared<spirv::Module>(spirv::looksLikeBinary(raw) ? spirv::readBinary(raw)
                                                                       : spirv::assemble(bytes.toStdString()));
}

Judgement judge(const ir::Module& module, const Replay& replay) {
    if (replay.stop) {
        return {Standing::Stopped, replay.stop->message};
    }
    if (replay.counts.back() == 0) {
        return {};
    }
    if (!replay.hazards.found.empty()) {
        return {Standing::Undefined, eval::describe(module, replay.hazards.found.front())};
    }
    if (replay.hazards.orderDependentAtomic || replay.isUnstable) {
        return {Standing::Undefined, replay.isUnstable ? "rounding decides it" : "the order of atomics decides it"};
    }
    const Check& check = replay.checks.front();
    return {Standing::Differs,
            fmt::format("{} is {}, and on the device {}", check.name, check.interpreted, check.onDevice)};
}

/// On the first of `verify`'s sets of inputs: one workgroup, or three vertices or pixels. Throws CannotRun.
Judgement judge(const Runner& device, const Translation& translation, const EntryChoice& entry) {
    const Shader shader = specialized(*translation.spirv, entry, {});
    const Inputs inputs = inputSet({.oneWorkgroup = true}, {});
    const Plan plan = makePlan(shader, inputs);
    const Outcome outcome = device(jobFor(plan, shader));
    const Pick last = lastPick(plan, shader.stage());
    std::vector<Pick> picks{{last.x / 2, last.y / 2}, {last.x / 3, 2 * last.y / 3}, {5 * last.x / 7, last.y / 3}};
    picks.resize(shader.stage() == Stage::Compute ? 1 : picks.size());
    Judgement worst;
    for (const Pick pick : picks) {
        const bool isPixel = shader.stage() == Stage::Fragment;
        const std::optional<Quad> quad = isPixel ? recordQuad(device, plan, shader, pick) : std::nullopt;
        const Judgement judgement =
            judge(translation.ir, replay({translation.ir, shader, inputs, plan, outcome, pick, quad}));
        worst = judgement.standing > worst.standing ? judgement : worst;
    }
    return worst;
}

} // namespace

class AgreementTest : public QObject {
    Q_OBJECT

private slots:
    void nearlyEveryEntryPointRunsAndAgrees() {
        const bool isGiven = qEnvironmentVariableIsSet("PHISCOPE_CORPUS");
        // Some shaders never end on guessed inputs, or crash the driver, so it runs in the worker.
        worker::Process process;
        worker::Gpu driver(process);
        const QString folder = qEnvironmentVariable("PHISCOPE_CORPUS", phiscope::test::sourcePath("tests/cases"));
        const QStringList patterns = isGiven ? QStringList{"*.spv", "*.spvasm"} : QStringList{"switch-*"};
        std::array<int, standingNames.size()> counts{};
        int total = 0;
        for (QDirIterator files(folder, patterns, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            const QString path = files.next();
            for (const Judgement& judgement : judgeFile(driver.runner(), path)) {
                const auto standing = static_cast<std::size_t>(judgement.standing);
                ++counts[standing];
                ++total;
                if (judgement.standing != Standing::Agrees) {
                    qInfo("%s %s: %s", qPrintable(QFileInfo(path).fileName()), standingNames[standing],
                          judgement.reason.c_str());
                }
            }
        }
        const auto [agreeing, undefined, stopped, differing] = counts;
        qInfo("of %d entry points, %d agree, %d have no one result, %d are not run and %d differ", total, agreeing,
              undefined, stopped, differing);
        QVERIFY(total > 0);
        QVERIFY(100 * (stopped + differing) <= 5 * total);
    }

private:
    /// Of the entry points that the device runs.
    static std::vector<Judgement> judgeFile(const Runner& device, const QString& path) {
        std::vector<Judgement> judgements;
        try {
            const Translation translation = translate(readModule(path), {.passes = {}});
            for (const EntryChoice& entry : previewableEntries(*translation.spirv)) {
                try {
                    judgements.push_back(judge(device, translation, entry));
                } catch (const CannotRun&) {
                    continue;
                }
            }
        } catch (const std::runtime_error&) {
            return {};
        }
        return judgements;
    }
};

PHISCOPE_TEST_SUITE(AgreementTest)

} // namespace phiscope::gpu::test

#include "agreement_test.moc"
