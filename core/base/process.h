#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Other programs, run with no shell and within limits.

namespace phiscope {

struct ProcessLimits {
    std::chrono::milliseconds time = std::chrono::seconds(60);
    /// Of its address space. Zero sets no limit.
    std::size_t memoryBytes = 0;
    /// Of what it prints on both streams together.
    std::size_t outputBytes = std::size_t{1} << 30;
    /// Asked many times a second, on the caller's thread. True ends the program.
    std::function<bool()> isCancelled;
};

struct ProcessResult {
    enum class Ending : std::uint8_t { Exited, Signalled, TimedOut, PrintedTooMuch, Cancelled, NotStarted };

    Ending ending = Ending::NotStarted;
    /// The exit status, the signal, or the `errno` that kept it from starting.
    int code = 0;
    std::string output;
    std::string errors;

    bool succeeded() const { return ending == Ending::Exited && code == 0; }
    /// To follow the program's name in a message: `exited with status 1`, `did not finish in time`.
    std::string howItEnded() const;
};

/// Runs `command[0]`, found on `PATH`, with `input` as its standard input. Whatever it has started ends with it, and it
/// ends with the calling thread. It runs in `folder`, if one is given. Safe to call from several threads.
ProcessResult runProcess(const std::vector<std::string>& command, std::string_view input = {},
                         const ProcessLimits& limits = {}, const std::filesystem::path& folder = {});

/// The program of this name on `PATH`.
std::optional<std::filesystem::path> findProgram(std::string_view name);
/// Where a program of this project is: they are all installed side by side.
std::filesystem::path siblingProgram(std::string_view name);

/// A new folder for another program's files, which is removed with all that it holds. Throws Error.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace phiscope
