#include "views/compare/compare_pane.h"

#include "core/passes/passes.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/compare/side_model.h"
#include "views/lines/line_view.h"
#include "views/results/device_run.h"
#include "views/results/result_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>

namespace phiscope::views {
namespace {

using compare::First;
using compare::Second;

class StopWhenCancelled : public Observer {
public:
    explicit StopWhenCancelled(const LatestJob::Ticket& ticket) : ticket_(ticket) {}

    Action onStep(const trace::Step& /*step*/, const Translation& /*state*/) override {
        return ticket_.isCancelled() ? Action::Stop : Action::Continue;
    }

private:
    const LatestJob::Ticket& ticket_;
};

/// Throws Error unless all of it is translated.
Translation translateWhole(std::shared_ptr<const spirv::Module> module, const Options& options, const QString& name,
                           const LatestJob::Ticket& ticket) {
    StopWhenCancelled observer(ticket);
    Translation translation = translate(std::move(module), options, &observer);
    if (translation.stopped || !gpu::isWhole(translation)) {
        const auto fault = std::ranges::find(translation.diagnostics, Severity::Error, &Diagnostic::severity);
        throw Error(name.toStdString() + " cannot be translated" +
                    (fault != translation.diagnostics.end() ? ": " + fault->message : ""));
    }
    return translation;
}

QLabel* makePlainLabel(const QString& text = {}) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setMinimumWidth(1);
    return label;
}

} // namespace

/// The two shaders as they run, kept from task to task. It is for the queue's thread alone.
class ComparePane::Pairing {
public:
    explicit Pairing(std::array<Translation, 2> translations) : translations_(std::move(translations)) {}

    DeviceRun run(const gpu::Runner& runner, const GpuSubject& subject, const gpu::Inputs& inputs) {
        const gpu::SpecValues specValues = gpu::specValuesOf(inputs);
        if (shaders_.empty() || subject.entry != entry_ || specValues != specValues_) {
            const gpu::EntryChoice other = gpu::counterpartOf(subject.entry, *translations_[Second].spirv);
            shaders_ = {gpu::originalOrEmitted(translations_[First], subject.entry, specValues),
                        gpu::originalOrEmitted(translations_[Second], other, specValues)};
            entry_ = subject.entry;
            specValues_ = specValues;
        }
        return {workbench::renderPair(runner, shaders_[First], shaders_[Second], inputs), subject};
    }

    /// After a run.
    gpu::Verdict verify(const gpu::Runner& runner) const {
        return gpu::verifyPair(runner, shaders_.at(First), shaders_.at(Second));
    }

private:
    std::array<Translation, 2> translations_;
    gpu::EntryChoice entry_;
    std::map<spirv::Word, std::string> specValues_;
    std::vector<gpu::Shader> shaders_;
};

struct ComparePane::Compared {
    std::shared_ptr<const compare::Comparison> comparison;
    std::shared_ptr<Pairing> pairing;
    /// Or why there is none.
    std::string verdict;
};

ComparePane::ComparePane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, ShaderLoader loader, QWidget* parent)
    : GpuPane(workspace, std::move(queue), parent), loader_(std::move(loader)), pages_(new QStackedWidget),
      verdict_(makePlainLabel()), otherName_(makePlainLabel()), passes_(new QComboBox),
      results_(new ResultView(workspace)) {
    createActions();
    createLayout();
    connect(&workspace, &Workspace::moduleChanged, this,
            [this, &workspace] { workspace.isRevision() ? invalidate() : compareWith({}); });
    connect(passes_, &QComboBox::currentIndexChanged, this, &ComparePane::invalidate);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &ComparePane::invalidate);
    connect(results_->outputChooser(), &QComboBox::textActivated, this, [this](const QString& name) {
        output_ = name.toStdString();
        refresh();
    });
    invalidate();
}

void ComparePane::createActions() {
    const auto add = [this](const char* name, const QString& text, const QString& label, const char* keys, auto slot) {
        QAction* action = addAction(text, QKeySequence(keys));
        action->setObjectName(name);
        action->setIconText(label);
        action->setToolTip(text);
        connect(action, &QAction::triggered, this, slot);
        return action;
    };
    choose_ = add("compareWith", tr("Compare with a file…"), tr("Other file…"), "Ctrl+Shift+O", [this] {
        const QString path = QFileDialog::getOpenFileName(this, tr("Compare with"), QFileInfo(path_).path());
        if (!path.isEmpty()) {
            compareWith(path);
        }
    });
    next_ = add("nextDifference", tr("Next difference"), "↓", "Alt+Down", [this] { goToDifference(true); });
    previous_ = add("previousDifference", tr("Previous difference"), "↑", "Alt+Up", [this] { goToDifference(false); });
    everyLine_ = add("everyLine", tr("Show every line"), tr("Every line"), "", &ComparePane::showLines);
    everyLine_->setCheckable(true);
    end_ = add("endComparison", tr("End the comparison"), {}, "", [this] { compareWith({}); });
}

QWidget* ComparePane::createInvitation() {
    QLabel* text = makePlainLabel(tr("Choose another build or version of this shader to see what changed: whether the "
                                     "two draw the same, and their IR side by side. Ids and names are no difference."));
    text->setWordWrap(true);
    text->setAlignment(Qt::AlignCenter);
    text->setProperty("muted", true);
    auto* button = new QPushButton(choose_->text());
    connect(button, &QPushButton::clicked, choose_, &QAction::trigger);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(80, 0, 80, 0);
    column->setSpacing(14);
    column->addStretch();
    column->addWidget(text);
    column->addWidget(button, 0, Qt::AlignHCenter);
    column->addStretch();
    return page;
}

QWidget* ComparePane::createListings() {
    auto* both = new QSplitter;
    both->setObjectName("sides");
    for (const compare::Side side : compare::sides) {
        models_[side] = new SideModel(workspace(), side);
        listings_[side] = new LineView(models_[side]);
        QLabel* name = side == First ? makePlainLabel(tr("This shader")) : otherName_;
        name->setProperty("muted", true);
        name->setContentsMargins(8, 3, 8, 3);
        name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        listings_[side]->setAccessibleName(side == First ? tr("This shader") : tr("The other shader"));
        auto* half = new QWidget;
        auto* column = new QVBoxLayout(half);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addWidget(name);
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

void ComparePane::createLayout() {
    QFont bold = verdict_->font();
    bold.setBold(true);
    verdict_->setFont(bold);
    verdict_->setWordWrap(true);
    verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    verdict_->setContentsMargins(8, 6, 8, 0);
    passes_->setAccessibleName(tr("Passes"));
    passes_->setToolTip(tr("What both sides go through before they are compared"));
    passes_->addItem(tr("All passes"), "all");
    passes_->addItem("promote, dce", "promote,dce");
    passes_->addItem(tr("No passes"), "none");
    statusRow()->setContentsMargins(8, 0, 4, 2);
    statusRow()->addWidget(results_->outputChooser());

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(4, 2, 4, 2);
    bar->setSpacing(2);
    bar->addWidget(makeToolButton(choose_));
    bar->addWidget(passes_);
    bar->addStretch();
    for (QAction* action : {everyLine_, previous_, next_}) {
        bar->addWidget(makeToolButton(action));
    }
    auto* lower = new QWidget;
    auto* lowerColumn = new QVBoxLayout(lower);
    lowerColumn->setContentsMargins({});
    lowerColumn->setSpacing(0);
    lowerColumn->addLayout(bar);
    lowerColumn->addWidget(createListings(), 1);
    auto* split = new QSplitter(Qt::Vertical);
    split->addWidget(results_);
    split->addWidget(lower);
    split->setSizes({200, 460});

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(verdict_);
    column->addLayout(statusRow());
    column->addWidget(split, 1);
    pages_->addWidget(createInvitation());
    pages_->addWidget(page);
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins({});
    frame->addWidget(pages_);
    setFocusProxy(listings_[First]);
}

QString ComparePane::verdict() const {
    return verdict_->text();
}

void ComparePane::compareWith(const QString& path) {
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    path_ = path;
    otherName_->setText(QFileInfo(path).fileName());
    otherName_->setToolTip(plainToolTip(path));
    invalidate();
    if (!path.isEmpty()) {
        Q_EMIT attentionWanted();
    }
}

void ComparePane::useInputsOf(const std::shared_ptr<const DeviceRun>& run) {
    inputs_ = run ? run->inputs : gpu::Inputs();
    device_ = run ? run->original.device : std::string();
    if (pairing_) {
        refresh();
    }
}

void ComparePane::invalidate() {
    comparing_.cancel();
    isDue_ = !path_.isEmpty() && workspace().module();
    pages_->setCurrentIndex(path_.isEmpty() ? 0 : 1);
    end_->setEnabled(!path_.isEmpty());
    showCompared({.verdict = isDue_ ? "comparing…" : "open a shader to compare"});
    compareIfDue();
}

void ComparePane::showEvent(QShowEvent* event) {
    GpuPane::showEvent(event);
    compareIfDue();
}

void ComparePane::compareIfDue() {
    if (!isVisible() || !std::exchange(isDue_, false)) {
        return;
    }
    // A file that is replaced by a rename drops out of the watch.
    if (watcher_.files().isEmpty() && QFileInfo(path_).isNativePath()) {
        watcher_.addPath(path_);
    }
    const Options options{.passes = passes::parsePassList(passes_->currentData().toString().toStdString())};
    const auto work = [options, module = workspace().module(), load = loader_,
                       path = path_](const LatestJob::Ticket& ticket) {
        try {
            std::array both{translateWhole(module, options, tr("this shader"), ticket),
                            translateWhole(load(path), options, QFileInfo(path).fileName(), ticket)};
            const auto comparison = std::make_shared<compare::Comparison>(both[First].ir, both[Second].ir);
            return Compared{comparison, std::make_shared<Pairing>(std::move(both)), comparison->verdict()};
        } catch (const std::exception& error) {
            return Compared{.verdict = std::string("not compared: ") + error.what()};
        }
    };
    comparing_.start(work, [this](Compared compared) { showCompared(std::move(compared)); });
}

void ComparePane::showCompared(Compared compared) {
    comparison_ = std::move(compared.comparison);
    pairing_ = std::move(compared.pairing);
    tried_.reset();
    trial_.reset();
    const QString mark = !comparison_ ? "" : comparison_->isSame() ? "✓ " : "≠ ";
    verdict_->setText(mark + asSentence(toQString(compared.verdict)));
    for (QAction* action : {next_, previous_, everyLine_}) {
        action->setEnabled(comparison_ && !comparison_->isSame());
    }
    showLines();
    setStatus({});
    showOnly({});
    refresh();
}

void ComparePane::showLines() {
    for (SideModel* model : models_) {
        model->show(comparison_, everyLine_->isChecked() || !everyLine_->isEnabled());
    }
}

void ComparePane::goToDifference(bool forwards) {
    const compare::Side led = listings_[Second]->hasFocus() ? Second : First;
    const int line = models_[led]->differenceFrom(listings_[led]->cursorLine(), forwards);
    if (line != LineModel::none) {
        for (LineView* listing : listings_) {
            listing->goTo(line);
        }
    }
}

void ComparePane::showOnly(const QString& message) {
    results_->showMessage(pairing_ ? message : QString());
}

GpuQueue::Task ComparePane::makeTask() {
    if (!pairing_) {
        return [](gpu::Driver&) -> GpuQueue::Delivery { return [] {}; };
    }
    return [this, pairing = pairing_, subject = subject(), inputs = inputs_, device = device_,
            output = output_](gpu::Driver& driver) -> GpuQueue::Delivery {
        const auto run = std::make_shared<DeviceRun>(pairing->run(driver.runner(device), subject, inputs));
        run->chooseOutput(output);
        return [this, pairing, run] {
            if (pairing == pairing_) {
                showRun(run);
            }
        };
    };
}

void ComparePane::showRun(const std::shared_ptr<const DeviceRun>& run) {
    results_->showRun(run, tr("This shader"), otherName_->text());
    if (tried_ != run->subject.entry) {
        tried_.reset();
        trial_.reset();
    }
    showDeviceVerdict(*run);
    // One picture proves little of two shaders whose code differs.
    if (!tried_ && run->differences.empty() && !comparison_->isSame()) {
        tried_ = run->subject.entry;
        start([this, run, pairing = pairing_, device = device_](gpu::Driver& driver) -> GpuQueue::Delivery {
            return [this, run, pairing, verdict = pairing->verify(driver.runner(device))] {
                if (pairing == pairing_) {
                    trial_ = verdict;
                    showDeviceVerdict(*run);
                }
            };
        });
    }
}

void ComparePane::showDeviceVerdict(const DeviceRun& run) {
    if (!run.differences.empty()) {
        setStatus(tr("≠ On the device, %1 differ.").arg(toQString(gpu::describe(run.plan, run.differences.front()))),
                  toleranceText());
        return;
    }
    const bool differsElsewhere = trial_ && trial_->result == gpu::Verdict::Result::Differs;
    QString text = (differsElsewhere ? "≠ " : "✓ ") + tr("On the device, both give the same for these inputs");
    text += gpu::isFlat(run.plan, run.original) ? tr(", but it is flat.") : ".";
    setStatus(trial_ ? tr("%1 On others: %2.").arg(text, toQString(gpu::describe(*trial_))) : text, toleranceText());
}

} // namespace phiscope::views
