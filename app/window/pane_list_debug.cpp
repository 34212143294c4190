#include "app/window/pane_list.h"

#include "app/document/document.h"
#include "app/window/panes.h"
#include "app/window/source_marks.h"
#include "views/execution/execution_pane.h"
#include "views/execution/findings.h"
#include "views/execution/locals_pane.h"
#include "views/execution/memory_pane.h"
#include "views/lanes/lanes_pane.h"
#include "views/lanes/work_pane.h"
#include "views/messages/messages_model.h"
#include "views/results/runs.h"
#include "views/source/source_editor.h"
#include "views/source/source_pane.h"

#include <QStatusBar>
#include <QToolButton>

namespace phiscope::app {

void addDebugPanes(Panes& panes, views::Workspace& workspace, views::Runs& runs) {
    using enum Stack;
    using views::ExecutionPane;
    using views::Runs;
    auto& pane = panes.add(new ExecutionPane(workspace), {.name = "execution",
                                                          .title = Panes::tr("Execution"),
                                                          .seats = {{Layout::Debug, TopMiddle}},
                                                          .menu = Menu::Run,
                                                          .leadsMenu = true});
    QObject::connect(&pane, &ExecutionPane::pickWanted, &runs, &Runs::pickWanted);
    QObject::connect(&runs, &Runs::ran, &pane, &ExecutionPane::setRun);
    QObject::connect(&runs, &Runs::picked, &panes.of<ExecutionPane>(), &Pane::bringForward);
    // The pick comes first, since a preview with none would take another size in another layout.
    QObject::connect(&runs, &Runs::debugWanted, &pane, &ExecutionPane::debug);
    QObject::connect(&runs, &Runs::debugWanted, &panes.of<ExecutionPane>(), &Pane::bringForward);

    views::Execution& execution = pane.execution();
    auto& locals = panes.add(
        new views::LocalsPane(execution),
        {.name = "locals", .title = Panes::tr("Locals"), .seats = {{Layout::Debug, BottomLeft}}, .menu = Menu::Run});
    auto& source = panes.view<views::SourcePane>();
    for (views::SourceEditor* editor : source.findChildren<views::SourceEditor*>()) {
        new SourceMarks(locals.stepper(), source, *editor);
    }
    panes.add(new views::LanesPane(execution),
              {.name = "lanes",
               .title = Panes::tr("Lanes"),
               .seats = {{Layout::Debug, BottomMiddle}, {Layout::Learn, TopMiddle, Opens::OnDemand}}});
    panes.add(
        new views::MemoryPane(execution),
        {.name = "memory", .title = Panes::tr("Memory"), .seats = {{Layout::Debug, BottomMiddle, Opens::Behind}}});
    auto& work = panes.add(new views::WorkPane(execution), {.name = "work",
                                                            .title = Panes::tr("Idle lanes"),
                                                            .seats = {{Layout::Debug, BottomRight, Opens::Behind},
                                                                      {Layout::Learn, BottomRight, Opens::OnDemand}}});
    QObject::connect(&runs, &Runs::ran, &work, &views::WorkPane::setRun);
    QObject::connect(&work, &views::WorkPane::pickWanted, &runs, &Runs::pickWanted);
}

void addLint(Panes& panes, Document& document, QStatusBar& status) {
    using views::Findings;
    using views::MessagesModel;
    auto* runs = panes.findChild<views::Runs*>();
    auto* findings = new Findings(document.workspace(), &panes);
    QObject::connect(runs, &views::Runs::ran, findings, &Findings::follow);
    QObject::connect(&document, &Document::validityChanged, findings,
                     [findings, &document] { findings->setValid(document.validity() == Validity::Valid); });

    auto* button = new QToolButton;
    button->setObjectName("findings");
    button->setToolTip(Panes::tr("Undefined behaviour that lint has found. Click to list it."));
    status.insertPermanentWidget(1, button);
    button->hide();
    QObject::connect(button, &QToolButton::clicked, &panes.of<MessagesModel>(), &Pane::bringForward);

    QObject::connect(findings, &Findings::changed, button, [&panes, findings, button] {
        const std::vector<Diagnostic> warnings = findings->warnings();
        const std::size_t all = findings->report().findings.size();
        if (warnings.empty()) {
            button->setText(all == 1 ? Panes::tr("1 note") : Panes::tr("%1 notes").arg(all));
        } else {
            button->setText(warnings.size() == 1 ? Panes::tr("⚠ 1 finding")
                                                 : Panes::tr("⚠ %1 findings").arg(warnings.size()));
        }
        button->setVisible(all > 0);
        panes.view<MessagesModel>().setFindings(findings->lines());
        panes.view<views::SourcePane>().setFindings(warnings);
    });
    QObject::connect(&panes.view<MessagesModel>(), &MessagesModel::findingChosen, findings,
                     [&panes, findings, runs](std::size_t number) {
                         const lint::Finding finding = findings->report().findings.at(number);
                         if (finding.pick) {
                             panes.view<views::ExecutionPane>().execution().setWaveSize(finding.subgroupSize);
                         }
                         emit runs->debugWanted(finding.pick, finding.instruction);
                         panes.of<MessagesModel>().bringForward();
                     });
}

} // namespace phiscope::app
