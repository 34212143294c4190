#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>

// What libFuzzer calls, and what the ordinary tests replay. Each takes any bytes. A crash, a hang or an exception that
// gets out is a fault.

namespace phiscope::fuzz {

/// Reads a binary, assembly or pasted words, lists the module and writes it back. Returns whether it was a module.
bool read(std::span<const std::byte> bytes);

/// Translates a binary without validating it, then steps through, prints, explains, emits and runs the result.
/// The header's generator word, which means nothing to the translator, picks the passes and what is looked at.
/// Returns whether it got as far as emitting.
bool translate(std::span<const std::byte> bytes);

/// For what must hold whatever the input. It throws no Error, which would pass for a refusal.
inline void require(bool holds, const char* promise) {
    if (!holds) {
        throw std::logic_error(promise);
    }
}

} // namespace phiscope::fuzz
