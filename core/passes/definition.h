#pragma once

#include <functional>
#include <string>

namespace phiscope::passes {

class Context;

/// A pass as a value. Those that are built in and a program's own are the same thing.
struct Definition {
    /// Letters, digits, `-` and `_`.
    std::string name;
    /// One line, with no full stop.
    std::string help;
    /// It may be called on any thread, and for several modules at once.
    std::function<void(Context&)> run;
};

} // namespace phiscope::passes
