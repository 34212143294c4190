#pragma once

#include "core/translation.h"
#include "core/workbench/pass_goals.h"

// Judges one pass on one shader, as a teacher would: is the IR valid, is the meaning kept, and is the job done?

namespace phiscope::workbench {

struct PassReport {
    enum class Outcome : std::uint8_t { Passed, Failed, CouldNotTell, Skipped };

    struct Answer {
        Outcome outcome = Outcome::Skipped;
        /// One or more lines.
        std::string detail;
    };

    Answer validity;
    Answer meaning;
    Answer goals;

    /// A failure outweighs what could not be told. Never Skipped.
    [[nodiscard]] Outcome outcome() const;
    [[nodiscard]] std::string text(std::string_view file) const;
    /// One object on one line.
    [[nodiscard]] std::string json(std::string_view file) const;
};

/// Runs `pass` behind the passes of `before`, which must have no errors. Both results run in the interpreter, on many
/// inputs.
PassReport checkPass(const Translation& before, const std::string& pass, std::span<const PassGoal> goals);

} // namespace phiscope::workbench
