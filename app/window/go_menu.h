#pragma once

#include "core/text/styled_text.h"

#include <QMenu>

#include <vector>

namespace phiscope::views {
class Workspace;
}

namespace phiscope::app {

class Panes;

/// Ways from the selection to what it is tied to, and back again.
class GoMenu : public QMenu {
    Q_OBJECT

public:
    GoMenu(views::Workspace& workspace, Panes& panes, QWidget* window);

    /// Opens the menu of a line, and of the name in it that `link` is if it is not the line's own.
    void popUpFor(QPoint onScreen, const text::Ref& link);

private:
    struct Place {
        text::Ref selection;
        trace::StepId step;
        spirv::FunctionId function;
    };

    Place here() const;
    void leave();
    void travel(std::vector<Place>& from, std::vector<Place>& to);
    void goToDefinition();
    void askWhy(const text::Ref& subject);
    void listUses(const text::Ref& subject);
    void updateActions();

    views::Workspace& workspace_;
    Panes& panes_;
    QAction* back_;
    QAction* forward_;
    QAction* why_;
    std::vector<QAction*> ofSelection_;
    std::vector<Place> earlier_;
    std::vector<Place> later_;
    bool isTravelling_ = false;
};

} // namespace phiscope::app
