#pragma once

#include "core/quiz/results.h"

#include <QWidget>

class QLabel;

namespace phiscope::views {

/// The results of all the questions that are answered in one window.
class Gradebook : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    const quiz::Results& results() const { return results_; }
    const quiz::Record& meet(const quiz::Heading& heading) { return results_.meet(heading); }
    void forgetUntried(std::string_view topic) { results_.forgetUntried(topic); }
    void addTry(const quiz::Heading& heading, quiz::Record::Try attempt);
    void showAnswer(const quiz::Heading& heading) { results_.showAnswer(heading); }

signals:
    void tried();
    void saveWanted();

private:
    quiz::Results results_;
};

/// The score in one topic, and the button that saves the results. It stays hidden until there is a score.
class ScoreBar : public QWidget {
    Q_OBJECT

public:
    explicit ScoreBar(Gradebook& gradebook, QWidget* parent = nullptr);

    void setTopic(std::string topic);

private:
    void showScore();

    const Gradebook& gradebook_;
    QLabel* score_;
    std::string topic_;
};

} // namespace phiscope::views
