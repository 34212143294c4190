#pragma once

#include "core/eval/memory.h"
#include "core/eval/program.h"

#include <memory>

namespace phiscope::eval {

class Checker;
class Code;
class Recorder;
class Wave;
class WaveRecorder;

/// What the invocations of one run share and change.
struct Machine {
    const Program& program;
    Memory memory;
    const RunOptions& options;
    std::uint64_t steps = 0;
    /// When to look again at the limit, and at whether the run is cancelled.
    std::uint64_t nextCheck = 0;
    /// The first wave makes it, if it is left out.
    std::shared_ptr<const Code> code;
    Checker* checker = nullptr;
    WaveRecorder* waveRecorder = nullptr;
};

/// A wave of one lane, for a program that wants to choose by itself which invocation goes on.
class Invocation {
public:
    enum class State : std::uint8_t { Ready, AtBarrier, NeedsQuad, Finished };

    Invocation(Machine& machine, const Varyings& inputs, Recorder* recorder);
    Invocation(const Invocation& other);
    Invocation(Invocation&& other) noexcept;
    Invocation& operator=(const Invocation&) = delete;
    Invocation& operator=(Invocation&&) = delete;
    ~Invocation();

    State state() const;
    /// Also stops, still ready, after an atomic: another invocation may be waiting to see it.
    void run();
    void passBarrier();
    /// Runs the instruction that it stopped at, reading operands from the quad that it is one of.
    void runInQuad(std::span<const Invocation> quad);
    /// Where it stands, as numbers that order invocations by how far they are in the program's text.
    std::vector<std::uint64_t> position() const;

    Outcome outcome() const;

private:
    std::unique_ptr<Wave> wave_;
};

} // namespace phiscope::eval
