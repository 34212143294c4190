#pragma once

#include "app/worker_link/worker_process.h"

#include <QObject>
#include <QString>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace phiscope::worker {

/// A worker process for the window. Tasks run one at a time on a thread of the client's own, and
/// the newest wins: an older task's result is never delivered.
class Client : public QObject {
    Q_OBJECT

public:
    using OnFailure = std::function<void(const QString& message)>;

    explicit Client(QObject* parent = nullptr);
    ~Client() override;

    /// Runs `task(Process&)` in the background. Then, on this object's thread, `done` gets what it
    /// returned or `failed` gets what it threw. The task must own everything that it reads.
    template <class Task, class Done>
    void submit(Task task, Done done, OnFailure failed) {
        enqueue(
            [task = std::move(task), done = std::move(done)](Process& process) -> Delivery {
                auto result = std::make_shared<decltype(task(process))>(task(process));
                return [done, result] { done(std::move(*result)); };
            },
            std::move(failed));
    }

    /// Drops the result of whatever was submitted.
    void cancel();

    /// Whether a result is still to be delivered.
    [[nodiscard]] bool busy() const { return busy_; }

    /// The system's id of the worker process, or 0 while none runs.
    [[nodiscard]] std::int64_t processId() const { return process_.id(); }

private:
    using Clock = std::chrono::steady_clock;
    using Delivery = std::function<void()>;
    using Work = std::function<Delivery(Process&)>;

    struct Job {
        std::uint64_t number = 0;
        Work work;
        OnFailure failed;
    };

    void enqueue(Work work, OnFailure failed);
    std::optional<Job> awaitJob();
    void serve();
    bool shouldAbandonJob();

    std::uint64_t newest_ = 0;
    bool busy_ = false;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<Job> waiting_;
    std::optional<Clock::time_point> supersededAt_;
    bool closing_ = false;

    Process process_;
    std::unique_ptr<QThread> thread_;
};

} // namespace phiscope::worker
