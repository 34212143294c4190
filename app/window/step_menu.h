#pragma once

#include "views/timeline/player.h"

#include <QMenu>

class QToolBar;

namespace phiscope::app {

/// Every way to move through the steps.
class StepMenu : public QMenu {
    Q_OBJECT

public:
    StepMenu(views::Workspace& workspace, views::Player& player, QWidget* parent);

    /// The ones that are used most.
    void addButtonsTo(QToolBar& bar) const;

signals:
    void replayWanted();

private:
    void addMove(const QString& name, const QString& text, const QKeySequence& key, views::Stride stride,
                 trace::Direction direction);
    void addOptions();
    void updateActions();
    void updatePlay();

    views::Workspace& workspace_;
    views::Player& player_;
    QAction* play_;
    std::vector<std::pair<QAction*, trace::Direction>> moves_;
};

} // namespace phiscope::app
