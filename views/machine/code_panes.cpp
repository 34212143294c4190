#include "views/machine/code_panes.h"

#include "core/llvm/machine/instruction_set.h"
#include "core/llvm/report/report.h"
#include "views/common/styled_painter.h"
#include "views/lines/line_view.h"
#include "views/machine/code_model.h"
#include "views/machine/llvm_ir_model.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMouseEvent>
#include <QSettings>

#include <algorithm>

namespace phiscope::views {
namespace {

QLabel* footerLabel(const char* name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setContentsMargins(6, 1, 6, 1);
    return label;
}

/// A double click follows a branch, and a cursor that moved out of sight is shown when the pane is.
class CodeView : public LineView {
public:
    using LineView::LineView;

protected:
    void mouseDoubleClickEvent(QMouseEvent* event) override {
        if (const QModelIndex row = indexAt(event->pos()); row.isValid()) {
            lines().activate(lines().indexOfRow(row.row()));
        }
    }

    void showEvent(QShowEvent* event) override {
        LineView::showEvent(event);
        if (cursorLine() != LineModel::none && !isInSight(cursorLine())) {
            scrollTo(currentIndex(), PositionAtCenter);
        }
    }
};

constexpr QLatin1String chipSetting("machine/chip");
constexpr QLatin1String waveSizeSetting("machine/waveSize");

QComboBox* choiceBox(const char* name, const QString& meaning) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(meaning);
    box->setToolTip(meaning);
    return box;
}

} // namespace

CodePane::CodePane(MachineBuilds& builds, LineModel* model, const QString& name, QWidget* parent)
    : QWidget(parent), builds_(builds), controls_(new QHBoxLayout), view_(new CodeView(model)),
      help_(footerLabel("instructionHelp")) {
    view_->setAccessibleName(name);
    controls_->setContentsMargins(4, 2, 4, 0);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 2);
    column->setSpacing(2);
    column->addLayout(controls_);
    column->addWidget(view_, 1);
    column->addWidget(help_);
    setFocusProxy(view_);
    help_->hide();
    connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this, &CodePane::showHelp);
    connect(&builds, &MachineBuilds::changed, this, &CodePane::showHelp);
    builds.serve(this);
}

void CodePane::showHelp() {
    help_->setText(builds_.shown() ? helpAt(view_->cursorLine()) : QString());
    help_->setVisible(builds_.shown() != nullptr);
}

MachineCodePane::MachineCodePane(MachineBuilds& builds, QWidget* parent)
    : MachineCodePane(builds, new CodeModel(builds), parent) {}

MachineCodePane::MachineCodePane(MachineBuilds& builds, CodeModel* model, QWidget* parent)
    : CodePane(builds, model, tr("Machine code"), parent), builds_(builds), model_(model) {
    QComboBox* chips = choiceBox("chip", tr("The chip to compile for"));
    chips->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const llvm::Chip& chip : llvm::chipTable()) {
        chips->addItem(toQString(chip.name) + ": " + toQString(chip.description), toQString(chip.name));
    }
    QComboBox* waves = choiceBox("waveSize", tr("How many invocations run together"));
    for (const unsigned size : {32U, 64U}) {
        waves->addItem(tr("Wave %1").arg(size), size);
    }
    const QSettings settings;
    chips->setCurrentIndex(std::max(chips->findData(settings.value(chipSetting)), 0));
    waves->setCurrentIndex(std::max(waves->findData(settings.value(waveSizeSetting).toUInt()), 0));
    const auto chosen = [chips, waves] {
        return llvm::Hardware{&llvm::chipTable()[chips->currentIndex()], waves->currentData().toUInt()};
    };
    builds.setHardware(chosen());
    const auto choose = [&builds, chips, waves, chosen] {
        QSettings().setValue(chipSetting, chips->currentData());
        QSettings().setValue(waveSizeSetting, waves->currentData());
        builds.setHardware(chosen());
    };
    connect(chips, &QComboBox::currentIndexChanged, this, choose);
    connect(waves, &QComboBox::currentIndexChanged, this, choose);

    auto* peak = new QAction(tr("Go to the register &peak"), this);
    peak->setObjectName("registerPeak");
    peak->setIconText(tr("Register peak"));
    peak->setToolTip(tr("Go to where the most vector registers are live"));
    connect(peak, &QAction::triggered, this, [this] {
        emit attentionWanted();
        builds_.goToPeak();
    });
    connect(&builds, &MachineBuilds::instructionWanted, this, &MachineCodePane::attentionWanted);
    addAction(peak);
    controls().addWidget(chips, 1);
    controls().addWidget(waves);

    QLabel* caveat = footerLabel("caveat");
    caveat->setProperty("muted", true);
    layout()->addWidget(caveat);
    connect(&builds, &MachineBuilds::changed, caveat, [&builds, caveat] {
        caveat->setText(builds.shown() ? toQString(llvm::caveatOf(builds.shown()->build)) : QString());
    });
}

QString MachineCodePane::helpAt(int index) const {
    const auto instruction = model_->instructionAt(index);
    const std::vector<llvm::MachineInstruction>& all = builds_.shown()->build.code.instructions;
    if (!instruction || *instruction >= all.size()) {
        return tr("The margin has the vector and the scalar registers that are live after each instruction.");
    }
    const llvm::MachineInstruction& at = all[*instruction];
    const QString help = toQString(llvm::helpFor(at));
    return at.unit == llvm::Unit::Placeholder ? help : toQString(at.mnemonic()) + ": " + help;
}

LlvmIrPane::LlvmIrPane(MachineBuilds& builds, QWidget* parent) : LlvmIrPane(builds, new LlvmIrModel(builds), parent) {}

LlvmIrPane::LlvmIrPane(MachineBuilds& builds, LlvmIrModel* model, QWidget* parent)
    : CodePane(builds, model, tr("LLVM IR"), parent), model_(model) {
    QComboBox* form = choiceBox("llvmForm", tr("Before or after LLVM's optimiser"));
    form->addItems({tr("As phiscope lowers it"), tr("As LLVM optimises it")});
    connect(form, &QComboBox::currentIndexChanged, model, [model](int index) { model->setOptimised(index == 1); });
    controls().addWidget(form);
    controls().addStretch();
}

QString LlvmIrPane::helpAt(int index) const {
    return index == LineModel::none ? tr("Select an instruction to see where it comes from.") : model_->helpAt(index);
}

} // namespace phiscope::views
