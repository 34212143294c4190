#include "app/window/examiner.h"

#include "app/document/document.h"
#include "app/document/exports.h"
#include "app/window/commands.h"
#include "app/window/lesson_pane.h"
#include "app/window/panes.h"
#include "views/common/open_question.h"
#include "views/graph/graph_pane.h"
#include "views/phi/phi_model.h"
#include "views/predict/gradebook.h"
#include "views/predict/predict_pane.h"
#include "views/ssa/ssa_model.h"
#include "views/steps/state_model.h"

#include <QAction>
#include <QDateTime>
#include <QInputDialog>

#include <algorithm>

namespace phiscope::app {

Examiner::Examiner(Document& document, Panes& panes, views::Gradebook& gradebook)
    : QObject(&panes), document_(document), panes_(panes), gradebook_(gradebook) {
    auto& predict = panes.view<views::PredictPane>();
    auto* save = new QAction(tr("Save the results of questions…"), this);
    save->setObjectName("saveResults");
    save->setEnabled(false);
    predict.addAction(save);
    connect(save, &QAction::triggered, this, &Examiner::saveResults);
    connect(&gradebook, &views::Gradebook::saveWanted, this, &Examiner::saveResults);
    connect(&gradebook, &views::Gradebook::tried, save, [save] { save->setEnabled(true); });
    connect(&document, &Document::opened, &predict, [&] { predict.setShaderName(document.file().shaderName()); });
    connect(panes.of<views::PredictPane>().toggleViewAction(), &QAction::toggled, &predict,
            [&predict](bool isOpen) { predict.setClosed(!isOpen); });
    connect(&predict, &views::PredictPane::lackFound, this, &Examiner::supply);
    connect(&document, &Document::opened, this, [this] { owesQuestion_ = false; });
    connect(&document, &Document::translated, this, [this, &predict] {
        if (std::exchange(owesQuestion_, false)) {
            document_.workspace().seek(trace::StepId(0));
            predict.askNext();
        }
    });

    views::Workspace& workspace = document.workspace();
    const views::OpenQuestion& question = views::OpenQuestion::of(workspace);
    connect(&question, &views::OpenQuestion::changed, this, &Examiner::guardGraph);
    connect(&question, &views::OpenQuestion::changed, this, &Examiner::coverPanes);
    connect(&workspace, &views::Workspace::stepChanged, this, &Examiner::coverPanes);
    connect(&workspace, &views::Workspace::translationChanged, this, &Examiner::coverPanes);
    connect(&workspace, &views::Workspace::aboutToChange, this, [this] { graphChange_.reset(); });
    connect(&panes.view<LessonPane>(), &LessonPane::sceneSet, this, &Examiner::coverPanes);
}

void Examiner::coverPanes() {
    views::Workspace& workspace = document_.workspace();
    const views::OpenQuestion& question = views::OpenQuestion::of(workspace);
    const bool hasLaterSteps = workspace.hasTranslation() && workspace.step() != workspace.history().lastStep();
    // An algorithm of the course runs on the finished IR, whose phis are the ones that it is about to find.
    const bool isOfAlgorithm = question.kind() && quiz::infoOf(*question.kind()).algorithm;
    const bool isOfRenaming = question.kind() == report::Question::Kind::Renaming;
    for (Pane* pane : panes_.all()) {
        const bool showsPhis = pane == &panes_.of<views::SsaModel>() || pane == &panes_.of<views::PhiModel>();
        const bool knows = pane->spec().looksAhead || (isOfAlgorithm && showsPhis) ||
                           (isOfRenaming && pane == &panes_.of<views::StateModel>());
        // A teacher who names a pane on the page of a question means it to be read.
        const bool isMeant =
            !question.subject() && std::ranges::count(panes_.view<LessonPane>().panesOfPage(), pane) > 0;
        pane->setCovered(knows && question.isOpen() && hasLaterSteps && !isMeant);
    }
}

/// The frontiers and the live variables tell where phis go.
void Examiner::guardGraph() {
    auto& graph = panes_.view<views::GraphPane>();
    const auto kind = views::OpenQuestion::of(document_.workspace()).kind();
    if (!kind || kind == report::Question::Kind::Branch || kind == report::Question::Kind::Lattice) {
        if (const auto change = std::exchange(graphChange_, {}); change && graph.choice() == change->during) {
            graph.setChoice(change->before);
        }
        return;
    }
    graph::Choice before = graph.choice();
    graph::Choice during = before;
    during.overlays = {.dominators = before.overlays.dominators};
    if (quiz::infoOf(*kind).algorithm) {
        // No other picture shows the algorithm's work, so this one stays when the question is settled.
        before.mode = during.mode = graph::Mode::Textbook;
        during.variables.clear();
    }
    if (during != graph.choice()) {
        graph.setChoice(during);
        graphChange_ = {before, graph.choice()};
    }
}

void Examiner::supply(const quiz::Lack& lack) {
    owesQuestion_ = true;
    if (lack.algorithm) {
        document_.setTopic(course::Topic{*lack.algorithm});
    } else {
        document_.setPasses(quiz::withPass(document_.passes(), lack.pass));
    }
}

void Examiner::saveResults() {
    QWidget* window = panes_.of<LessonPane>().window();
    bool goesOn = false;
    const QString name = QInputDialog::getText(window, tr("Save the results"), tr("Your name, if it is to be on them:"),
                                               QLineEdit::Normal, student_, &goesOn);
    if (!goesOn) {
        return;
    }
    student_ = name.simplified();
    const Lesson& lesson = panes_.view<LessonPane>().lesson();
    const QString like = lesson.pages.empty() ? document_.file().path : lesson.path;
    const QString path = askWhereToWrite(window, tr("Save the results"), like, ".results.txt");
    if (path.isEmpty()) {
        return;
    }
    const QString now = QDateTime::currentDateTime().toString("yyyy-MM-dd hh:mm");
    const std::string report = gradebook_.results().report(student_.toStdString(), now.toStdString());
    emit saved(path, writeWhole(path, QByteArray::fromStdString(report)));
}

} // namespace phiscope::app
