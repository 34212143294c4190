#pragma once

#include "core/quiz/results.h"

#include <QWidget>

class QLabel;
class QLayout;
class QLineEdit;
class QPushButton;

namespace phiscope::views {

class ChoiceButton;
class Gradebook;

/// Puts one question, tells a wrong answer why it is wrong, and takes tries until one is right.
class QuestionCard : public QWidget {
    Q_OBJECT

public:
    QuestionCard(quiz::Problem problem, quiz::Heading heading, Gradebook& gradebook, QWidget* parent = nullptr);

    /// Brings it to where the gradebook says that the student left it.
    void resume();
    /// As a click on a choice.
    void choose(std::size_t option);
    /// Takes the place of the reason that a settled question gives.
    void explain(const text::StyledText& why);
    /// It was answered right, or its answer was shown.
    bool isSettled() const { return isSettled_; }

signals:
    /// By what the student just did, and not by `resume`.
    void settled(const phiscope::quiz::Answer& right);

private:
    QLayout* makeChoices();
    QLayout* makeControls();
    quiz::Answer givenAnswer() const;
    void display(const quiz::Answer& answer);
    void submit(const quiz::Answer& answer);
    void giveUp();
    void showVerdict(const quiz::Answer& answer, const quiz::Verdict& verdict);
    void showAnswer();
    void settle(const quiz::Answer& right);
    void say(const QString& lead, const text::StyledText& why, bool isWrong);
    void scrollToFeedback();

    const quiz::Problem problem_;
    const quiz::Heading heading_;
    Gradebook& gradebook_;
    std::vector<ChoiceButton*> choices_;
    QLineEdit* field_;
    QPushButton* check_;
    QPushButton* giveUp_;
    QLabel* feedback_;
    /// What the feedback starts with.
    QString lead_;
    bool isSettled_ = false;
};

} // namespace phiscope::views
