#include "views/compare/compare_pane.h"

#include "core/compare/comparable.h"
#include "core/passes/passes.h"
#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/compare/chain_form.h"
#include "views/compare/link_words.h"
#include "views/compare/pane_actions.h"
#include "views/compare/plain_label.h"
#include "views/compare/side_model.h"
#include "views/lines/line_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>

namespace phiscope::views {
namespace {

using compare::First;
using compare::Second;

/// Cuts the lines that `isWanted` picks out of the runs that are left out.
std::vector<compare::Passage> alsoShowing(const std::vector<compare::Passage>& passages,
                                          const std::function<bool(std::size_t)>& isWanted) {
    std::vector<compare::Passage> result;
    for (const compare::Passage& passage : passages) {
        const std::size_t end = passage.line + std::max<std::size_t>(passage.skipped, 1);
        for (std::size_t line = passage.line; line < end;) {
            std::size_t hidden = 0;
            while (line + hidden < end && !isWanted(line + hidden)) {
                ++hidden;
            }
            result.push_back({line, hidden > 1 ? hidden : 0});
            line += std::max<std::size_t>(hidden, 1);
        }
    }
    return result;
}

} // namespace

ComparePane::ComparePane(Workspace& workspace, ChainSession& session, QWidget* parent)
    : QStackedWidget(parent), workspace_(workspace), session_(session), form_(new ChainForm(workspace)),
      verdict_(makeHeadline()), passes_(new QComboBox) {
    createActions();
    addWidget(form_);
    addWidget(createPage());
    connect(form_, &ChainForm::chosen, &session, &ChainSession::start);
    connect(form_, &ChainForm::returnWanted, this, &ComparePane::showPage);
    connect(passes_, &QComboBox::currentIndexChanged, this, &ComparePane::invalidate);
    connect(&session, &ChainSession::started, this, [this] {
        showPage();
        invalidate();
        Q_EMIT attentionWanted();
    });
    connect(&session, &ChainSession::chainChanged, this, [this] {
        if (!session_.isActive()) {
            showPage();
        }
        invalidate();
    });
    connect(&session, &ChainSession::currentChanged, this, [this] {
        showPage();
        invalidate();
    });
    connect(&session, &ChainSession::resultChanged, this, [this] {
        if (session_.linkCount() == 0) {
            invalidate();
        } else {
            showLines();
        }
    });
    connect(&session, &ChainSession::followedChanged, this, &ComparePane::showFollowed);
    showPage();
    invalidate();
}

void ComparePane::createActions() {
    next_ = addPaneAction(*this, "nextDifference", tr("Next difference"), "↓", "Alt+Down",
                          [this] { goToDifference(true); });
    previous_ = addPaneAction(*this, "previousDifference", tr("Previous difference"), "↑", "Alt+Up",
                              [this] { goToDifference(false); });
    everyLine_ = addPaneAction(*this, "everyLine", tr("Show every line"), tr("Every line"), "", [this] {
        showLines();
        showFollowed();
    });
    againstFirst_ = addPaneAction(*this, "againstFirst", tr("Compare with the first module, and not the one before"),
                                  tr("Against the first"), "", &ComparePane::invalidate);
    everyLine_->setCheckable(true);
    againstFirst_->setCheckable(true);
}

QWidget* ComparePane::createListings() {
    auto* both = new QSplitter;
    both->setObjectName("sides");
    for (const compare::Side side : compare::sides) {
        names_[side] = makeCaption();
        models_[side] = new SideModel(workspace_, session_, side);
        listings_[side] = new LineView(models_[side]);
        listings_[side]->setAccessibleName(side == First ? tr("The earlier module") : tr("The later module"));
        auto* half = new QWidget;
        auto* column = new QVBoxLayout(half);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(names_[side]);
        column->addWidget(listings_[side]);
        both->addWidget(half);
        connect(models_[side], &SideModel::everyLineWanted, everyLine_, &QAction::trigger, Qt::QueuedConnection);
    }
    both->setSizes({width(), width()});
    for (const compare::Side side : compare::sides) {
        connect(listings_[side]->verticalScrollBar(), &QScrollBar::valueChanged,
                listings_[compare::otherThan(side)]->verticalScrollBar(), &QScrollBar::setValue);
    }
    return both;
}

QWidget* ComparePane::createPage() {
    passes_->setAccessibleName(tr("Passes"));
    passes_->setToolTip(tr("What both sides go through before they are compared"));
    passes_->addItem(tr("All passes"), "all");
    passes_->addItem("promote, dce", "promote,dce");
    passes_->addItem(tr("No passes"), "none");
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(8, 2, 4, 2);
    bar->setSpacing(4);
    bar->addWidget(passes_);
    bar->addWidget(makeToolButton(againstFirst_));
    bar->addStretch();
    for (QAction* action : {everyLine_, previous_, next_}) {
        bar->addWidget(makeToolButton(action));
    }
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(verdict_);
    column->addLayout(bar);
    column->addWidget(createListings(), 1);
    return page;
}

QString ComparePane::verdict() const {
    return verdict_->text();
}

void ComparePane::compareWith(const QString& path) {
    session_.start({.files = {path}});
}

void ComparePane::offerWays() {
    form_->offerReturn(session_.isActive());
    setCurrentWidget(form_);
    setFocusProxy(form_);
    Q_EMIT attentionWanted();
    form_->setFocus();
}

void ComparePane::editCommand() {
    offerWays();
    form_->focusCommand();
}

void ComparePane::showPage() {
    form_->offerReturn(false);
    setCurrentIndex(session_.isActive() ? 1 : 0);
    setFocusProxy(session_.isActive() ? static_cast<QWidget*>(listings_[Second]) : form_);
}

void ComparePane::invalidate() {
    comparing_.cancel();
    const std::size_t current = session_.current();
    links_ = {againstFirst_->isChecked() || current == 0 ? 0 : current - 1, current};
    while (links_[First] > 0 && !session_.link(links_[First]).module) {
        --links_[First];
    }
    isDue_ = session_.linkCount() > 0;
    againstFirst_->setEnabled(session_.linkCount() > 2);
    for (const compare::Side side : compare::sides) {
        names_[side]->setText(isDue_ ? titleOf(session_, links_[side]) : QString());
        names_[side]->setToolTip(isDue_ ? plainToolTip(session_.pathOf(links_[side])) : QString());
    }
    const QString waiting = session_.failure().isEmpty() ? tr("Making the chain…") : session_.failure();
    showCompared(nullptr, isDue_ ? tr("Comparing…") : waiting);
    compareIfDue();
}

void ComparePane::showEvent(QShowEvent* event) {
    QStackedWidget::showEvent(event);
    compareIfDue();
}

void ComparePane::compareIfDue() {
    if (!isVisible() || !std::exchange(isDue_, false)) {
        return;
    }
    using Compared = std::pair<std::shared_ptr<const compare::Comparison>, std::string>;
    const auto work = [passes = passes::parsePassList(passes_->currentData().toString().toStdString()),
                       first = session_.link(links_[First]),
                       second = session_.link(links_[Second])](const LatestJob::Ticket& ticket) {
        const auto irOf = [&](const blame::Link& link) {
            if (!link.module) {
                throw Error(link.failure);
            }
            return compare::comparableIr(link.module, link.name, passes, [&] { return ticket.isCancelled(); });
        };
        try {
            const auto comparison = std::make_shared<const compare::Comparison>(irOf(first), irOf(second));
            return Compared(comparison, comparison->verdict());
        } catch (const std::exception& error) {
            return Compared(nullptr, std::string("not compared: ") + error.what());
        }
    };
    comparing_.start(work, [this](const Compared& compared) {
        const auto& [comparison, verdict] = compared;
        QString text = asSentence(toQString(verdict));
        if (comparison && links_[First] == links_[Second]) {
            text = session_.linkCount() > 1 ? tr("This is the first module. Choose a later one to see what changed.")
                                            : tr("There is one module, so the code is the same on both sides.");
        } else if (comparison) {
            text.prepend(comparison->isSame() ? "✓ " : "≠ ");
        }
        showCompared(comparison, text);
    });
}

void ComparePane::showCompared(std::shared_ptr<const compare::Comparison> comparison, const QString& verdict) {
    constexpr qsizetype longestVerdict = 600;
    comparison_ = std::move(comparison);
    verdict_->setText(verdict.left(longestVerdict));
    const bool differs = comparison_ && (!comparison_->isSame() || comparison_->count(compare::Weight::Rounding) > 0);
    for (QAction* action : {next_, previous_, everyLine_}) {
        action->setEnabled(differs);
    }
    showLines();
    showFollowed();
}

void ComparePane::showLines() {
    std::vector<compare::Passage> passages;
    if (comparison_) {
        const blame::Finding* finding = session_.finding();
        const auto isWanted = [&](std::size_t line) {
            return std::ranges::any_of(compare::sides, [&](compare::Side side) {
                const spirv::InstructionId origin = comparison_->originOf(comparison_->lines()[line], side);
                const bool isSuspect = finding != nullptr && finding->link == links_[side] &&
                                       !finding->suspects.empty() && finding->suspects.front().instruction == origin;
                return origin && (isSuspect || origin == session_.followedIn(links_[side]));
            });
        };
        passages = alsoShowing(comparison_->passages(everyLine_->isChecked() || !everyLine_->isEnabled()), isWanted);
    }
    for (const compare::Side side : compare::sides) {
        models_[side]->show(comparison_, passages, links_[side]);
    }
}

void ComparePane::showFollowed() {
    if (!comparison_) {
        return;
    }
    const auto lineIn = [this](compare::Side side) { return models_[side]->lineOf(session_.followedIn(links_[side])); };
    if (session_.isFollowing() && lineIn(First) == LineModel::none && lineIn(Second) == LineModel::none) {
        showLines();
    }
    for (const compare::Side side : compare::sides) {
        // A formula has many lines, and the user may be walking through them.
        if (const int line = lineIn(side);
            line != LineModel::none && !listings_[First]->hasFocus() && !listings_[Second]->hasFocus()) {
            Q_EMIT models_[side]->lineWanted(line);
        }
        listings_[side]->viewport()->update();
    }
}

void ComparePane::goToDifference(bool forwards) {
    const compare::Side led = listings_[Second]->hasFocus() ? Second : First;
    const int line = models_[led]->differenceFrom(listings_[led]->cursorLine(), forwards);
    if (line != LineModel::none) {
        listings_[compare::otherThan(led)]->goTo(line);
        listings_[led]->goTo(line);
    }
}

} // namespace phiscope::views
