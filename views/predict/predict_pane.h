#pragma once

#include "core/quiz/question.h"

#include <QScrollArea>

class QComboBox;
class QGridLayout;
class QLabel;
class QPushButton;

namespace phiscope::views {

class OpenQuestion;
class Workspace;

/// Stops before a decision and asks what it will be. The answer is a button, or a click in any view.
class PredictPane : public QScrollArea {
    Q_OBJECT

public:
    PredictPane(Workspace& workspace, OpenQuestion& open, QWidget* parent = nullptr);

    /// Asks the next question from the current step on, and never goes back for one. With no kind, any is taken.
    void start(std::optional<report::Question::Kind> only);
    /// Starts again from the first question if none is left.
    void askNext();
    /// Null unless a question waits for its answer.
    const report::Prompt* prompt() const { return isAsking_ ? &prompt_ : nullptr; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void ask(bool mayStartAgain);
    void setAsking(bool isAsking);
    void showChoices();
    void followSelection();
    void answer(std::size_t choice);
    void rest(const QString& message);
    void seek(trace::StepId step);

    Workspace& workspace_;
    OpenQuestion& open_;
    QComboBox* kind_;
    QLabel* score_;
    QLabel* question_;
    QGridLayout* grid_;
    std::vector<QPushButton*> choices_;
    QLabel* verdict_;
    QPushButton* next_;

    std::optional<report::Question> asked_;
    report::Prompt prompt_;
    bool isAsking_ = false;
    bool isSeeking_ = false;
    int right_ = 0;
    int answered_ = 0;
};

} // namespace phiscope::views
