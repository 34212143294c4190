#pragma once

#include <QMenu>

namespace phiscope::app {

class Layouts;
class Panes;

/// Chooses the layout and the panes.
class ViewMenu : public QMenu {
    Q_OBJECT

public:
    ViewMenu(const Panes& panes, Layouts& layouts, QWidget* window);

    /// A row of buttons, one for each layout. The caller places it.
    QWidget* makeSwitch() const;

private:
    void addLayouts(Layouts& layouts);
    void addCompactForm(const Panes& panes, Layouts& layouts);

    QActionGroup* choices_;
};

} // namespace phiscope::app
