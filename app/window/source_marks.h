#pragma once

#include "views/execution/line_stepper.h"

#include <QWidget>

#include <map>
#include <set>

namespace phiscope::views {
class SourceEditor;
class SourcePane;
} // namespace phiscope::views

namespace phiscope::app {

/// Lies over an editor of the source, and shows the line that is about to run, the breakpoints, and the share of lanes
/// at work on each line. While there is a run, a click on a line's number sets or removes a breakpoint.
class SourceMarks : public QWidget {
    Q_OBJECT

public:
    SourceMarks(views::LineStepper& stepper, const views::SourcePane& pane, views::SourceEditor& editor);

    /// By line of the editor, where not all lanes are at work.
    const std::map<int, eval::Share>& shares();

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void forgetLines();
    void findLines();
    void takeRun();
    void toggleBreakpoint();

    views::LineStepper& stepper_;
    const views::SourcePane& pane_;
    views::SourceEditor& editor_;
    bool knowsLines_ = false;
    std::map<int, eval::Share> shares_;
    std::set<int> breakpoints_;
};

} // namespace phiscope::app
