#include "app/worker_link/worker_process.h"

#include "core/base/process.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace phiscope::worker {
namespace {

constexpr int cancelCheckMilliseconds = 50;

/// Vulkan's loader looks for drivers in the XDG data folders, and conda's does not count its own prefix among them.
QProcessEnvironment environmentWithOwnPrefix() {
    const QString own = QDir::cleanPath(QString::fromStdString(siblingProgram("../share")));
    const QString given = qEnvironmentVariable("XDG_DATA_DIRS");
    QStringList folders = (given.isEmpty() ? QString("/usr/local/share:/usr/share") : given).split(u':');
    if (std::ranges::find(folders, own, QDir::cleanPath) == folders.end()) {
        folders << own;
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("XDG_DATA_DIRS", folders.join(u':'));
    return environment;
}

} // namespace

Process::Process(std::function<bool()> cancelled) : cancelled_(std::move(cancelled)) {}

Process::~Process() {
    stop();
}

std::string Process::call(JobKind kind, std::string_view request, std::chrono::milliseconds limit) {
    if (cancelled_ && cancelled_()) {
        throw Failure(Failure::Cause::Cancelled, "the job was cancelled");
    }
    if (!process_) {
        start();
    }
    // What earlier jobs printed must not be blamed for this one.
    process_->readAllStandardError();

    const RequestHeader header{kind, static_cast<std::uint32_t>(request.size())};
    process_->write(reinterpret_cast<const char*>(&header), sizeof header);
    process_->write(request.data(), header.size);

    const QDeadlineTimer deadline(limit);
    ReplyHeader reply;
    receive(reinterpret_cast<char*>(&reply), sizeof reply, deadline, limit);
    std::string bytes(reply.size, '\0');
    receive(bytes.data(), bytes.size(), deadline, limit);
    if (reply.kind == ReplyKind::Error) {
        throw Failure(Failure::Cause::Refused, bytes);
    }
    return bytes;
}

void Process::stop() {
    id_ = 0;
    if (process_) {
        process_->kill();
        process_->waitForFinished();
        process_.reset();
    }
}

void Process::start() {
    const QString program = QString::fromStdString(siblingProgram("phiscope-worker"));
    process_ = std::make_unique<QProcess>();
    process_->setProcessEnvironment(environmentWithOwnPrefix());
    process_->start(program, QStringList());
    if (!process_->waitForStarted()) {
        abandon(Failure::Cause::NotStarted,
                fmt::format("cannot start {}: {}", program.toStdString(), process_->errorString().toStdString()));
    }
    id_ = process_->processId();
}

void Process::receive(char* to, std::size_t size, const QDeadlineTimer& deadline, std::chrono::milliseconds limit) {
    while (process_->bytesAvailable() < static_cast<qint64>(size)) {
        if (process_->state() == QProcess::NotRunning) {
            abandon(Failure::Cause::Crashed, describeDeath());
        }
        if (cancelled_ && cancelled_()) {
            abandon(Failure::Cause::Cancelled, "the job was cancelled");
        }
        if (deadline.hasExpired()) {
            abandon(Failure::Cause::TimedOut, fmt::format("the worker did not finish within {:g} s and was stopped",
                                                          std::chrono::duration<double>(limit).count()));
        }
        if (!process_->waitForReadyRead(cancelCheckMilliseconds) && process_->error() != QProcess::Timedout) {
            // A closed pipe returns at once, so wait for the exit instead of spinning.
            process_->waitForFinished(cancelCheckMilliseconds);
        }
    }
    process_->read(to, static_cast<qint64>(size));
}

void Process::abandon(Failure::Cause cause, const std::string& message) {
    stop();
    throw Failure(cause, message);
}

std::string Process::describeDeath() {
    const int code = process_->exitCode();
    const std::string how = process_->exitStatus() == QProcess::CrashExit ? std::string(strsignal(code))
                                                                          : fmt::format("exit status {}", code);
    const QByteArray lastLine = process_->readAllStandardError().trimmed().split('\n').last();
    return fmt::format("the worker crashed ({}){}{}", how, lastLine.isEmpty() ? "" : ": ", lastLine.toStdString());
}

} // namespace phiscope::worker
