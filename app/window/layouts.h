#pragma once

#include "app/window/pane_spec.h"

#include <QTimer>

#include <map>

class QMainWindow;

namespace phiscope::app {

class Pane;
class Panes;

/// Docks the panes as the current layout has them, and remembers how the user has arranged each layout.
class Layouts : public QObject {
    Q_OBJECT

public:
    /// It starts in the layout and the arrangement that were last saved.
    Layouts(const Panes& panes, QMainWindow* window);

    Layout current() const { return spec_->layout; }
    void switchTo(Layout layout);
    /// Puts the current layout back as it was at first.
    void reset();
    /// Call it when the window is shown: a layout that was never arranged gets its proportions only then.
    void fitWindow();
    void save();
    /// Whether the user has ever left the window in a task's layout.
    static bool hasSavedTask();

    /// The pane that the layout is about.
    Pane& middle() const;
    bool isInMiddle(Pane* pane) const;
    /// Moves a pane to the wide stack in the middle, or from there back to its own.
    void toggleWide(Pane& pane);

signals:
    void aboutToSwitch();
    void switched();
    /// Within one layout.
    void rearranged();

private:
    /// None if the pane belongs to another layout.
    std::optional<Seat> seatOf(const Pane& pane) const;
    /// In the order of their tabs.
    std::vector<Pane*> panesIn(Stack stack) const;
    Pane* openPaneIn(Stack stack) const;
    /// Differs between lists of panes, so that what was saved for another list is not restored.
    int version() const;
    void enter(const LayoutSpec& spec);
    void apportion();
    void admit(Pane* pane);
    void makeRoomFor(Pane* pane);
    void updateTabs();
    void addWidenButton(Pane& pane);

    const Panes& panes_;
    QMainWindow* window_;
    const LayoutSpec* spec_ = layoutSpecs.data();
    std::map<Layout, QByteArray> arrangements_;
    /// The panes, the one that was last brought forward first.
    std::vector<Pane*> byLastUse_;
    /// The arrangement before a pane was moved to the middle, for one that had a stack to itself.
    QByteArray beforeWide_;
    bool needsProportions_ = false;
    QTimer tabsDue_;
};

} // namespace phiscope::app
