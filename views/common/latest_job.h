#pragma once

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <memory>

namespace phiscope::views {

/// Runs work off the window's thread. Only the result of the newest is delivered.
class LatestJob {
public:
    /// What the work holds of its job.
    class Ticket {
    public:
        explicit Ticket(QObject* receiver) : receiver_(receiver) {}

        bool isCancelled() const { return *cancelled_; }
        /// Calls `deliver()` on the job's own thread, unless the job is cancelled by then.
        template <typename Deliver>
        void post(Deliver deliver) const {
            const auto unlessCancelled = [cancelled = cancelled_, deliver = std::move(deliver)] {
                if (!*cancelled) {
                    deliver();
                }
            };
            QMetaObject::invokeMethod(receiver_, unlessCancelled, Qt::QueuedConnection);
        }

    private:
        friend class LatestJob;

        QObject* receiver_;
        std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
    };

    /// Some work cannot be interrupted, and the next must not wait for it.
    LatestJob() { pool_.setMaxThreadCount(4); }
    ~LatestJob() { cancel(); }

    /// Calls `work(const Ticket&)`, which must not throw, on another thread, and then `done(result)` on this one.
    template <typename Work, typename Done>
    void start(Work work, Done done) {
        cancel();
        ticket_ = Ticket(&receiver_);
        running_ = true;
        pool_.start([this, ticket = ticket_, work = std::move(work), done = std::move(done)] {
            const auto result = std::make_shared<decltype(work(ticket))>(work(ticket));
            ticket.post([this, done, result] {
                running_ = false;
                done(std::move(*result));
            });
        });
    }

    void cancel() {
        *ticket_.cancelled_ = true;
        running_ = false;
        pool_.clear();
    }

    bool isRunning() const { return running_; }

private:
    QObject receiver_;
    Ticket ticket_{&receiver_};
    bool running_ = false;
    /// Last, so that its threads have ended before anything that they post to is gone.
    QThreadPool pool_;
};

} // namespace phiscope::views
