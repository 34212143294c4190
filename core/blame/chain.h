#pragma once

#include "core/gpu/job/job.h"
#include "core/spirv/module.h"

#include <chrono>
#include <memory>

// One shader as it went through a compiler, and the ways to have a compiler make such a chain.

namespace phiscope::blame {

struct Link {
    /// A file's path as the user gave it, or the pass or command that made the module.
    std::string name;
    /// Null if the file could not be read, or the step that should have made it failed. It need not be valid.
    std::shared_ptr<const spirv::Module> module;
    /// Why there is no module.
    std::string failure;
    /// The step that should have made it crashed, which is a fault that can be reduced.
    bool hasCrashed = false;
};

/// The first link is taken to be right.
using Chain = std::vector<Link>;

/// Reads what a command wrote, in any input form. `stage` is for source text, and is spelled as `--stage` takes it.
/// Throws Error.
using ReadOutput =
    std::function<std::shared_ptr<const spirv::Module>(const std::string& bytes, const std::string& stage)>;

/// The command did not make a module. `what()` names the command, says how it ended and quotes what it printed.
class StepFailed : public Error {
public:
    enum class Cause : std::uint8_t { NotStarted, Refused, Crashed, Hung, WroteNothing, WroteNonsense, Cancelled };

    StepFailed(Cause cause, const std::string& message) : Error(message), cause_(cause) {}
    [[nodiscard]] Cause cause() const { return cause_; }

private:
    Cause cause_;
};

struct StepOptions {
    std::chrono::seconds timeLimit{60};
    /// With none, only a binary is taken.
    ReadOutput read;
    std::function<bool()> isCancelled;
};

/// Splits at blanks, as a shell does, with its quotes and backslashes and nothing else of it. Throws Error.
std::vector<std::string> splitWords(std::string_view command);

/// Another program that takes a module and gives one.
struct Step {
    /// What its link is called.
    std::string name;
    /// `{in}` and `{out}` stand for the two files. With no `{out}`, the module is what the program prints.
    std::vector<std::string> words;
    /// Where it runs. Empty for the current folder.
    std::string folder;

    /// Throws StepFailed.
    [[nodiscard]] std::shared_ptr<const spirv::Module> run(const spirv::Module& module,
                                                           const StepOptions& options) const;
    /// For a program of which only the exit status counts. Throws StepFailed unless that is 0.
    void test(const spirv::Module& module, const StepOptions& options) const;
};

/// A command as the user typed it. Throws Error for one that is empty, has a quote left open, or lacks `{in}`.
Step commandStep(const std::string& command, std::string folder = {});

/// A step for each pass among the flags of the `spirv-opt` on `PATH`, with `-O`, `-Os` and `--legalize-hlsl` taken
/// apart. A flag that is no pass, such as `--target-env`, goes to every step. Throws Error.
std::vector<Step> optimiserSteps(const std::string& flags);

/// Gives each step the last module of the chain, and adds what it made. A step that fails ends the chain with a link
/// that says so. `onStep` hears of each before it runs. Throws StepFailed only if it was cancelled.
void extend(Chain& chain, std::span<const Step> steps, const StepOptions& options,
            const std::function<void(std::size_t step)>& onStep = {});

/// Whether one file's name comes before another's when runs of digits count as numbers: `9-dce` before `10-fold`.
bool isEarlierDump(std::string_view a, std::string_view b);

} // namespace phiscope::blame
