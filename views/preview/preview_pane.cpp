#include "views/preview/preview_pane.h"

#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/preview/inputs_panel.h"
#include "views/preview/preview_session.h"
#include "views/preview/probe_bar.h"
#include "views/results/result_view.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QMenu>
#include <QToolButton>

namespace phiscope::views {
namespace {

constexpr int frameMilliseconds = 16;

} // namespace

PreviewPane::PreviewPane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent)
    : GpuPane(workspace, std::move(queue), parent), session_(std::make_shared<PreviewSession>()),
      probes_(new ProbeBar(workspace)), results_(new ResultView(workspace)), panel_(new InputsPanel(workspace, this)),
      deviceMenu_(new QMenu(tr("Device"), this)) {
    // In a widget that is never shown, so that the panel itself does not count as hidden when it is placed.
    auto* shelf = new QWidget(this);
    shelf->hide();
    panel_->setParent(shelf);

    createActions();
    createLayout();
    frameTimer_.setSingleShot(true);
    connect(&frameTimer_, &QTimer::timeout, this, [this] {
        inputs_.time += static_cast<double>(clock_.restart()) / 1000;
        refresh();
    });
    connect(probes_, &ProbeBar::probeChanged, this, &PreviewPane::refresh);
    connect(panel_, &InputsPanel::edited, this, &PreviewPane::noteInputs);
    connect(results_->outputChooser(), &QComboBox::textActivated, this, [this](const QString& name) {
        output_ = name.toStdString();
        refresh();
    });
    connect(results_, &ResultView::picked, this, [this](gpu::Pick pick) {
        setPlaying(false);
        setPick(pick);
        Q_EMIT picked();
    });
    connect(&workspace, &Workspace::moduleChanged, this, [this, &workspace] {
        if (workspace.isRevision()) {
            return;
        }
        pick_.reset();
        output_.clear();
        isOnlyRevised_ = false;
        inputs_.variation = {};
        inputs_.oneWorkgroup = false;
        inputs_.sizeIsChosen = false;
        offerSets({});
        probes_->hide();
        panel_->setGuesses({});
    });
    PreviewPane::showOnly({});
}

QWidget* PreviewPane::inputsPanel() const {
    return panel_;
}

void PreviewPane::createActions() {
    const auto add = [this](const QString& text, const char* keys, auto slot) {
        QAction* action = addAction(text, QKeySequence(keys));
        connect(action, &QAction::triggered, this, slot);
        return action;
    };
    addActions(probes_->actions());
    addAction(QString())->setSeparator(true);
    play_ = add(tr("Play the Shader's Clock"), "Ctrl+Shift+P", [this](bool on) { setPlaying(on); });
    play_->setCheckable(true);
    play_->setIconText(tr("Animate"));
    showInputs_ = add(tr("Edit Inputs"), "Ctrl+Shift+I", &PreviewPane::inputsRequested);
    showInputs_->setIconText(tr("Inputs"));
    add(tr("Reset Inputs"), "", &PreviewPane::resetInputs);
    pair_ = add(tr("Pair a Vertex Shader…"), "", [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, tr("Pair a vertex shader")); !path.isEmpty()) {
            pairVertexShader(path);
        }
    });
    pair_->setVisible(false);
    verify_ = add(tr("Verify on More Inputs"), "Ctrl+Shift+Y", &PreviewPane::verifyOnMoreInputs);
    setMenu_ = new QMenu(tr("Set of Inputs"), this);
    addAction(setMenu_->menuAction());
    panel_->addButton(setMenu_->menuAction());
    offerSets({});
    createFileActions();
    meshMenu_ = createMeshMenu();
    addAction(meshMenu_->menuAction());
    addAction(deviceMenu_->menuAction());
    deviceMenu_->setEnabled(false);
}

QMenu* PreviewPane::createMeshMenu() {
    using gpu::scene::Mesh;
    auto* menu = new QMenu(tr("Mesh"), this);
    auto* group = new QActionGroup(menu);
    const std::pair<QString, std::optional<Mesh>> choices[] = {{tr("Automatic"), {}},
                                                               {tr("Quad"), Mesh::Quad},
                                                               {tr("Sphere"), Mesh::Sphere},
                                                               {tr("Triangle"), Mesh::Triangle}};
    for (const auto& choice : choices) {
        QAction* action = group->addAction(menu->addAction(choice.first, this, [this, mesh = choice.second] {
            inputs_.mesh = mesh;
            noteInputs();
        }));
        action->setCheckable(true);
        action->setChecked(!choice.second);
    }
    return menu;
}

void PreviewPane::createLayout() {
    statusRow()->addWidget(results_->outputChooser());
    probes_->hide();

    auto* more = new QToolButton;
    more->setText("⋯");
    more->setToolTip(tr("Mesh, device and more"));
    more->setAccessibleName(more->toolTip());
    more->setAutoRaise(true);
    more->setProperty("compact", true);
    connect(more, &QToolButton::clicked, this, [this, more] {
        QMenu::exec(actions().mid(actions().indexOf(play_)), more->mapToGlobal(more->rect().bottomLeft()), nullptr,
                    this);
    });
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(2, 2, 2, 0);
    bar->setSpacing(0);
    bar->addWidget(probes_);
    bar->addStretch();
    bar->addWidget(makeToolButton(play_));
    bar->addWidget(makeToolButton(showInputs_));
    bar->addWidget(more);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(bar);
    column->addWidget(results_, 1);
    column->addLayout(statusRow());
}

void PreviewPane::setDevices(const std::vector<gpu::DeviceInfo>& devices) {
    auto* group = new QActionGroup(deviceMenu_);
    for (const gpu::DeviceInfo& device : devices) {
        const QString label = toQString(device.name + ", " + device.driver).replace('&', "&&");
        group
            ->addAction(deviceMenu_->addAction(label, this,
                                               [this, name = device.name] {
                                                   device_ = name;
                                                   refresh();
                                               }))
            ->setCheckable(true);
    }
    group->actions().first()->setChecked(true);
    deviceMenu_->setEnabled(true);
}

void PreviewPane::setPlaying(bool playing) {
    play_->setChecked(playing);
    clock_.start();
    if (playing) {
        frameTimer_.start(0);
    } else {
        frameTimer_.stop();
    }
}

void PreviewPane::setPick(std::optional<gpu::Pick> pick) {
    if (pick != std::exchange(pick_, pick)) {
        refresh();
    }
}

gpu::Inputs PreviewPane::inputs() const {
    gpu::Inputs chosen = inputs_;
    if (!chosen.sizeIsChosen) {
        chosen.size = gpu::Inputs().size;
    }
    panel_->applyTo(chosen);
    return chosen;
}

void PreviewPane::setInputs(const gpu::Inputs& inputs) {
    setPlaying(false);
    const gpu::Extent before = inputs_.size;
    inputs_ = inputs;
    if (!inputs.sizeIsChosen) {
        inputs_.size = pick_ ? before : gpu::Extent{pictureSide(), pictureSide(), 1};
    }
    if (inputs_.size != before) {
        pick_.reset();
    }
    inputsFit_ = workspace().module();
    meshMenu_->actions()[inputs.mesh ? static_cast<int>(*inputs.mesh) + 1 : 0]->setChecked(true);
    panel_->takeEditsOf(inputs);
}

void PreviewPane::resetInputs() {
    setInputs({.mesh = inputs_.mesh});
}

void PreviewPane::noteInputs() {
    const std::uint32_t seed = inputs_.variation.seed;
    setMenu_->menuAction()->setIconText(tr("Set %1").arg(seed + 1));
    for (QAction* action : setMenu_->actions()) {
        action->setChecked(action->data() == seed);
    }
    refresh();
    Q_EMIT inputsChanged();
}

void PreviewPane::offerSets(const gpu::Verdict& verdict) {
    setMenu_->clear();
    for (const gpu::Verdict::Trial& trial : verdict.trials) {
        const QString outcome =
            QStringList{tr("same"), tr("differs"), tr("put aside")}.at(static_cast<int>(trial.result));
        QAction* action = setMenu_->addAction(tr("Set %1: %2").arg(trial.variation.seed + 1).arg(outcome), this,
                                              [this, variation = trial.variation] { chooseSet(variation); });
        action->setData(trial.variation.seed);
        action->setCheckable(true);
        action->setChecked(trial.variation.seed == inputs_.variation.seed);
    }
    setMenu_->menuAction()->setIconText(tr("Set %1").arg(inputs_.variation.seed + 1));
    setMenu_->menuAction()->setToolTip(tr("The sets of inputs that Verify on More Inputs has tried"));
    setMenu_->menuAction()->setEnabled(!verdict.trials.empty());
}

void PreviewPane::chooseSet(const gpu::Variation& variation) {
    gpu::Inputs given = inputs();
    given.variation = {};
    given.oneWorkgroup = false;
    setInputs(gpu::inputSet(std::move(given), variation));
    Q_EMIT setChosen();
}

void PreviewPane::takeVerdict(const gpu::Verdict& verdict) {
    offerSets(verdict);
    if (verdict.result == gpu::Verdict::Result::Differs) {
        setInputs(verdict.inputs);
        Q_EMIT setChosen();
    }
}

void PreviewPane::showInputsOf(const std::shared_ptr<const DeviceRun>& run) {
    if (isVisible()) {
        return;
    }
    if (hasEditsToCarryOver()) {
        start(makeCarryOverTask());
    } else {
        inputsFit_ = subject().module;
    }
    listed_ = run;
    saveInputs_->setEnabled(true);
    panel_->setGuesses(run->plan.guesses);
    // Once it is in sight again, the panel is its own.
    refresh();
}

void PreviewPane::setShaderLoader(ShaderLoader loader) {
    loader_ = std::move(loader);
    pair_->setVisible(true);
}

void PreviewPane::pairVertexShader(const QString& path) {
    start(
        [this, path, load = loader_, session = session_, request = makeRequest()](gpu::Driver&) -> GpuQueue::Delivery {
            const gpu::Shader shader(load(path)->words(), {{}, gpu::Stage::Vertex});
            if (const auto fault = session->pairingFault(request, shader)) {
                throw gpu::CannotRun(*fault);
            }
            return [this, shader] {
                inputs_.vertexShader = shader;
                noteInputs();
            };
        });
}

void PreviewPane::verifyOnMoreInputs() {
    if (subject().phase == nullptr) {
        return;
    }
    setPlaying(false);
    PreviewRequest request = makeRequest();
    request.inputs.variation = {};
    request.inputs.oneWorkgroup = false;
    start([this, session = session_, request](gpu::Driver& driver) -> GpuQueue::Delivery {
        return [this, verdict = session->verify(driver, request)] {
            setStatus(asSentence(toQString(gpu::describe(verdict))), toleranceText());
            takeVerdict(verdict);
        };
    });
}

std::uint32_t PreviewPane::pictureSide() const {
    // Two pictures lie side by side, or one over the other.
    const double room = std::min(std::max(width(), height()) / 2, std::min(width(), height())) * devicePixelRatioF();
    return room > 600 ? 768 : room > 300 ? 512 : 256;
}

void PreviewPane::resizeEvent(QResizeEvent* event) {
    GpuPane::resizeEvent(event);
    // Another size would make a picked pixel another one.
    if (pictureSide() != inputs_.size.width && !pick_ && !inputs_.sizeIsChosen) {
        inputs_.size = {pictureSide(), pictureSide(), 1};
        refresh();
    }
}

PreviewRequest PreviewPane::makeRequest() const {
    const bool fragment = subject().entry.stage == gpu::Stage::Fragment;
    PreviewRequest request{subject(), inputs_, device_, output_, fragment ? probes_->probe() : std::nullopt, pick_};
    panel_->applyTo(request.inputs);
    return request;
}

bool PreviewPane::hasEditsToCarryOver() const {
    return inputsFit_.lock() != subject().module && (inputs_.vertexShader || panel_->editCount() > 0);
}

// Inputs carry over to another build of a shader, and not to a stranger.
GpuQueue::Task PreviewPane::makeCarryOverTask() {
    return [this, session = session_, request = PreviewRequest{subject()},
            pair = inputs_.vertexShader](gpu::Driver&) -> GpuQueue::Delivery {
        return
            [this, guesses = session->guesses(request, pair), unpair = pair && session->pairingFault(request, *pair)] {
                inputsFit_ = subject().module;
                if (std::exchange(isOnlyRevised_, true)) {
                    panel_->restMisfits(guesses);
                } else if (unpair || !panel_->editsFit(guesses)) {
                    resetInputs();
                }
                refresh();
            };
    };
}

// Before anything runs, so that a device which refuses the first shader, or hangs on it, can be left.
GpuQueue::Task PreviewPane::makeDevicesTask() {
    return [this](gpu::Driver& driver) -> GpuQueue::Delivery {
        std::vector<gpu::DeviceInfo> devices;
        try {
            devices = driver.devices();
        } catch (const gpu::CannotRun&) { // NOLINT(bugprone-empty-catch): the frame that follows tells why
        }
        return [this, devices] {
            hasAskedForDevices_ = true;
            if (!devices.empty()) {
                setDevices(devices);
            }
            refresh();
        };
    };
}

GpuQueue::Task PreviewPane::makeTask() {
    if (!hasAskedForDevices_ && subject().entry.stage) {
        return makeDevicesTask();
    }
    if (hasEditsToCarryOver()) {
        return makeCarryOverTask();
    }
    inputsFit_ = subject().module;
    isOnlyRevised_ = true;
    return [this, session = session_, request = makeRequest(),
            caption = probes_->caption()](gpu::Driver& driver) -> GpuQueue::Delivery {
        return [this, caption, frame = std::make_shared<const DeviceRun>(session->render(driver, request))] {
            showFrame(frame, caption);
        };
    };
}

void PreviewPane::showOnly(const QString& message) {
    results_->showMessage(message.isEmpty() ? tr("Open a shader to see it run, beside its translation.") : message);
    frame_.reset();
    listed_.reset();
    saveInputs_->setEnabled(false);
    saveOutput_->setEnabled(false);
    Q_EMIT ran(nullptr);
    setPlaying(false);
    play_->setEnabled(false);
    verify_->setEnabled(false);
}

void PreviewPane::showFrame(const std::shared_ptr<const DeviceRun>& frame, const QString& probeCaption) {
    showControls(*frame);
    if (!frame->failure.empty()) {
        showFailure(toQString(frame->failure));
        return;
    }
    frame_ = frame;
    listed_ = frame;
    saveInputs_->setEnabled(true);
    saveOutput_->setEnabled(!frame->plan.outputs.empty());
    hasAskedForDevices_ = !deviceMenu_->isEmpty();
    Q_EMIT deviceChanged(toQString(frame->original.device));
    showVerdict(*frame);
    if (frame->samples || !frame->probeFailure.empty()) {
        showProbe(frame, probeCaption);
    } else {
        results_->showRun(frame, tr("Original"),
                          frame->translated ? tr("Ours, after %1").arg(toQString(frame->phase)) : tr("Ours"),
                          asSentence(toQString(frame->untranslated)));
    }
    Q_EMIT ran(frame);
    if (play_->isChecked()) {
        frameTimer_.start(frameMilliseconds);
    }
}

void PreviewPane::showControls(const DeviceRun& frame) {
    panel_->setGuesses(frame.plan.guesses);
    const bool fragment = frame.shader->stage() == gpu::Stage::Fragment;
    probes_->setVisible(fragment);
    pair_->setEnabled(fragment);
    verify_->setEnabled(frame.translated && frame.refusal.empty());
    play_->setEnabled(std::ranges::any_of(frame.plan.guesses, &gpu::Guess::followsTime));
    play_->setChecked(play_->isChecked() && play_->isEnabled());
    showInputs_->setIconText(panel_->editCount() > 0 ? tr("Inputs (%1)").arg(panel_->editCount()) : tr("Inputs"));
}

void PreviewPane::showProbe(const std::shared_ptr<const DeviceRun>& frame, const QString& probeCaption) {
    results_->showBeside(
        frame, tr("Result"),
        {probeCaption, toImage(frame->valuePicture.picture), asSentence(toQString(frame->probeFailure)),
         [frame](std::size_t pixel) { return gpu::describeSample(*frame->samples, pixel); }},
        {frame->valuePicture.range, frame->samples ? frame->samples->components : 1, frame->valuePicture.entries});
}

void PreviewPane::showVerdict(const DeviceRun& frame) {
    if (!frame.refusal.empty()) {
        setStatus(tr("Only the translation ran: the original is not valid."), asSentence(toQString(frame.refusal)));
    } else if (!frame.translated) {
        setStatus(tr("Only the original ran."), asSentence(toQString(frame.untranslated)));
    } else if (frame.differences.empty() && frame.flat) {
        setStatus(tr("Inconclusive: both outputs are flat."),
                  tr("They agree, but on one colour or on nothing. Try other inputs."));
    } else if (frame.neededRelaxedPrecision) {
        setStatus(tr("✓ Same as the original, within RelaxedPrecision"),
                  tr("They differ by no more than computing in 16 bits would explain."));
    } else if (frame.differences.empty()) {
        setStatus(tr("✓ Same as the original, within %1%").arg(100 * gpu::relativeTolerance), toleranceText());
    } else {
        const QString count = toQString(gpu::describe(frame.plan, frame.differences.front()));
        setStatus(tr("≠ %1 differ%2").arg(count, frame.cause.empty() ? QString() : "; " + toQString(frame.cause)),
                  toleranceText());
    }
}

} // namespace phiscope::views
