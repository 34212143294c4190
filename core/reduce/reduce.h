#pragma once

#include "core/blame/blame.h"

// Shrinks a shader while a compiler still gets it wrong. These calls block for up to minutes, on any thread.

namespace phiscope::reduce {

struct Progress {
    /// `replacing values by constants`.
    std::string activity;
    /// How many candidates the compiler or the script has seen.
    std::size_t tests = 0;
    /// The smallest so far. It is valid, and shows the fault.
    std::shared_ptr<const spirv::Module> best;
};

struct Options {
    /// For finding the inputs that show the fault. When its `isCancelled` says so, the best so far is returned.
    blame::Options search;
    blame::StepOptions steps;
    /// Called before each candidate.
    std::function<void(const Progress&)> onProgress;
};

struct Reduction {
    std::shared_ptr<const spirv::Module> module;
    std::size_t tests = 0;
    bool wasStopped = false;
    /// What the compiler does to `module`, such as `%9 should be -1, and the compiler makes it 3`. Empty for a script.
    std::string fault;
    /// The instruction of `module` that goes wrong, if one can be named.
    spirv::InstructionId victim;
    /// The inputs that were pinned, if `module` still reads any.
    std::optional<gpu::Inputs> inputs;
    /// What was guessed for them by the original's names.
    std::vector<gpu::Guess> guesses;
};

/// The shader does not show a fault to begin with.
class NothingToReduce : public Error {
public:
    NothingToReduce(const std::string& message, blame::Verdict verdict) : Error(message), verdict_(verdict) {}
    [[nodiscard]] blame::Verdict verdict() const { return verdict_; }

private:
    blame::Verdict verdict_;
};

/// While the steps, run in order, give a module that behaves otherwise; or if that is what they do to the original,
/// while they give an invalid one, or crash. Throws Error, and blame::Cancelled before a fault is found.
Reduction reduceThrough(std::shared_ptr<const spirv::Module> module, std::span<const blame::Step> steps,
                        const Options& options);

/// While the device of the options gives another result than the interpreter, or fails. Throws as `reduceThrough` does.
Reduction reduceOnDevice(const std::shared_ptr<const spirv::Module>& module, const Options& options);

/// While a command exits with 0. It gets the file in place of `{in}`, or else as its last word. Throws Error.
Reduction reduceWhile(std::shared_ptr<const spirv::Module> module, const std::string& command, const Options& options);

} // namespace phiscope::reduce
