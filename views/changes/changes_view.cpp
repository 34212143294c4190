#include "views/changes/changes_view.h"

#include "views/changes/diff_model.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/lines/line_view.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QLabel>
#include <QTimer>
#include <QToolButton>

namespace phiscope::views {

ChangesView::ChangesView(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), diff_(new DiffModel(workspace)), passes_(new QButtonGroup(this)),
      passRow_(new QHBoxLayout), summary_(new QLabel) {
    summary_->setProperty("muted", true);
    passRow_->setSpacing(2);
    auto* header = new QHBoxLayout;
    header->setContentsMargins(8, 6, 10, 6);
    header->addLayout(passRow_);
    header->addStretch();
    header->addWidget(summary_);

    auto* lines = new LineView(diff_);
    lines->setAccessibleName(tr("Changes"));
    setFocusProxy(lines);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(lines);

    connect(passes_, &QButtonGroup::idToggled, this, &ChangesView::invalidate);
    connect(diff_, &DiffModel::modelReset, this, [this] { summary_->setText(diff_->summary()); });
    connect(&workspace, &Workspace::translationChanged, this, &ChangesView::listPasses);
    connect(&workspace, &Workspace::functionChanged, this, &ChangesView::invalidate);
    connect(&workspace, &Workspace::stepChanged, this, &ChangesView::followStep);
    listPasses();
}

void ChangesView::listPasses() {
    qDeleteAll(passes_->buttons());
    for (std::size_t at = 0; workspace_.hasTranslation() && at < workspace_.history().phases.size(); ++at) {
        const trace::Phase& phase = workspace_.history().phases[at];
        if (!report::isPass(phase)) {
            continue;
        }
        auto* button = new QToolButton;
        button->setText(toQString(phase.name));
        button->setCheckable(true);
        button->setAutoRaise(true);
        button->setProperty("idle", !phase.changedIr);
        button->setToolTip(toQString(phase.help) + (phase.changedIr ? "" : tr(". It changed nothing.")));
        passRow_->addWidget(button);
        passes_->addButton(button, static_cast<int>(at));
        if (passes_->checkedId() < 0 || (phase.changedIr && passes_->checkedButton()->property("idle").toBool())) {
            button->setChecked(true);
        }
    }
}

void ChangesView::followStep() {
    const trace::History& history = workspace_.history();
    if (QAbstractButton* button =
            passes_->button(static_cast<int>(&history.phaseOf(workspace_.step()) - history.phases.data()))) {
        button->setChecked(true);
    }
}

void ChangesView::invalidate() {
    isStale_ = true;
    update();
}

/// A comparison copies the IR twice, so it waits until someone looks. A dock behind another is never painted.
void ChangesView::paintEvent(QPaintEvent* /*event*/) {
    if (std::exchange(isStale_, false)) {
        QTimer::singleShot(0, this, [this] {
            if (passes_->checkedId() >= 0) {
                diff_->compare(static_cast<std::size_t>(passes_->checkedId()));
            }
        });
    }
}

} // namespace phiscope::views
