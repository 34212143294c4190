#pragma once

#include "core/trace/history.h"

#include <QLineEdit>

namespace phiscope::views {
class LineSearch;
}

namespace phiscope::app {

class Panes;

/// Searches the texts as the user types, starting with the one last used, and brings each match's pane forward.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchBox(Panes& panes, QWidget* parent = nullptr);

    void findNext(trace::Direction direction);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    views::LineSearch* search_;
};

} // namespace phiscope::app
