#include "core/base/process.h"

#include "core/base/diagnostic.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sstream>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace phiscope {
namespace {

using Ending = ProcessResult::Ending;

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor() { close(number_); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    int number() const { return number_; }

private:
    int number_;
};

/// A child's stream. Unlike a pipe it never fills, so neither side can block the other.
class MemoryFile : public Descriptor {
public:
    MemoryFile() : Descriptor(memfd_create("phiscope", MFD_CLOEXEC)) {}

    std::size_t size() const {
        struct stat status{};
        return fstat(number(), &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
    }

    bool fill(std::string_view bytes) const {
        return pwrite(number(), bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size());
    }

    std::string contents(std::size_t most) const {
        std::string bytes(std::min(size(), most), '\0');
        bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(pread(number(), bytes.data(), bytes.size(), 0), 0)));
        return bytes;
    }
};

struct Streams {
    MemoryFile input;
    MemoryFile output;
    MemoryFile errors;
    /// The child leaves its `errno` here if it cannot start the program.
    MemoryFile failure;
};

/// Runs in the child of a process with threads, so it makes only system calls.
[[noreturn]] void becomeProgram(char* const* arguments, const Streams& streams, const ProcessLimits& limits,
                                const std::filesystem::path& folder) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGPIPE, SIG_DFL);
    const rlimit noCoreDump{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDump);
#ifndef __SANITIZE_ADDRESS__ // AddressSanitizer reserves terabytes of addresses.
    if (limits.memoryBytes != 0) {
        const rlimit memory{limits.memoryBytes, limits.memoryBytes};
        setrlimit(RLIMIT_AS, &memory);
    }
#else
    static_cast<void>(limits);
#endif
    dup2(streams.input.number(), STDIN_FILENO);
    dup2(streams.output.number(), STDOUT_FILENO);
    dup2(streams.errors.number(), STDERR_FILENO);
    if (folder.empty() || chdir(folder.c_str()) == 0) {
        execvp(arguments[0], arguments);
    }
    const auto reason = static_cast<char>(errno);
    streams.failure.fill({&reason, 1});
    _exit(EXIT_FAILURE);
}

/// Waits until the child ends by itself, or says which limit it has met.
std::optional<Ending> watch(pid_t child, const Streams& streams, const ProcessLimits& limits) {
    constexpr int millisecondsBetweenLooks = 20;
    const auto deadline = std::chrono::steady_clock::now() + limits.time;
    // It only ends the wait early, so a kernel that lacks it does no harm.
    const Descriptor ended(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
    while (true) {
        pollfd request{.fd = ended.number(), .events = POLLIN};
        poll(&request, 1, millisecondsBetweenLooks);
        if (streams.output.size() + streams.errors.size() > limits.outputBytes) {
            return Ending::PrintedTooMuch;
        }
        siginfo_t state{};
        if (waitid(P_PID, static_cast<id_t>(child), &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0) {
            return std::nullopt;
        }
        if (limits.isCancelled && limits.isCancelled()) {
            return Ending::Cancelled;
        }
        if (std::chrono::steady_clock::now() > deadline) {
            return Ending::TimedOut;
        }
    }
}

} // namespace

std::string ProcessResult::howItEnded() const {
    switch (ending) {
    case Ending::Exited: return fmt::format("exited with status {}", code);
    case Ending::Signalled: return fmt::format("was ended by signal {}", code);
    case Ending::TimedOut: return "did not finish in time";
    case Ending::PrintedTooMuch: return "printed too much";
    case Ending::Cancelled: return "was stopped";
    case Ending::NotStarted: break;
    }
    return "could not be started: " + std::generic_category().message(code);
}

ProcessResult runProcess(const std::vector<std::string>& command, std::string_view input, const ProcessLimits& limits,
                         const std::filesystem::path& folder) {
    if (command.empty()) {
        return {.code = ENOENT};
    }
    std::vector<std::string> words = command;
    std::vector<char*> arguments;
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    const Streams streams;
    if (!streams.input.fill(input) || streams.failure.number() < 0) {
        return {.code = errno};
    }
    const pid_t child = fork();
    if (child < 0) {
        return {.code = errno};
    }
    if (child == 0) {
        becomeProgram(arguments.data(), streams, limits, folder);
    }
    // Both sides make the group, since either may run first.
    setpgid(child, child);
    const std::optional<Ending> limitMet = watch(child, streams, limits);
    kill(-child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }

    if (const std::string reason = streams.failure.contents(1); !reason.empty()) {
        return {.code = static_cast<unsigned char>(reason[0])};
    }
    ProcessResult result{.output = streams.output.contents(limits.outputBytes),
                         .errors = streams.errors.contents(limits.outputBytes)};
    if (limitMet) {
        result.ending = *limitMet;
    } else if (WIFSIGNALED(status)) {
        result.ending = Ending::Signalled;
        result.code = WTERMSIG(status);
    } else {
        result.ending = Ending::Exited;
        result.code = WEXITSTATUS(status);
    }
    return result;
}

std::optional<std::filesystem::path> findProgram(std::string_view name) {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        std::filesystem::path program = std::filesystem::path(folder) / name;
        std::error_code unreadable;
        if (std::filesystem::is_regular_file(program, unreadable) && access(program.c_str(), X_OK) == 0) {
            return program;
        }
    }
    return std::nullopt;
}

std::filesystem::path siblingProgram(std::string_view name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

TemporaryFolder::TemporaryFolder() {
    std::error_code problem;
    std::string name = std::filesystem::temp_directory_path(problem) / "phiscope-XXXXXX";
    if (!problem && mkdtemp(name.data()) == nullptr) {
        problem.assign(errno, std::generic_category());
    }
    if (problem) {
        throw Error("cannot make a temporary folder: " + problem.message());
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace phiscope
