#pragma once

#include "core/trace/history.h"

#include <QLineEdit>

#include <memory>

namespace phiscope::views {
class LineSearch;
class Searchable;
class Workspace;
} // namespace phiscope::views

namespace phiscope::app {

class Panes;

/// Searches the view that was last used as the user types. Where that has no match it tries the other open ones, and
/// brings the match's pane forward.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    SearchBox(views::Workspace& workspace, Panes& panes, QWidget* parent = nullptr);
    ~SearchBox() override;

    void findNext(trace::Direction direction);
    /// Ends the search, and gives the focus to the view that was searched.
    void leave();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void startInSight();
    void start(trace::Direction direction, bool passesCursor);
    void startIn(views::Searchable* view);

    Panes& panes_;
    views::LineSearch* search_;
    std::unique_ptr<views::Searchable> graph_;
    std::vector<views::Searchable*> views_;
    views::Searchable* home_ = nullptr;
};

} // namespace phiscope::app
