#include "app/window/lesson_pane.h"

#include "app/document/document.h"
#include "app/window/lesson_page.h"
#include "app/window/panes.h"
#include "views/common/open_question.h"
#include "views/common/theme.h"
#include "views/execution/execution_pane.h"
#include "views/graph/graph_pane.h"
#include "views/predict/gradebook.h"
#include "views/predict/predict_pane.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QUrl>

namespace phiscope::app {

LessonPane::LessonPane(Document& document, const Panes& panes, views::Gradebook& gradebook, QWidget* parent)
    : QWidget(parent), document_(document), panes_(panes), gradebook_(gradebook), title_(new QLabel),
      text_(new LessonPage(document.workspace(), gradebook)), score_(new views::ScoreBar(gradebook)),
      position_(new QLabel), back_(new QPushButton(tr("Back"))), next_(new QPushButton(tr("Next page"))) {
    title_->setTextFormat(Qt::PlainText);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    for (QLabel* label : {title_, position_}) {
        label->setProperty("muted", true);
        label->setIndent(4);
    }
    score_->setContentsMargins(4, 0, 0, 2);
    back_->setToolTip(tr("Previous page (Alt+Page Up)"));
    next_->setToolTip(tr("Next page (Alt+Page Down)"));

    auto* row = new QHBoxLayout;
    row->addWidget(position_, 1);
    row->addWidget(back_);
    row->addWidget(next_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 2, 6, 6);
    column->setSpacing(2);
    column->addWidget(title_);
    column->addWidget(text_, 1);
    column->addWidget(score_);
    column->addLayout(row);
    setFocusProxy(text_);
    connect(back_, &QPushButton::clicked, this, [this] { turn(-1); });
    connect(next_, &QPushButton::clicked, this,
            [this] { page_ + 1 < lesson_.pages.size() ? turn(1) : open(sequel()); });
    connect(
        text_, &LessonPage::linkClicked, this,
        [this](const QUrl& link) {
            if (lesson_.pages.empty()) {
                open(u':' + link.path());
            }
        },
        Qt::QueuedConnection);
    connect(text_, &LessonPage::questionSettled, this, &LessonPane::tellOfQuestions);
    connect(&watch_, &FileWatch::changed, this, &LessonPane::reload);
    followDocument();
    showPage();
}

void LessonPane::followDocument() {
    connect(&document_, &Document::lessonWanted, this, &LessonPane::open);
    connect(&document_, &Document::opened, this, [this] {
        // Its words would be about another shader.
        if (!document_.isForLesson()) {
            isWaiting_ = false;
            take({});
            panesOfPage_.clear();
            watch_.setPaths({});
            showPage();
        }
    });
    connect(&document_, &Document::refused, this, [this] { isWaiting_ = false; });
    connect(&document_, &Document::translated, this, [this] {
        if (isWaiting_ && !document_.isBusy()) {
            setScene();
        }
    });
    connect(&document_.workspace(), &views::Workspace::paletteChanged, this, &LessonPane::showPage);
}

void LessonPane::take(Lesson lesson) {
    lesson_ = std::move(lesson);
    gradebook_.forgetUntried(lesson_.topic());
    for (const Lesson::Page& page : lesson_.pages) {
        for (const Lesson::Question& question : page.questions) {
            gradebook_.meet(question.heading);
        }
    }
    emit lessonChanged();
}

void LessonPane::open(const QString& path) {
    try {
        take(readLesson(path));
    } catch (const Error& error) {
        report(path, error);
        return;
    }
    page_ = 0;
    watch_.setPaths(path.startsWith(":/") ? QStringList() : QStringList(QFileInfo(path).absoluteFilePath()));
    emit attentionWanted();
    turn(0);
}

/// Its author sees each change on the page that is open. One that cannot be read leaves the lesson as it was.
void LessonPane::reload() {
    if (lesson_.pages.empty()) {
        return;
    }
    try {
        take(readLesson(lesson_.path));
    } catch (const Error& error) {
        report(lesson_.path, error);
        return;
    }
    page_ = std::min(page_, lesson_.pages.size() - 1);
    turn(0);
}

void LessonPane::showEvent(QShowEvent* /*event*/) {
    tellOfQuestions();
}

void LessonPane::hideEvent(QHideEvent* /*event*/) {
    tellOfQuestions();
}

void LessonPane::tellOfQuestions() {
    views::Workspace& workspace = document_.workspace();
    workspace.announce([this, &workspace] {
        views::OpenQuestion::of(workspace).setOpenInLesson(isVisible() && text_->hasOpenQuestion());
    });
}

void LessonPane::turn(int pages) {
    if (page_ + pages >= lesson_.pages.size()) {
        return;
    }
    page_ += pages;
    emit troubled({});
    showPage();
    const Scene& scene = lesson_.pages[page_].scene;
    if (scene.shader.text.isEmpty()) {
        return;
    }
    isWaiting_ = true;
    if (!hasShaderOf(scene) || document_.isBusy()) {
        document_.openForLesson(scene.shader.text, scene.passesToRun(), scene.algorithmToRun());
        return;
    }
    document_.setPasses(scene.passesToRun());
    document_.setTopic(scene.algorithmToRun());
    if (!document_.isBusy()) {
        setScene();
    }
}

bool LessonPane::hasShaderOf(const Scene& scene) const {
    return document_.isForLesson() && document_.isAsOpened() && document_.file().path == scene.shader.text;
}

QString LessonPane::sequel() const {
    const std::vector<Lesson> course = builtInLessons();
    const auto own = std::ranges::find(course, lesson_.path, &Lesson::path);
    return course.end() - own > 1 ? own[1].path : QString();
}

void LessonPane::showCourse() {
    QString markdown =
        tr("## From SPIR-V to SSA\n\nEach page of a lesson sets the views beside it, which stay free to explore.\n\n");
    for (const Lesson& lesson : builtInLessons()) {
        markdown += QString("1. [%1](%2)\n").arg(lesson.title, lesson.path.sliced(1));
    }
    text_->showText(markdown + tr("\nA lesson of your own is a Markdown file: open it like a shader."));
}

void LessonPane::showPage() {
    for (QWidget* widget : std::initializer_list<QWidget*>{title_, position_, back_, next_}) {
        widget->setVisible(!lesson_.pages.empty());
    }
    score_->setTopic(lesson_.topic());
    if (lesson_.pages.empty()) {
        showCourse();
        tellOfQuestions();
        return;
    }
    title_->setText(lesson_.title);
    title_->setToolTip(views::plainToolTip(lesson_.title));
    position_->setText(tr("Page %1 of %2").arg(page_ + 1).arg(lesson_.pages.size()));
    back_->setEnabled(page_ > 0);
    const bool isLast = page_ + 1 == lesson_.pages.size();
    next_->setEnabled(!isLast || !sequel().isEmpty());
    next_->setText(isLast && next_->isEnabled() ? tr("Next lesson") : tr("Next page"));
    text_->showPage(lesson_, page_);
    tellOfQuestions();
}

void LessonPane::setScene() {
    isWaiting_ = false;
    const Scene& scene = lesson_.pages[page_].scene;
    try {
        if (hasShaderOf(scene) && document_.workspace().hasTranslation()) {
            follow(scene);
        }
    } catch (const Error& error) {
        report(lesson_.path, error);
    }
}

void LessonPane::follow(const Scene& scene) {
    views::Workspace& workspace = document_.workspace();
    emit attentionWanted();
    panes_.view<views::PredictPane>().stop();
    workspace.select({});
    // No question follows the last step, which is where a page with no step stands.
    workspace.seek(scene.predict && scene.step.text.isEmpty() ? trace::StepId(0) : stepOf(scene.step, workspace));
    atLineOf(scene.function,
             [&] { workspace.setFunction(workspace.translation().findFunction(scene.function.text.toStdString())); });
    panes_.view<views::GraphPane>().setChoice(
        graphChoiceOf(scene, *workspace.module(), workspace.listing(), workspace.function()));
    panesOfPage_.clear();
    for (const QString& title : scene.panes.text.split(u',', Qt::SkipEmptyParts)) {
        const auto pane = std::ranges::find_if(panes_.all(), [&](const Pane* each) {
            return each->windowTitle().compare(title.trimmed(), Qt::CaseInsensitive) == 0;
        });
        if (pane == panes_.all().end()) {
            throw Error(tr("there is no pane '%1'; View > Show a pane lists them").arg(title.trimmed()).toStdString(),
                        scene.panes.line);
        }
        panesOfPage_.push_back(*pane);
        (*pane)->bringForward();
    }
    emit attentionWanted();
    if (!scene.select.text.isEmpty()) {
        workspace.select(selectionOf(scene.select, workspace));
    }
    if (scene.debug) {
        const auto* instruction = std::get_if<spirv::InstructionId>(&workspace.selection());
        panes_.view<views::ExecutionPane>().debug(scene.debug,
                                                  instruction != nullptr ? *instruction : spirv::InstructionId());
    }
    if (scene.predict) {
        panesOfPage_.push_back(&panes_.of<views::PredictPane>());
        panes_.of<views::PredictPane>().bringForward();
        panes_.view<views::PredictPane>().start(scene.predict);
    }
    emit sceneSet();
}

void LessonPane::report(const QString& path, const Error& error) {
    emit troubled(QString::fromStdString(formatDiagnostic(path.toStdString(), error.diagnostic())));
}

} // namespace phiscope::app
