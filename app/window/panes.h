#pragma once

#include "app/window/pane.h"

#include <typeindex>
#include <unordered_map>

namespace phiscope::views {
class LineModel;
}

namespace phiscope::app {

/// The window's panes, each known by the class of its view. app/window/pane_list.cpp fills it.
class Panes : public QObject {
    Q_OBJECT

public:
    explicit Panes(QMainWindow* window);

    /// Takes over a widget, or a LineModel. If it has a signal `attentionWanted`, that brings it forward.
    template <typename View>
    View& add(View* view, PaneSpec spec) {
        Pane* pane = makePane(std::move(spec), view);
        entries_.emplace(typeid(View), Entry{view, pane});
        if constexpr (requires { &View::attentionWanted; }) {
            connect(view, &View::attentionWanted, pane, &Pane::bringForward);
        }
        return *view;
    }

    template <typename View>
    View& view() const {
        return *static_cast<View*>(entries_.at(typeid(View)).view);
    }
    template <typename View>
    Pane& of() const {
        return *entries_.at(typeid(View)).pane;
    }

    const std::vector<Pane*>& all() const { return all_; }
    Pane& around(const QWidget* content) const;
    /// The one that has the keyboard, or null.
    Pane* focused() const;

private:
    struct Entry {
        QObject* view;
        Pane* pane;
    };

    Pane* makePane(PaneSpec spec, QWidget* content);
    Pane* makePane(PaneSpec spec, views::LineModel* lines);

    QMainWindow* window_;
    std::vector<Pane*> all_;
    std::unordered_map<std::type_index, Entry> entries_;
};

} // namespace phiscope::app
