#pragma once

#include "core/eval/condition.h"
#include "core/eval/wave_recording.h"
#include "core/spirv/module.h"

namespace phiscope::eval {

/// A recorded invocation as its programmer thinks of it: lines, calls and variables. It is true to the source only
/// for IR that no pass has run on. A module with no source positions has the lines of its listing.
class SourceRun {
public:
    /// The moment of the Recording that is about to happen.
    using Time = Recording::Time;
    enum class Stride : std::uint8_t { Into, Over, Out };
    enum class Way : std::uint8_t { Forward, Backward };

    /// A line is about to run. The last stop is the end of the run, and has no line.
    struct Stop {
        Time time = 0;
        spirv::Id file = 0;
        std::uint32_t line = 0;
        spirv::InstructionId instruction;
        std::uint32_t depth = 0;
        /// A call has come back into the middle of the line.
        bool isResumed = false;
        /// The open call, as an index into `calls_`, unless the depth is zero.
        std::uint32_t call = 0;
    };

    struct Frame {
        ir::NodeId function;
        std::uint32_t line = 0;
        spirv::InstructionId instruction;
        /// The call that made it. None for the entry point.
        ir::ValueId call;
    };

    /// A scalar or vector of a variable.
    struct Local {
        std::string path;
        std::string type;
        std::string text;
        /// The line before has written it.
        bool isFresh = false;
    };

    struct Breakpoint {
        spirv::Id file = 0;
        std::uint32_t line = 0;
        /// See condition.h.
        std::string condition;
    };

    struct Hit {
        std::size_t stop = 0;
        /// Why the condition could not be judged there, if that is what stopped the run.
        std::string fault;
    };

    /// Of a larger variable, the rest is not listed.
    static constexpr std::uint64_t mostEntriesListed = 64;

    /// Both are of one run, in which something happened, and must outlive this. A source that counts rows from the
    /// bottom sees FragCoord with its y subtracted from `flipHeight`.
    SourceRun(const Recording& recording, const WaveRecording& wave, std::optional<double> flipHeight = {});

    std::span<const Stop> stops() const { return stops_; }
    /// The one whose line a moment is part of.
    std::size_t stopAt(Time time) const;
    /// The first or the last if there is no other.
    std::size_t step(std::size_t from, Stride stride, Way way) const;
    /// The nearest stop at a breakpoint whose condition holds.
    std::optional<Hit> runToBreakpoint(std::size_t from, std::span<const Breakpoint> breakpoints, Way way) const;
    /// The same from before the first stop.
    std::optional<Hit> firstBreakpoint(std::span<const Breakpoint> breakpoints) const;
    /// As stops have it.
    spirv::SourcePosition positionOf(spirv::InstructionId instruction) const;

    /// The innermost first.
    std::vector<Frame> stackAt(Time time) const;
    /// The parameters and variables of one of those.
    std::vector<Local> localsAt(Time time, std::size_t frame) const;
    /// The invocation's inputs, outputs and private globals.
    std::vector<Local> globalsAt(Time time) const;
    /// A scalar that the innermost frame can name, shared memory and buffers included. Throws Error for another.
    Quantity quantityAt(Time time, const std::string& path) const;

private:
    struct Call {
        ir::ValueId instruction;
        std::uint32_t outer = 0;
    };

    /// A variable under the name that a frame has for it.
    struct Named {
        std::string name;
        /// None for a parameter that is passed by value.
        std::optional<std::size_t> region;
        ir::ValueId value;
    };

    void findStops();
    std::optional<Hit> hitAt(std::size_t stop, std::span<const Breakpoint> breakpoints) const;
    Stop stopFor(ir::ValueId instruction) const;
    WaveRecording::Time waveTimeOf(Time time) const { return wave_.timeOfLaneTime(time); }
    std::string nameOf(ir::ValueId value) const;
    std::vector<Named> variablesOf(std::span<const Frame> stack, Time time) const;
    MemoryHistory::Entry entryAt(std::size_t region, std::uint64_t number, Time time) const;
    void list(const Named& variable, Time time, std::vector<Local>& locals) const;

    const Recording& recording_;
    const WaveRecording& wave_;
    const ir::Module& module_;
    std::optional<double> flipHeight_;
    bool hasSource_ = false;
    std::vector<Stop> stops_;
    std::vector<Call> calls_;
    std::map<ir::ValueId, std::size_t> regionOfVariable_;
};

/// For each moment of a run after passes, the latest moment of the same invocation's run before them that has
/// happened by then. Passes remove instructions and add some, but keep the order of those that stay.
std::vector<Recording::Time> alignRuns(const Recording& afterPasses, const Recording& asWritten);

} // namespace phiscope::eval
