#include "views/execution/execution_pane.h"

#include "views/common/gpu_pane.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/execution/execution_models.h"
#include "views/execution/narration.h"
#include "views/lines/line_view.h"
#include "views/results/device_run.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QSlider>
#include <QSpinBox>
#include <QSplitter>
#include <QToolButton>

namespace phiscope::views {
namespace {

using Stride = Execution::Stride;
using trace::Direction;

/// The commands that have a button, and the icon of each.
constexpr std::pair<const char*, const char*> runButtons[] = {{"runToStart", "first"}, {"runBack", "previous"},
                                                              {"runInto", "next"},     {"runOver", "over"},
                                                              {"runOut", "out"},       {"runToEnd", "last"}};

QLabel* plainLabel(const char* name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    return label;
}

/// The interpreter's colour on the left, and the device's on the right.
QPixmap swatchOf(const std::array<gpu::Texel, 2>& colours, const report::Palette& palette, qreal scale) {
    constexpr int side = 16;
    QPixmap pixmap(QSize(2 * side + 1, side) * scale);
    pixmap.setDevicePixelRatio(scale);
    pixmap.fill(toColor(palette.line));
    QPainter painter(&pixmap);
    for (int half = 0; half < 2; ++half) {
        const auto channel = [&](int index) {
            return static_cast<float>(std::fmin(std::fmax(colours[half][index], 0), 1));
        };
        painter.fillRect(1 + half * side, 1, side - 1, side - 2, QColor::fromRgbF(channel(0), channel(1), channel(2)));
    }
    return pixmap;
}

} // namespace

ExecutionPane::ExecutionPane(Workspace& workspace, QWidget* parent)
    : QWidget(parent), execution_(new Execution(workspace, this)), history_(new RunHistoryModel(*execution_)),
      pickLabel_(plainLabel("pickLabel")), slider_(new QSlider(Qt::Horizontal)), position_(plainLabel("position")),
      swatch_(plainLabel("swatch")), verdict_(plainLabel("verdict")), sentence_(plainLabel("sentence")),
      historyTitle_(plainLabel("historyTitle")) {
    auto* code = new LineView(new RunCodeModel(*execution_));
    auto* history = new LineView(history_);
    code->setAccessibleName(tr("Execution"));
    history->setAccessibleName(tr("Each time that the selection ran"));
    setFocusProxy(code);
    createActions();
    createLayout(code, history);

    connect(execution_, &Execution::replaced, this, &ExecutionPane::showExecution);
    connect(execution_, &Execution::pickWanted, this, &ExecutionPane::pickWanted);
    connect(execution_, &Execution::moved, this, &ExecutionPane::showMoment);
    connect(execution_, &Execution::hazardChanged, this, &ExecutionPane::showExecution);
    connect(slider_, &QSlider::valueChanged, this,
            [this](int time) { execution_->goTo(static_cast<Execution::Time>(time)); });
    connect(history_, &RunHistoryModel::modelReset, this, [this] { historyTitle_->setText(history_->title()); });
    connect(&workspace, &Workspace::selectionChanged, this, &ExecutionPane::enableActions);
    connect(&workspace, &Workspace::paletteChanged, this, &ExecutionPane::showExecution);
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        needsAnyPick_ = false;
        action("runPick")->setEnabled(false);
    });
    action("runPick")->setEnabled(false);
    showExecution();
}

QAction* ExecutionPane::action(const char* name) const {
    return findChild<QAction*>(name);
}

void ExecutionPane::createActions() {
    const auto add = [this](const char* name, const QString& text, const char* keys, auto run) {
        QAction* action = addAction(text, QKeySequence(keys));
        action->setObjectName(name);
        action->setToolTip(QString("%1 (%2)").arg(text, action->shortcut().toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, this, run);
        return action;
    };
    const auto step = [this](Stride stride, Direction direction) {
        return [=, this] { execution_->step(stride, direction); };
    };
    const auto runToSelection = [this](Direction direction) {
        return [=, this] { execution_->goToNext(execution_->timesOf(execution_->selectionThatRan()), direction); };
    };
    const auto separate = [this] { addAction(QString())->setSeparator(true); };

    add("runPick", tr("Pick an invocation"), "Ctrl+Shift+X", [this] {
        emit attentionWanted();
        axes_[0]->setFocus();
        axes_[0]->selectAll();
        pickTyped();
    });
    add("runDrop", tr("Drop the pick"), "", [this] { emit pickWanted({}); });
    separate();
    add("runInto", tr("Step"), "F11", step(Stride::Into, Direction::Forward));
    add("runBack", tr("Step back"), "Shift+F11", step(Stride::Into, Direction::Backward));
    add("runOver", tr("Step over calls and formulas"), "F10", step(Stride::Over, Direction::Forward));
    add("runBackOver", tr("Step back over them"), "Shift+F10", step(Stride::Over, Direction::Backward));
    add("runOut", tr("Step out of the function"), "Alt+F11", step(Stride::Out, Direction::Forward));
    separate();
    add("runToStart", tr("Back to the start"), "Alt+Home", [this] { execution_->goTo(0); });
    add("runToEnd", tr("Run to the end"), "Alt+End", [this] { execution_->goTo(execution_->lastTime()); });
    add("runToSelection", tr("Run to the selection"), "Ctrl+F10", runToSelection(Direction::Forward));
    add("runBackToSelection", tr("Run back to the selection"), "Ctrl+Shift+F10", runToSelection(Direction::Backward));
    add("runToNan", tr("Run to the first NaN or infinity"), "Ctrl+F11",
        [this] { execution_->goTo(execution_->recording().nonFiniteOrigins().front()); });
    add("runToNextNan", tr("Run to where the next one starts"), "Ctrl+Shift+F11", [this] {
        execution_->goToNext(execution_->recording().nonFiniteOrigins(), Direction::Forward);
        execution_->goTo(execution_->time());
    });
    add("runToHazard", tr("Run to the undefined behaviour"), "Ctrl+Shift+D", [this] {
        execution_->goTo(execution_->hazard()->at);
    })->setIconText(tr("Go there"));
}

QBoxLayout* ExecutionPane::createControls() {
    auto* row = new QHBoxLayout;
    row->setSpacing(3);
    row->addWidget(pickLabel_);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        QSpinBox* box = axes_[axis] = new QSpinBox;
        box->setAccessibleName(QString(QChar(u"xyz"[axis])));
        box->setKeyboardTracking(false);
        box->setButtonSymbols(QSpinBox::NoButtons);
        box->setAlignment(Qt::AlignRight);
        box->setMinimumWidth(44);
        row->addWidget(box);
        box->hide();
        connect(box, &QSpinBox::valueChanged, this, &ExecutionPane::pickTyped);
    }
    row->addSpacing(8);
    const auto addButton = [&](const char* name) {
        auto* button = new QToolButton;
        button->setDefaultAction(action(name));
        button->setAutoRaise(true);
        row->addWidget(button);
    };
    for (const auto& [name, icon] : runButtons) {
        addButton(name);
    }
    addButton("runToNan");
    row->addSpacing(6);
    slider_->setAccessibleName(tr("Step of the run"));
    besideButtons_ = new QHBoxLayout;
    besideButtons_->addStretch();
    besideButtons_->addWidget(slider_, 1);
    row->addLayout(besideButtons_, 1);
    position_->setProperty("muted", true);
    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(position_);
    underButtons_ = new QVBoxLayout;
    underButtons_->setContentsMargins(8, 5, 10, 3);
    underButtons_->addLayout(row);
    return underButtons_;
}

void ExecutionPane::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    const bool isNarrow = width() < 44 * QFontInfo(font()).pixelSize();
    QBoxLayout* wanted = isNarrow ? underButtons_ : besideButtons_;
    if (wanted->indexOf(slider_) < 0) {
        (isNarrow ? besideButtons_ : underButtons_)->removeWidget(slider_);
        wanted->addWidget(slider_, 1);
    }
}

QBoxLayout* ExecutionPane::createVerdictRow() {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 3, 8, 5);
    row->setSpacing(6);
    swatch_->setToolTip(tr("The interpreter's colour, and the device's"));
    verdict_->setWordWrap(true);
    verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    row->addWidget(swatch_);
    row->addWidget(verdict_, 1);
    hazardButton_ = makeToolButton(action("runToHazard"));
    row->addWidget(hazardButton_);
    return row;
}

void ExecutionPane::createLayout(QWidget* code, QWidget* history) {
    // A height of its own, so that the lines do not jump as sentences come and go.
    sentence_->setWordWrap(true);
    sentence_->setContentsMargins(8, 5, 8, 5);
    sentence_->setFixedHeight(2 * sentence_->fontMetrics().lineSpacing() + 12);
    sentence_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    historyTitle_->setProperty("muted", true);
    historyTitle_->setContentsMargins(8, 5, 8, 2);
    historyTitle_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* lower = new QWidget;
    auto* lowerColumn = new QVBoxLayout(lower);
    lowerColumn->setContentsMargins({});
    lowerColumn->setSpacing(0);
    lowerColumn->addWidget(sentence_);
    lowerColumn->addWidget(historyTitle_);
    lowerColumn->addWidget(history);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(code);
    splitter->addWidget(lower);
    splitter->setSizes({7000, 3000});
    details_ = {lower, verdict_};

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(createControls());
    column->addLayout(createVerdictRow());
    column->addWidget(splitter, 1);
}

void ExecutionPane::setRun(const std::shared_ptr<const DeviceRun>& run) {
    if (run && run->shader) {
        showPick(*run);
    }
    execution_->follow(run);
    if (run && run->shader && !run->pick && std::exchange(needsAnyPick_, false)) {
        pickTyped();
    }
}

void ExecutionPane::debug(const std::optional<gpu::Pick>& pick, spirv::InstructionId instruction) {
    if (instruction) {
        execution_->workspace().select(instruction);
    }
    execution_->wish({pick, instruction});
    needsAnyPick_ = !pick && execution_->hasWish() && !isBusy();
    if (needsAnyPick_ && action("runPick")->isEnabled()) {
        needsAnyPick_ = false;
        pickTyped();
    }
}

void ExecutionPane::showPick(const DeviceRun& run) {
    const gpu::Stage stage = run.shader.value().stage();
    const gpu::Pick last = gpu::lastPick(run.plan, stage);
    const gpu::Pick pick =
        run.pick.value_or(stage == gpu::Stage::Fragment ? gpu::Pick{last.x / 2, last.y / 2} : gpu::Pick());
    const std::array values{std::pair(pick.x, last.x), std::pair(pick.y, last.y), std::pair(pick.z, last.z)};
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        const QSignalBlocker quiet(axes_[axis]);
        const auto [value, largest] = values[axis];
        // Frames of an animation must not undo what is being typed.
        if (std::cmp_not_equal(axes_[axis]->maximum(), largest) || std::cmp_not_equal(axes_[axis]->value(), value)) {
            axes_[axis]->setMaximum(static_cast<int>(largest));
            axes_[axis]->setValue(static_cast<int>(value));
        }
        axes_[axis]->setVisible(axis == 0 || largest > 0);
    }
    pickLabel_->setText(stage == gpu::Stage::Fragment ? tr("Pixel")
                        : stage == gpu::Stage::Vertex ? tr("Vertex")
                                                      : tr("Invocation"));
    action("runPick")->setEnabled(true);
    action("runDrop")->setEnabled(run.pick.has_value());
}

void ExecutionPane::pickTyped() {
    const auto axis = [&](std::size_t index) { return static_cast<std::uint32_t>(axes_[index]->value()); };
    emit pickWanted(gpu::Pick{axis(0), axis(1), axis(2)});
}

void ExecutionPane::showExecution() {
    const report::Palette& palette = execution_->workspace().palette();
    for (const auto& [name, icon] : runButtons) {
        action(name)->setIcon(themedIcon(icon, palette));
    }
    const Executed* executed = execution_->executed();
    for (QWidget* widget : details_) {
        widget->setVisible(executed != nullptr);
    }
    const bool hasColours =
        executed != nullptr && !executed->replay->checks.empty() && executed->replay->checks.front().colours;
    swatch_->setVisible(hasColours);
    hazardButton_->setVisible(executed != nullptr && executed->gravestHazard() != nullptr);
    if (hasColours) {
        swatch_->setPixmap(swatchOf(executed->replay->checks.front().colours.value(), palette, devicePixelRatioF()));
    }
    const bool isFinite = executed != nullptr && execution_->recording().nonFiniteOrigins().empty();
    action("runToNan")->setIconText(isFinite ? tr("No NaN") : tr("First NaN"));
    slider_->setEnabled(executed != nullptr);
    if (executed != nullptr) {
        const bool isBad =
            executed->replay->stop || executed->gravestHazard() != nullptr || executed->replay->counts.back() > 0;
        verdict_->setText(narration::verdict(*execution_));
        verdict_->setStyleSheet(isBad ? "color: " + toColor(palette.error).name() : QString());
        verdict_->setToolTip(plainToolTip(tr("The interpreter ran the IR after %1 for %2, and %3 ran the original.")
                                              .arg(toQString(executed->run->subject.phase->name),
                                                   narration::invocationName(*executed->run),
                                                   toQString(executed->run->original.device))));
    }
    showMoment();
}

void ExecutionPane::showMoment() {
    enableActions();
    const QSignalBlocker quiet(slider_);
    if (execution_->executed() == nullptr) {
        slider_->setRange(0, 0);
        position_->clear();
        return;
    }
    const auto positionText = [&](Execution::Time time) {
        return tr("%1 of %2").arg(time + 1).arg(execution_->lastTime() + 1);
    };
    slider_->setRange(0, static_cast<int>(execution_->lastTime()));
    slider_->setValue(static_cast<int>(execution_->time()));
    position_->setText(positionText(execution_->time()));
    position_->setMinimumWidth(position_->fontMetrics().horizontalAdvance(positionText(execution_->lastTime())) + 8);
    sentence_->setText(narration::sentence(*execution_));
    sentence_->setToolTip(plainToolTip(sentence_->text()));
}

void ExecutionPane::enableActions() {
    const auto enable = [&](std::initializer_list<const char*> names, bool isOn) {
        std::ranges::for_each(names, [&](const char* name) { action(name)->setEnabled(isOn); });
    };
    const bool has = execution_->executed() != nullptr;
    enable({"runInto", "runOver", "runToEnd"}, has && execution_->time() < execution_->lastTime());
    enable({"runBack", "runBackOver", "runToStart"}, has && execution_->time() > 0);
    enable({"runToHazard"}, has && execution_->executed()->gravestHazard() != nullptr);
    enable({"runOut"}, has && execution_->moment().depth > 0);
    enable({"runToSelection", "runBackToSelection"}, has && execution_->selectionThatRan() != text::Ref());
    enable({"runToNan", "runToNextNan"}, has && !execution_->recording().nonFiniteOrigins().empty());
}

} // namespace phiscope::views
