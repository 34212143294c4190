#include "views/timeline/player.h"

#include "views/common/breakpoints.h"
#include "views/common/workspace.h"

namespace phiscope::views {

using trace::Direction;
using trace::StepId;

namespace {

StepId nextAmong(const std::vector<StepId>& steps, StepId from, Direction direction) {
    if (direction == Direction::Forward) {
        const auto after = std::ranges::upper_bound(steps, from);
        return after != steps.end() ? *after : StepId();
    }
    const auto notBefore = std::ranges::lower_bound(steps, from);
    return notBefore != steps.begin() ? *std::prev(notBefore) : StepId();
}

} // namespace

Player::Player(Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    setPace(normalPace);
    connect(&clock_, &QTimer::timeout, this, [this] { startAt(nextPlayed()); });
    connect(&workspace, &Workspace::translationChanged, this, [this] {
        replayed_.reset();
        pause();
    });
    connect(&workspace, &Workspace::stepChanged, this, [this] {
        if (workspace_.step() != played_) {
            pause();
        }
    });
}

StepId Player::target(Stride stride, Direction direction) const {
    const trace::History& history = workspace_.history();
    const StepId now = workspace_.step();
    const bool forward = direction == Direction::Forward;
    const StepId end = forward ? history.lastStep() : StepId(0);
    // A file opens at its last step, from where the next of anything can only be the first.
    const StepId from = forward && now == end ? StepId(0) : now;
    switch (stride) {
    case Stride::Next: {
        // Whoever has watched a walk wants to go through it again at their own pace.
        const StepId neighbour = history.stepInto(now, direction);
        const bool staysInReplay =
            replayed_ && std::min(now, neighbour) >= replayed_->first && std::max(now, neighbour) <= replayed_->second;
        const StepId next = visitsEveryStep_ || staysInReplay
                                ? neighbour
                                : nextAmong(workspace_.translated()->decisions, now, direction);
        return next ? next : end;
    }
    case Stride::Into: return history.stepInto(now, direction);
    case Stride::Over: return history.stepOver(now, direction);
    case Stride::Out: return history.stepOut(now, direction);
    case Stride::Phi: return history.nextPhi(from, direction);
    case Stride::Continue: {
        const StepId stop = nextAmong(workspace_.breakpoints().steps(), from, direction);
        return stop ? stop : end;
    }
    case Stride::Cursor:
        return nextAmong(report::stepsTouching(workspace_.translation(), workspace_.selection()), from, direction);
    case Stride::Phase:
        if (now == end) {
            return {};
        }
        return forward ? history.phaseOf(StepId(now.index + 1)).last
                       : StepId(std::max(history.phaseOf(now).first.index, 1U) - 1);
    case Stride::End: return end;
    }
    return {};
}

void Player::move(Stride stride, Direction direction) {
    pause();
    const StepId step = workspace_.hasTranslation() ? target(stride, direction) : StepId();
    if (stride == Stride::Continue || stride == Stride::Cursor || stride == Stride::End) {
        workspace_.jumpTo(step);
    } else {
        workspace_.seek(step);
    }
    if (stride == Stride::Cursor && !step) {
        emit missedCursor();
    }
}

void Player::play() {
    if (workspace_.hasTranslation()) {
        endOfReplay_ = {};
        startAt(workspace_.step() == workspace_.history().lastStep() ? StepId(0) : nextPlayed());
    }
}

void Player::replay(StepId first, StepId last) {
    endOfReplay_ = last;
    replayed_ = {first, last};
    startAt(first);
}

void Player::pause() {
    if (isPlaying()) {
        clock_.stop();
        emit playingChanged(false);
    }
}

void Player::startAt(StepId step) {
    played_ = step;
    workspace_.seek(step);
    if ((endOfReplay_ ? step == endOfReplay_ : step.index > 0 && workspace_.breakpoints().stopsAt(step)) ||
        step == workspace_.history().lastStep()) {
        pause();
        return;
    }
    const bool wasPlaying = isPlaying();
    clock_.start();
    if (!wasPlaying) {
        emit playingChanged(true);
    }
}

StepId Player::nextPlayed() const {
    if (endOfReplay_) {
        return target(Stride::Into, Direction::Forward);
    }
    return std::min(target(Stride::Next, Direction::Forward), target(Stride::Continue, Direction::Forward));
}

} // namespace phiscope::views
