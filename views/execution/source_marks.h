#pragma once

#include "views/execution/line_stepper.h"

#include <QWidget>

#include <map>
#include <set>

namespace phiscope::views {

class SourceEditor;
class SourcePane;

/// Lies over an editor of the source, and shows the line that is about to run, the breakpoints, and the share of lanes
/// at work on each line. While there is a run, a click on a line's number sets or removes a breakpoint.
class SourceMarks : public QWidget {
    Q_OBJECT

public:
    SourceMarks(LineStepper& stepper, const SourcePane& pane, SourceEditor& editor);

    /// By line of the editor, where not all lanes are at work.
    const std::map<int, eval::Share>& shares();

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void forgetLines();
    void findLines();
    void toggleBreakpoint();

    LineStepper& stepper_;
    const SourcePane& pane_;
    SourceEditor& editor_;
    bool knowsLines_ = false;
    std::map<int, eval::Share> shares_;
    std::set<int> breakpoints_;
};

} // namespace phiscope::views
