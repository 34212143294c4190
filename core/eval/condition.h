#pragma once

#include <functional>
#include <string>
#include <string_view>

// The condition of a breakpoint: `i == 3 && s[i + 1].x < 0.5`.

namespace phiscope::eval {

struct Quantity {
    /// NaN for a variable that nothing has written.
    double number = 0;
    /// Integers divide towards zero.
    bool isInteger = true;
};

/// Takes a path with its indices worked out, as `s[4].x`. Throws Error for one that it does not know.
using QuantityOf = std::function<Quantity(const std::string& path)>;

/// An expression of C's arithmetic, comparisons and logic, with `abs`, `isnan` and `isinf`. An empty one holds.
/// Throws Error for one that it cannot read.
bool holds(std::string_view condition, const QuantityOf& quantityOf);

} // namespace phiscope::eval
