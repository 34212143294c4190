#pragma once

#include "core/gpu/replay/replay.h"
#include "core/ir/printer.h"
#include "core/trace/history.h"
#include "views/common/latest_job.h"

namespace phiscope::views {

struct DeviceRun;
class Workspace;

/// An invocation of a device's run, as the interpreter ran it. It never changes.
struct Executed {
    std::shared_ptr<const DeviceRun> run;
    std::unique_ptr<const ir::Module> ir;
    gpu::Replay replay;
    /// Of the functions that ran.
    std::vector<ir::Row> rows;
};

/// The picked invocation, and the moment of it that the user stands at.
class Execution : public QObject {
    Q_OBJECT

public:
    using Time = eval::Recording::Time;
    enum class Stride : std::uint8_t { Into, Over, Out };

    explicit Execution(Workspace& workspace, QObject* parent = nullptr);

    /// Replays the run's pick, off the window's thread. The same invocation again keeps its moment.
    void follow(const std::shared_ptr<const DeviceRun>& run);
    bool isBusy() const { return job_.isRunning(); }

    Workspace& workspace() const { return workspace_; }
    /// Null while there is nothing to step through; see `whyNone`.
    const Executed* executed() const { return executed_.get(); }
    /// Empty if nothing is picked.
    const QString& whyNone() const { return whyNone_; }

    // These need an execution.
    const eval::Recording& recording() const { return executed_->replay.recording; }
    const ir::Module& ir() const { return *executed_->ir; }
    Time time() const { return time_; }
    Time lastTime() const { return static_cast<Time>(recording().moments().size() - 1); }
    const eval::Moment& moment() const { return recording().moments()[time_]; }
    /// When a value, a block or a construct ran. A loop runs with each trip.
    std::vector<Time> timesOf(const text::Ref& ref) const;
    /// The selection, or its closest relative that ran.
    text::Ref selectionThatRan() const;

    void seek(Time time);
    /// Also selects what runs at that moment, so that every view follows.
    void goTo(Time time);
    void step(Stride stride, trace::Direction direction);
    /// Goes to the nearest of some times, and past an end starts again from the other.
    void goToNext(std::span<const Time> times, trace::Direction direction);

signals:
    void replaced();
    void moved();

private:
    void show(std::shared_ptr<const Executed> executed, const QString& whyNone = {});
    void publishPath();

    Workspace& workspace_;
    std::shared_ptr<const Executed> executed_;
    QString whyNone_;
    Time time_ = 0;
    LatestJob job_;
};

} // namespace phiscope::views
