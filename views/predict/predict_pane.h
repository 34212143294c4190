#pragma once

#include "core/quiz/predictions.h"

#include <QScrollArea>

class QBoxLayout;
class QComboBox;
class QLabel;
class QPushButton;

namespace phiscope::views {

class Gradebook;
class QuestionCard;
class ScoreBar;
class Workspace;

/// Stops before a decision and asks what it will be. The answer is a button, or a click in any view.
class PredictPane : public QScrollArea {
    Q_OBJECT

public:
    PredictPane(Workspace& workspace, Gradebook& gradebook, QWidget* parent = nullptr);

    /// What the results call the shader that is open.
    void setShaderName(const std::string& name);
    /// Asks the next question from the current step on, and never goes back for one. With no kind, any is taken.
    void start(std::optional<report::Question::Kind> only);
    /// Starts again from the first question if none is left.
    void askNext();
    /// Takes back the question that is there.
    void stop();
    /// A question hides nothing while its pane is closed. One that is only behind another tab still does.
    void setClosed(bool isClosed);
    /// Null unless a question waits for its answer.
    const report::Prompt* prompt() const { return isAsking_ ? &prompt_ : nullptr; }

signals:
    /// The student wants that run, and then to be asked.
    void lackFound(const phiscope::quiz::Lack& lack);

private:
    std::optional<report::Question::Kind> chosenKind() const;
    void ask(bool mayStartAgain);
    std::optional<report::Question> firstQuestion() const;
    /// Returns whether anything is lacking.
    bool offerToRun(const quiz::Lack& lack);
    void put(const report::Question& question);
    void setAsking(bool isAsking);
    void dropCard();
    void followSelection();
    void prove(const quiz::Answer& right);
    void rest(const QString& message);
    void seek(trace::StepId step);

    Workspace& workspace_;
    Gradebook& gradebook_;
    QComboBox* kind_;
    QPushButton* next_;
    QLabel* message_;
    QPushButton* run_;
    ScoreBar* score_;
    QBoxLayout* column_;
    QuestionCard* card_ = nullptr;

    std::string topic_;
    std::optional<report::Question> asked_;
    report::Prompt prompt_;
    bool isAsking_ = false;
    bool isClosed_ = false;
    bool isSeeking_ = false;
};

} // namespace phiscope::views
