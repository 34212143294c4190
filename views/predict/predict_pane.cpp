#include "views/predict/predict_pane.h"

#include "views/common/open_question.h"
#include "views/common/styled_painter.h"
#include "views/common/workspace.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QStyle>

namespace phiscope::views {
namespace {

using Kind = report::Question::Kind;

QLabel* makeLabel(const char* name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

} // namespace

PredictPane::PredictPane(Workspace& workspace, OpenQuestion& open, QWidget* parent)
    : QScrollArea(parent), workspace_(workspace), open_(open), kind_(new QComboBox), score_(makeLabel("score")),
      question_(makeLabel("question")), grid_(new QGridLayout), verdict_(makeLabel("feedback")),
      next_(new QPushButton) {
    kind_->addItems({tr("Any question"), tr("Kinds of branch"), tr("Blocks with a phi"), tr("Values on an edge")});
    kind_->setAccessibleName(tr("Kind of question"));
    score_->setProperty("muted", true);
    score_->setAlignment(Qt::AlignCenter);
    next_->setObjectName("nextQuestion");
    grid_->setSpacing(4);

    auto* top = new QHBoxLayout;
    top->addWidget(kind_);
    top->addWidget(score_, 1);
    top->addWidget(next_);
    auto* body = new QWidget;
    body->setObjectName("sheet");
    auto* column = new QVBoxLayout(body);
    column->addLayout(top);
    column->addWidget(question_);
    column->addWidget(verdict_);
    column->addLayout(grid_);
    column->addStretch();
    setWidget(body);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusProxy(next_);

    const QString invitation = tr("Each question stops the translation before a decision, and asks what it will be.");
    connect(next_, &QPushButton::clicked, this, &PredictPane::askNext);
    connect(kind_, &QComboBox::activated, this, &PredictPane::askNext);
    connect(&workspace, &Workspace::selectionChanged, this, &PredictPane::followSelection);
    connect(&workspace, &Workspace::stepChanged, this, [this, invitation] {
        if (!isSeeking_ && asked_) {
            rest(invitation);
        }
    });
    connect(&workspace, &Workspace::translationChanged, this, [this, invitation] {
        right_ = answered_ = 0;
        score_->clear();
        rest(invitation);
    });
    rest(invitation);
}

void PredictPane::start(std::optional<Kind> only) {
    kind_->setCurrentIndex(only ? static_cast<int>(*only) + 1 : 0);
    asked_.reset();
    ask(false);
}

void PredictPane::setAsking(bool isAsking) {
    isAsking_ = isAsking;
    workspace_.announce([this] {
        const bool isOpen = isAsking_ && isVisible();
        open_.setSubject(isOpen ? std::optional(drawing::AskedEdge{prompt_.from, prompt_.to}) : std::nullopt);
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

void PredictPane::rest(const QString& message) {
    asked_.reset();
    setAsking(false);
    prompt_ = {};
    question_->setText(message);
    next_->setText(tr("Ask"));
    next_->setEnabled(workspace_.hasTranslation());
    showChoices();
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
    const auto only =
        kind_->currentIndex() > 0 ? std::optional(static_cast<Kind>(kind_->currentIndex() - 1)) : std::nullopt;
    auto question = report::nextQuestion(workspace_.translation(), asked_ ? asked_->subject : workspace_.step(), only);
    if (!question && mayStartAgain) {
        question = report::nextQuestion(workspace_.translation(), {}, only);
    }
    if (!question) {
        rest(mayStartAgain ? tr("This translation has no such decision. Try another kind, or a shader with a branch.")
                           : tr("No such question is left. Ask starts again from the first."));
        return;
    }
    setAsking(false);
    workspace_.select({});
    seek(question->askAt);
    asked_ = question;
    prompt_ = report::promptFor(workspace_.translation(), workspace_.listing(), *question);
    setAsking(true);
    question_->setText(toQString(prompt_.text.text()));
    next_->setText(tr("Skip"));
    showChoices();
}

void PredictPane::showChoices() {
    verdict_->hide();
    for (QPushButton* button : std::exchange(choices_, {})) {
        delete button;
    }
    const int columns = asked_ && asked_->kind == Kind::Source ? 1 : 2;
    for (const report::Choice& choice : prompt_.choices) {
        const int number = static_cast<int>(choices_.size());
        const QString whole = toQString(choice.text.text());
        QString shown = fontMetrics().elidedText(whole, Qt::ElideRight, viewport()->width() / columns - 60);
        auto* button = choices_.emplace_back(new QPushButton(shown.replace(u'&', "&&")));
        button->setToolTip(plainToolTip(whole));
        button->setObjectName("choice");
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid_->addWidget(button, number / columns, number % columns, 1, 3 - columns);
        connect(button, &QPushButton::clicked, this, [this, number] { answer(number); });
    }
}

void PredictPane::followSelection() {
    if (!isAsking_ || !isVisible() || !asked_) {
        return;
    }
    std::vector<text::Ref> meant(workspace_.relatives().all().begin(), workspace_.relatives().all().end());
    if (const auto value = workspace_.relatives().first<ir::ValueId>(); value && asked_->kind == Kind::PhiBlock) {
        meant.emplace_back(workspace_.ir()[value].block);
    }
    for (const text::Ref& ref : meant) {
        if (const auto found = std::ranges::find(prompt_.choices, ref, &report::Choice::ref);
            found != prompt_.choices.end()) {
            // Not while the views are still hearing of the selection.
            choices_[found - prompt_.choices.begin()]->animateClick();
            return;
        }
    }
}

void PredictPane::answer(std::size_t choice) {
    if (!isAsking_ || !asked_) {
        return;
    }
    setAsking(false);
    const auto isRight = [](const report::Choice& each) { return static_cast<bool>(each.provedAt); };
    const bool wasRight = isRight(prompt_.choices[choice]);
    const report::Choice& proof = wasRight ? prompt_.choices[choice] : *std::ranges::find_if(prompt_.choices, isRight);
    const report::Question question = *asked_;
    seek(proof.provedAt);
    const QString why =
        toQString(report::explain(workspace_.translation(), workspace_.listing(), question, proof).text());
    verdict_->setText((wasRight ? tr("✓ Right. ") : tr("✗ Not that one. ")) + why);
    verdict_->setProperty("isWrong", !wasRight);
    verdict_->style()->polish(verdict_);
    verdict_->show();
    for (std::size_t at = 0; at < choices_.size(); ++at) {
        const bool isProved = isRight(prompt_.choices[at]);
        choices_[at]->setText((isProved ? "✓ " : at == choice ? "✗ " : "") + choices_[at]->text());
        choices_[at]->setEnabled(isProved);
    }
    right_ += wasRight ? 1 : 0;
    score_->setText(tr("%1/%2 right").arg(right_).arg(++answered_));
    next_->setText(tr("Next"));
    next_->setFocus();
}

} // namespace phiscope::views
