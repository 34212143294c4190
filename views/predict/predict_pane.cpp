#include "views/predict/predict_pane.h"

#include "core/course/phase.h"
#include "core/quiz/predictions.h"
#include "views/common/open_question.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"
#include "views/predict/gradebook.h"
#include "views/predict/question_card.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>
#include <fmt/format.h>

namespace phiscope::views {

using report::Question;

PredictPane::PredictPane(Workspace& workspace, Gradebook& gradebook, QWidget* parent)
    : QScrollArea(parent), workspace_(workspace), gradebook_(gradebook), kind_(new QComboBox), next_(new QPushButton),
      message_(new QLabel), run_(new QPushButton), score_(new ScoreBar(gradebook)), column_(new QVBoxLayout) {
    kind_->addItem(tr("Any question"));
    for (const quiz::KindInfo& name : quiz::kinds) {
        kind_->addItem(toQString(name.title), static_cast<int>(name.kind));
    }
    kind_->setAccessibleName(tr("Kind of question"));
    next_->setObjectName("nextQuestion");
    run_->setObjectName("runForQuestions");
    message_->setObjectName("noQuestion");
    message_->setTextFormat(Qt::PlainText);
    message_->setWordWrap(true);

    auto* top = new QHBoxLayout;
    top->addWidget(kind_);
    top->addStretch();
    top->addWidget(next_);
    column_->addLayout(top);
    column_->addWidget(message_);
    column_->addWidget(run_, 0, Qt::AlignLeft);
    column_->addStretch(1);
    column_->addWidget(score_);
    auto* body = new QWidget;
    body->setObjectName("sheet");
    body->setLayout(column_);
    setWidget(body);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusProxy(next_);

    connect(next_, &QPushButton::clicked, this, &PredictPane::askNext);
    connect(run_, &QPushButton::clicked, this, [this] {
        if (const auto kind = chosenKind(); kind && workspace_.hasTranslation()) {
            emit lackFound(quiz::lackOf(*kind, workspace_.history()));
        }
    });
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        if (!workspace_.isRevision()) {
            kind_->setCurrentIndex(0);
        }
    });
    connect(kind_, &QComboBox::activated, this, [this] { ask(true); });
    connect(&workspace, &Workspace::selectionChanged, this, &PredictPane::followSelection);
    connect(&workspace, &Workspace::stepChanged, this, [this] {
        if (!isSeeking_ && asked_) {
            stop();
        }
    });
    connect(&workspace, &Workspace::translationChanged, this, &PredictPane::stop);
    stop();
}

void PredictPane::stop() {
    rest(tr("Each question stops the translation before a decision, and asks what it will be."));
}

void PredictPane::setShaderName(const std::string& name) {
    topic_ = "Predicting " + name;
    score_->setTopic(topic_);
}

void PredictPane::start(std::optional<Question::Kind> only) {
    kind_->setCurrentIndex(only ? kind_->findData(static_cast<int>(*only)) : 0);
    asked_.reset();
    ask(false);
}

std::optional<Question::Kind> PredictPane::chosenKind() const {
    const QVariant kind = kind_->currentData();
    return kind.isValid() ? std::optional(static_cast<Question::Kind>(kind.toInt())) : std::nullopt;
}

void PredictPane::setAsking(bool isAsking) {
    isAsking_ = isAsking;
    workspace_.announce([this] {
        OpenQuestion& open = OpenQuestion::of(workspace_);
        if (isAsking_ && asked_ && !isClosed_) {
            open.setPredicted(asked_->kind, {prompt_.from, prompt_.to});
        } else {
            open.clearPredicted();
        }
    });
}

void PredictPane::setClosed(bool isClosed) {
    isClosed_ = isClosed;
    setAsking(isAsking_);
}

void PredictPane::dropCard() {
    delete std::exchange(card_, nullptr);
}

void PredictPane::rest(const QString& message) {
    asked_.reset();
    setAsking(false);
    prompt_ = {};
    dropCard();
    message_->setText(message);
    message_->show();
    run_->hide();
    next_->setText(tr("Ask"));
    next_->setEnabled(workspace_.hasTranslation());
}

void PredictPane::seek(trace::StepId step) {
    const QScopedValueRollback seeking(isSeeking_, true);
    workspace_.seek(step);
}

void PredictPane::askNext() {
    ask(!asked_);
}

void PredictPane::ask(bool mayStartAgain) {
    if (!workspace_.hasTranslation()) {
        return;
    }
    const Translation& translation = workspace_.translation();
    auto question = report::nextQuestion(translation, asked_ ? asked_->subject : workspace_.step(), chosenKind());
    if (!question && mayStartAgain) {
        question = firstQuestion();
    }
    if (question) {
        put(*question);
    } else if (const auto kind = chosenKind(); kind && offerToRun(quiz::lackOf(*kind, translation.history))) {
        run_->show();
    } else if (mayStartAgain) {
        rest(tr("This translation has no such decision. Try another kind, or a shader with a branch."));
    } else {
        rest(tr("No such question is left. Ask starts again from the first."));
    }
}

/// Whoever has chosen an algorithm wants its questions before those of the translation.
std::optional<Question> PredictPane::firstQuestion() const {
    const trace::Phase* study = course::studyPhaseOf(workspace_.history());
    const auto ofStudy =
        study != nullptr ? report::nextQuestion(workspace_.translation(), study->first, chosenKind()) : std::nullopt;
    return ofStudy ? ofStudy : report::nextQuestion(workspace_.translation(), {}, chosenKind());
}

bool PredictPane::offerToRun(const quiz::Lack& lack) {
    if (lack.algorithm) {
        rest(tr("These questions come from an algorithm that is not running: %1.")
                 .arg(toQString(course::info(*lack.algorithm).title)));
        run_->setText(tr("Run it, and ask"));
    } else if (!lack.pass.empty()) {
        rest(tr("These questions come from the pass %1, which is off.").arg(toQString(lack.pass)));
        run_->setText(tr("Turn it on, and ask"));
    }
    return lack.algorithm || !lack.pass.empty();
}

void PredictPane::put(const Question& question) {
    isAsking_ = false;
    workspace_.select({});
    seek(question.askAt);
    asked_ = question;
    prompt_ = report::promptFor(workspace_.translation(), workspace_.listing(), question);
    setAsking(true);

    dropCard();
    message_->hide();
    run_->hide();
    const std::string place =
        fmt::format("Step {}, in {}", question.subject.index + 1, workspace_.history().phaseOf(question.subject).name);
    card_ = new QuestionCard(quiz::problemOf(prompt_), {topic_, place, prompt_.text.text()}, gradebook_);
    column_->insertWidget(column_->indexOf(message_), card_);
    connect(card_, &QuestionCard::settled, this, &PredictPane::prove);
    next_->setText(tr("Skip"));
    ensureVisible(0, 0);
}

void PredictPane::followSelection() {
    if (!isAsking_ || !isVisible() || !asked_) {
        return;
    }
    std::vector<text::Ref> meant(workspace_.relatives().all().begin(), workspace_.relatives().all().end());
    if (const auto value = workspace_.relatives().first<ir::ValueId>();
        value && asked_->kind == Question::Kind::PhiBlock) {
        meant.emplace_back(workspace_.ir()[value].block);
    }
    std::erase(meant, text::Ref());
    if (const auto instruction = workspace_.relatives().first<spirv::InstructionId>(); instruction && prompt_.isSet) {
        if (const spirv::BlockId block = workspace_.module()->blockOf(instruction)) {
            meant.emplace_back((*workspace_.module())[block].first);
        }
    }
    for (const text::Ref& ref : meant) {
        if (const auto found = std::ranges::find(prompt_.choices, ref, &report::Choice::ref);
            found != prompt_.choices.end()) {
            card_->choose(found - prompt_.choices.begin());
            return;
        }
    }
}

void PredictPane::prove(const quiz::Answer& right) {
    if (!asked_) {
        return;
    }
    const Question question = *asked_;
    setAsking(false);
    const report::Choice& proof = prompt_.choices[right.chosen.front()];
    seek(proof.provedAt);
    // The reasons of a set's members say more than the one step that follows.
    if (!prompt_.isSet) {
        card_->explain(report::explain(workspace_.translation(), workspace_.listing(), question, proof));
    }
    next_->setText(tr("Next"));
    next_->setFocus();
}

} // namespace phiscope::views
