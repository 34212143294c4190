#include "views/timeline/player.h"

#include "views/common/workspace.h"

namespace phiscope::views {

using trace::Direction;
using trace::StepId;

Player::Player(Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {
    setPace(normalPace);
    connect(&clock_, &QTimer::timeout, this, &Player::tick);
    connect(&workspace, &Workspace::translationChanged, this, &Player::pause);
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
    switch (stride) {
    case Stride::Next: {
        const StepId next = visitsEveryStep_ ? history.stepInto(now, direction) : history.nextDecision(now, direction);
        return next ? next : end;
    }
    case Stride::Into: return history.stepInto(now, direction);
    case Stride::Over: return history.stepOver(now, direction);
    case Stride::Out: return history.stepOut(now, direction);
    case Stride::Phi: {
        // A file opens at its last step, where the next phi can only be the first.
        const bool startsOver = forward && now == end;
        return history.nextPhi(startsOver ? StepId(0) : now, direction);
    }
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
    if (workspace_.hasTranslation()) {
        workspace_.seek(target(stride, direction));
    }
}

void Player::play() {
    if (workspace_.hasTranslation()) {
        endOfReplay_ = {};
        startAt(workspace_.step() == workspace_.history().lastStep() ? StepId(0) : target(Stride::Next, Direction::Forward));
    }
}

void Player::replay(StepId first, StepId last) {
    endOfReplay_ = last;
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
    if (step == endOfReplay_ || step == workspace_.history().lastStep()) {
        pause();
        return;
    }
    const bool wasPlaying = isPlaying();
    clock_.start();
    if (!wasPlaying) {
        emit playingChanged(true);
    }
}

void Player::tick() {
    startAt(target(endOfReplay_ ? Stride::Into : Stride::Next, Direction::Forward));
}

} // namespace phiscope::views
