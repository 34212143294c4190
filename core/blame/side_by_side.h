#pragma once

#include "core/blame/blame.h"
#include "core/eval/recording.h"

// The invocation of a finding, recorded on both sides, so that a debugger can step through the two together.

namespace phiscope::blame {

enum class Side : std::uint8_t { Reference, Guilty };

class SideBySide {
public:
    using Time = eval::Recording::Time;

    struct Run {
        /// Translated with no passes, so that every instruction of the link that does something has its moments.
        std::shared_ptr<const ir::Module> module;
        std::shared_ptr<const eval::Recording> recording;
        /// The moment of the first suspect, or of its counterpart.
        Time stop = 0;
        /// Why the run did not reach its end, if it did not.
        std::string failure;
    };

    /// Throws CannotRun, also where the interpreter cannot run the shader, and Cancelled.
    SideBySide(const Chain& chain, const Finding& finding, const Options& options = {});

    [[nodiscard]] const Run& operator[](Side side) const { return runs_[static_cast<std::size_t>(side)]; }

    /// Where the other side stands when this one is at a moment: at the same computation if it has one, even on numbers
    /// that the fault has changed, and else after the last that both have.
    [[nodiscard]] Time opposite(Side side, Time time) const;

private:
    std::array<Run, 2> runs_;
    /// For each side, pairs of its own time and the other's, sorted.
    std::array<std::vector<std::pair<Time, Time>>, 2> pairs_;
};

} // namespace phiscope::blame
