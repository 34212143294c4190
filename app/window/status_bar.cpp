#include "app/window/status_bar.h"

#include "app/document/document.h"
#include "app/window/appearance.h"
#include "core/spirv/validate.h"
#include "views/common/styled_painter.h"
#include "views/timeline/step_sentence.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QToolButton>

namespace phiscope::app {

StatusBar::StatusBar(Document& document, QWidget* parent)
    : QStatusBar(parent), document_(document), progress_(new QWidget), activity_(new QLabel), bar_(new QProgressBar),
      validity_(new QToolButton), environments_(new QMenu(tr("&Validate for"), this)), device_(new QLabel),
      remark_(new QLabel) {
    setSizeGripEnabled(false);
    remark_->setTextFormat(Qt::PlainText);
    for (QLabel* label : {activity_, device_}) {
        label->setTextFormat(Qt::PlainText);
        label->setProperty("muted", true);
    }
    device_->setContentsMargins(4, 0, 10, 0);
    bar_->setTextVisible(false);
    bar_->setFixedWidth(110);
    auto* cancel = new QToolButton;
    cancel->setText(tr("Cancel"));
    auto* row = new QHBoxLayout(progress_);
    row->setContentsMargins({});
    row->addWidget(activity_);
    row->addWidget(bar_);
    row->addWidget(cancel);

    validity_->setObjectName("validity");
    validity_->setPopupMode(QToolButton::InstantPopup);
    validity_->setMenu(environments_);
    validity_->setToolTip(
        tr("The verdict of SPIRV-Tools, with scalar block layout allowed. Click to pick the environment."));
    listEnvironments();

    addPermanentWidget(new views::StepSentence(document.workspace()), 1);
    addPermanentWidget(remark_);
    addPermanentWidget(progress_);
    addPermanentWidget(validity_);
    addPermanentWidget(device_);
    progress_->hide();
    remark_->setObjectName("remark");
    remark_->hide();
    remarkTimer_.setSingleShot(true);
    connect(&remarkTimer_, &QTimer::timeout, remark_, &QLabel::hide);
    showValidity();

    connect(cancel, &QToolButton::clicked, &document, &Document::cancel);
    connect(&document, &Document::progressed, this, &StatusBar::showProgress);
    connect(&document, &Document::progressed, this, &StatusBar::showValidity);
    connect(&document, &Document::validityChanged, this, &StatusBar::showValidity);
}

void StatusBar::listEnvironments() {
    auto* choices = new QActionGroup(this);
    const auto offer = [&](const QString& title, const std::string& environment) {
        QAction* choice =
            environments_->addAction(title, this, [this, environment] { document_.setEnvironment(environment); });
        choice->setObjectName(views::toQString(environment));
        choice->setCheckable(true);

        choices->addAction(choice);
    };
    offer(tr("The module's own version"), {});
    environments_->addSeparator();
    for (const std::string_view environment : spirv::environments()) {
        offer(views::toQString(environment), std::string(environment));
    }
}

void StatusBar::showProgress(const QString& activity, int done, int total) {
    activity_->setText(fontMetrics().elidedText(activity, Qt::ElideMiddle, 240));
    bar_->setRange(0, total);
    bar_->setValue(done);
    progress_->setVisible(!activity.isEmpty());
}

void StatusBar::showValidity() {
    const Validity validity = document_.validity();
    for (QAction* choice : environments_->actions()) {
        choice->setChecked(choice->objectName().toStdString() == document_.environment());
    }
    validity_->setVisible(document_.file().module != nullptr);
    if (!document_.file().module) {
        return;
    }
    const std::string own = spirv::universalEnvironment(document_.file().module->version());
    const QString environment = views::toQString(document_.environment().empty() ? own : document_.environment());
    QString text = validity == Validity::Valid     ? tr("✓ Valid in %1")
                   : validity == Validity::Invalid ? tr("✗ Invalid in %1")
                                                   : tr("Validating for %1…");
    const views::Workspace& workspace = document_.workspace();
    if (document_.validatesIr() && !document_.isBusy() && workspace.hasTranslation()) {
        text += hasError(workspace.translation().diagnostics) ? tr(", IR has errors") : tr(", IR sound");
    }
    validity_->setText(text.arg(environment));
    setStyleProperty(validity_, "verdict",
                     validity == Validity::Valid     ? "valid"
                     : validity == Validity::Invalid ? "invalid"
                                                     : "");
}

void StatusBar::remark(const QString& text) {
    remark_->setText(text);
    remark_->show();
    remarkTimer_.start(std::chrono::seconds(4));
}

void StatusBar::showDevice(const QString& name) {
    device_->setText(fontMetrics().elidedText(name.section(" (", 0, 0), Qt::ElideRight, 180));
    device_->setToolTip(views::plainToolTip(name));
}

} // namespace phiscope::app
