#include "views/common/gpu_pane.h"

#include "core/gpu/reflect/reflect.h"
#include "views/common/theme.h"
#include "views/common/workspace.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace phiscope::views {
namespace {

// After this long, a task is called slow, and a newer one no longer waits for it.
constexpr int slowMilliseconds = 1000;

} // namespace

GpuPane::GpuPane(Workspace& workspace, std::unique_ptr<GpuQueue> queue, QWidget* parent)
    : QWidget(parent), workspace_(workspace), queue_(std::move(queue)), statusRow_(new QHBoxLayout),
      status_(new QLabel(this)), button_(new QToolButton(this)) {
    status_->setTextFormat(Qt::PlainText);
    status_->setWordWrap(true);
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    status_->setMinimumWidth(1);
    button_->setObjectName("retry");
    button_->hide();
    statusRow_->setContentsMargins(4, 0, 0, 2);
    statusRow_->addWidget(status_, 1);
    statusRow_->addWidget(button_);

    dueTimer_.setSingleShot(true);
    slowTimer_.setSingleShot(true);
    connect(&dueTimer_, &QTimer::timeout, this, &GpuPane::startIfDue);
    connect(&slowTimer_, &QTimer::timeout, this, [this] {
        setStatus(tr("The driver is working…"));
        offer(tr("Stop"));
        startIfDue();
    });
    connect(button_, &QToolButton::clicked, this, [this] {
        if (queue_->busy()) {
            queue_->cancel();
            finish();
            showFailure(tr("stopped"));
        } else {
            refresh();
        }
    });
    for (const auto signal : {&Workspace::translationChanged, &Workspace::stepChanged, &Workspace::functionChanged}) {
        connect(&workspace, signal, this, &GpuPane::followWorkspace);
    }
    QMetaObject::invokeMethod(this, &GpuPane::followWorkspace, Qt::QueuedConnection);
}

QString GpuPane::status() const {
    return status_->text();
}

void GpuPane::followWorkspace() {
    GpuSubject next{workspace_.module(), workspace_.translated(), nullptr, chooseEntry()};
    if (next.translated) {
        next.phase = gpu::lastRunnablePhase(workspace_.history(), workspace_.step());
    }
    if (next.module != subject_.module) {
        queue_->cancel();
        finish();
        setStatus({});
        showOnly(next.module ? tr("Starting Vulkan…") : QString());
    }
    if (next != std::exchange(subject_, next)) {
        refresh();
    }
}

// The entry point that is being looked at, or else the last that was.
gpu::EntryChoice GpuPane::chooseEntry() const {
    const auto& module = workspace_.module();
    if (!module) {
        return {};
    }
    gpu::EntryChoice choice = module == subject_.module ? subject_.entry : gpu::EntryChoice();
    for (const spirv::EntryPoint& entry : module->entryPoints()) {
        const auto stage = gpu::stageOf(entry.model);
        if (stage && workspace_.function() && (*module)[workspace_.function()].id == entry.function) {
            return {entry.name, stage};
        }
        choice = stage && !choice.stage ? gpu::EntryChoice{entry.name, stage} : choice;
    }
    return choice;
}

void GpuPane::refresh() {
    stale_ = true;
    dueTimer_.start(0);
}

void GpuPane::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    // At the start, the first file is still being compiled.
    if (!workspace_.module()) {
        queue_->prepare();
    }
    dueTimer_.start(0);
}

void GpuPane::startIfDue() {
    if (!stale_ || !isVisible() || (queue_->busy() && slowTimer_.isActive())) {
        return;
    }
    stale_ = false;
    if (subject_.module) {
        start(makeTask());
    }
}

void GpuPane::start(GpuQueue::Task task) {
    // Every task is about the module, and a command can come while there is none.
    if (!subject_.module) {
        return;
    }
    slowTimer_.start(slowMilliseconds);
    queue_->submit(
        [this, task = std::move(task)](gpu::Driver& driver) -> GpuQueue::Delivery {
            return [this, deliver = task(driver)] {
                finish();
                deliver();
            };
        },
        [this](const QString& reason) {
            finish();
            showFailure(reason);
        });
}

void GpuPane::finish() {
    slowTimer_.stop();
    button_->hide();
    dueTimer_.start(0);
}

void GpuPane::setStatus(const QString& text, const QString& details) {
    status_->setText(text);
    status_->setToolTip(plainToolTip(details));
}

void GpuPane::showFailure(const QString& reason) {
    showOnly(asSentence(reason));
    setStatus(tr("Not run."), asSentence(reason));
    // A module with no stage that can run would only fail in the same way.
    if (subject_.entry.stage) {
        offer(tr("Try again"));
    }
}

void GpuPane::offer(const QString& action) {
    button_->setText(action);
    button_->show();
}

QToolButton* makeToolButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setProperty("compact", true);
    return button;
}

QString asSentence(QString clause) {
    if (!clause.isEmpty()) {
        clause[0] = clause[0].toUpper();
    }
    return clause.isEmpty() || clause.endsWith('.') || clause.endsWith(u'…') ? clause : clause + '.';
}

} // namespace phiscope::views
