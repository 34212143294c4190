#include "views/predict/question_card.h"

#include "views/common/styled_painter.h"
#include "views/predict/choice_button.h"
#include "views/predict/gradebook.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QStyle>
#include <QTimer>

#include <algorithm>

namespace phiscope::views {
namespace {

using Form = quiz::Problem::Form;
using Outcome = quiz::Verdict::Kind;

QLabel* makeRichLabel(const char* name, const QString& html = {}) {
    auto* label = new QLabel(html);
    label->setObjectName(name);
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    // A word that is wider than the pane must not widen it.
    label->setMinimumWidth(1);
    return label;
}

int columnsFor(const std::vector<quiz::Option>& options) {
    qsizetype longest = 0;
    for (const quiz::Option& option : options) {
        longest = std::max(longest, toQString(option.text.text()).size());
    }
    if (longest <= 4) {
        return 4;
    }
    return longest <= 16 ? 2 : 1;
}

QString hintFor(Form form) {
    switch (form) {
    case Form::Number: return QuestionCard::tr("A number");
    case Form::Set: return QuestionCard::tr("A set, in any order");
    default: return QuestionCard::tr("Your answer");
    }
}

} // namespace

QuestionCard::QuestionCard(quiz::Problem problem, quiz::Heading heading, Gradebook& gradebook, QWidget* parent)
    : QWidget(parent), problem_(std::move(problem)), heading_(std::move(heading)), gradebook_(gradebook),
      field_(new QLineEdit), check_(new QPushButton(tr("Check"))), giveUp_(new QPushButton(tr("Show the answer"))),
      feedback_(makeRichLabel("feedback")) {
    gradebook.meet(heading_);
    QString prompt = questionHtml(problem_.prompt);
    if (!problem_.code.empty()) {
        prompt += QString("<pre style=\"font-family:'%1'; margin:4px 0 0 8px; white-space:pre-wrap\">%2</pre>")
                      .arg(codeFont().families().join("','"), toQString(problem_.code).chopped(1).toHtmlEscaped());
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(makeRichLabel("question", prompt));
    if (!problem_.isTyped()) {
        column->addLayout(makeChoices());
    }
    column->addLayout(makeControls());
    column->addWidget(feedback_);
    feedback_->hide();
    giveUp_->hide();
    field_->setVisible(problem_.isTyped());
    check_->setVisible(problem_.form != Form::Pick);
    setFocusProxy(choices_.empty() ? static_cast<QWidget*>(field_) : choices_.front());
}

QLayout* QuestionCard::makeChoices() {
    auto* grid = new QGridLayout;
    grid->setSpacing(4);
    const int columns = columnsFor(problem_.options);
    for (const quiz::Option& option : problem_.options) {
        const std::size_t at = choices_.size();
        ChoiceButton* button = choices_.emplace_back(new ChoiceButton(option.text, problem_.form == Form::Tick));
        grid->addWidget(button, static_cast<int>(at) / columns, static_cast<int>(at) % columns);
        if (problem_.form == Form::Pick) {
            connect(button, &QPushButton::clicked, this, [this, at] { submit({.chosen = {at}}); });
        }
    }
    return grid;
}

QLayout* QuestionCard::makeControls() {
    field_->setObjectName("typedAnswer");
    field_->setPlaceholderText(hintFor(problem_.form));
    field_->setAccessibleName(tr("Your answer"));
    field_->setMaxLength(500);
    check_->setObjectName("check");
    giveUp_->setObjectName("showAnswer");
    connect(field_, &QLineEdit::returnPressed, check_, &QPushButton::click);
    connect(check_, &QPushButton::clicked, this, [this] { submit(givenAnswer()); });
    connect(giveUp_, &QPushButton::clicked, this, &QuestionCard::giveUp);

    auto* grid = new QGridLayout;
    grid->setSpacing(4);
    grid->addWidget(field_, 0, 0, 1, 3);
    grid->addWidget(check_, 1, 0);
    grid->setColumnStretch(1, 1);
    grid->addWidget(giveUp_, 1, 2);
    return grid;
}

void QuestionCard::resume() {
    const quiz::Record& record = gradebook_.meet(heading_);
    for (const quiz::Record::Try& attempt : record.tries) {
        // The teacher may have changed the choices since.
        const auto isOffered = [&](std::size_t at) { return at < choices_.size(); };
        const bool fits = problem_.isTyped() == !attempt.answer.typed.empty() &&
                          (problem_.form != Form::Pick || attempt.answer.chosen.size() == 1) &&
                          std::ranges::all_of(attempt.answer.chosen, isOffered);
        if (fits && !isSettled_) {
            display(attempt.answer);
            showVerdict(attempt.answer, quiz::judge(problem_, attempt.answer));
        }
    }
    if (record.wasShown) {
        showAnswer();
    }
}

void QuestionCard::choose(std::size_t option) {
    // Not at once, since the views may still be hearing of the selection that chose it.
    QTimer::singleShot(0, choices_[option], &QPushButton::click);
}

void QuestionCard::explain(const text::StyledText& why) {
    say(lead_, why, false);
}

quiz::Answer QuestionCard::givenAnswer() const {
    quiz::Answer answer{.typed = field_->text().toStdString()};
    for (std::size_t at = 0; at < choices_.size(); ++at) {
        if (choices_[at]->isChecked()) {
            answer.chosen.push_back(at);
        }
    }
    return answer;
}

void QuestionCard::display(const quiz::Answer& answer) {
    field_->setText(toQString(answer.typed));
    for (std::size_t at = 0; at < choices_.size(); ++at) {
        choices_[at]->setChecked(std::ranges::count(answer.chosen, at) > 0);
    }
}

void QuestionCard::submit(const quiz::Answer& answer) {
    if (isSettled_) {
        return;
    }
    const quiz::Verdict verdict = quiz::judge(problem_, answer);
    if (verdict.kind != Outcome::Unreadable) {
        gradebook_.addTry(heading_, {answer, quiz::spell(problem_, answer), verdict.kind == Outcome::Right});
    }
    showVerdict(answer, verdict);
    scrollToFeedback();
    if (isSettled_) {
        emit settled(answer);
    }
}

void QuestionCard::giveUp() {
    gradebook_.showAnswer(heading_);
    showAnswer();
    scrollToFeedback();
    emit settled(quiz::rightAnswerTo(problem_));
}

void QuestionCard::showVerdict(const quiz::Answer& answer, const quiz::Verdict& verdict) {
    if (verdict.kind == Outcome::Unreadable) {
        say({}, verdict.why, true);
    } else if (verdict.kind == Outcome::Right) {
        say(tr("✓ Right."), verdict.why, false);
        settle(answer);
    } else {
        say(verdict.why.empty() ? tr("✗ Not that. Try again.") : QString("✗"), verdict.why, true);
        giveUp_->show();
        if (problem_.form == Form::Pick) {
            choices_[answer.chosen.front()]->setMark(ChoiceButton::Mark::Wrong);
        }
    }
}

void QuestionCard::showAnswer() {
    const quiz::Answer right = quiz::rightAnswerTo(problem_);
    display(right);
    say(tr("The answer is %1.").arg(toQString(quiz::spell(problem_, right))), quiz::judge(problem_, right).why, false);
    settle(right);
}

void QuestionCard::settle(const quiz::Answer& right) {
    isSettled_ = true;
    for (const std::size_t at : right.chosen) {
        choices_[at]->setMark(ChoiceButton::Mark::Right);
    }
    for (std::size_t at = 0; at < choices_.size(); ++at) {
        choices_[at]->setCheckable(false);
        choices_[at]->setEnabled(std::ranges::count(right.chosen, at) > 0);
    }
    field_->setReadOnly(true);
    check_->hide();
    giveUp_->hide();
}

void QuestionCard::say(const QString& lead, const text::StyledText& why, bool isWrong) {
    lead_ = lead;
    feedback_->setText((lead.toHtmlEscaped() + u' ' + questionHtml(why)).trimmed());
    feedback_->setProperty("isWrong", isWrong);
    feedback_->style()->polish(feedback_);
    feedback_->show();
}

void QuestionCard::scrollToFeedback() {
    // The layouts around it take a turn of the event loop each to make room.
    QTimer::singleShot(std::chrono::milliseconds(30), this, [this] {
        for (QWidget* around = parentWidget(); around != nullptr; around = around->parentWidget()) {
            if (auto* area = qobject_cast<QScrollArea*>(around)) {
                area->ensureWidgetVisible(feedback_, 0, 6);
            }
        }
    });
}

} // namespace phiscope::views
