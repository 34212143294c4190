#pragma once

#include "core/eval/source_run.h"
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
    std::shared_ptr<const ir::Module> ir;
    std::shared_ptr<const gpu::Replay> replay;
    /// Of the functions that ran.
    std::vector<ir::Row> rows;

    /// The same before any pass, where variables and lines are still the source's. With no pass, it is the very same.
    std::shared_ptr<const ir::Module> writtenIr;
    std::shared_ptr<const gpu::Replay> written;
    std::unique_ptr<const eval::SourceRun> source;
    /// For each moment of `replay`, that of `written`.
    std::vector<eval::Recording::Time> writtenTimes;

    /// The undefined behaviour that best explains a wrong result, or null.
    const eval::Hazard* gravestHazard() const;
};

/// The picked invocation, and the moment of it that the user stands at.
class Execution : public QObject {
    Q_OBJECT

public:
    using Time = eval::Recording::Time;
    using Stride = eval::SourceRun::Stride;

    /// Where to stand once an invocation has been replayed.
    struct Wish {
        /// None takes any.
        std::optional<gpu::Pick> pick;
        /// Where it does something undefined, or else where it first runs.
        spirv::InstructionId instruction;
        /// In place of that, a moment of the wave after the passes, or before them.
        std::optional<eval::WaveRecording::Time> waveTime;
        std::optional<eval::WaveRecording::Time> writtenWaveTime;
    };

    explicit Execution(Workspace& workspace, QObject* parent = nullptr);

    /// Replays the run's pick, off the window's thread. The same invocation again keeps its moment.
    void follow(const std::shared_ptr<const DeviceRun>& run);
    bool isBusy() const { return job_.isRunning(); }
    /// Asks for its pick, if that is another. It lapses with the module.
    void wish(const Wish& wish);
    bool hasWish() const { return wish_.has_value(); }
    /// Zero leaves it to the shader and the device, as does opening another file.
    void setWaveSize(std::uint32_t size);
    std::uint32_t waveSize() const { return waveSize_; }

    Workspace& workspace() const { return workspace_; }
    /// Null while there is nothing to step through; see `whyNone`.
    const Executed* executed() const { return executed_.get(); }
    /// Empty if nothing is picked.
    const QString& whyNone() const { return whyNone_; }

    // These need an execution.
    const eval::Recording& recording() const { return executed_->replay->recording; }
    const eval::WaveRecording& wave() const { return executed_->replay->wave; }
    const eval::SourceRun& source() const { return *executed_->source; }
    const ir::Module& ir() const { return *executed_->ir; }
    /// The undefined behaviour that a wish led to, or else the gravest, or null.
    const eval::Hazard* hazard() const { return wishedHazard_ != nullptr ? wishedHazard_ : executed_->gravestHazard(); }
    Time time() const { return time_; }
    Time lastTime() const { return static_cast<Time>(recording().moments().size() - 1); }
    const eval::Moment& moment() const { return recording().moments()[time_]; }
    /// The wave may stand at a moment in which the picked lane is off.
    eval::WaveRecording::Time waveTime() const { return waveTime_; }
    /// In the run as written, the moment that is about to happen.
    Time sourceTime() const { return sourceTime_; }
    /// When a value, a block or a construct ran. A loop runs with each trip.
    std::vector<Time> timesOf(const text::Ref& ref) const;
    /// The selection, or its closest relative that ran.
    text::Ref selectionThatRan() const;

    void seek(Time time);
    /// These three also select what runs at that moment, so that every view follows.
    void goTo(Time time);
    void goToWaveTime(eval::WaveRecording::Time time);
    void goToSourceTime(Time time);
    void step(Stride stride, trace::Direction direction);
    /// Goes to the nearest of some times, and past an end starts again from the other.
    void goToNext(std::span<const Time> times, trace::Direction direction);
    /// In the invocation that did it.
    void goTo(const eval::Occurrence& written);

signals:
    void replaced();
    void moved();
    void hazardChanged();
    void waveSizeChanged();
    /// For the preview, which answers with a run.
    void pickWanted(const std::optional<gpu::Pick>& pick);

private:
    void show(std::shared_ptr<const Executed> executed, const QString& whyNone = {});
    void grantWish();
    void standAt(Time time);
    void selectMoment(const eval::Moment& moment);
    void announceMove();
    void publishPath();

    Workspace& workspace_;
    std::shared_ptr<const DeviceRun> run_;
    std::shared_ptr<const Executed> executed_;
    QString whyNone_;
    std::optional<Wish> wish_;
    /// One of `executed_`.
    const eval::Hazard* wishedHazard_ = nullptr;
    std::uint32_t waveSize_ = 0;
    Time time_ = 0;
    eval::WaveRecording::Time waveTime_ = 0;
    Time sourceTime_ = 0;
    LatestJob job_;
};

} // namespace phiscope::views
