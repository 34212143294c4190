#pragma once

#include "core/graph/picture.h"
#include "core/quiz/predictions.h"

#include <QObject>

#include <optional>

namespace phiscope::views {
class Gradebook;
}

namespace phiscope::app {

class Document;
class Panes;

/// What questions need of the whole window: it puts away what would answer an open one, and saves the results.
class Examiner : public QObject {
    Q_OBJECT

public:
    /// It belongs to `panes`, which must have the graph, the lesson and Predict.
    Examiner(Document& document, Panes& panes, views::Gradebook& gradebook);

signals:
    /// `error` is why it failed, or nothing.
    void saved(const QString& path, const QString& error);

private:
    /// What the graph showed before a question, and what it was changed to.
    struct GraphChange {
        graph::Choice before;
        graph::Choice during;
    };

    void coverPanes();
    void guardGraph();
    void supply(const quiz::Lack& lack);
    void saveResults();

    Document& document_;
    Panes& panes_;
    const views::Gradebook& gradebook_;
    std::optional<GraphChange> graphChange_;
    QString student_;
    /// Predict asks as soon as the translation that it wanted is there.
    bool owesQuestion_ = false;
};

} // namespace phiscope::app
