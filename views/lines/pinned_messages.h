#pragma once

#include "core/base/diagnostic.h"

#include <algorithm>
#include <vector>

namespace phiscope::views {

/// Numbers the lines of a text that has messages set in under some of its items.
class PinnedMessages {
public:
    struct Place {
        /// For a message, the item that it is under.
        int item = 0;
        const Diagnostic* message = nullptr;
    };

    void clear() { pins_.clear(); }
    void pin(int item, Diagnostic message) { pins_.insert(firstFrom(item + 1), {item, std::move(message)}); }
    int count() const { return static_cast<int>(pins_.size()); }

    int lineOf(int item) const { return item + static_cast<int>(firstFrom(item) - pins_.begin()); }

    Place at(int line) const {
        const auto lineOfPin = [&](const Pin& pin) { return pin.item + 1 + static_cast<int>(&pin - pins_.data()); };
        const auto next = std::ranges::lower_bound(pins_, line, {}, lineOfPin);
        if (next != pins_.end() && lineOfPin(*next) == line) {
            return {next->item, &next->message};
        }
        return {line - static_cast<int>(next - pins_.begin()), nullptr};
    }

private:
    struct Pin {
        int item;
        Diagnostic message;
    };

    std::vector<Pin>::const_iterator firstFrom(int item) const {
        return std::ranges::lower_bound(pins_, item, {}, &Pin::item);
    }

    std::vector<Pin> pins_;
};

} // namespace phiscope::views
