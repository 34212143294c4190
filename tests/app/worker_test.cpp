#include "app/worker_link/worker_client.h"
#include "app/worker_link/worker_gpu.h"
#include "app/worker_link/worker_wire.h"
#include "tests/support/suite.h"

#include <QTest>

#include <csignal>

namespace phiscope::worker {
namespace {

using namespace std::chrono_literals;

std::optional<Failure> failureOf(Process& process, JobKind kind, std::chrono::milliseconds limit) {
    try {
        process.call(kind, "x", limit);
    } catch (const Failure& failure) {
        return failure;
    }
    return std::nullopt;
}

} // namespace

class WorkerTest : public QObject {
    Q_OBJECT

private slots:
    void packsNestedData() {
        const GpuRequest request{
            {"name", true},
            {.programs = {{gpu::Stage::Compute, {1, 2, 3}, "main"}}, .draw = gpu::Draw{.vertexCount = 7}}};
        const std::string bytes = pack(request);
        const auto copy = unpack<GpuRequest>(bytes);
        QCOMPARE(copy.device, request.device);
        QCOMPARE(copy.job.programs.at(0).words, (gpu::Words{1, 2, 3}));
        QCOMPARE(copy.job.draw.value().vertexCount, 7U);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error,
                                 unpack<GpuRequest>(std::string_view(bytes).substr(0, bytes.size() - 1)));
    }

    void keepsItsProcessAfterARefusal() {
        Process process;
        QCOMPARE(failureOf(process, JobKind::RunShader, 60s).value().cause(), Failure::Cause::Refused);
        const std::int64_t id = process.id();
        QVERIFY(!Gpu(process).devices().empty());
        QCOMPARE(process.id(), id);
    }

    void restartsAfterACrashOrAHang_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("message");
        QTest::newRow("crash") << SIGSEGV << "the worker crashed (Segmentation fault)";
        QTest::newRow("hang") << SIGSTOP << "the worker did not finish within 2 s and was stopped";
    }

    void restartsAfterACrashOrAHang() {
        QFETCH(int, signal);
        QFETCH(QString, message);
        Process process;
        failureOf(process, JobKind::RunShader, 60s);
        QVERIFY(process.id() > 0);
        kill(static_cast<pid_t>(process.id()), signal);
        QCOMPARE(failureOf(process, JobKind::ListDevices, 2s).value().what(), message);
        QVERIFY(!Gpu(process).devices().empty());
    }

    void deliversOnlyTheNewestJobEvenIfAnOlderOneHangs() {
        std::atomic<int> started = 0;
        Client client;
        QList<int> delivered;
        const auto submit = [&](int number) {
            client.submit(
                [number, &started](Process& process) {
                    started = number;
                    return Gpu(process, 1h).devices().empty() ? 0 : number;
                },
                [&](int result) { delivered << result; }, [&](const QString&) { delivered << -1; });
        };
        submit(1);
        QTRY_VERIFY_WITH_TIMEOUT(!client.busy(), 60'000);
        QVERIFY(client.processId() > 0);
        kill(static_cast<pid_t>(client.processId()), SIGSTOP);
        submit(2);
        QTRY_COMPARE_WITH_TIMEOUT(started.load(), 2, 60'000);
        submit(3);
        submit(4);
        QTRY_VERIFY_WITH_TIMEOUT(!client.busy(), 60'000);
        QCOMPARE(delivered, (QList{1, 4}));
    }
};

PHISCOPE_TEST_SUITE(WorkerTest)

} // namespace phiscope::worker

#include "worker_test.moc"
