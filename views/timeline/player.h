#pragma once

#include "core/trace/history.h"

#include <QTimer>

#include <chrono>
#include <optional>

namespace phiscope::views {

class Workspace;

enum class Stride : std::uint8_t {
    /// To a decision, or to any step if the user asks for every one or is in a walk that was replayed.
    Next,
    Into,
    Over,
    Out,
    Phi,
    /// To the end of a phase.
    Phase,
    /// To where a breakpoint stops, or else to the end.
    Continue,
    /// To a step that touches the selection.
    Cursor,
    End,
};

/// Moves the workspace through its steps, by hand or by the clock.
class Player : public QObject {
    Q_OBJECT

public:
    static constexpr std::chrono::milliseconds normalPace{900};

    explicit Player(Workspace& workspace, QObject* parent = nullptr);

    /// Stops playing, and does nothing more where there is nowhere to go.
    void move(Stride stride, trace::Direction direction);
    /// From the last step, it starts over. It stops at a breakpoint.
    void play();
    /// Plays every step of a range.
    void replay(trace::StepId first, trace::StepId last);
    void pause();
    bool isPlaying() const { return clock_.isActive(); }

    void setVisitsEveryStep(bool every) { visitsEveryStep_ = every; }
    void setPace(std::chrono::milliseconds eachStep) { clock_.setInterval(eachStep); }

signals:
    void playingChanged(bool playing);
    /// No step that way touches the selection.
    void missedCursor();

private:
    trace::StepId target(Stride stride, trace::Direction direction) const;
    void startAt(trace::StepId step);
    trace::StepId nextPlayed() const;

    Workspace& workspace_;
    QTimer clock_;
    bool visitsEveryStep_ = false;
    /// Where playing has got to. Any other move is the user's, and stops it.
    trace::StepId played_;
    trace::StepId endOfReplay_;
    /// The first and the last step of the latest replay.
    std::optional<std::pair<trace::StepId, trace::StepId>> replayed_;
};

} // namespace phiscope::views
