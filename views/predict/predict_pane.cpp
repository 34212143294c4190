#include "views/predict/predict_pane.h"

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
      message_(new QLabel), score_(new ScoreBar(gradebook)), column_(new QVBoxLayout) {
    kind_->addItem(tr("Any question"));
    for (const quiz::KindName& name : quiz::kindNames) {
        kind_->addItem(toQString(name.title), static_cast<int>(name.kind));
    }
    kind_->setAccessibleName(tr("Kind of question"));
    next_->setObjectName("nextQuestion");
    message_->setObjectName("noQuestion");
    message_->setTextFormat(Qt::PlainText);
    message_->setWordWrap(true);

    auto* top = new QHBoxLayout;
    top->addWidget(kind_);
    top->addStretch();
    top->addWidget(next_);
    column_->addLayout(top);
    column_->addWidget(message_);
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
        const bool isOpen = isAsking_ && isVisible();
        OpenQuestion::of(workspace_)
            .setSubject(isOpen ? std::optional(drawing::AskedEdge{prompt_.from, prompt_.to}) : std::nullopt);
    });
}

void PredictPane::showEvent(QShowEvent* event) {
    QScrollArea::showEvent(event);
    setAsking(isAsking_);
}

void PredictPane::hideEvent(QHideEvent* event) {
    QScrollArea::hideEvent(event);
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
        question = report::nextQuestion(translation, {}, chosenKind());
    }
    if (question) {
        put(*question);
    } else if (mayStartAgain) {
        rest(tr("This translation has no such decision. Try another kind, or a shader with a branch."));
    } else {
        rest(tr("No such question is left. Ask starts again from the first."));
    }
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
    const std::string place = fmt::format("Step {}", question.subject.index + 1);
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
    card_->explain(report::explain(workspace_.translation(), workspace_.listing(), question, proof));
    next_->setText(tr("Next"));
    next_->setFocus();
}

} // namespace phiscope::views
