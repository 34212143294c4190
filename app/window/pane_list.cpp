// To add a pane, add its entry here or in the list of its task.
// Tabs keep this order, after the one that starts in front.

#include "app/window/pane_list.h"

#include "app/document/document.h"
#include "app/window/examiner.h"
#include "app/window/lesson_pane.h"
#include "app/window/panes.h"
#include "app/window/welcome_pane.h"
#include "app/worker_link/worker_client.h"
#include "app/worker_link/worker_graph.h"
#include "views/changes/changes_view.h"
#include "views/common/open_question.h"
#include "views/graph/graph_pane.h"
#include "views/inspector/inspector_model.h"
#include "views/listing/listing_model.h"
#include "views/messages/messages_model.h"
#include "views/notes/notes_pane.h"
#include "views/phi/phi_model.h"
#include "views/predict/gradebook.h"
#include "views/predict/predict_pane.h"
#include "views/results/runs.h"
#include "views/source/source_pane.h"
#include "views/ssa/ssa_model.h"
#include "views/steps/breakpoints_view.h"
#include "views/steps/state_model.h"
#include "views/steps/steps_view.h"
#include "views/tree/tree_model.h"
#include "views/uses/uses_model.h"
#include "views/why/why_view.h"

namespace phiscope::app {
namespace {

void addCodePanes(Panes& panes, views::Workspace& workspace, const views::OpenQuestion& question) {
    using enum Layout;
    using enum Opens;
    using enum Stack;
    panes.add(new views::ListingModel(workspace), {.name = "listing",
                                                   .title = Panes::tr("SPIR-V"),
                                                   .seats = {{Translate, TopLeft},
                                                             {Debug, TopLeft, Behind},
                                                             {Machine, TopLeft, Behind},
                                                             {Learn, TopRight, Behind}},
                                                   .visits = TopLeft,
                                                   .key = Qt::ALT | Qt::Key_1});
    panes.add(new views::SourcePane(workspace), {.name = "source",
                                                 .title = Panes::tr("Source"),
                                                 .seats = {{Translate, TopLeft, Behind},
                                                           {Debug, TopLeft},
                                                           {Machine, TopLeft},
                                                           {Learn, TopRight},
                                                           {Welcome, TopLeft}},
                                                 .visits = TopLeft,
                                                 .menu = Menu::Edit,
                                                 .leadsMenu = true,
                                                 .key = Qt::ALT | Qt::Key_2,
                                                 .widens = true,
                                                 .goesStale = false});
    panes.add(new views::TreeModel(workspace), {.name = "tree",
                                                .title = Panes::tr("Control flow"),
                                                .seats = {{Translate, BottomLeft}, {Learn, BottomRight, OnDemand}},
                                                .visits = BottomLeft,
                                                .key = Qt::ALT | Qt::Key_3});
    panes.add(new views::StepsView(workspace), {.name = "steps",
                                                .title = Panes::tr("Steps"),
                                                .seats = {{Translate, BottomLeft, Behind}},
                                                .visits = BottomLeft,
                                                .key = Qt::ALT | Qt::Key_4});
    panes
        .add(new views::GraphPane(workspace, worker::pictureService(*new worker::Client(&panes))),
             {.name = "graph",
              .title = Panes::tr("Graph"),
              .seats = {{Translate, TopMiddle}, {Debug, TopMiddle, Behind}, {Learn, TopMiddle}},
              .visits = TopMiddle,
              .key = Qt::ALT | Qt::Key_5})
        .heed(question);
    panes.add(new views::SsaModel(workspace),
              {.name = "ssa",
               .title = Panes::tr("SSA text"),
               .seats = {{Translate, TopMiddle, Behind}, {Machine, TopMiddle}, {Learn, TopMiddle, Behind}},
               .visits = TopMiddle,
               .key = Qt::ALT | Qt::Key_6});
    panes.add(new views::ChangesView(workspace), {.name = "changes",
                                                  .title = Panes::tr("Changes"),
                                                  .seats = {{Translate, TopMiddle, Behind}},
                                                  .visits = TopMiddle,
                                                  .key = Qt::ALT | Qt::Key_7,
                                                  .looksAhead = true});
}

/// These tell of the selection or of the file, whatever the task.
void addAnswerPanes(Panes& panes, views::Workspace& workspace) {
    using enum Layout;
    using enum Opens;
    using enum Stack;
    panes.add(new views::PhiModel(workspace), {.name = "phis",
                                               .title = Panes::tr("Phi walk"),
                                               .seats = {{Translate, BottomRight}, {Learn, BottomRight}},
                                               .visits = BottomRight});
    panes.add(new views::InspectorModel(workspace),
              {.name = "inspector",
               .title = Panes::tr("Inspector"),
               .seats = {{Translate, BottomRight, Behind}, {Debug, BottomRight, Behind}, {Learn, BottomRight, Behind}},
               .visits = BottomRight,
               .looksAhead = true});
    panes.add(new views::StateModel(workspace),
              {.name = "state",
               .title = Panes::tr("State"),
               .seats = {{Translate, BottomRight, OnDemand}, {Learn, BottomRight, OnDemand}},
               .visits = BottomRight});
    panes.add(new views::WhyView(workspace),
              {.name = "why", .title = Panes::tr("Why"), .visits = BottomRight, .looksAhead = true});
    panes.add(new views::MessagesModel(workspace),
              {.name = "messages", .title = Panes::tr("Messages"), .visits = BottomRight});
    panes.add(new views::UsesModel(workspace), {.name = "uses", .title = Panes::tr("Uses"), .visits = BottomRight});
    panes.add(new views::BreakpointsView(workspace),
              {.name = "breakpoints", .title = Panes::tr("Breakpoints"), .visits = BottomRight});
    panes.add(new views::NotesPane(workspace), {.name = "notes",
                                                .title = Panes::tr("Notes"),
                                                .seats = {{Compare, BottomRight, OnDemand}},
                                                .visits = BottomLeft,
                                                .menu = Menu::Edit,
                                                .leadsMenu = true});
}

void addLearningPanes(Panes& panes, Document& document) {
    using enum Stack;
    auto& gradebook = *new views::Gradebook(&document.workspace());
    panes.add(
        new LessonPane(document, panes, gradebook),
        {.name = "lesson", .title = Panes::tr("Lesson"), .seats = {{Layout::Learn, TopLeft}}, .goesStale = false});
    panes.add(new views::PredictPane(document.workspace(), gradebook),
              {.name = "predict",
               .title = Panes::tr("Predict"),
               .seats = {{Layout::Learn, BottomLeft, Opens::OnDemand}},
               .visits = BottomRight});
    new Examiner(document, panes, gradebook);
    panes.add(new WelcomePane, {.name = "welcome",
                                .title = Panes::tr("Welcome"),
                                .seats = {{Layout::Welcome, BottomMiddle}},
                                .goesStale = false});
}

} // namespace

void addAllPanes(Panes& panes, Document& document) {
    views::Workspace& workspace = document.workspace();
    auto& runs = *new views::Runs(workspace, &panes);
    addCodePanes(panes, workspace, views::OpenQuestion::of(workspace));
    addComparePanes(panes, workspace, runs);
    addPreviewPanes(panes, workspace, runs);
    addDebugPanes(panes, workspace, runs);
    addAnswerPanes(panes, workspace);
    addMachinePanes(panes, document);
    addLearningPanes(panes, document);
    QObject::connect(&workspace, &views::Workspace::staleChanged, &panes, [&panes, &workspace] {
        for (Pane* pane : panes.all()) {
            pane->setStale(workspace.isStale() && pane->spec().goesStale);
        }
    });
}

} // namespace phiscope::app
