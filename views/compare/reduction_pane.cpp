#include "views/compare/reduction_pane.h"

#include "core/spirv/listing.h"
#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/compare/chain_session.h"
#include "views/compare/link_words.h"
#include "views/compare/pane_actions.h"
#include "views/compare/plain_label.h"
#include "views/compare/progress_row.h"
#include "views/lines/line_view.h"

#include <QBoxLayout>
#include <QInputDialog>
#include <QPushButton>

#include <algorithm>

namespace phiscope::views {

/// The listing of a module that the workspace does not have.
class ReducedModel : public LineModel {
public:
    using LineModel::LineModel;

    void show(std::shared_ptr<const spirv::Module> module) {
        module_ = std::move(module);
        listing_ = module_ ? std::optional(spirv::Listing(*module_)) : std::nullopt;
        victim_ = {};
        refresh();
    }

    void mark(spirv::InstructionId victim) {
        victim_ = victim;
        refresh();
        if (victim) {
            Q_EMIT lineWanted(static_cast<int>(victim.index));
        }
    }

    Line lineAt(int index) const override {
        const text::StyledText linked = listing_.value().line(spirv::InstructionId(index));
        Line line{.tone = spirv::InstructionId(index) == victim_ ? Tone::Error : Tone::Normal};
        for (const text::Span& span : linked.spans()) {
            line.text.add(linked.textOf(span), span.style);
        }
        return line;
    }
    QString placeholder() const override { return ReductionPane::tr("The smallest shader so far appears here."); }
    int lineOfStep() const override { return none; }
    int lineOfFunction() const override { return none; }

protected:
    int rebuild() override { return module_ ? static_cast<int>(module_->instructions().size()) : 0; }
    text::Ref refAt(int /*index*/) const override { return {}; }

private:
    std::shared_ptr<const spirv::Module> module_;
    std::optional<spirv::Listing> listing_;
    spirv::InstructionId victim_;
};

ReductionPane::ReductionPane(Workspace& workspace, ChainSession& session, QWidget* parent)
    : QWidget(parent), session_(session),
      reduce_(addPaneAction(*this, "reduce", tr("Reduce the shader while the fault stays"), tr("Reduce"), "",
                            &ReductionPane::askAndReduce)),
      stop_(addPaneAction(*this, "stopReducing", tr("Stop reducing, and keep the smallest so far"), tr("Stop"), "",
                          [this] { *isStopped_ = true; })),
      save_(addPaneAction(*this, "saveReduced", tr("Save the reduced shader…"), {}, "", &ReductionPane::saveWanted)),
      headline_(makeHeadline()), progress_(new ProgressRow(stop_)), saveButton_(new QPushButton(save_->text())),
      listing_(new ReducedModel(workspace)) {
    auto* lines = new LineView(listing_);
    lines->setAccessibleName(tr("The reduced shader"));
    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 2, 8, 2);
    top->addWidget(headline_, 1);
    top->addWidget(saveButton_, 0, Qt::AlignTop);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(top);
    column->addWidget(progress_);
    column->addWidget(lines, 1);
    setFocusProxy(lines);
    connect(saveButton_, &QPushButton::clicked, save_, &QAction::trigger);
    connect(&session, &ChainSession::resultChanged, this, &ReductionPane::enableActions);
    // A chain that is only made again leaves the work be, which has its own copy of the shader.
    connect(&session, &ChainSession::chainChanged, this, [this] {
        if (session_.isActive()) {
            enableActions();
        } else {
            clear();
        }
    });
    clear();
}

QString ReductionPane::headline() const {
    return headline_->text();
}

std::optional<std::size_t> ReductionPane::brokenLink() const {
    if (const blame::Finding* finding = session_.finding()) {
        const bool isOfDevice = session_.linkCount() == 1 && finding->kind != blame::Finding::Kind::Invalid;
        return finding->link > 0 || isOfDevice ? std::optional(finding->link) : std::nullopt;
    }
    const bool hasCrashed = session_.result() && session_.hasStepFailed() && session_.chain()->back().hasCrashed;
    return hasCrashed ? std::optional(session_.linkCount() - 1) : std::nullopt;
}

void ReductionPane::enableActions() {
    reduce_->setEnabled(!isBusy() && brokenLink());
    stop_->setEnabled(isBusy());
    save_->setEnabled(best_.module != nullptr);
    saveButton_->setEnabled(best_.module != nullptr);
    progress_->setVisible(isBusy());
}

void ReductionPane::clear() {
    reducing_.cancel();
    best_ = {};
    listing_->show(nullptr);
    headline_->clear();
    enableActions();
}

void ReductionPane::askAndReduce() {
    const std::size_t link = brokenLink().value();
    if (link == 0) {
        reduceThrough(link, {});
        return;
    }
    if (!session_.steps().empty()) {
        reduceThrough(link - 1, {session_.steps()[link - 1]});
        return;
    }
    // A stored command is only ever run after the user has seen it here.
    const std::shared_ptr<const blame::Chain> chain = session_.chain();
    const std::size_t from = session_.command().empty() ? session_.finding()->referenceLink : 0;
    const QString question = tr("Reducing runs your compiler many times. Which command makes “%1” from “%2”?\n"
                                "It gets SPIR-V in {in} and writes to {out}: my-opt {in} -o {out}")
                                 .arg(titleOf(session_, link), titleOf(session_, from));
    bool isAccepted = false;
    const QString command = QInputDialog::getText(this, tr("Reduce"), question, QLineEdit::Normal,
                                                  toQString(session_.command()), &isAccepted);
    if (!isAccepted || chain != session_.chain()) {
        return;
    }
    try {
        reduceThrough(from, {blame::commandStep(command.toStdString(), session_.folder())});
    } catch (const Error& error) {
        finish({}, toQString(error.what()));
        Q_EMIT attentionWanted();
    }
}

void ReductionPane::reduceThrough(std::size_t from, std::vector<blame::Step> steps) {
    clear();
    const std::shared_ptr<const spirv::Module> module = session_.link(from).module;
    if (!module) {
        throw Error(session_.link(from).failure);
    }
    const blame::Finding* finding = session_.finding();
    const bool hasRun = finding != nullptr && finding->kind != blame::Finding::Kind::Invalid;
    const ChainTools tools = session_.tools();
    const reduce::Options settings{{.entryPoint = hasRun ? finding->entry.name : "",
                                    .environment = tools.environment,
                                    .inputs = hasRun ? finding->inputs : session_.inputs()},
                                   {.read = tools.read}};
    sizeBefore_ = module->instructions().size();
    isStopped_ = std::make_shared<std::atomic<bool>>(false);
    using Outcome = std::pair<reduce::Reduction, std::string>;
    const auto work = [this, module, steps = std::move(steps), settings, tools, device = session_.device(),
                       isStopped = isStopped_](const LatestJob::Ticket& ticket) {
        reduce::Options options = settings;
        options.search.isCancelled = [&] { return *isStopped || ticket.isCancelled(); };
        options.steps.isCancelled = options.search.isCancelled;
        options.onProgress = [&](const reduce::Progress& progress) {
            ticket.post([this, progress] { showProgress(progress); });
        };
        Outcome outcome;
        try {
            tools.withDevice(device, options.search.isCancelled, [&](const gpu::Runner& runner) {
                options.search.device = runner;
                outcome.first = steps.empty() ? reduce::reduceOnDevice(module, options)
                                              : reduce::reduceThrough(module, steps, options);
            });
        } catch (const std::exception& error) {
            outcome.second = *isStopped ? "it was stopped" : error.what();
        }
        return outcome;
    };
    reducing_.start(work, [this](Outcome outcome) { finish(std::move(outcome.first), toQString(outcome.second)); });
    headline_->setText(tr("%L1 instructions.").arg(sizeBefore_));
    progress_->report(tr("finding the fault again"), 0);
    enableActions();
    Q_EMIT attentionWanted();
}

void ReductionPane::showProgress(const reduce::Progress& progress) {
    const std::size_t size = progress.best->instructions().size();
    if (progress.best != best_.module) {
        best_.module = progress.best;
        listing_->show(best_.module);
        enableActions();
    }
    headline_->setText(
        tr("%L1 instructions, from %L2, after %L3 tests.").arg(size).arg(sizeBefore_).arg(progress.tests));
    progress_->report(toQString(progress.activity), 1 - static_cast<double>(size) / static_cast<double>(sizeBefore_));
}

void ReductionPane::finish(reduce::Reduction reduction, const QString& failure) {
    if (!failure.isEmpty()) {
        headline_->setText(
            (best_.module ? tr("This is as far as it got: %1") : tr("Nothing was reduced: %1")).arg(failure));
        enableActions();
        return;
    }
    showProgress({.tests = reduction.tests, .best = reduction.module});
    best_ = std::move(reduction);
    listing_->mark(best_.victim);
    QString text = headline_->text() + (best_.wasStopped ? tr(" It was stopped early.") : QString());
    if (!best_.fault.empty()) {
        text += ' ' + asSentence(tr("the fault stays: %1").arg(toQString(best_.fault)));
    }
    headline_->setText(text);
    enableActions();
}

} // namespace phiscope::views
