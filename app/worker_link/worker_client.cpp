#include "app/worker_link/worker_client.h"

#include "app/worker_link/worker_validation.h"

#include <QThread>

#include <utility>

namespace phiscope::worker {
namespace {

// A restart loses the device and its compiled pipelines, so a superseded job may finish if quick.
constexpr std::chrono::milliseconds grace{750};

} // namespace

Client::Client(QObject* parent)
    : QObject(parent), process_([this] { return shouldAbandonJob(); }), thread_(QThread::create([this] { serve(); })) {
    thread_->start();
}

Client::~Client() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    wake_.notify_one();
    thread_->wait();
}

void Client::cancel() {
    ++newest_;
    busy_ = false;
    const std::scoped_lock lock(mutex_);
    waiting_.reset();
    supersededAt_ = supersededAt_.value_or(Clock::now());
}

void Client::enqueue(Work work, OnFailure failed) {
    cancel();
    busy_ = true;
    const std::scoped_lock lock(mutex_);
    waiting_ = Job{newest_, std::move(work), std::move(failed)};
    wake_.notify_one();
}

std::optional<Client::Job> Client::awaitJob() {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return closing_ || waiting_; });
    supersededAt_.reset();
    return closing_ ? std::nullopt : std::exchange(waiting_, std::nullopt);
}

void Client::serve() {
    const ValidationIn interruptible(process_);
    while (const std::optional<Job> job = awaitJob()) {
        Delivery delivery;
        try {
            delivery = job->work(process_);
        } catch (const std::exception& error) {
            delivery = [failed = job->failed, message = QString::fromUtf8(error.what())] { failed(message); };
        }
        QMetaObject::invokeMethod(this, [this, number = job->number, delivery] {
            if (number == newest_) {
                busy_ = false;
                delivery();
            }
        });
    }
    // The process belongs to the thread that started it.
    process_.stop();
}

bool Client::shouldAbandonJob() {
    const std::scoped_lock lock(mutex_);
    return closing_ || (supersededAt_ && Clock::now() - *supersededAt_ > grace);
}

} // namespace phiscope::worker
