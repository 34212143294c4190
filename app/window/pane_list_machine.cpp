#include "app/window/pane_list.h"

#include "app/document/document.h"
#include "app/window/panes.h"
#include "app/window/worker_gpu_queue.h"
#include "core/llvm/lowering_steps.h"
#include "views/common/machine_builds.h"
#include "views/machine/code_panes.h"
#include "views/machine/driver_pane.h"
#include "views/machine/report_model.h"
#include "views/machine/two_builds_pane.h"
#include "views/source/source_pane.h"
#include "views/steps/steps_view.h"
#include "views/why/why_view.h"

#include <QAction>

#include <algorithm>

namespace phiscope::app {
namespace {

/// Puts the lowering on the timeline and goes to its start. It is off until asked for, since it lowers on every edit.
class LoweringStepsAction : public QAction {
public:
    LoweringStepsAction(Panes& panes, Document& document, views::MachineBuilds& builds)
        : QAction(Panes::tr("&Lowering steps"), &panes), panes_(panes), document_(document), builds_(builds) {
        setObjectName("loweringSteps");
        setToolTip(Panes::tr("Step through the lowering to LLVM IR, on the timeline"));
        setCheckable(true);
        connect(this, &QAction::toggled, this, [this](bool isOn) {
            owesJump_ = isOn && document_.file().module != nullptr;
            setTools();
        });
        connect(&builds, &views::MachineBuilds::hardwareChanged, this, [this] {
            if (isChecked()) {
                setTools();
            }
        });
        connect(&document, &Document::translated, this, [this] {
            if (std::exchange(owesJump_, false)) {
                goToStart();
            }
        });
    }

private:
    void setTools() {
        document_.setTools(isChecked() ? std::vector{llvm::loweringSteps(builds_.hardware())}
                                       : std::vector<passes::Definition>());
    }

    void goToStart() {
        views::Workspace& workspace = document_.workspace();
        if (!workspace.hasTranslation()) {
            return;
        }
        const std::vector<trace::Phase>& phases = workspace.history().phases;
        if (const auto phase = std::ranges::find(phases, trace::PhaseKind::Tool, &trace::Phase::kind);
            phase != phases.end()) {
            panes_.of<views::LlvmIrPane>().bringForward();
            panes_.of<views::StepsView>().bringForward();
            workspace.jumpTo(phase->first);
        }
    }

    Panes& panes_;
    Document& document_;
    views::MachineBuilds& builds_;
    bool owesJump_ = false;
};

template <typename Report>
void addMachineReport(Panes& panes, views::MachineBuilds& builds, PaneSpec spec) {
    panes.add(new Report(builds), std::move(spec));
    builds.serve(panes.of<Report>().content());
}

} // namespace

void addMachinePanes(Panes& panes, Document& document) {
    using enum Layout;
    using enum Opens;
    using enum Stack;
    using views::MachineBuilds;
    auto& builds = *new MachineBuilds(document.workspace(), &panes);
    auto& code = panes.add(new views::MachineCodePane(builds), {.name = "machine",
                                                                .title = Panes::tr("Machine code"),
                                                                .seats = {{Machine, TopRight}},
                                                                .menu = Menu::Run,
                                                                .key = Qt::ALT | Qt::Key_0,
                                                                .looksAhead = true});
    code.addAction(new LoweringStepsAction(panes, document, builds));
    panes.add(
        new views::LlvmIrPane(builds),
        {.name = "llvm", .title = Panes::tr("LLVM IR"), .seats = {{Machine, TopMiddle, Behind}}, .looksAhead = true});
    panes.add(new views::TwoBuildsPane(builds, loadModule), {.name = "builds",
                                                             .title = Panes::tr("Two builds"),
                                                             .seats = {{Machine, TopRight, Behind}},
                                                             .menu = Menu::Compare});
    panes.add(
        new views::DriverPane(document.workspace(), std::make_unique<WorkerGpuQueue>()),
        {.name = "driver", .title = Panes::tr("Driver"), .seats = {{Machine, TopRight, Behind}}, .menu = Menu::Run});
    addMachineReport<views::CostsModel>(
        panes, builds, {.name = "costs", .title = Panes::tr("Costs"), .seats = {{Machine, BottomLeft}}});
    addMachineReport<views::FiguresModel>(
        panes, builds, {.name = "figures", .title = Panes::tr("Figures"), .seats = {{Machine, BottomMiddle}}});
    addMachineReport<views::RegistersModel>(
        panes, builds, {.name = "registers", .title = Panes::tr("Registers"), .seats = {{Machine, BottomRight}}});

    auto& twoBuilds = panes.view<views::TwoBuildsPane>();
    const auto nameFile = [&twoBuilds, &document] {
        twoBuilds.setFileName(QString::fromStdString(document.file().shaderName()));
    };
    QObject::connect(&document, &Document::opened, &twoBuilds, nameFile);
    QObject::connect(&document, &Document::renamed, &twoBuilds, nameFile);
    panes.view<views::WhyView>().reachTo(builds);
    auto& source = panes.view<views::SourcePane>();
    const auto showCosts = [&source, &builds] { source.setCosts(builds.costsByInstruction()); };
    QObject::connect(&builds, &MachineBuilds::changed, &source, showCosts);
    QObject::connect(&builds, &MachineBuilds::watchedChanged, &source, showCosts);
}

} // namespace phiscope::app
