#pragma once

#include "core/course/algorithm.h"

#include <QMenu>

namespace phiscope::app {

class Document;
class Layouts;
class Panes;

/// Puts an algorithm of the course on the timeline, and goes to its first step in the textbook's picture.
class AlgorithmMenu : public QMenu {
    Q_OBJECT

public:
    AlgorithmMenu(Document& document, Panes& panes, Layouts& layouts, QWidget* window);

private:
    void addChoice(QMenu& menu, const QString& text, const std::optional<course::Topic>& topic);
    void addAllocation(const course::AlgorithmInfo& row);
    void choose(const std::optional<course::Topic>& topic);
    void showTopic();
    void goToStart();
    void followFunction();

    Document& document_;
    Panes& panes_;
    Layouts& layouts_;
    std::vector<std::pair<QAction*, std::optional<course::Topic>>> choices_;
    bool owesJump_ = false;
};

} // namespace phiscope::app
