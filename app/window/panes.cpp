#include "app/window/panes.h"

#include "views/lines/line_view.h"

#include <QApplication>
#include <QMainWindow>

#include <algorithm>

namespace phiscope::app {

Panes::Panes(QMainWindow* window) : QObject(window), window_(window) {}

Pane* Panes::makePane(PaneSpec spec, QWidget* content) {
    return all_.emplace_back(new Pane(std::move(spec), content, window_));
}

Pane* Panes::makePane(PaneSpec spec, views::LineModel* lines) {
    return makePane(std::move(spec), new views::LineView(lines));
}

Pane& Panes::around(const QWidget* content) const {
    return **std::ranges::find_if(all_, [&](const Pane* pane) { return pane->isAncestorOf(content); });
}

Pane* Panes::focused() const {
    const auto found =
        std::ranges::find_if(all_, [](const Pane* pane) { return pane->isAncestorOf(QApplication::focusWidget()); });
    return found != all_.end() ? *found : nullptr;
}

} // namespace phiscope::app
