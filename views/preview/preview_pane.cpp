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
    connect(panel_, &InputsPanel::edited, this, &PreviewPane::refresh);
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
        inputs_.variation = {};
        inputs_.oneWorkgroup = false;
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
            refresh();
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
    gpu::Inputs chosen{.time = inputs_.time, .mesh = inputs_.mesh, .vertexShader = inputs_.vertexShader};
    panel_->applyTo(chosen);
    return chosen;
}

void PreviewPane::setInputs(const gpu::Inputs& inputs) {
    setPlaying(false);
    inputs_ = {.size = inputs_.size, .time = inputs.time, .mesh = inputs.mesh, .vertexShader = inputs.vertexShader};
    inputsFit_ = workspace().module();
    meshMenu_->actions()[inputs.mesh ? static_cast<int>(*inputs.mesh) + 1 : 0]->setChecked(true);
    panel_->takeEditsOf(inputs);
}

void PreviewPane::resetInputs() {
    inputs_ = {.size = inputs_.size, .mesh = inputs_.mesh};
    panel_->resetAll();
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
                refresh();
            };
        });
}

void PreviewPane::verifyOnMoreInputs() {
    if (subject().phase == nullptr) {
        return;
    }
    setPlaying(false);
    start([this, session = session_, request = makeRequest()](gpu::Driver& driver) -> GpuQueue::Delivery {
        return [this, verdict = session->verify(driver, request)] {
            setStatus(asSentence(toQString(gpu::describe(verdict))), toleranceText());
            if (verdict.result == gpu::Verdict::Result::Differs) {
                inputs_ = verdict.inputs;
                panel_->resetAll();
            }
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
    if (pictureSide() != inputs_.size.width && !pick_) {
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

// Inputs carry over to another build of a shader, and not to a stranger.
GpuQueue::Task PreviewPane::makeCarryOverTask() {
    return [this, session = session_, request = PreviewRequest{subject()},
            pair = inputs_.vertexShader](gpu::Driver&) -> GpuQueue::Delivery {
        return
            [this, guesses = session->guesses(request, pair), unpair = pair && session->pairingFault(request, *pair)] {
                inputsFit_ = subject().module;
                if (unpair || !panel_->editsFit(guesses)) {
                    resetInputs();
                }
                refresh();
            };
    };
}

GpuQueue::Task PreviewPane::makeTask() {
    if (inputsFit_.lock() != subject().module && (inputs_.vertexShader || panel_->editCount() > 0)) {
        return makeCarryOverTask();
    }
    inputsFit_ = subject().module;
    return [this, session = session_, request = makeRequest(), caption = probes_->caption(),
            listDevices = deviceMenu_->isEmpty()](gpu::Driver& driver) -> GpuQueue::Delivery {
        const auto frame = std::make_shared<const PreviewFrame>(session->render(driver, request));
        const auto devices = listDevices && frame->failure.empty() ? driver.devices() : std::vector<gpu::DeviceInfo>();
        return [this, frame, caption, devices] {
            if (!devices.empty()) {
                setDevices(devices);
            }
            showFrame(frame, caption);
        };
    };
}

void PreviewPane::showOnly(const QString& message) {
    results_->showMessage(message.isEmpty() ? tr("Open a shader to see it run, beside its translation.") : message);
    Q_EMIT ran(nullptr);
    setPlaying(false);
    play_->setEnabled(false);
    verify_->setEnabled(false);
}

void PreviewPane::showFrame(const std::shared_ptr<const PreviewFrame>& frame, const QString& probeCaption) {
    showControls(*frame);
    if (!frame->failure.empty()) {
        showFailure(toQString(frame->failure));
        return;
    }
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

void PreviewPane::showControls(const PreviewFrame& frame) {
    panel_->setGuesses(frame.plan.guesses);
    const bool fragment = frame.shader->stage() == gpu::Stage::Fragment;
    probes_->setVisible(fragment);
    pair_->setEnabled(fragment);
    verify_->setEnabled(frame.translated && frame.refusal.empty());
    play_->setEnabled(std::ranges::any_of(frame.plan.guesses, &gpu::Guess::followsTime));
    play_->setChecked(play_->isChecked() && play_->isEnabled());
    showInputs_->setIconText(panel_->editCount() > 0 ? tr("Inputs (%1)").arg(panel_->editCount()) : tr("Inputs"));
}

void PreviewPane::showProbe(const std::shared_ptr<const PreviewFrame>& frame, const QString& probeCaption) {
    results_->showBeside(
        frame, tr("Result"),
        {probeCaption, toImage(frame->valuePicture.picture), asSentence(toQString(frame->probeFailure)),
         [frame](std::size_t pixel) { return gpu::describeSample(*frame->samples, pixel); }},
        {frame->valuePicture.range, frame->samples ? frame->samples->components : 1, frame->valuePicture.entries});
}

void PreviewPane::showVerdict(const PreviewFrame& frame) {
    if (!frame.refusal.empty()) {
        setStatus(tr("Only the translation ran: the original is not valid."), asSentence(toQString(frame.refusal)));
    } else if (!frame.translated) {
        setStatus(tr("Only the original ran."), asSentence(toQString(frame.untranslated)));
    } else if (frame.differences.empty()) {
        setStatus(frame.flat ? tr("✓ Same, but the output is flat")
                             : tr("✓ Same, within %1%").arg(100 * gpu::relativeTolerance),
                  toleranceText());
    } else {
        const QString count = toQString(gpu::describe(frame.plan, frame.differences.front()));
        setStatus(tr("≠ %1 differ%2").arg(count, frame.cause.empty() ? QString() : "; " + toQString(frame.cause)),
                  toleranceText());
    }
}

} // namespace phiscope::views
