#pragma once

#include "app/window/layout.h"

#include <QKeySequence>
#include <QString>

#include <optional>
#include <vector>

namespace phiscope::app {

/// One that opens on demand has no tab until a command brings it forward, and has a button that closes it.
enum class Opens : std::uint8_t { InFront, Behind, OnDemand };

/// Where a pane lies in one layout.
struct Seat {
    Layout layout;
    Stack stack;
    Opens opens = Opens::InFront;
};

/// The menus that take the commands of panes.
enum class Menu : std::uint8_t { Edit, View, Run, Compare };

struct PaneSpec {
    /// Its key in the saved layouts.
    QString name;
    QString title;
    std::vector<Seat> seats;
    /// Where it opens on demand in the layouts in which it has no seat. With none, the window goes to its first seat.
    std::optional<Stack> visits;
    /// The view's `actions()` go there: in a submenu with the pane's title, unless they `leadMenu`.
    Menu menu = Menu::View;
    bool leadsMenu = false;
    /// Brings it forward.
    QKeySequence key;
    /// Whether it has a button that moves it to the middle and back.
    bool widens = false;
    /// Whether it tells of the module, and so falls behind a source that no longer compiles.
    bool goesStale = true;
    /// Whether it tells of steps after the current one, and so is covered while a question is open.
    bool looksAhead = false;
};

} // namespace phiscope::app
