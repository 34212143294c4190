#pragma once

#include "views/timeline/player.h"

#include <QMenu>

namespace phiscope::app {

/// Every way to move through the steps.
class StepMenu : public QMenu {
    Q_OBJECT

public:
    StepMenu(views::Workspace& workspace, views::Player& player, QWidget* parent);

signals:
    void replayWanted();
    void breakpointWanted();

private:
    struct Move {
        QAction* action;
        views::Stride stride;
        trace::Direction direction;
    };

    void addMove(QMenu& menu, const QString& name, const QString& text, const QKeySequence& key, views::Stride stride,
                 trace::Direction direction);
    void addStops();
    void addOptions();
    void updateActions();
    void updatePlay();

    views::Workspace& workspace_;
    views::Player& player_;
    QAction* play_;
    QAction* toggle_ = nullptr;
    QAction* clear_ = nullptr;
    std::vector<Move> moves_;
};

} // namespace phiscope::app
