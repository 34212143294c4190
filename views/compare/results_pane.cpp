#include "views/compare/results_pane.h"

#include "core/gpu/verdict/results.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/compare/chain_session.h"
#include "views/compare/pane_actions.h"
#include "views/results/device_run.h"
#include "views/results/result_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

namespace phiscope::views {
namespace {

/// The interpreter draws a picture of this size in about the time that a device takes for the usual one.
constexpr gpu::Extent interpretedPicture{64, 64, 1};

} // namespace

/// Two runs, put as a finding since that is what blame can run again.
struct ResultsPane::Request {
    enum class Shows : std::uint8_t { First, TwoLinks, DeviceAndInterpreter };

    Shows shows = Shows::First;
    blame::Chain chain;
    blame::Finding setting;
    bool isFailing = false;
    std::size_t link = 0;
    std::string device;
    std::shared_ptr<const std::atomic<bool>> isOutdated;

    /// On a device if one can run them, unless a finding says where. Throws CannotRun and Cancelled.
    DeviceRun run(gpu::Driver& driver) {
        const blame::Options options{.device = driver.runner(device),
                                     .isCancelled = [this] { return isOutdated->load(); }};
        try {
            return runAsSet(options);
        } catch (const gpu::CannotRun&) {
            if (isFailing || shows == Shows::DeviceAndInterpreter) {
                throw;
            }
        }
        setting.isFromDevice = false;
        return runAsSet(options);
    }

    DeviceRun runAsSet(const blame::Options& options) {
        if (!setting.inputs.sizeIsChosen && (!setting.isFromDevice || shows == Shows::DeviceAndInterpreter)) {
            setting.inputs.size = interpretedPicture;
        }
        // The search has shown that the failing inputs can be run to their end. Others may take hours.
        constexpr std::uint64_t patience = 50'000'000;
        blame::BothOutcomes both = blame::runBoth(chain, setting, options, isFailing ? UINT64_MAX : patience);
        DeviceRun made{{.inputs = setting.inputs, .plan = std::move(both.plan), .original = std::move(both.expected)}};
        made.flat = gpu::isFlat(made.plan, made.original);
        if (shows != Shows::First) {
            made.differences = gpu::compare(made.plan, made.original, both.actual);
            made.translated = std::move(both.actual);
        }
        if (isFailing && setting.entry.stage == gpu::Stage::Fragment) {
            made.pick = {setting.invocation[0], setting.invocation[1]};
        }
        return made;
    }
};

ResultsPane::ResultsPane(Workspace& workspace, ChainSession& session, std::unique_ptr<GpuQueue> queue, QWidget* parent)
    : GpuPane(workspace, std::move(queue), parent), session_(session), results_(new ResultView(workspace)) {
    showsFailing_ =
        addPaneAction(*this, "failingInputs", tr("Show the results of the inputs that fail, and not of mine"),
                      tr("Failing inputs"), "", &ResultsPane::refresh);
    showsFailing_->setCheckable(true);
    trySets_ = addPaneAction(*this, "trySets", tr("Run both on the device with each set of inputs that diff uses"),
                             tr("More inputs"), "", &ResultsPane::trySets);
    statusRow()->setContentsMargins(8, 0, 4, 4);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(4, 2, 4, 0);
    bar->setSpacing(4);
    bar->addWidget(results_->outputChooser());
    bar->addStretch();
    failingButton_ = makeToolButton(showsFailing_);
    bar->addWidget(failingButton_);
    bar->addWidget(makeToolButton(trySets_));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(bar);
    column->addWidget(results_, 1);
    column->addLayout(statusRow());

    for (const auto signal : {&ChainSession::chainChanged, &ChainSession::resultChanged}) {
        connect(&session, signal, this, &ResultsPane::followSession);
    }
    for (const auto signal : {&ChainSession::currentChanged, &ChainSession::inputsChanged}) {
        connect(&session, signal, this, &ResultsPane::refresh);
    }
    connect(&session, &ChainSession::started, this, [this] { showsFailing_->setChecked(true); });
    connect(results_->outputChooser(), &QComboBox::textActivated, this, [this](const QString& name) {
        output_ = name.toStdString();
        refresh();
    });
    connect(results_, &ResultView::picked, this, [this](gpu::Pick pick) {
        const blame::Finding* finding = session_.finding();
        if (showsFailing_->isEnabled() && showsFailing_->isChecked() && finding->entry.stage != gpu::Stage::Compute) {
            Q_EMIT picked(pick);
        }
    });
    ResultsPane::showOnly({});
    followSession();
}

ResultsPane::~ResultsPane() {
    *isOutdated_ = true;
}

void ResultsPane::showOwnInputs() {
    showsFailing_->setChecked(false);
    refresh();
}

void ResultsPane::followSession() {
    const blame::Finding* finding = session_.finding();
    showsFailing_->setEnabled(finding != nullptr && finding->kind != blame::Finding::Kind::Invalid);
    trySets_->setEnabled(session_.linkCount() > 1);
    failingButton_->setVisible(showsFailing_->isEnabled());
    refresh();
}

void ResultsPane::showOnly(const QString& message) {
    results_->showMessage(message.isEmpty() ? tr("What both modules draw or compute appears here.") : message);
}

ResultsPane::Request ResultsPane::makeRequest() {
    using enum Request::Shows;
    *isOutdated_ = true;
    isOutdated_ = std::make_shared<std::atomic<bool>>(false);
    Request request{.setting = {.entry = subject().entry, .inputs = session_.inputs(), .isFromDevice = true},
                    .isFailing = showsFailing_->isEnabled() && showsFailing_->isChecked(),
                    .link = session_.current(),
                    .device = session_.device(),
                    .isOutdated = isOutdated_};
    if (request.isFailing) {
        request.setting = *session_.finding();
    }
    if (session_.linkCount() == 0) {
        request.chain.assign(2, {.module = subject().module});
    } else if (session_.linkCount() == 1) {
        request.shows = DeviceAndInterpreter;
        request.chain = *session_.chain();
    } else {
        request.shows = request.link == 0 ? First : TwoLinks;
        request.chain = {session_.link(0), session_.link(request.link)};
    }
    request.setting.referenceLink = 0;
    request.setting.link = request.chain.size() - 1;
    return request;
}

GpuQueue::Task ResultsPane::makeTask() {
    return [this, request = makeRequest(), output = output_](gpu::Driver& driver) -> GpuQueue::Delivery {
        Request own = request;
        const auto run = std::make_shared<DeviceRun>(own.run(driver));
        run->chooseOutput(output);
        return [this, run, own] { showRun(run, own); };
    };
}

void ResultsPane::showRun(const std::shared_ptr<const DeviceRun>& run, const Request& request) {
    using enum Request::Shows;
    Q_EMIT ran(run);
    if (request.shows == First) {
        results_->showRun(run, tr("Expected"), tr("Actual"), tr("A later module's result appears here."));
        setStatus({});
        return;
    }
    if (request.shows == DeviceAndInterpreter) {
        results_->showRun(run, tr("Interpreter"), tr("Device"));
    } else {
        results_->showRun(run, tr("Expected"), tr("Actual"));
    }
    const QString inputs = request.isFailing ? tr("the failing inputs") : tr("these inputs");
    if (!run->differences.empty()) {
        setStatus(
            tr("≠ With %1, %2 differ.").arg(inputs, toQString(gpu::describe(run->plan, run->differences.front()))),
            toleranceText());
    } else if (run->flat) {
        setStatus(tr("Inconclusive: with %1, both results are flat.").arg(inputs),
                  tr("They agree, but on one colour or on nothing."));
    } else {
        setStatus(tr("✓ Both give the same with %1.").arg(inputs), toleranceText());
    }
}

void ResultsPane::trySets() {
    Request request = makeRequest();
    request.chain.back() = session_.link(request.link == 0 ? session_.linkCount() - 1 : request.link);
    request.setting.inputs = session_.inputs();
    request.setting.inputs.variation = {};
    request.setting.inputs.oneWorkgroup = false;
    start([this, request](gpu::Driver& driver) -> GpuQueue::Delivery {
        const gpu::Verdict verdict =
            gpu::verifyPair(driver.runner(request.device), blame::shaderOf(request.chain, 0, request.setting),
                            blame::shaderOf(request.chain, 1, request.setting), request.setting.inputs);
        return [this, verdict] {
            setStatus(asSentence(toQString(gpu::describe(verdict))), toleranceText());
            Q_EMIT verified(verdict);
        };
    });
}

} // namespace phiscope::views
