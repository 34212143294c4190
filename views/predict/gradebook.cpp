#include "views/predict/gradebook.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace phiscope::views {

void Gradebook::addTry(const quiz::Heading& heading, quiz::Record::Try attempt) {
    results_.addTry(heading, std::move(attempt));
    emit tried();
}

ScoreBar::ScoreBar(Gradebook& gradebook, QWidget* parent) : QWidget(parent), gradebook_(gradebook), score_(new QLabel) {
    score_->setObjectName("score");
    score_->setTextFormat(Qt::PlainText);
    score_->setWordWrap(true);
    score_->setProperty("muted", true);
    auto* save = new QPushButton(tr("Save results…"));
    save->setObjectName("saveResultsButton");
    save->setToolTip(tr("Write each question and each try to a file, to hand in"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(score_, 1);
    row->addWidget(save);
    connect(save, &QPushButton::clicked, &gradebook, &Gradebook::saveWanted);
    connect(&gradebook, &Gradebook::tried, this, &ScoreBar::showScore);
    hide();
}

void ScoreBar::setTopic(std::string topic) {
    topic_ = std::move(topic);
    showScore();
}

void ScoreBar::showScore() {
    const quiz::Score score = gradebook_.results().score(topic_);
    score_->setText(tr("%1 of %2 right at first try").arg(score.rightAtFirstTry).arg(score.tried));
    setVisible(score.tried > 0);
}

} // namespace phiscope::views
