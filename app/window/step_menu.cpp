#include "app/window/step_menu.h"

#include "app/window/commands.h"
#include "views/common/breakpoints.h"
#include "views/common/theme.h"
#include "views/common/workspace.h"

#include <QActionGroup>

namespace phiscope::app {

using views::Stride;
using enum trace::Direction;

StepMenu::StepMenu(views::Workspace& workspace, views::Player& player, QWidget* parent)
    : QMenu(tr("&Step"), parent), workspace_(workspace), player_(player) {
    play_ = addCommand(*this, "play", tr("Play"), Qt::Key_Space,
                       [&player] { player.isPlaying() ? player.pause() : player.play(); });
    addMove(*this, "next", tr("&Next"), Qt::CTRL | Qt::Key_Right, Stride::Next, Forward);
    addMove(*this, "previous", tr("&Previous"), Qt::CTRL | Qt::Key_Left, Stride::Next, Backward);
    addMove(*this, "first", tr("&First step"), Qt::CTRL | Qt::Key_Home, Stride::End, Backward);
    addMove(*this, "last", tr("&Last step"), Qt::CTRL | Qt::Key_End, Stride::End, Forward);
    addSeparator();
    addMove(*this, "into", tr("Step &into"), Qt::Key_F7, Stride::Into, Forward);
    addMove(*this, "over", tr("Step &over"), Qt::Key_F8, Stride::Over, Forward);
    addMove(*this, "out", tr("Step o&ut"), Qt::Key_F9, Stride::Out, Forward);
    addMove(*this, "backInto", tr("Back into"), Qt::SHIFT | Qt::Key_F7, Stride::Into, Backward);
    addMove(*this, "backOver", tr("Back over"), Qt::SHIFT | Qt::Key_F8, Stride::Over, Backward);
    addMove(*this, "backOut", tr("Back out"), Qt::SHIFT | Qt::Key_F9, Stride::Out, Backward);
    addSeparator();
    addMove(*this, "phi", tr("Next p&hi"), Qt::Key_F6, Stride::Phi, Forward);
    addMove(*this, "previousPhi", tr("Previous phi"), Qt::SHIFT | Qt::Key_F6, Stride::Phi, Backward);
    addCommand(*this, "replay", tr("&Replay how the open phi was made"), Qt::CTRL | Qt::Key_R,
               [this] { emit replayWanted(); });
    addMove(*this, "nextPhase", tr("End of this phase"), Qt::CTRL | Qt::Key_PageDown, Stride::Phase, Forward);
    addMove(*this, "previousPhase", tr("End of the phase before"), Qt::CTRL | Qt::Key_PageUp, Stride::Phase, Backward);
    addSeparator();
    addStops();
    addOptions();

    connect(&workspace, &views::Workspace::translationChanged, this, &StepMenu::updateActions);
    connect(&workspace, &views::Workspace::stepChanged, this, &StepMenu::updateActions);
    connect(&workspace, &views::Workspace::selectionChanged, this, &StepMenu::updateActions);
    connect(&workspace.breakpoints(), &views::Breakpoints::changed, this, &StepMenu::updateActions);
    connect(&workspace, &views::Workspace::paletteChanged, this, &StepMenu::updatePlay);
    connect(&player, &views::Player::playingChanged, this, &StepMenu::updatePlay);
    updateActions();
}

void StepMenu::addMove(QMenu& menu, const QString& name, const QString& text, const QKeySequence& key, Stride stride,
                       trace::Direction direction) {
    QAction* action = addCommand(menu, name, text, key, [this, stride, direction] { player_.move(stride, direction); });
    moves_.push_back({action, stride, direction});
}

void StepMenu::addStops() {
    QMenu& menu = *addMenu(tr("&Breakpoints"));
    addMove(menu, "continue", tr("&Continue to a breakpoint"), Qt::CTRL | Qt::Key_Down, Stride::Continue, Forward);
    addMove(menu, "continueBack", tr("Continue backwards"), Qt::CTRL | Qt::Key_Up, Stride::Continue, Backward);
    addMove(menu, "runToCursor", tr("Run &to the selection"), Qt::CTRL | Qt::SHIFT | Qt::Key_Down, Stride::Cursor,
            Forward);
    addMove(menu, "backToCursor", tr("Run back to the selection"), Qt::CTRL | Qt::SHIFT | Qt::Key_Up, Stride::Cursor,
            Backward);
    toggle_ = addCommand(menu, "toggleBreakpoint", tr("Set or remove a &breakpoint"), Qt::Key_F2,
                         [this] { workspace_.breakpoints().toggle(workspace_.selection()); });
    addCommand(menu, "addBreakpoint", tr("Stop &when it touches…"), Qt::CTRL | Qt::Key_B,
               [this] { emit breakpointWanted(); });
    clear_ = addCommand(menu, "clearBreakpoints", tr("Remove &all breakpoints"), {},
                        [this] { workspace_.breakpoints().clear(); });
}

void StepMenu::addOptions() {
    QAction* every = addCommand(*this, "everyStep", tr("&Every step"), Qt::CTRL | Qt::Key_E, [] {});
    every->setCheckable(true);
    every->setToolTip(tr("Have Next and Play stop at every step, not only at decisions (Ctrl+E)"));
    connect(every, &QAction::toggled, &player_, &views::Player::setVisitsEveryStep);

    constexpr auto normal = views::Player::normalPace;
    QMenu* speeds = addMenu(tr("&Speed"));
    auto* choices = new QActionGroup(this);
    for (const auto& [text, pace] :
         {std::pair(tr("&Slow"), normal * 3), {tr("&Normal"), normal}, {tr("&Fast"), normal / 6}}) {
        QAction* choice = speeds->addAction(text, this, [this, chosen = pace] { player_.setPace(chosen); });
        choice->setCheckable(true);
        choice->setChecked(pace == normal);
        choices->addAction(choice);
    }
}

void StepMenu::updateActions() {
    const bool hasSteps = workspace_.hasTranslation();
    play_->setEnabled(hasSteps);
    const bool hasCursor = workspace_.selection() != text::Ref();
    const bool hasStops = !workspace_.breakpoints().steps().empty();
    toggle_->setEnabled(hasSteps && hasCursor);
    clear_->setEnabled(!workspace_.breakpoints().all().empty());
    for (const auto& [action, stride, direction] : moves_) {
        const bool startsOver =
            direction == Forward && (stride == Stride::Phi || stride == Stride::Cursor || stride == Stride::Continue);
        const bool hasGoal = stride == Stride::Cursor ? hasCursor : stride != Stride::Continue || hasStops;
        const auto end = hasSteps && direction == Forward ? workspace_.history().lastStep() : trace::StepId(0);
        action->setEnabled(hasSteps && hasGoal && (startsOver || workspace_.step() != end));
    }
}

void StepMenu::updatePlay() {
    play_->setText(player_.isPlaying() ? tr("Pause") : tr("Play"));
    play_->setIcon(views::themedIcon(player_.isPlaying() ? "pause" : "play", workspace_.palette()));
}

} // namespace phiscope::app
