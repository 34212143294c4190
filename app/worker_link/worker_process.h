#pragma once

#include "app/worker_link/worker_protocol.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

class QDeadlineTimer;
class QProcess;

namespace phiscope::worker {

/// Why a job has no result. `what()` is a sentence for the user.
class Failure : public std::runtime_error {
public:
    enum class Cause : std::uint8_t { Refused, Crashed, TimedOut, Cancelled, NotStarted };

    Failure(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}
    [[nodiscard]] Cause cause() const { return cause_; }

private:
    Cause cause_;
};

/// The worker process, used by blocking calls from one thread. It starts with the first call, and
/// again with the first call after it died or was stopped.
class Process {
public:
    /// `cancelled` is asked while a call waits; when it says yes, the call ends and so does the job.
    explicit Process(std::function<bool()> cancelled = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// Returns the job's result, or throws Failure.
    std::string call(JobKind kind, std::string_view request, std::chrono::milliseconds limit);

    /// The system's process id, or 0 while none runs. Any thread may ask.
    [[nodiscard]] std::int64_t id() const { return id_; }

    /// Ends the process now.
    void stop();

private:
    void start();
    void receive(char* to, std::size_t size, const QDeadlineTimer& deadline, std::chrono::milliseconds limit);
    [[noreturn]] void abandon(Failure::Cause cause, const std::string& message);
    std::string describeDeath();

    std::function<bool()> cancelled_;
    std::unique_ptr<QProcess> process_;
    std::atomic<std::int64_t> id_ = 0;
};

} // namespace phiscope::worker
