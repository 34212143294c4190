#include "app/window/picture_dialog.h"

#include "app/window/panes.h"
#include "views/changes/changes_view.h"
#include "views/common/workspace.h"
#include "views/graph/graph_pane.h"
#include "views/listing/listing_model.h"
#include "views/phi/phi_model.h"
#include "views/preview/preview_pane.h"
#include "views/ssa/ssa_model.h"
#include "views/tree/tree_model.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include <algorithm>

namespace phiscope::app {
namespace {

/// The steps that a textbook's picture is about: its algorithm's, or those in which its chosen variables leave memory.
std::optional<graph::Stage> stepsOfTextbook(const views::Workspace& workspace, const views::GraphPane& graph) {
    const trace::History& history = workspace.history();
    if (graph.mode() != graph::Mode::Textbook) {
        return std::nullopt;
    }
    if (const std::optional<course::Sitting> sitting = course::sittingOf(history, workspace.function())) {
        // The proof follows the last function.
        const trace::StepId end = history.phaseOf(sitting->start).last;
        return graph::Stage{sitting->stepAt(1), sitting->last.index + 1 == end.index ? end : sitting->last};
    }
    const std::vector<spirv::InstructionId> variables = graph.choice().variables;
    std::optional<graph::Stage> steps;
    for (trace::StepId id(0); !variables.empty() && id.index < history.steps.size(); ++id.index) {
        if (history[id].kind == trace::StepKind::PromoteVariable &&
            std::ranges::count(variables, history[id].instruction) > 0) {
            steps = {steps ? steps->first : id, history.lastInside(id)};
        }
    }
    return steps;
}

} // namespace

PictureDialog::PictureDialog(const views::Workspace& workspace, const Panes& panes, bool isOfRun, QWidget* window)
    : QDialog(window), workspace_(workspace), isOfRun_(isOfRun), view_(new QComboBox), format_(new QComboBox),
      first_(new QSpinBox), last_(new QSpinBox),
      decisionsOnly_(new QCheckBox(tr("Only the &decisions and the walks"))) {
    setWindowTitle(isOfRun ? tr("Export slides") : tr("Export a picture"));
    for (const Pane* pane : {&panes.of<views::GraphPane>(), &panes.of<views::ListingModel>(),
                             &panes.of<views::TreeModel>(), &panes.of<views::PhiModel>(), &panes.of<views::SsaModel>(),
                             &panes.of<views::ChangesView>(), &panes.of<views::PreviewPane>()}) {
        view_->addItem(pane->windowTitle());
        views_.push_back(pane->content());
    }
    view_->addItem(tr("The whole window"));
    views_.push_back(window);
    format_->addItems(isOfRun ? QStringList{tr("Numbered PNG frames"), tr("PDF, a page a step")}
                              : QStringList{"PNG", "PDF", "SVG", tr("To the clipboard")});
    format_->setCurrentIndex(isOfRun ? 1 : 0);

    // From here to the end of the phase, or at the last step the whole translation.
    const trace::History& history = workspace.history();
    const bool isAtEnd = workspace.step() == history.lastStep();
    for (QSpinBox* box : {first_, last_}) {
        box->setRange(1, static_cast<int>(history.steps.size()));
    }
    first_->setValue(isAtEnd ? 1 : static_cast<int>(workspace.step().index) + 1);
    last_->setValue(static_cast<int>(history.phaseOf(workspace.step()).last.index) + 1);
    if (const std::optional<graph::Stage> steps = stepsOfTextbook(workspace, panes.view<views::GraphPane>())) {
        first_->setValue(static_cast<int>(steps->first.index) + 1);
        last_->setValue(static_cast<int>(steps->last.index) + 1);
    }
    decisionsOnly_->setChecked(true);

    QStringList phases;
    for (const trace::Phase& phase : history.phases) {
        phases << QString("%1\u00A0%2–%3")
                      .arg(QString::fromStdString(phase.name))
                      .arg(phase.first.index + 1)
                      .arg(phase.last.index + 1);
    }
    auto* ranges = new QLabel(phases.join(", "));
    ranges->setProperty("muted", true);
    ranges->setWordWrap(true);
    view_->setMinimumWidth(260);
    auto* count = new QLabel;
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(this);
    form->addRow(tr("&View"), view_);
    form->addRow(tr("&Format"), format_);
    form->addRow(tr("F&rom step"), first_);
    form->addRow(tr("&To step"), last_);
    form->addRow(QString(), ranges);
    form->addRow(QString(), decisionsOnly_);
    form->addRow(QString(), count);
    form->addRow(buttons);
    for (QWidget* ofRun : std::initializer_list<QWidget*>{first_, last_, ranges, decisionsOnly_, count}) {
        form->setRowVisible(ofRun, isOfRun);
    }
    const auto recount = [this, count, buttons] {
        const std::size_t slides = order().steps.size();
        const bool isTooMany = slides > PictureOrder::mostSteps;
        count->setText(isTooMany ? tr("%1 slides, and the limit is %2").arg(slides).arg(PictureOrder::mostSteps)
                                 : tr("Slides: %1").arg(slides));
        buttons->button(QDialogButtonBox::Ok)->setEnabled(!isOfRun_ || (slides > 0 && !isTooMany));
    };
    recount();
    connect(first_, &QSpinBox::valueChanged, this, recount);
    connect(last_, &QSpinBox::valueChanged, this, recount);
    connect(decisionsOnly_, &QCheckBox::toggled, this, recount);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&workspace, &views::Workspace::translationChanged, this, &QDialog::reject);
}

PictureOrder PictureDialog::order() const {
    PictureOrder order{views_[view_->currentIndex()], static_cast<PictureFormat>(format_->currentIndex())};
    for (int number = first_->value(); isOfRun_ && number <= last_->value(); ++number) {
        const trace::StepId id(number - 1);
        const trace::Step& step = workspace_.history()[id];
        if (!decisionsOnly_->isChecked() || step.isDecision || step.isWalk()) {
            order.steps.push_back(id);
        }
    }
    return order;
}

} // namespace phiscope::app
