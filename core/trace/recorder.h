#pragma once

#include "core/trace/history.h"

#include <functional>

namespace phiscope::ir {
class Builder;
}

namespace phiscope::trace {

/// Thrown through the translator when the listener asks it to stop.
struct Stopped {};

/// Thrown through the translator when its steps and values together are more than `limit`.
struct TooMuchWork {
    std::size_t limit = 0;
};

/// Where the stages report their steps. With no history and no listener it only counts them.
class Recorder {
public:
    /// Returns false to stop.
    using Listener = std::function<bool(StepId, const Step&)>;

    Recorder(History& history, ir::Builder& builder, bool keepsSteps, Listener listener)
        : history_(history), builder_(builder), keepsSteps_(keepsSteps), listener_(std::move(listener)),
          active_(keepsSteps || listener_) {}

    /// The id that the next step will get.
    StepId upcoming() const { return StepId(history_.stepCount); }

    /// Bounds time and memory by a count, so that a module is refused on every machine or on none.
    void limitWork(std::size_t stepsAndValues) { workLimit_ = stepsAndValues; }

    /// Call it after making the step's edits.
    StepId record(const Step& step) {
        if (history_.stepCount % stepsPerCheck == 0) {
            checkWork();
        }
        const StepId id(history_.stepCount++);
        history_.decisionCount += step.isDecision ? 1 : 0;
        if (active_) {
            deliver(id, step);
        }
        return id;
    }

    /// Records a step with a sentence of its own. What `about` leaves open is taken from what the sentence names.
    StepId narrate(Words sentence, Weight weight = Weight::Decision, Step about = {});
    bool keepsSteps() const { return keepsSteps_; }

    /// Records a step whose children are the steps up to the matching `close`.
    void open(const Step& step) { open_.push_back(record(step)); }
    void close() { open_.pop_back(); }
    std::size_t depth() const { return open_.size(); }
    void closeTo(std::size_t depth) { open_.resize(depth); }

    /// Runs work that makes no edits and may throw, with its steps withheld. Returns whether it counts as done, which
    /// it does if it ended and nobody sees steps. Otherwise its steps are forgotten.
    bool rehearse(const std::function<void()>& work);

private:
    friend class StateWriter;

    static constexpr std::size_t stepsPerCheck = 256;

    void checkWork() const;
    void deliver(StepId id, Step step);

    History& history_;
    ir::Builder& builder_;
    bool keepsSteps_;
    Listener listener_;
    bool active_;
    std::size_t workLimit_ = SIZE_MAX;
    std::vector<StepId> open_;
};

/// Keeps a step open for as long as it lives.
class OpenStep {
public:
    OpenStep(Recorder& recorder, const Step& step) : recorder_(recorder), depth_(recorder.depth()) {
        recorder.open(step);
    }
    OpenStep(const OpenStep&) = delete;
    OpenStep& operator=(const OpenStep&) = delete;
    ~OpenStep() { recorder_.closeTo(depth_); }

private:
    Recorder& recorder_;
    std::size_t depth_;
};

} // namespace phiscope::trace
