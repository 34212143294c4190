#pragma once

#include <QString>

#include <vector>

namespace phiscope::app {

struct Example {
    QString path;
    QString title;
    QString shows;
};

/// Those built into the program. The first is the one that it starts with.
std::vector<Example> examples();

} // namespace phiscope::app
