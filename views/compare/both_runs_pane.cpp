#include "views/compare/both_runs_pane.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/compare/chain_session.h"
#include "views/compare/link_words.h"
#include "views/compare/pane_actions.h"
#include "views/compare/plain_label.h"
#include "views/compare/run_model.h"
#include "views/lines/line_view.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QSlider>
#include <QSplitter>
#include <QToolButton>

namespace phiscope::views {
namespace {

blame::Side partyOf(compare::Side side) {
    return side == compare::First ? blame::Side::Reference : blame::Side::Guilty;
}

/// Empty if there is something to step through.
QString whyNoRuns(const ChainSession& session) {
    const blame::Finding* finding = session.finding();
    if (finding == nullptr) {
        return session.isSearching()
                   ? BothRunsPane::tr("Searching…")
                   : BothRunsPane::tr("Once a module is found to be wrong, its run and the right one stand side by "
                                      "side here, stopped at the first wrong value.");
    }
    if (finding->kind == blame::Finding::Kind::Invalid) {
        return BothRunsPane::tr("The guilty module is invalid, so it is not run.");
    }
    if (finding->link == finding->referenceLink) {
        return BothRunsPane::tr("A device cannot be stepped. Debug, in the Finding pane, steps through the "
                                "interpreter's run of that invocation.");
    }
    return {};
}

} // namespace

struct BothRunsPane::Recorded {
    std::shared_ptr<const blame::SideBySide> runs;
    std::array<std::shared_ptr<const RunListing>, 2> listings;
    std::string failure;
};

BothRunsPane::BothRunsPane(Workspace& workspace, ChainSession& session, QWidget* parent)
    : QStackedWidget(parent), workspace_(workspace), session_(session), message_(makeParagraph()), place_(new QLabel),
      slider_(new QSlider(Qt::Horizontal)) {
    addPaneAction(*this, "bothBack", tr("Step both runs back"), tr("‹ Back"), "Alt+,", [this] { step(false); });
    addPaneAction(*this, "bothOn", tr("Step both runs"), tr("Step ›"), "Alt+.", [this] { step(true); });
    addPaneAction(*this, "bothToFault", tr("Stop both runs at the first wrong value"), tr("First wrong value"), "Alt+/",
                  &BothRunsPane::goToFault);
    for (const QAction* action : actions()) {
        connect(action, &QAction::triggered, this, &BothRunsPane::attentionWanted);
    }
    message_->setAlignment(Qt::AlignCenter);
    message_->setContentsMargins(60, 0, 60, 0);
    message_->setProperty("muted", true);
    addWidget(message_);
    addWidget(createPage());
    for (const auto signal : {&ChainSession::chainChanged, &ChainSession::resultChanged}) {
        connect(&session, signal, this, [this] { invalidate({}); });
    }
    connect(slider_, &QSlider::valueChanged, this, [this](int stop) { lead(compare::Second, stop); });
    invalidate({});
}

QWidget* BothRunsPane::createSide(compare::Side side) {
    names_[side] = makeCaption();
    models_[side] = new RunModel(workspace_);
    listings_[side] = new LineView(models_[side]);
    models_[side]->fitValuesInto(listings_[side]->viewport());
    listings_[side]->setAccessibleName(side == compare::First ? tr("The expected run") : tr("The actual run"));
    standings_[side] = makeParagraph();
    standings_[side]->setFont(codeFont());
    standings_[side]->setContentsMargins(8, 2, 8, 6);
    standings_[side]->setAlignment(Qt::AlignTop);
    standings_[side]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    standings_[side]->setFixedHeight(2 * standings_[side]->fontMetrics().height() + 8);
    connect(models_[side], &RunModel::chosen, this,
            [this, side](spirv::InstructionId instruction) { choose(side, instruction); });
    auto* half = new QWidget;
    auto* column = new QVBoxLayout(half);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(names_[side]);
    column->addWidget(standings_[side]);
    column->addWidget(listings_[side], 1);
    return half;
}

QWidget* BothRunsPane::createPage() {
    slider_->setAccessibleName(tr("Time in the actual run"));
    place_->setProperty("muted", true);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(4, 2, 8, 2);
    bar->setSpacing(6);
    for (QAction* action : actions()) {
        bar->addWidget(makeToolButton(action));
    }
    bar->addWidget(slider_, 1);
    bar->addWidget(place_);
    auto* both = new QSplitter;
    for (const compare::Side side : compare::sides) {
        both->addWidget(createSide(side));
    }
    both->setSizes({width(), width()});
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(bar);
    column->addWidget(both, 1);
    setFocusProxy(listings_[compare::Second]);
    return page;
}

QString BothRunsPane::standingOf(compare::Side side) const {
    return standings_[side]->text();
}

void BothRunsPane::showInvocation(gpu::Pick pick) {
    if (whyNoRuns(session_).isEmpty()) {
        invalidate(pick);
        Q_EMIT attentionWanted();
    }
}

void BothRunsPane::invalidate(std::optional<gpu::Pick> pick) {
    recording_.cancel();
    const QString reason = whyNoRuns(session_);
    isDue_ = reason.isEmpty();
    finding_ = isDue_ ? std::optional(*session_.finding()) : std::nullopt;
    if (finding_ && pick && std::array{pick->x, pick->y, pick->z} != finding_->invocation) {
        finding_->invocation = {pick->x, pick->y, pick->z};
        // How often a loop had gone round holds only for the finding's own invocation.
        finding_->occurrence = finding_->counterpartOccurrence = 0;
    }
    showMessage(isDue_ ? tr("Recording both runs…") : reason);
    recordIfDue();
}

void BothRunsPane::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    recordIfDue();
}

void BothRunsPane::recordIfDue() {
    if (!isVisible() || !std::exchange(isDue_, false)) {
        return;
    }
    const auto work = [chain = session_.chain(), finding = finding_.value()](const LatestJob::Ticket& ticket) {
        Recorded recorded;
        try {
            const blame::Options options{.isCancelled = [ticket] { return ticket.isCancelled(); }};
            recorded.runs = std::make_shared<blame::SideBySide>(*chain, finding, options);
            for (const compare::Side side : compare::sides) {
                recorded.listings[side] = std::make_shared<RunListing>((*recorded.runs)[partyOf(side)]);
            }
        } catch (const std::exception& error) {
            recorded.failure = error.what();
        }
        return recorded;
    };
    recording_.start(work, [this](const Recorded& recorded) { showRecorded(recorded); });
}

void BothRunsPane::showMessage(const QString& message) {
    runs_.reset();
    for (const compare::Side side : compare::sides) {
        models_[side]->show(nullptr, {});
        standings_[side]->clear();
    }
    for (QAction* action : actions()) {
        action->setEnabled(false);
    }
    message_->setText(message);
    setCurrentWidget(message_);
}

void BothRunsPane::showRecorded(const Recorded& recorded) {
    if (!recorded.failure.empty()) {
        showMessage(tr("The runs cannot be stepped: %1.").arg(toQString(recorded.failure)));
        return;
    }
    const blame::Finding& finding = finding_.value();
    runs_ = recorded.runs;
    names_[compare::First]->setText(tr("Expected: %1").arg(titleOf(session_, finding.referenceLink)));
    names_[compare::Second]->setText(tr("Actual: %1").arg(titleOf(session_, finding.link)));
    models_[compare::First]->show(recorded.listings[compare::First], {});
    models_[compare::Second]->show(recorded.listings[compare::Second], finding.suspects.empty()
                                                                           ? spirv::InstructionId()
                                                                           : finding.suspects.front().instruction);
    for (QAction* action : actions()) {
        action->setEnabled(true);
    }
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, static_cast<int>(recorded.listings[compare::Second]->stops().size()) - 1);
    setCurrentIndex(1);
    // The listings need their size before they can bring a line to their middle.
    currentWidget()->layout()->activate();
    goToFault();
}

void BothRunsPane::stand(std::array<std::size_t, 2> stops) {
    for (const compare::Side side : compare::sides) {
        RunModel& model = *models_[side];
        model.standAt(stops[side]);
        listings_[side]->viewport()->update();
        const auto [time, instruction] = model.now();
        const RunListing& listing = model.listing();
        QString value = toQString(listing.valueOf(instruction, time, eval::Recording::Digits::All));
        if (stops[side] + 1 == listing.stops().size() && !listing.run().failure.empty()) {
            value = tr("It stops here: %1").arg(toQString(listing.run().failure));
        }
        const QString text = toQString(listing.print(instruction).text());
        standings_[side]->setText(value.isEmpty() ? text : text.section(" = ", 0, 0) + " → " + value);
        standings_[side]->setToolTip(plainToolTip(text + '\n' + value));
    }
    keepLevel();
    const QSignalBlocker quiet(slider_);
    slider_->setValue(static_cast<int>(stops[compare::Second]));
    place_->setText(tr("%1, step %L2 of %L3")
                        .arg(toQString(blame::describeInvocation(finding_.value())))
                        .arg(stops[compare::Second] + 1)
                        .arg(slider_->maximum() + 1));
}

/// The leader scrolls only if it must, and the other side puts its own line at the same height.
void BothRunsPane::keepLevel() {
    const compare::Side other = compare::otherThan(leader_);
    const int led = models_[leader_]->lineOfStop();
    const int follows = models_[other]->lineOfStop();
    if (led != LineModel::none) {
        Q_EMIT models_[leader_]->lineWanted(led);
    }
    if (led != LineModel::none && follows != LineModel::none) {
        listings_[other]->verticalScrollBar()->setValue(follows - led +
                                                        listings_[leader_]->verticalScrollBar()->value());
    }
    if (follows != LineModel::none) {
        Q_EMIT models_[other]->lineWanted(follows);
    }
}

void BothRunsPane::resizeEvent(QResizeEvent* event) {
    QStackedWidget::resizeEvent(event);
    if (runs_) {
        keepLevel();
    }
}

void BothRunsPane::lead(compare::Side side, std::size_t stop) {
    leader_ = side;
    const compare::Side other = compare::otherThan(side);
    std::array<std::size_t, 2> stops{};
    stops[side] = stop;
    stops[other] =
        models_[other]->listing().stopAt(runs_->opposite(partyOf(side), models_[side]->listing().stops()[stop].time));
    stand(stops);
}

void BothRunsPane::step(bool forwards) {
    const RunModel& model = *models_[leader_];
    if (model.stop() != (forwards ? model.listing().stops().size() - 1 : 0)) {
        lead(leader_, forwards ? model.stop() + 1 : model.stop() - 1);
    }
}

void BothRunsPane::goToFault() {
    leader_ = compare::Second;
    stand({models_[compare::First]->listing().stopAt((*runs_)[blame::Side::Reference].stop),
           models_[compare::Second]->listing().stopAt((*runs_)[blame::Side::Guilty].stop)});
    if (const int line = models_[leader_]->lineOfStop(); line != LineModel::none) {
        listings_[leader_]->scrollTo(models_[leader_]->index(line), QAbstractItemView::PositionAtCenter);
        keepLevel();
    }
}

void BothRunsPane::choose(compare::Side side, spirv::InstructionId instruction) {
    if (const auto stop = models_[side]->listing().stopNear(instruction, models_[side]->stop())) {
        lead(side, *stop);
    }
    const blame::Finding& finding = finding_.value();
    const std::size_t link = side == compare::First ? finding.referenceLink : finding.link;
    if (instruction.index < session_.link(link).module->instructions().size()) {
        session_.follow(link, instruction);
    }
}

} // namespace phiscope::views
